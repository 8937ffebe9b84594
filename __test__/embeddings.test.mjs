// Search by meaning, against a mock of the embeddings API.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';

import { NEVER, embeddingsOf, modelServer, settingsFile } from './support/model-server.mjs';
import { Repo, assertHas, assertLacks } from './support/repo.mjs';
import { serveStdio } from './support/servers.mjs';

const KEY = 'sk-not-a-real-key';
process.env.SLIVER_EMBEDDINGS_KEY = KEY;

const QUESTION = 'one more attempt after failover';
const FILES = {
  'db/write.py': 'def retry_on_new_primary(op):\n    op.run()\n',
  'billing.py': 'def invoice_total(rows):\n    return sum(rows)\n\ndef paint(wall):\n    wall.done = True\n',
};
const SOON = { 'retry-after-ms': '1' };

async function setUp(files = FILES, section = {}) {
  const server = await modelServer();
  const repo = new Repo(files);
  const flags = ['--settings', settingsFile({ embeddings: { url: server.url, model: 'mock', ...section } })];
  const run = (...args) => repo.spawn(...args, ...flags).ended;
  const cli = async (...args) => {
    const { status, stdout, stderr } = await run(...args);
    assert.equal(status, 0, stdout + stderr);
    return stdout;
  };
  const tool = (name, args = {}) => cli('tool', name, JSON.stringify(args));
  return { server, repo, flags, run, cli, tool };
}

async function statusWith(client, part) {
  for (;;) {
    const { text } = await client.call('cs_index_status');
    if (text.includes(part)) return text;
    await setTimeout(50);
  }
}

test('by default no model is asked, and no file of the repository turns one on', async () => {
  const { server, repo } = await setUp();
  assertLacks(repo.tool('cs_task', { task: QUESTION }).text, 'retry_on_new_primary');
  assertHas(repo.run(['embed']).stderr, '--embeddings-url');
  repo.configure({ embeddings: { url: server.url, model: 'mock' } });
  assert.equal(repo.run(['embed']).status, 64);
  assert.deepEqual(server.requests, []);
  assert.ok(!repo.has('.sliver/models.db'));
});

test('a question finds code that shares no word with it', async () => {
  const { server, cli, tool } = await setUp();
  assertHas(await cli('embed'), 'Sent 3 passages', '3 of 3');
  assert.equal(server.requests[0].headers.authorization, `Bearer ${KEY}`);
  assertHas(await tool('cs_task', { task: QUESTION }), 'def retry_on_new_primary');
  assertHas(await tool('cs_search_symbols', { query: QUESTION }), /Guesses by meaning.*\ndb\/write.py:1-2 retry_on_new_primary/);
  assertLacks(await tool('cs_search_symbols', { query: QUESTION, path: 'billing.py' }), 'write.py');
});

test('a name, or a pasted message, is not sent to the model', async () => {
  const { server, tool } = await setUp();
  assertHas(await tool('cs_search_symbols', { query: 'paint' }), 'billing.py:4-5');
  assertHas(await tool('cs_search_symbols', { query: 'wall.done = True', kind: 'text' }), 'billing.py');
  assert.deepEqual(server.requests, []);
});

test('a server embeds behind its answers, in batches, and follows edits', { timeout: 60_000 }, async () => {
  const { server, repo, flags } = await setUp(FILES, { batch_size: 2 });
  let release;
  const held = new Promise((resolve) => (release = resolve));
  server.answer = ({ body }) => (body.input[0] === QUESTION ? undefined : held);
  const client = await serveStdio(repo, ...flags);
  await statusWith(client, 'embeddings: 0 of 3 passages');
  assertHas((await client.call('cs_task', { task: QUESTION })).text, 'by meaning in only 0 passages');
  release();
  await statusWith(client, 'embeddings: 3 of 3 passages');
  assert.ok(server.requests.every(({ body }) => body.input.length <= 2));
  repo.write({ 'more.py': 'def colour():\n    pass\n' });
  await statusWith(client, 'embeddings: 4 of 4 passages');
});

test('vectors outlive edits, moves and rebuilds, and belong to their model', async () => {
  const { server, repo, cli, tool } = await setUp();
  await cli('embed');
  server.takeSent();
  repo.write({ 'db/write.py': null, 'moved.py': `import os\n\n${FILES['db/write.py']}` }).edit('billing.py', 'True', 'False');
  await cli('reindex', '--force');
  assertHas(await tool('cs_search_symbols', { query: QUESTION }), 'moved.py:3-4');
  assertHas(await cli('embed'), 'Sent 1 passage ');
  assertLacks(server.takeSent(), 'retry_on', 'invoice');
  assertHas(await cli('embed', '--embeddings-model', 'other'), 'Sent 3 passages to other');
});

test('nothing that the filters withhold is sent', async () => {
  const hidden = 'def withheld():\n    pass\n';
  const { server, cli } = await setUp({
    ...FILES,
    '.gitignore': 'ignored.py\n',
    'ignored.py': hidden,
    'excluded.py': hidden,
    '.env': 'withheld=1\n',
    'contextsliver.json': '{"exclude": ["excluded.py"]}',
  });
  await cli('embed');
  assertLacks(server.takeSent(), 'withheld');
});

test('a file that is excluded while it waits for its turn is not sent', async () => {
  const { server, repo, run, cli } = await setUp();
  server.answerNext({ status: 401 });
  await run('embed');
  server.takeSent();
  repo.configure({ exclude: ['billing.py'] });
  await cli('embed');
  assertLacks(server.takeSent(), 'invoice');
});

