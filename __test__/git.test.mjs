// cs_delta on git as people have it: branches, submodules, clones that lack something, and filters.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';

import { LAUNCHER, POSIX_ONLY, Repo, assertHas, assertLacks, ids, scratch } from './support/repo.mjs';
import { connect } from './support/servers.mjs';

const fn = (name, value = 1) => `export function ${name}() {\n  return ${value};\n}\n`;
const changed = async (repo, args) => ids((await repo.call('cs_delta', args)).items);
const refusal = (repo, args, options) => repo.run(['tool', 'cs_delta', JSON.stringify(args)], options).stderr;

function clone(origin, ...flags) {
  const copy = new Repo({});
  origin.git('config', 'uploadpack.allowFilter', 'true');
  copy.git('clone', ...flags, pathToFileURL(origin.root).href, '.');
  return copy;
}

const twoCommits = () => new Repo({ 'in/a.ts': fn('a'), 'out/b.ts': fn('b') }).commit().write({ 'out/b.ts': fn('b', 2) }).commit();

test('three dots start from the merge base, and the other forms point to them', async () => {
  const repo = new Repo({ 'a.ts': fn('a') }).commit();
  repo.git('branch', 'topic');
  repo.write({ 'main.ts': fn('onMain', 'Math.PI') }).commit().git('checkout', 'topic');
  repo.write({ 'topic.ts': fn('onTopic') }).commit().write({ 'a.ts': fn('a', 2) });
  assert.deepEqual(await changed(repo, { base: 'main...HEAD' }), ['topic.ts#onTopic']);
  assert.deepEqual(await changed(repo, { base: 'main...' }), ['a.ts#a', 'topic.ts#onTopic']);
  assertHas(await repo.text('cs_delta', { base: 'main' }), 'deleted onMain', 'main has 1 commit of its own', 'base=main... ');
  assertHas(await repo.text('cs_delta', { base: 'main..HEAD' }), 'deleted onMain', 'base=main...HEAD');
  assertLacks(await repo.text('cs_delta', { base: 'HEAD~1' }), 'of its own');
});

test('a range that the working tree has left behind is not vouched for', async () => {
  const repo = twoCommits().write({ 'out/b.ts': fn('b', 3) });
  const text = await repo.text('cs_delta', { base: 'HEAD~1..HEAD' });
  assertHas(text, 'return 2', 'not checked: 1 file that the working tree has otherwise');
  assertLacks(text, 'nothing broken');
});

test('an edit or a new commit in a submodule, and an edit in a nested clone', async () => {
  const repo = new Repo({ 'main.ts': "import { core } from './lib/core';\ncore();\n" }).commit();
  repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', new Repo({ 'core.ts': fn('core') }).commit().root, 'lib');
  repo.commit().edit('lib/core.ts', 'core()', 'core(size: number)');
  assertHas(await repo.text('cs_delta'), 'main.ts:2', 'signature of core lib/core.ts');
  new Repo({}, repo.path('lib')).commit();
  assert.deepEqual(await changed(repo, {}), ['lib/core.ts#core']);
  assert.deepEqual(await changed(repo.commit(), { base: 'HEAD~1..HEAD' }), ['lib/core.ts#core']);

  new Repo({ 'tool.ts': fn('tool'), 'same.ts': fn('same') }, repo.path('nested')).commit().write({ 'tool.ts': fn('tool', 2) });
  assert.deepEqual(await changed(repo, {}), ['nested/tool.ts#tool']);
  assertHas(await clone(repo).text('cs_delta', { base: 'HEAD~1' }), 'not compared: lib', 'git submodule update');
});

test('a file outside a sparse checkout has changed, and is not deleted', async () => {
  const repo = twoCommits();
  repo.git('sparse-checkout', 'set', 'in');
  assertHas(await repo.text('cs_delta', { base: 'HEAD~1' }), 'changed b out/b.ts', 'outside the sparse checkout');
  assert.deepEqual(await changed(repo, {}), []);
});

