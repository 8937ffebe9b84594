import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';

import * as esm from 'contextsliver';

import { Repo, assertHas, atEnd, ids } from './support/repo.mjs';
import { LOGIN, LOGIN_BODY, SAMPLE, chain, numbers } from './support/sample.mjs';

const cjs = createRequire(import.meta.url)('contextsliver');

async function open(root, options) {
  const index = await esm.openIndex(root, options);
  atEnd(index.close);
  return index;
}

for (const [system, { openIndex }] of Object.entries({ esm, cjs })) {
  test(`${system}: a call gives the typed result that --json prints`, async () => {
    const repo = new Repo();
    const index = await openIndex(repo.root);
    const reply = await index.call('cs_read', { targets: ['login'], session_id: 'one' });
    await index.close();
    assert.deepEqual(reply.items, [{ id: LOGIN, path: 'src/auth.ts', line: 8, end_line: 15, level: 'source' }]);
    assert.deepEqual(reply.already_in_context, []);
    assertHas(reply.text, LOGIN_BODY, `session_id: one · ~${reply.tokens} tokens`);
    assert.deepEqual(repo.tool('cs_read', { targets: ['login'] }).items, reply.items);
  });
}

test('each tool has a method', async () => {
  const repo = new Repo().configure({ memories: true }).commit().edit('src/tokens.ts', 'signed:', 'sealed:');
  const index = await open(pathToFileURL(repo.root));
  assert.equal(index.root, repo.root);
  for (const [method, args, expected] of [
    ['task', { task: 'wrong password' }, LOGIN_BODY],
    ['read', { targets: ['settings.yaml'] }, 'session_lifetime_minutes: 30'],
    ['getContext', { symbol_name: 'login' }, 'src/http.ts:4'],
    ['blastRadius', { symbol_name: 'login' }, 'test/auth.test.ts'],
    ['grep', { pattern: 'def total_\\w+' }, 'jobs/report.py:1'],
    ['searchSymbols', { query: 'cents' }, 'jobs/report.py:1'],
    ['map', undefined, 'UserRepository'],
    ['delta', undefined, 'sign src/tokens.ts:2'],
    ['memory', { action: 'add', text: 'Slow.', targets: ['sign'] }, 'note 1'],
    ['indexStatus', undefined, '5 typescript'],
    ['indexRepo', { force: true }, 'added 10'],
  ]) {
    assertHas((await index[method](args)).text, expected);
  }
});

test('a failure rejects with a code, and the index goes on', async () => {
  const repo = new Repo();
  await assert.rejects(esm.openIndex(repo.path('missing')), { code: 'NOT_FOUND' });
  const index = await open(repo.root);
  await assert.rejects(index.call('cs_nothing'), { code: 'USAGE', message: /cs_nothing.*cs_read/ });
  await assert.rejects(index.getContext({}), { code: 'USAGE', message: /symbol_name/ });
  await assert.rejects(index.memory({ action: 'list' }), { code: 'DENIED' });
  assert.deepEqual(ids((await index.read({ targets: ['login'] })).items), [LOGIN]);
});

test('calls made at once get their own answers, and close waits for them', async () => {
  const index = await open(new Repo(chain(12)).root);
  const replies = Promise.all(numbers(12).map((n) => index.read({ targets: [`link${n}`] })));
  await index.close();
  assert.deepEqual(
    (await replies).flatMap((reply) => ids(reply.items)),
    numbers(12).map((n) => `chain/link${n}.ts#link${n}`),
  );
  await assert.rejects(index.map(), /closed/);
  await index.close();
});

test('indexing leaves the JavaScript thread free', async () => {
  const index = await open(new Repo({ ...SAMPLE, ...chain(100) }).root);
  const turn = new Promise((resolve) => setImmediate(resolve, 'event loop'));
  const indexed = index.indexStatus();
  assert.equal(await Promise.race([indexed, turn]), 'event loop');
  assertHas((await indexed).text, '105 typescript');
});

test('without the watcher, answers are still fresh', async () => {
  const repo = new Repo();
  const index = await open(repo.root, { watch: false });
  assertHas((await index.indexStatus()).text, /watcher: off/);
  repo.edit('src/tokens.ts', 'function sign', 'function seal');
  assert.deepEqual(ids((await index.searchSymbols({ query: 'seal' })).items), ['src/tokens.ts#seal']);
});
