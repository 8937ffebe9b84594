import assert from 'node:assert/strict';
import { before, test } from 'node:test';

import { Repo, assertHas, assertLacks } from './support/repo.mjs';
import { LOGIN_BODY, SAMPLE, steps } from './support/sample.mjs';
import { serveStdio } from './support/servers.mjs';

const repo = new Repo({ ...SAMPLE, 'src/steps.ts': steps(120) });
let flat, gateway;
before(async () => ([flat, gateway] = await Promise.all([serveStdio(repo), serveStdio(repo, '--gateway')])));

const cs = (args) => gateway.call('cs', args);
const read = (...targets) => ({ action: 'read', args: { targets, level: 'source' } });
const withoutFooter = ({ text }) => text.replace(/\nsession_id.*$/, '');

test('lists one tool, in at most 19% of the flat list', async () => {
  assert.deepEqual(await gateway.toolNames(), ['cs']);
  const size = async ({ client }) => JSON.stringify((await client.listTools()).tools).length;
  const share = (await size(gateway)) / (await size(flat));
  assert.ok(share <= 0.19, `${share}`);
});

test('an action answers as its tool does, wherever its arguments are put', async () => {
  const args = { symbol_name: 'login' };
  const expected = withoutFooter(await flat.call('cs_get_context', args));
  assertHas(expected, LOGIN_BODY);
  for (const call of [
    { action: 'get_context', args },
    { action: 'cs_get_context', args },
    { action: 'get_context', ...args },
  ]) {
    assert.equal(withoutFooter(await cs(call)), expected);
  }
});

test('help explains every action, or finds one', async () => {
  const names = (await flat.toolNames()).map((name) => name.replace('cs_', ''));
  assertHas((await cs({ action: 'help' })).text, ...names, 'max_depth');
  const { text } = await cs({ action: 'help', args: { query: 'git diff' } });
  assertHas(text, 'delta', 'base');
  assertLacks(text, 'blast_radius');
});

test('a bad call says what would be right', async () => {
  for (const [call, advice] of [
    [{}, 'help'],
    [{ action: 'explode' }, 'get_context'],
    [{ action: 'read' }, 'targets'],
    [{ batch: Array.from({ length: 100 }, () => read('login')) }, /at most \d+/],
  ]) {
    const { isError, text } = await cs(call);
    assert.ok(isError, text);
    assertHas(text, advice);
  }
});

test('a batch shares one budget, and a big step does not starve the next', async () => {
  const { text, tokens } = await cs({ batch: [read('src/steps.ts'), read('login')], budget: 600 });
  assert.ok(tokens <= 600, text);
  assertHas(text, /step1\b.*Trades a password/s, LOGIN_BODY);
  assert.equal(text.match(/^session_id/gm).length, 1);
});

test('the longest batch keeps to the smallest budget', async () => {
  const { text, tokens } = await cs({ batch: Array.from({ length: 20 }, () => read('src/steps.ts')), budget: 100 });
  assert.ok(tokens <= 100, text);
});

test('a batch sends nothing twice, nor does the call after it', async () => {
  const { text, session_id } = await cs({ batch: [read('AuthService'), read('login')] });
  assert.equal(text.split(LOGIN_BODY).length, 2, text);
  const next = await cs({ ...read('login'), session_id });
  assertHas(next.text, 'already_in_context');
  assertLacks(next.text, LOGIN_BODY);
});

test('a step that fails leaves the others their answers', async () => {
  assertHas((await cs({ batch: [{ action: 'delta' }, read('login')] })).text, /git/, LOGIN_BODY);
});

const withArgs = (step, args) => ({ ...step, args: { ...step.args, ...args } });

test("a step's own session_id, fresh and budget are honoured", async () => {
  const { session_id } = await cs(read('AuthService'));
  assertLacks((await cs({ batch: [withArgs(read('login'), { session_id })] })).text, LOGIN_BODY);
  const fresh = withArgs(read('src/auth.ts'), { fresh: true });
  assertHas((await cs({ batch: [fresh, read('sign')], session_id })).text, LOGIN_BODY);
  const { tokens } = await cs({ batch: [withArgs(read('src/steps.ts'), { budget: 200 }), read('sign')] });
  assert.ok(tokens < 350, `${tokens}`);
});

test('a batch goes to the root that its steps name, and is refused if they disagree', async () => {
  const other = new Repo({ 'a.ts': 'export const inOther = 1;\n' });
  const home = new Repo({ 'a.ts': 'export const atHome = 1;\n' }).configure({ roots: [other.root] });
  const server = await serveStdio(home, '--gateway');
  const elsewhere = withArgs(read('a.ts'), { root: other.root });
  assertHas((await server.call('cs', { batch: [elsewhere] })).text, 'inOther');
  assertHas((await server.call('cs', { batch: [elsewhere, read('a.ts')], root: other.root })).text, 'inOther');
  for (const [batch, advice] of [
    [[elsewhere, read('a.ts')], 'same root'],
    [['one', 'two'].map((session_id) => withArgs(read('a.ts'), { session_id })), 'one session_id'],
  ]) {
    const { isError, text } = await server.call('cs', { batch });
    assert.ok(isError, text);
    assertHas(text, advice);
  }
});

test('a root that was closed to make room for others keeps its sessions', async () => {
  const others = Array.from({ length: 9 }, () => new Repo({ 'src/auth.ts': SAMPLE['src/auth.ts'] }));
  const home = new Repo({}).configure({ roots: others.map(({ root }) => root) });
  for (const { root } of others) {
    assertHas(await home.text('cs_read', { targets: ['AuthService'], root, session_id: 's' }), LOGIN_BODY);
  }
  const again = await home.text('cs_read', { targets: ['login'], root: others[0].root, session_id: 's' });
  assertHas(again, 'already_in_context');
});
