'use strict';

const { execFile } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { promisify } = require('node:util');

/**
 * @typedef {object} Target
 * @property {string} platform As `currentPlatform` names it.
 * @property {string} triple As Rust names it.
 * @property {string} runner The GitHub runner that builds and tests it.
 * @property {string} [zig] The target for cargo-zigbuild, which can link against another libc than the runner's.
 */

/** @type {Target[]} */
const targets = require('../targets.json');
const root = path.resolve(__dirname, '../..');

/** @param {string} platform */
const addonName = (platform) => `contextsliver.${platform}.node`;

/** @param {...string} parts */
const readText = (...parts) => fs.readFileSync(path.resolve(root, ...parts), 'utf8');

/**
 * @param {...string} parts
 * @returns {any}
 */
const readJson = (...parts) => JSON.parse(readText(...parts));

/**
 * @param {string} file
 * @param {unknown} value
 */
function writeJson(file, value) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, `${JSON.stringify(value, null, 2)}\n`);
}

/**
 * Runs the npm that started this script. Going through Node needs no shell on Windows, and so no quoting.
 * @param {'npm' | 'npx'} program
 * @param {string[]} args
 * @param {{ cwd: string, env: NodeJS.ProcessEnv }} options
 * @returns {Promise<string>} Its standard output.
 */
async function runNpm(program, args, options) {
  const npm = process.env.npm_execpath;
  if (!npm?.endsWith('npm-cli.js')) throw new Error('start this script with `npm run`');
  const script = path.join(path.dirname(npm), `${program}-cli.js`);
  return (await promisify(execFile)(process.execPath, [script, ...args], options)).stdout;
}

/**
 * Runs a script's work on its arguments. A failure ends the process with the message alone.
 * @param {(...args: string[]) => unknown} work
 */
async function main(work) {
  try {
    await work(...process.argv.slice(2));
  } catch (error) {
    console.error(`contextsliver: ${/** @type {Error} */ (error).message}`);
    process.exit(1);
  }
}

module.exports = { addonName, main, readJson, readText, root, runNpm, targets, writeJson };
