'use strict';
// Builds the addon, and puts it and the graph page's library where the package looks for them.
// With a platform from targets.json as the argument, it builds the addon to publish; without, one for this machine.
// SLIVER_PROFILE=dev builds faster and runs slower.

const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { currentPlatform } = require('../../crates/napi/js/platform.js');
const { addonName, main, readJson, readText, root, targets } = require('./common.js');

/**
 * Runs a program with its output on standard error, which leaves standard output to the product.
 * @param {string} program
 * @param {string[]} args
 * @param {'pipe' | 2} stdout
 * @param {NodeJS.ProcessEnv} env
 * @returns {string}
 */
function run(program, args, stdout, env) {
  const shell = program === 'npm' && process.platform === 'win32';
  const result = spawnSync(program, args, { cwd: root, env, stdio: ['ignore', stdout, 2], encoding: 'utf8', maxBuffer: 2 ** 28, shell });
  if (result.status === 0) return result.stdout;
  const hint = program === 'cargo' ? ' Building from source needs Rust 1.95 or later and a C compiler.' : '';
  throw new Error(`\`${program} ${args.join(' ')}\` ${result.error ? 'could not be started' : 'failed'}.${hint}`);
}

/**
 * Writes by renaming, so that a server that has the old file loaded goes on unharmed. Windows refuses even that, so
 * a file that is already right is left alone.
 * @param {string} file
 * @param {Buffer} content
 * @param {string} [source] A file with that content, to copy.
 */
function install(file, content, source) {
  if (fs.existsSync(file) && fs.readFileSync(file).equals(content)) return;
  fs.mkdirSync(path.dirname(file), { recursive: true });
  const partial = `${file}.${process.pid}.partial`;
  try {
    // After one large write, Linux maps a library in large blocks, and it seems to take 15 MiB more than an installed one.
    if (source) fs.copyFileSync(source, partial);
    else fs.writeFileSync(partial, content);
    fs.renameSync(partial, file);
  } finally {
    fs.rmSync(partial, { force: true });
  }
}

function installDependencies() {
  const names = Object.keys(readJson('package.json').devDependencies);
  if (names.every((name) => fs.existsSync(path.join(root, 'node_modules', name, 'package.json')))) return;
  // An outer npm passes its own options down, such as --global or --dry-run.
  const here = ['--global=false', '--dry-run=false', '--prefix=.'];
  run('npm', ['install', ...here, '--include=dev', '--no-save', '--ignore-scripts', '--no-audit', '--no-fund'], 2, process.env);
}

/** The minified library names no licence, and every copy of it has to. */
function installPageLibrary() {
  const folder = 'node_modules/cytoscape';
  const text = `/*! Cytoscape.js\n${readText(folder, 'LICENSE')}\n*/\n${readText(folder, 'dist/cytoscape.esm.min.mjs')}`;
  install(path.join(root, 'crates/mcp/page/cytoscape.mjs'), Buffer.from(text));
}

/** @param {string} [wanted] */
function buildAddon(wanted) {
  const target = targets.find(({ platform }) => platform === wanted);
  if (wanted && !target) throw new Error(`${wanted} is not one of ${targets.map(({ platform }) => platform).join(', ')}`);
  const platform = wanted ?? currentPlatform();

  // For musl, Rust makes no shared library unless the C runtime is dynamic. Windows may lack the dynamic one.
  const runtime = platform.endsWith('-musl') ? '-' : target && platform.endsWith('-msvc') ? '+' : '';
  const env = { ...process.env };
  if (runtime) env.RUSTFLAGS = `${env.RUSTFLAGS ?? ''} -C target-feature=${runtime}crt-static`;
  // Before 1.98, rustc's stripping can misalign a library or a macro, which macOS 27 then refuses to load.
  if (platform.startsWith('darwin')) env.CARGO_PROFILE_RELEASE_STRIP = 'none';
  // sqlite-vec uses BSD's `u_int8_t`, which musl's headers do not give it.
  if (platform.endsWith('-musl')) env.CFLAGS = `${env.CFLAGS ?? ''} -Du_int8_t=uint8_t -Du_int16_t=uint16_t -Du_int64_t=uint64_t`;

  const command = target ? [target.zig ? 'zigbuild' : 'build', '--target', target.zig ?? target.triple] : ['build'];
  const profile = process.env.SLIVER_PROFILE || 'release';
  const messages = run('cargo', [...command, '--locked', '--workspace', '--profile', profile, '--message-format=json-render-diagnostics'], 'pipe', env);
  /** @type {{ target?: { name: string }, filenames?: string[] }[]} */
  const artifacts = messages.split('\n').filter((line) => line.startsWith('{')).map((line) => JSON.parse(line));
  const files = artifacts.flatMap((artifact) => (artifact.target?.name === 'sliver_napi' && artifact.filenames) || []);
  const addon = files.find((file) => /\.(so|dylib|dll)$/.test(file));
  if (!addon) throw new Error('cargo built no addon');
  install(path.join(root, 'crates/napi/js', addonName(platform)), fs.readFileSync(addon), addon);
}

if (require.main === module) {
  main((platform) => {
    installDependencies();
    installPageLibrary();
    buildAddon(platform);
  });
}

module.exports = { installPageLibrary };
