'use strict';
// Publishes to a registry on loopback that has no uplink, then does what a new user without Rust would.
// The argument is a folder of staged tarballs. Without one, the addon that was built here is staged.

const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { Client } = require('@modelcontextprotocol/sdk/client/index.js');
const { StdioClientTransport } = require('@modelcontextprotocol/sdk/client/stdio.js');
const { runServer } = require('verdaccio');
const { currentPlatform, platformPackage } = require('../../crates/napi/js/platform.js');
const { addonName, main, readJson, root, runNpm, targets } = require('./common.js');
const { publish } = require('./publish.js');
const { stage } = require('./stage.js');

/** @typedef {Record<string, string>} Env */

const { name, version } = readJson('package.json');
const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'contextsliver-rehearsal-')));
process.on('exit', () => fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));
process.on('SIGINT', () => process.exit(130));

/**
 * Makes a folder in the scratch folder.
 * @param {string} folderName
 * @param {Record<string, string>} [files]
 */
function makeFolder(folderName, files = {}) {
  const folder = path.join(scratch, folderName);
  fs.mkdirSync(folder);
  for (const [file, text] of Object.entries(files)) fs.writeFileSync(path.join(folder, file), text);
  return folder;
}

/** @returns {Promise<import('node:http').Server>} */
async function startRegistry() {
  const config = {
    storage: './storage',
    uplinks: {},
    packages: { '**': { access: '$all', publish: '$all' } },
    max_body_size: '200mb',
    web: { enable: false },
    log: { type: 'stdout', level: 'error' },
  };
  // JSON is YAML too.
  const folder = makeFolder('registry', { 'config.yaml': JSON.stringify(config) });
  const server = await runServer(path.join(folder, 'config.yaml'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}

/** A PATH with Node and the shell that npx needs. Whole folders will not do on Unix, where Rust may be in /usr/bin. */
function pathWithoutRust() {
  if (process.platform === 'win32') return path.dirname(process.execPath);
  const bin = makeFolder('bin');
  for (const program of [process.execPath, '/bin/sh']) fs.symlinkSync(program, path.join(bin, path.basename(program)));
  return bin;
}

/**
 * Built from nothing, so that no registry, token or proxy of the caller's can reach npm.
 * @param {number} port
 * @returns {Env}
 */
function isolatedEnv(port) {
  // npm will not publish without a token, though this registry asks for none.
  const home = makeFolder('home', { 'user.npmrc': `//127.0.0.1:${port}/:_authToken=none\n`, 'global.npmrc': '' });
  const windows = ['SystemRoot', 'ComSpec', 'PATHEXT', 'TEMP'].flatMap((key) => (process.env[key] ? [[key, process.env[key]]] : []));
  return {
    ...Object.fromEntries(windows),
    PATH: pathWithoutRust(),
    HOME: home,
    USERPROFILE: home,
    npm_config_registry: `http://127.0.0.1:${port}/`,
    npm_config_userconfig: path.join(home, 'user.npmrc'),
    npm_config_globalconfig: path.join(home, 'global.npmrc'),
    npm_config_cache: path.join(home, 'cache'),
    npm_config_audit: 'false',
    npm_config_update_notifier: 'false',
  };
}

/**
 * The other platforms get empty addons, so that npm still has to choose.
 * @param {Env} env
 */
async function stageThisBuild(env) {
  const own = addonName(currentPlatform());
  const built = path.join(root, 'crates/napi/js', own);
  if (!fs.existsSync(built)) throw new Error('there is no addon to publish: run `npm run build` first');
  const addons = makeFolder('addons', Object.fromEntries(targets.map(({ platform }) => [addonName(platform), ''])));
  fs.copyFileSync(built, path.join(addons, own));
  const tarballs = makeFolder('tarballs');
  await stage(addons, tarballs, env);
  return tarballs;
}

/** @param {string} folderName */
function makeProject(folderName) {
  return makeFolder(folderName, {
    'package.json': '{}',
    'greet.ts': 'export function greet(name: string) {\n  return `Hello, ${name}`;\n}\n',
    'main.ts': "import { greet } from './greet';\n\nexport function welcome() {\n  return greet('world');\n}\n",
  });
}

/**
 * Starts the server as .mcp.json says, and asks something that takes the parser, the resolver and the store.
 * @param {string} cwd
 * @param {Env} env
 */
async function askServer(cwd, env) {
  const { command, args } = readJson(cwd, '.mcp.json').mcpServers[name];
  const client = new Client({ name: 'rehearsal', version });
  try {
    await client.connect(new StdioClientTransport({ command, args, cwd, env }));
    assert.equal(client.getServerVersion()?.version, version);
    const { content } = await client.callTool({ name: 'cs_blast_radius', arguments: { symbol_name: 'greet' } });
    assert.match(JSON.stringify(content), /welcome/);
  } finally {
    await client.close();
  }
  console.log(`answered: ${command} ${args.join(' ')}`);
}

main(async (tarballs) => {
  const registry = await startRegistry();
  const env = isolatedEnv(/** @type {import('node:net').AddressInfo} */ (registry.address()).port);
  await publish(tarballs ?? (await stageThisBuild(env)), env);
  const wanted = version.includes('-') ? `${name}@next` : name;

  const bare = makeProject('through npx');
  console.log(await runNpm('npx', ['--yes', wanted, 'init'], { cwd: bare, env }));
  fs.rmSync(env.npm_config_cache, { recursive: true });
  await askServer(bare, env);

  const dependent = makeProject('as a dependency');
  await runNpm('npm', ['install', '--save-dev', wanted], { cwd: dependent, env });
  const installed = targets.filter(({ platform }) => fs.existsSync(path.join(dependent, 'node_modules', platformPackage(platform))));
  assert.deepEqual(installed.map(({ platform }) => platform), [currentPlatform()]);
  console.log(await runNpm('npx', [name, 'init'], { cwd: dependent, env }));
  await askServer(dependent, env);

  registry.close();
  console.log('The rehearsal passed.');
});
