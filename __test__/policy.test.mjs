import assert from 'node:assert/strict';
import { before, describe, test } from 'node:test';

import { Repo, assertHas, assertLacks } from './support/repo.mjs';
import { LOGIN_BODY } from './support/sample.mjs';
import { connect, postJson, serveHttp, serveStdio } from './support/servers.mjs';

// The servers outlive each test's settings, which therefore have to hold with no restart.
const repo = new Repo();
let stdio, gateway, address, http;
before(async () => {
  [stdio, gateway, address] = await Promise.all([serveStdio(repo), serveStdio(repo, '--gateway'), serveHttp(repo)]);
  http = await connect(new URL('/mcp', address));
});

/** Each gives the `text` of a call, and whether it `isError`. */
const SURFACES = {
  'the command line'(tool, args) {
    const { status, stdout, stderr } = repo.run(['tool', tool, JSON.stringify(args)]);
    return { text: stdout + stderr, isError: status === 3 };
  },
  'the Node API': (tool, args) =>
    repo.call(tool, args).catch(({ code, message }) => ({ text: message, isError: code === 'DENIED' })),
  'MCP over stdio': (tool, args) => stdio.call(tool, args),
  'MCP over HTTP': (tool, args) => http.call(tool, args),
  async 'the JSON API'(tool, args) {
    const response = await postJson(new URL(`/api/tools/${tool}`, address), args);
    const { text, error } = await response.json();
    return { text: text ?? error, isError: response.status === 403 };
  },
  'the gateway': (tool, args) => gateway.call('cs', { action: tool.replace('cs_', ''), args }),
};
const READ = { targets: ['login'], level: 'source' };

function assertRefused({ text, isError }, why) {
  assert.ok(isError, text);
  assertHas(text, why, 'contextsliver.json');
}

for (const [surface, call] of Object.entries(SURFACES)) {
  describe(`on ${surface}`, () => {
    for (const tools of [
      { deny: ['cs_read'] },
      { allow: ['cs_map'] },
      { allow: ['cs_map', 'cs_read'], deny: ['cs_read'] },
    ]) {
      test(`${JSON.stringify(tools)} refuses cs_read and leaves cs_map`, async () => {
        repo.configure({ tools });
        assertRefused(await call('cs_read', READ), 'cs_read');
        assertHas((await call('cs_map', {})).text, 'auth.ts');
      });
    }

    test('require_reason keeps source behind a reason', async () => {
      repo.configure({ require_reason: true });
      for (const args of [{}, { level: 'annotated' }, { reason: ' ' }]) {
        assertRefused(await call('cs_read', { ...READ, ...args }), 'reason');
      }
      assertHas((await call('cs_read', { ...READ, reason: 'a review' })).text, LOGIN_BODY);
    });
  });
}

test('a denied tool is not listed', async () => {
  repo.configure({ tools: { allow: ['cs_map', 'cs_read', 'cs_task'], deny: ['cs_read'] } });
  for (const server of [stdio, http]) assert.deepEqual(await server.toolNames(), ['cs_map', 'cs_task']);
  const listed = await (await fetch(new URL('/api/tools', address))).json();
  assert.deepEqual(listed.map((tool) => tool.name).toSorted(), ['cs_map', 'cs_task']);
  assertLacks((await gateway.client.listTools()).tools[0].description, 'read{');
  assertLacks((await gateway.call('cs', { action: 'help' })).text, /^read\(/m);
});

test('a batch does not get round the policy', async () => {
  for (const settings of [{ tools: { deny: ['cs_read'] } }, { require_reason: true }]) {
    repo.configure(settings);
    const { text } = await gateway.call('cs', { batch: [{ action: 'map' }, { action: 'read', args: READ }] });
    assertHas(text, 'contextsliver.json');
    assertLacks(text, LOGIN_BODY);
  }
});

test('nor does pack', () => {
  for (const [settings, flags, status] of [
    [{ tools: { deny: ['cs_read'] } }, [], 3],
    [{ tools: { deny: ['cs_read'] } }, ['--no-contents'], 0],
    [{ tools: { deny: ['cs_task'] } }, ['--task', 'login'], 3],
    [{ tools: { allow: ['cs_read'] } }, [], 3],
    [{ require_reason: true }, [], 3],
    [{ require_reason: true }, ['--task', 'login'], 3],
    [{ require_reason: true }, ['--reason', ''], 3],
    [{ require_reason: true }, ['--no-contents'], 0],
  ]) {
    const outcome = repo.configure(settings).run(['pack', ...flags]);
    assert.equal(outcome.status, status, `${JSON.stringify(settings)} ${JSON.stringify(flags)}`);
    assertLacks(outcome.stdout, LOGIN_BODY);
  }
  assertHas(repo.cli('pack', '--reason', 'a review'), LOGIN_BODY);
});

for (const [tool, args, place] of [
  ['cs_read', { targets: ['login'] }, 'login('],
  ['cs_read', { targets: ['src/auth.ts:9-15'] }, 'login('],
  ['cs_task', { task: 'wrong password' }, 'login('],
  ['cs_get_context', { symbol_name: 'login' }, 'login('],
  ['cs_get_context', { symbol_name: 'UserRepository.find' }, 'src/auth.ts:10'],
  ['cs_blast_radius', { symbol_name: 'UserRepository.find' }, 'src/auth.ts:10'],
  ['cs_grep', { pattern: 'const user' }, 'src/auth.ts:10'],
  ['cs_grep', { pattern: 'const user', context: 2 }, 'AuthService.login'],
  ['cs_grep', { pattern: 'const user', show: 'symbols' }, 'AuthService.login'],
  ['cs_search_symbols', { query: 'const user', kind: 'text' }, 'src/auth.ts:10'],
]) {
  test(`without a reason, ${tool} ${JSON.stringify(args)} shows no line of a body`, async () => {
    const text = await repo.configure({ require_reason: true }).text(tool, args);
    assertHas(text, place);
    assertLacks(text, 'this.users.find(email)');
    assertHas(await repo.text(tool, { ...args, reason: 'a review' }), 'this.users.find(email)');
  });
}

test('status counts the reasons', async () => {
  const counted = new Repo().configure({ require_reason: true });
  for (const reason of ['a bug', 'a review', 'a bug']) await counted.call('cs_read', { ...READ, reason });
  assertHas(await counted.text('cs_index_status'), /a bug\W+2/, /a review\W+1/);
});

test('a mistake in the settings is named, and opens nothing', async () => {
  for (const [settings, named] of [
    [{ tools: { deny: ['cs_raed'] } }, 'cs_raed'],
    [{ tools: { denny: ['cs_read'] } }, 'denny'],
    [{ require_reason: 'yes' }, 'require_reason'],
  ]) {
    repo.configure(settings);
    assertRefused(await stdio.call('cs_read', READ), named);
  }
});

test('root reaches only a listed folder, where both policies hold', async () => {
  const other = new Repo({ 'other.ts': 'export const elsewhere = 42;\n' });
  const args = { targets: ['elsewhere'], root: other.root };
  await assert.rejects(repo.configure({}).call('cs_read', args), { code: 'DENIED', message: /roots/ });
  assert.ok(!other.has('.sliver'));
  assertHas(await repo.configure({ roots: [other.root] }).text('cs_read', args), 'elsewhere = 42');
  const deny = { tools: { deny: ['cs_read'] } };
  for (const [ours, theirs] of [
    [deny, {}],
    [{}, deny],
  ]) {
    other.configure(theirs);
    await assert.rejects(repo.configure({ ...ours, roots: [other.root] }).call('cs_read', args), { code: 'DENIED' });
  }
});
