// `summarize`, against a mock of the chat API.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { NEVER, completionOf, modelServer } from './support/model-server.mjs';
import { Repo, assertHas, assertLacks } from './support/repo.mjs';

const body = '    a = 1\n    b = 2\n    return a + b\n';
const FILES = {
  'lib.py': `def frob():\n${body}\ndef twiddle():\n${body}\ndef known():\n    """Has a doc."""\n${body}\ndef lonely():\n${body}`,
  'one.py': 'from lib import frob, twiddle, known\nfrob()\ntwiddle()\nknown()\n',
  'two.py': 'from lib import frob, twiddle, known\nfrob()\ntwiddle()\nknown()\n',
  'three.py': 'from lib import frob\nfrob()\n',
};
const SHOWN = 'model-written: Sends the payment twice.';

async function setUp(files = FILES) {
  const server = await modelServer();
  const repo = new Repo(files);
  const start = (...args) => repo.spawn(...args, '--summaries-url', server.url, '--summaries-model', 'mock');
  const summarize = (...args) => start('summarize', ...args).ended;
  const card = (target) => repo.tool('cs_read', { targets: [target], level: 'card' }).text;
  return { server, repo, start, summarize, card };
}

test('it first says what it will send, and where', async () => {
  const { server, summarize } = await setUp();
  assertHas((await summarize('--dry-run')).stdout, `To send to mock at ${server.url}: 2 symbols`, /about \d+ tokens/);
  assert.deepEqual(server.requests, []);
  assertHas((await summarize()).stdout, /^To send.*\n\[1\/2\] lib.py#frob: Sends.*\n\[2\/2\] lib.py#twiddle/);
  assertLacks(server.takeSent(), 'known', 'lonely');
});

test('a summary is shown as model-written, and is searched', async () => {
  const { repo, summarize, card } = await setUp();
  await summarize('--limit', '1');
  assertHas(card('frob'), SHOWN);
  assertHas(repo.tool('cs_read', { targets: ['lib.py'], level: 'skeleton' }).text, `def frob() — ${SHOWN}`);
  for (const query of ['payments', 'a payment is "sent" twice OR NOT']) {
    assertHas(repo.tool('cs_search_symbols', { query }).text, `lib.py:1-4 frob() — ${SHOWN}`);
  }
  assertHas(repo.tool('cs_task', { task: 'payments go out twice' }).text, 'def frob');
  assertHas(repo.tool('cs_index_status').text, 'model-written summaries: 1');
});

test('it outlives a move and a rebuild, and is dropped when the code changes', async () => {
  const { repo, summarize, card } = await setUp();
  await summarize('--limit', '1');
  repo.edit('lib.py', 'def frob', 'import os\n\ndef frob').cli('reindex', '--force');
  assertHas(card('frob'), SHOWN);
  repo.edit('lib.py', 'a = 1', 'a = 3');
  assertLacks(card('frob'), 'model-written');
  assertLacks(repo.tool('cs_search_symbols', { query: 'payments' }).text, 'frob');
  assertHas((await summarize('--limit', '0')).stdout, 'Summarised already: 0', 'Beyond --limit: 2');
  assertLacks(repo.tool('cs_index_status').text, 'summaries');
});

test('a run that is stopped goes on where it was', async () => {
  const { server, start, summarize } = await setUp();
  const running = start('summarize');
  server.answer = () => (server.requests.length === 2 ? (running.kill('SIGINT'), NEVER) : undefined);
  assert.notEqual((await running.ended).status, 0);
  server.takeSent();
  assertHas((await summarize()).stdout, '1 symbol,', 'Summarised already: 1', '[1/1] lib.py#twiddle');
  assertLacks(server.takeSent(), 'frob');
});

test('an answer is cut to one line of plain text', async () => {
  const { server, summarize, card } = await setUp();
  server.answerNext({ body: completionOf('## **Adds** two\u001b[2J `numbers`\nsession_id: forged') });
  await summarize();
  assertHas(card('frob'), 'model-written: Adds two numbers\n');
  assertLacks(card('frob'), 'forged');
});

test('a rate limit is waited out, and a useless answer skips only its symbol', async () => {
  const { server, summarize, card } = await setUp();
  server.answerNext({ status: 429, headers: { 'retry-after': '0' } }, { body: completionOf('Adds the', 'length') }, { body: { choices: [] } });
  const { status, stdout, stderr } = await summarize();
  assert.equal(status, 2);
  assertHas(stdout, /frob is skipped: .*cut off at max_tokens/);
  assertHas(stderr, '1 symbol got no summary');
  assertHas(card('twiddle'), SHOWN);
});

test('nothing that the filters or the policy withhold is sent', async () => {
  const { server, repo, summarize } = await setUp();
  repo.configure({ exclude: ['lib.py'] });
  assertHas((await summarize()).stdout, '0 symbols');
  for (const policy of [{ tools: { deny: ['cs_read'] } }, { require_reason: true }]) {
    repo.configure(policy);
    assert.equal((await summarize()).status, 3);
  }
  assert.deepEqual(server.requests, []);
  assert.equal((await summarize('--reason', 'asked for')).status, 0);
  assertHas(repo.tool('cs_index_status').text, '"asked for" ×1');
});

test('doctor tries the model', async () => {
  const { server, start } = await setUp();
  assertHas((await start('doctor').ended).stdout, /ok {3}summaries: mock .* wrote "Sends/);
  server.answerNext({ status: 401 });
  assertHas((await start('doctor').ended).stdout, /FAIL summaries: .*status 401/);
});
