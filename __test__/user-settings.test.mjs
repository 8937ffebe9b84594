// The person's own settings file: where it is looked for, and what is never read as one.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';

import { openIndex } from '../crates/napi/js/index.js';
import { ENCODINGS, POSIX_ONLY, Repo, assertHas, scratch } from './support/repo.mjs';

const LINUX_ONLY = { skip: process.platform !== 'linux' && 'needs XDG_CONFIG_HOME' };
const STATUS = ['tool', 'cs_index_status'];
const withConfigFolder = (folder) => ({ env: { ...process.env, XDG_CONFIG_HOME: folder } });
const settingsFile = (content) => new Repo({ 'settings.json': content }).path('settings.json');

test('the file in the config folder is read, and a mistake in it is named', LINUX_ONLY, () => {
  const folder = new Repo({ 'contextsliver/settings.json': '{"langauge_servers": {}}' });
  const { status, stderr } = new Repo().run(STATUS, withConfigFolder(folder.root));
  assert.equal(status, 64);
  assertHas(stderr, folder.path('contextsliver/settings.json'), 'langauge_servers');
});

test('a named file is read as editors save it', () => {
  const repo = new Repo();
  for (const encode of Object.values(ENCODINGS)) repo.cli(...STATUS, '--settings', settingsFile(encode('// mine\n{}\n')));
});

test('a named file that is missing or half typed is an error on every surface', async () => {
  const repo = new Repo();
  const missing = path.join(scratch(), 'none.json');
  assertHas(repo.run(['start', '--settings', missing]).stderr, missing, 'no such settings file');
  const broken = settingsFile('{\n"a"');
  assertHas(repo.run([...STATUS, '--settings', broken]).stderr, broken, 'line 2');
  await assert.rejects(openIndex(repo.root, { settings: broken }), { code: 'USAGE', message: /line 2/ });
  assertHas(repo.run(['doctor', '--settings', broken]).stdout, `FAIL user settings: ${broken}`, 'ok   index');
});

test('a file of the repository is refused, also through a link in either direction', POSIX_ONLY, () => {
  const repo = new Repo({ 'mine.json': '{}' });
  const outside = settingsFile('{}');
  const inwards = path.join(scratch(), 'link.json');
  fs.symlinkSync(repo.path('mine.json'), inwards);
  fs.symlinkSync(outside, repo.path('outwards.json'));
  for (const file of ['mine.json', inwards, 'outwards.json']) {
    const { status, stderr } = repo.run([...STATUS, '--settings', file]);
    assert.equal(status, 3, file);
    assertHas(stderr, 'must lie outside the repository');
  }
  repo.cli(...STATUS, '--settings', path.relative(repo.root, outside));
});

test('a config folder inside the repository is passed over, and the status says so', LINUX_ONLY, () => {
  const repo = new Repo({ 'contextsliver/settings.json': 'not even JSON' });
  const { status, stdout } = repo.run(STATUS, withConfigFolder(repo.root));
  assert.equal(status, 0);
  assertHas(stdout, 'settings.json is not read');
});
