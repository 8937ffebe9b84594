'use strict';
// Builds the addon for this machine, and puts it and the graph page's library where the package looks for them.
// SLIVER_PROFILE=dev builds faster and runs slower.

const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { currentPlatform } = require('../../crates/napi/js/platform.js');

const root = path.resolve(__dirname, '../..');

/**
 * Runs a program with its output on standard error, which leaves standard output to the product.
 * @param {string} program
 * @param {string[]} args
 * @param {'pipe' | 2} stdout
 * @returns {string}
 */
function run(program, args, stdout) {
  const shell = program === 'npm' && process.platform === 'win32';
  const result = spawnSync(program, args, { cwd: root, stdio: ['ignore', stdout, 2], encoding: 'utf8', maxBuffer: 2 ** 28, shell });
  if (result.status === 0) return result.stdout;
  const hint = result.error && program === 'cargo' ? ' Building from source needs Rust 1.95 and a C compiler.' : '';
  console.error(`contextsliver: \`${program} ${args.join(' ')}\` failed.${hint}`);
  process.exit(1);
}

/**
 * Copies by renaming, so that a server that has the old file loaded goes on unharmed.
 * @param {string} from
 * @param {string} to
 */
function install(from, to) {
  const partial = `${to}.${process.pid}.partial`;
  fs.copyFileSync(from, partial);
  fs.renameSync(partial, to);
}

const library = path.join(root, 'node_modules/cytoscape/dist/cytoscape.esm.min.mjs');
if (!fs.existsSync(library)) run('npm', ['install', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'], 2);
install(library, path.join(root, 'crates/mcp/page/cytoscape.mjs'));

const profile = process.env.SLIVER_PROFILE ?? 'release';
const messages = run('cargo', ['build', '--locked', '--workspace', '--profile', profile, '--message-format=json-render-diagnostics'], 'pipe');
/** @type {{ target?: { name: string }, filenames?: string[] }[]} */
const artifacts = messages.trim().split('\n').map((line) => JSON.parse(line));
const addon = artifacts.flatMap(({ target, filenames = [] }) => (target?.name === 'sliver_napi' ? filenames : [])).find((file) => /\.(so|dylib|dll)$/.test(file));
if (!addon) throw new Error('cargo built no addon');
install(addon, path.join(root, `crates/napi/js/contextsliver.${currentPlatform()}.node`));
