import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Repo, assertHas, assertLacks, ids } from './support/repo.mjs';
import { LOGIN, LOGIN_BODY, SAMPLE, numbers, steps } from './support/sample.mjs';

const FILES = { ...SAMPLE, 'src/steps.ts': steps(60) };
const unchanged = new Repo(FILES);

/** Reads a target, passing on the id of the reply `after`. */
const read = (target, after, { repo = unchanged, ...args } = {}) =>
  repo.call('cs_read', { targets: [target], session_id: after?.session_id, ...args });
const spans = (items) => items.map((item) => [item.line, item.end_line]);

function assertNamed(reply) {
  assertLacks(reply.text, LOGIN_BODY);
  assertHas(reply.text, /already_in_context:.*src\/auth\.ts:\d+/);
}

function assertSent(reply) {
  assertHas(reply.text, LOGIN_BODY);
  assert.deepEqual(reply.already_in_context, []);
}

test('the first reply has a bare id and later ones are numbered', async () => {
  const first = await read('login');
  assert.match(first.session_id, /^\w+$/);
  assert.equal((await read('sign', first)).session_id, `${first.session_id}.2`);
});

test('a call without an id inherits nothing', async () => {
  const [first, second] = [await read('login'), await read('login')];
  assert.notEqual(first.session_id, second.session_id);
  assertSent(second);
});

test('a class covers its methods, in every tool', async () => {
  for (const [tool, args] of [
    ['cs_read', { targets: ['login'] }],
    ['cs_get_context', { symbol_name: 'login' }],
    ['cs_task', { task: 'wrong password' }],
  ]) {
    const { session_id } = await read('AuthService');
    const reply = await unchanged.call(tool, { ...args, session_id });
    assertNamed(reply);
    assert.ok(ids(reply.already_in_context).includes(LOGIN), reply.text);
  }
});

test('a card or a skeleton does not stand for the source', async () => {
  for (const level of ['card', 'skeleton']) assertSent(await read('login', await read('login', null, { level })));
});

test('an overlapping range sends only its new lines', async () => {
  const reply = await read('src/steps.ts:20-40', await read('src/steps.ts:1-30'));
  assert.deepEqual(spans(reply.already_in_context), [[20, 30]]);
  assertHas(reply.text, 'stage 7 ', 'stage 8 ');
  assertLacks(reply.text, 'stage 5 ', 'stage 6 ');
});

test('a cut body covers only the part that was sent', async () => {
  const cut = await read('src/steps.ts:1-100', null, { budget: 300 });
  const rest = await read('src/steps.ts:1-100', cut);
  const stages = [cut, rest].flatMap(({ text }) => [...text.matchAll(/stage (\d+)/g)].map(([, n]) => Number(n)));
  assert.deepEqual(stages, numbers(20));
});

test('lines that moved are named at their new place', async () => {
  const repo = new Repo();
  const first = await read('login', null, { repo });
  repo.edit('src/auth.ts', 'import', '// One.\n// Two.\nimport');
  const reply = await read('login', first, { repo });
  assertNamed(reply);
  assert.deepEqual(spans(reply.already_in_context), [[10, 17]]);
});

test('an edit comes as a diff, and so does its undoing', async () => {
  const repo = new Repo(FILES);
  let reply = await read('src/steps.ts:1-100', null, { repo });
  for (const [old, replacement] of [
    ['stage 9 ', 'phase 9 '],
    ['phase 9 ', 'stage 9 '],
  ]) {
    repo.edit('src/steps.ts', old, replacement);
    reply = await read('src/steps.ts:1-100', reply, { repo });
    assertHas(reply.text, new RegExp(`^-.*${old}`, 'm'), new RegExp(`^44.*${replacement}`, 'm'));
    assertLacks(reply.text, 'stage 3 ', 'stage 15 ');
  }
});

test('a deleted line is not passed over as unchanged', async () => {
  const repo = new Repo(FILES);
  const first = await read('src/steps.ts', null, { repo, level: 'source' });
  repo.edit('src/steps.ts', '  return sign(marked9);\n', '');
  for (const target of ['step9', 'src/steps.ts']) {
    const { text } = await read(target, { session_id: `${first.session_id}.1` }, { repo, level: 'source' });
    assertHas(text, /^-.*return sign\(marked9\)|stage 9 of the pipeline';\n}/m);
  }
});

test('fresh resends', async () => {
  assertSent(await read('login', await read('login'), { fresh: true }));
});

test('repeating the call that withheld something sends it', async () => {
  const withheld = await read('login', await read('AuthService'));
  assertNamed(withheld);
  assertSent(await read('login', withheld));
});

test('a numbered id holds only the replies that it descends from', async () => {
  const fork = await read('total_cents', await read('sign'));
  const branch = await read('AuthService', fork);
  assertSent(await read('login', fork));
  assertNamed(await read('login', branch));
});

test('a chosen id holds all of its session, across processes', () => {
  unchanged.tool('cs_read', { targets: ['sign'], session_id: 'chosen' });
  unchanged.tool('cs_read', { targets: ['AuthService'], session_id: 'chosen' });
  assertNamed(unchanged.tool('cs_read', { targets: ['login'], session_id: 'chosen' }));
});

test('an unknown id starts empty', async () => {
  const { session_id: known } = await read('AuthService');
  for (const session_id of ['unheard', 'unheard-of.7', `${known}.99`]) assertSent(await read('login', { session_id }));
});

test('text shorter than its pointer is sent again', async () => {
  assertHas((await read('src/auth.ts:15-15', await read('src/auth.ts'))).text, /^15.* {2}}$/m);
});

test('the ledger outlives a rebuild of the index, and status counts what it saved', async () => {
  const repo = new Repo();
  const first = await read('AuthService', null, { repo });
  await repo.call('cs_index_repo', { force: true });
  assertNamed(await read('login', first, { repo }));
  assertHas(await repo.text('cs_index_status'), /[1-9]\d+ sent/, /[1-9]\d+ saved/);
});
