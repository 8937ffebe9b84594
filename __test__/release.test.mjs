import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { test } from 'node:test';
import { currentPlatform } from '../crates/napi/js/platform.js';
import { readJson, readText, root, targets } from '../npm/scripts/common.js';
import { stage, stageMain } from '../npm/scripts/stage.js';

const { version } = readJson('package.json');
const platforms = targets.map(({ platform }) => platform);
const manifests = ['package.json', ...platforms.map((platform) => `npm/${platform}/package.json`)];
const versioned = [...manifests, 'package-lock.json', 'Cargo.toml', 'Cargo.lock'];

function scratch(t) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'contextsliver-release-'));
  t.after(() => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

function copyOfCheckout(t) {
  const folder = scratch(t);
  for (const file of [...versioned, 'npm', 'crates/napi/js/platform.js']) fs.cpSync(path.join(root, file), path.join(folder, file), { recursive: true });
  return folder;
}

function staged(t) {
  const folder = scratch(t);
  stageMain(folder);
  return folder;
}

const node = (cwd, ...args) => spawnSync(process.execPath, args, { cwd, encoding: 'utf8' });
const setVersion = (folder, wanted) => node(folder, 'npm/scripts/version.js', wanted).status;

function assertUnchanged(folder) {
  const lines = (from, file) => readText(from, file).split(/\r?\n/);
  for (const file of versioned) assert.deepEqual(lines(folder, file), lines(root, file), file);
}

test('the versions agree, and npm/ matches the table of targets', (t) => {
  const folder = copyOfCheckout(t);
  assert.equal(setVersion(folder, version), 0);
  assertUnchanged(folder);
  assert.deepEqual(fs.readdirSync(path.join(root, 'npm')).filter((name) => name.includes('-')).toSorted(), platforms.toSorted());
});

test('one command sets every version, and nothing else', (t) => {
  const folder = copyOfCheckout(t);
  const wanted = '98.76.5-rc.1';
  assert.equal(setVersion(folder, wanted), 0);
  for (const file of manifests) assert.equal(readJson(folder, file).version, wanted, file);
  const count = (file) => readText(folder, file).split(wanted).length - 1;
  assert.equal(count('package-lock.json'), 2);
  assert.equal(count('Cargo.toml'), 1);
  assert.equal(count('Cargo.lock'), readText('Cargo.lock').match(/^name = "sliver-/gm).length);
  assert.equal(setVersion(folder, version), 0);
  assertUnchanged(folder);
});

test('a version that npm and Cargo would not read alike is refused', (t) => {
  const folder = copyOfCheckout(t);
  for (const bad of ['', 'v1.2.3', '1.2', '01.2.3', '1.2.3-01', '1.2.3+build']) assert.equal(setVersion(folder, bad), 1, bad);
  assertUnchanged(folder);
});

test('the lock file names no registry', () => {
  const hint = 'run `npm install --package-lock-only --ignore-scripts --omit-lockfile-registry-resolved`';
  assert.ok(!readText('package-lock.json').includes('"resolved"'), hint);
});

test('the published package lists every platform, and has no script and no addon', (t) => {
  const folder = staged(t);
  const manifest = readJson(folder, 'package.json');
  for (const key of ['scripts', 'private', 'dependencies', 'devDependencies']) assert.equal(manifest[key], undefined, key);
  const systems = ['linux-%-gnu', 'linux-%-musl', 'darwin-%', 'win32-%-msvc'];
  const expected = systems.flatMap((system) => ['x64', 'arm64'].map((cpu) => [`@contextsliver/${system.replace('%', cpu)}`, version]));
  assert.deepEqual(manifest.optionalDependencies, Object.fromEntries(expected));
  assert.deepEqual(fs.readdirSync(folder, { recursive: true }).filter((file) => /\.(node|gyp)$/.test(file)), []);
  assert.match(readText(folder, 'THIRD-PARTY-NOTICES.txt'), /cytoscape \d[^]*Permission is hereby granted/);
});

test('a release that lacks an addon is not staged', async (t) => {
  await assert.rejects(stage(scratch(t), scratch(t), {}), /lacks .*contextsliver\.darwin-arm64\.node/);
});

test('a failed load names the platform and the remedy', async (t) => {
  const platform = currentPlatform();
  const failure = (folder, ...options) => {
    const { status, stdout, stderr } = node(folder, ...options, 'bin/contextsliver.js', '--version');
    assert.deepEqual({ status, stdout }, { status: 4, stdout: '' });
    return stderr;
  };

  await t.test('when npm skipped the optional package', () => {
    const folder = staged(t);
    const message = failure(folder);
    assert.ok(message.includes(`addon for ${platform}`), message);
    assert.ok(message.includes(`npm install --include=optional contextsliver@${version}`), message);
    assert.equal(node(folder, 'bin/contextsliver.js', 'hook').status, 0, 'a hook must not get in the way of the agent');
  });

  await t.test('when the addon is of another version', () => {
    const folder = staged(t);
    const other = path.join(folder, 'node_modules/@contextsliver', platform);
    fs.mkdirSync(other, { recursive: true });
    fs.writeFileSync(path.join(other, 'package.json'), '{"version": "0.0.0"}');
    fs.writeFileSync(path.join(other, 'index.js'), 'process.exit(9);');
    assert.match(failure(folder), /it is version 0\.0\.0, not [^]*npm install/);
  });

  await t.test('when there is no prebuilt addon', () => {
    const folder = staged(t);
    fs.writeFileSync(path.join(folder, 'other.js'), "Object.defineProperty(process, 'arch', { value: 'riscv64' });");
    const message = failure(folder, '--require', './other.js');
    assert.match(message, /riscv64[^]*no prebuilt addon[^]*npm run build/);
    assert.doesNotMatch(message, /npm install/);
  });

  await t.test('when a checkout has a damaged addon', () => {
    const folder = staged(t);
    fs.copyFileSync(path.join(root, 'package.json'), path.join(folder, 'package.json'));
    fs.writeFileSync(path.join(folder, `crates/napi/js/contextsliver.${platform}.node`), 'not a library');
    assert.match(failure(folder), new RegExp(`addon for ${platform}[^]*npm run build`));
  });
});