test('nothing that the policy withholds is sent', { timeout: 60_000 }, async () => {
  const { server, repo, flags, run, cli } = await setUp();
  for (const policy of [{ tools: { deny: ['cs_read'] } }, { require_reason: true }]) {
    repo.configure(policy);
    assert.equal((await run('embed')).status, 3);
    const client = await serveStdio(repo, ...flags);
    await statusWith(client, 'no source is sent');
    await client.client.close();
  }
  assert.deepEqual(server.requests, []);
  assertHas(await cli('embed', '--reason', 'asked for'), 'Sent 3');
});

test('a call is answered by words when the model is slow, wrong or absent', async () => {
  const { server, cli, tool } = await setUp(FILES, { question_seconds: 1 });
  await cli('embed');
  const failures = [
    [NEVER, 'no reply within 1 s'],
    [{ body: '<html>' }, 'a malformed reply'],
    [{ status: 429, body: { error: { message: 'Slow down' } } }, 'status 429: Slow down'],
    [{ body: { data: [{ index: 0, embedding: [1, 2] }] } }, 'now gives 2 dimensions, and gave 5'],
  ];
  for (const [reply, cause] of failures) {
    server.answerNext(reply);
    assertHas(await tool('cs_task', { task: 'invoice total is wrong' }), '(by words alone: ', cause, 'def invoice_total');
  }
  server.close();
  assertHas(await tool('cs_search_symbols', { query: QUESTION }), `(by words alone: ${server.url}`);
});

test('a model that has just failed is not waited for again', async () => {
  const { server, repo, flags } = await setUp();
  server.answer = () => ({ status: 401 });
  const client = await serveStdio(repo, ...flags);
  for (const task of ['first question', 'second question']) assertHas((await client.call('cs_task', { task })).text, 'status 401');
  assertLacks(server.takeSent(), 'second question');
});

test('what may pass is tried again', async () => {
  const { server, cli } = await setUp(FILES, { request_seconds: 1 });
  server.answerNext({ body: embeddingsOf(['only one']) }, NEVER, { status: 429, headers: SOON }, { status: 503, headers: SOON });
  assertHas(await cli('embed'), '3 of 3');
  assert.equal(server.requests.length, 5);
});

test('what will not pass is reported, without the key', async () => {
  const { server, repo, run } = await setUp();
  const failures = [
    [{ status: 401, body: { error: { message: `Incorrect API key provided: ${KEY}` } } }, 'provided: [key]', 1],
    [{ status: 429, body: { error: { message: 'No credit', type: 'insufficient_quota' } } }, 'No credit', 1],
    [{ status: 429, headers: { 'retry-after': '3600' } }, 'status 429', 1],
    [{ status: 307, headers: { location: `${server.url}/elsewhere` } }, 'status 307', 1],
    [{ status: 400, body: { error: 'no such model' } }, 'no such model', 2],
    [{ status: 500, headers: SOON }, 'status 500', 5],
  ];
  for (const [reply, message, attempts] of failures) {
    server.answer = () => reply;
    const { status, stderr } = await run('embed');
    assert.equal(status, 2);
    assertHas(stderr, message);
    assertLacks(stderr, KEY);
    assert.equal(server.requests.splice(0).length, attempts, message);
  }
  for (const file of fs.readdirSync(repo.path('.sliver'))) assertLacks(repo.read(`.sliver/${file}`), KEY);
});

test('a text that is too long is cut, and one that is refused costs no other', async () => {
  const long = `def long():\n${'    step()\n'.repeat(100)}`;
  const { server, cli, tool } = await setUp({ ...FILES, 'long.py': long });
  const tooLarge = { status: 500, body: { error: { message: 'input is too large to process' } } };
  server.answer = ({ body }) => (body.input.some((text) => text.length > 400 || text.includes('wall')) ? tooLarge : undefined);
  assertHas(await cli('embed'), '3 of 4');
  assertHas(await tool('cs_index_status'), 'embeddings: 3 of 4 passages', 'it refused 1');
  assertHas(await cli('embed'), 'Sent 0');
});

test('a damaged models.db costs no answer and no index, and is set aside', async () => {
  const { repo, cli, tool } = await setUp();
  await cli('embed');
  repo.write({ '.sliver/models.db': 'no database'.repeat(1000) });
  const reply = await tool('cs_task', { task: 'invoice total is wrong' });
  assertHas(reply, 'models.db is damaged', 'def invoice_total');
  assertLacks(reply, 'rebuilt');
  assertHas(await cli('embed'), '3 of 3');
  assert.ok(repo.has('.sliver/models.db.damaged-1'));
});

test('doctor tries the model with none of the repository', async () => {
  const { server, run } = await setUp();
  assertHas((await run('doctor')).stdout, `ok   embeddings: mock at ${server.url} gave 5 dimensions`);
  assertLacks(server.takeSent(), 'def ');
  server.answerNext({ status: 404, body: { error: 'model "mock" not found' } });
  assertHas((await run('doctor')).stdout, /FAIL embeddings: .*not found/);
});

test('an address from a flag does not get the key that the file names for another', async () => {
  process.env.HOSTED_KEY = 'sk-for-the-hosted-one';
  const { cli, run } = await setUp(FILES, { key_variable: 'HOSTED_KEY' });
  const other = await modelServer();
  assertHas((await run('embed', '--embeddings-url', other.url)).stderr, 'give both');
  await cli('embed', '--embeddings-url', other.url, '--embeddings-model', 'local');
  assertLacks(other.requests[0].headers.authorization, 'hosted');
});

test('a key that is put in the settings is refused and not repeated', async () => {
  for (const section of [{ key_variable: KEY }, { api_key: KEY }, { url: `http://127.0.0.1/v1?key=${KEY}` }]) {
    const { status, stderr } = await (await setUp(FILES, section)).run('reindex');
    assert.equal(status, 64);
    assertLacks(stderr, KEY);
  }
});
