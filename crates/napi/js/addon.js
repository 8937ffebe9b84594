'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { currentPlatform, platformPackage } = require('./platform.js');

/** @type {{ version: string, optionalDependencies?: Record<string, string> }} Only a published manifest lists addons. */
const manifest = require('../../../package.json');
const { version, optionalDependencies: prebuilt } = manifest;

/**
 * Every promise gives JSON text for `unwrap`.
 * @typedef {object} NativeIndex
 * @property {(root: string | undefined, watch: boolean, settings: string | undefined) => Promise<string>} open
 * @property {(tool: string, args: string) => Promise<string>} call
 * @property {() => Promise<string>} close
 *
 * @typedef {object} Addon
 * @property {() => string} version
 * @property {(args: string[], node: string, packageFolder: string, addonFile: string) => Promise<string>} runCli
 * @property {new () => NativeIndex} NativeIndex
 */

/** @type {Record<number, string>} By exit code. */
const ERROR_CODES = { 1: 'NOT_FOUND', 2: 'IO', 3: 'DENIED', 4: 'UNEXPECTED', 64: 'USAGE' };

/**
 * It names only packages that were published with this one: anyone could own the name for another platform.
 * @param {string} platform
 * @returns {string}
 */
function remedy(platform) {
  const name = platformPackage(platform);
  const build = 'install Rust and a C compiler, and run `npm run build` in a checkout of the source.';
  if (!prebuilt) return `This copy is not a release. Get one with \`npm install contextsliver\`, or ${build}`;
  if (!prebuilt[name]) return `There is no prebuilt addon for this platform: ${build}`;
  return (
    `It comes in the optional package ${name}, which npm can skip.\n` +
    `Run \`npm install --include=optional contextsliver@${version}\` (with -g for a global install).\n` +
    'If it is still missing, the lock file lacks it: delete package-lock.json and node_modules, and install again.'
  );
}

/**
 * The addon that was built here, or else the one in this platform's package. Node may find a package of another version
 * higher up, and that is refused before any of its code is loaded.
 * @returns {string}
 */
function addonFile() {
  const platform = currentPlatform();
  const built = path.join(__dirname, `contextsliver.${platform}.node`);
  if (fs.existsSync(built)) return built;
  const name = platformPackage(platform);
  if (!prebuilt?.[name]) throw new Error('there is none');
  const found = require(`${name}/package.json`).version;
  if (found !== version) throw new Error(`it is version ${found}, not ${version}`);
  return require.resolve(name);
}

/** @returns {Addon} */
function loadAddon() {
  const platform = currentPlatform();
  try {
    /** @type {Addon} */
    const addon = require(addonFile());
    if (addon.version() !== version) throw new Error(`it is version ${addon.version()}, not ${version}`);
    return addon;
  } catch (cause) {
    const reason = /** @type {Error} */ (cause).message.split('\n')[0];
    throw new Error(`cannot load the native addon for ${platform} (Node ${process.versions.node}): ${reason}\n${remedy(platform)}`, { cause });
  }
}

/**
 * The value of the addon's answer. An error in it is thrown.
 * @param {string} answer
 * @returns {any}
 */
function unwrap(answer) {
  const { value, error, code } = JSON.parse(answer);
  if (error !== undefined) throw Object.assign(new Error(error), { code: ERROR_CODES[code] });
  return value;
}

module.exports = { addonFile, loadAddon, unwrap };