test('a shallow clone says so', () => {
  assertHas(refusal(clone(twoCommits(), '--depth=1'), { base: 'HEAD~1' }), 'shallow clone', '--unshallow');
});

test('a partial clone says what it lacks, and fetches nothing', async () => {
  const packs = (repo) => fs.readdirSync(repo.path('.git/objects/pack'));
  const [blobless, treeless] = ['blob:none', 'tree:0'].map((filter) => clone(twoCommits(), `--filter=${filter}`));
  const before = [packs(blobless), packs(treeless)];
  assertHas(await blobless.text('cs_delta', { base: 'HEAD~1' }), 'not compared: out/b.ts', 'partial clone');
  assertHas(refusal(treeless, { base: 'HEAD~1' }), 'partial clone');
  await treeless.call('cs_read', { targets: ['b'], level: 'card' });
  assert.deepEqual([packs(blobless), packs(treeless)], before);
});

test('a clean filter is named, and never run', POSIX_ONLY, async () => {
  const repo = new Repo({ '.gitattributes': 'a.ts filter=upper\n', 'a.ts': fn('a'), 'b.ts': fn('b') });
  const trace = path.join(scratch(), 'ran');
  repo.git('init');
  repo.git('config', 'filter.upper.clean', `touch ${trace}; tr a-z A-Z`);
  repo.git('config', 'filter.upper.required', 'true');
  repo.commit().write({ 'a.ts': fn('a', 2), 'b.ts': fn('b', 2) });
  fs.rmSync(trace);
  assertHas(await repo.text('cs_delta'), '1 change', 'not compared: a.ts', '"upper"');
  assert.ok(!fs.existsSync(trace));
});

test("another user's repository names safe.directory", () => {
  const env = { ...process.env, GIT_TEST_ASSUME_DIFFERENT_OWNER: '1' };
  assertHas(refusal(twoCommits(), {}, { env }), 'safe.directory');
});

test("files that were only touched are no change, and git's index is not written", async () => {
  const repo = twoCommits();
  fs.utimesSync(repo.path('in/a.ts'), 1e9, 1e9);
  const index = fs.readFileSync(repo.path('.git/index'));
  assertHas(await repo.text('cs_delta'), 'No indexed code differs');
  assert.deepEqual(fs.readFileSync(repo.path('.git/index')), index);
});

test('a file that is now ignored stays out of old commits', async () => {
  const repo = new Repo({ 'local.ts': fn('hunter2') }).commit();
  repo.git('rm', '--cached', 'local.ts');
  repo.write({ '.gitignore': 'local.ts\n' }).commit();
  for (const base of ['HEAD~1', 'HEAD~1..HEAD', 'HEAD..HEAD~1']) assertLacks(await repo.text('cs_delta', { base }), 'hunter2');
});

test('other calls are answered while git works', POSIX_ONLY, async () => {
  const repo = twoCommits();
  const bin = new Repo({});
  const git = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
  const wait = `touch "${bin.path('waiting')}"; until [ -e "${bin.path('go')}" ]; do sleep 0.05; done`;
  bin.write({ git: `#!/bin/sh\ncase "$*" in *diff-index*) ${wait};; esac\nexec "${git}" "$@"\n` });
  fs.chmodSync(bin.path('git'), 0o755);
  const env = { ...process.env, PATH: `${bin.root}${path.delimiter}${process.env.PATH}` };
  const server = await connect({ command: process.execPath, args: [LAUNCHER, 'start'], cwd: repo.root, env });

  const delta = server.call('cs_delta', { base: 'HEAD~1' });
  while (!bin.has('waiting')) await sleep(20);
  assertHas((await server.call('cs_search_symbols', { query: 'b' })).text, 'out/b.ts');
  bin.write({ go: '' });
  assertHas((await delta).text, 'changed b');
});
