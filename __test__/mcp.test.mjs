// The packed package, installed into a project and started by the entry that init writes.

import assert from 'node:assert/strict';
import { execSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { before, describe, test } from 'node:test';

import { PACKAGE, POSIX_ONLY, Repo, assertHas, assertLacks, atEnd, scratch } from './support/repo.mjs';
import { LOGIN_BODY, SAMPLE, chain, numbers, steps } from './support/sample.mjs';
import { ERAS, connect, serveStdio } from './support/servers.mjs';

const project = new Repo({ ...SAMPLE, 'src/steps.ts': steps(120) });
const launcher = project.path('node_modules/contextsliver/bin/contextsliver.js');
const entry = (file = '.mcp.json') => JSON.parse(project.read(file)).mcpServers.contextsliver;
const start = (options, cwd = project.root) => connect({ ...entry(), cwd }, options);

before(() => {
  const npm = (command, cwd) => execSync(`npm ${command}`, { cwd, encoding: 'utf8', stdio: 'pipe' });
  const folder = scratch();
  npm(`pack --ignore-scripts --pack-destination "${folder}"`, PACKAGE);
  const tarball = path.join(folder, fs.readdirSync(folder)[0]);
  npm(`install --save-dev --offline --omit=optional --no-audit --no-fund "${tarball}"`, project.root);
  assertHas(npm('exec --offline -- contextsliver init --client cursor', project.root), '.mcp.json');
});

/** A server spoken to line by line, for what a client library hides. */
function startRaw(repo) {
  const child = spawn(process.execPath, [launcher, 'start'], { cwd: repo.root, stdio: ['pipe', 'pipe', 'inherit'] });
  const ended = once(child, 'close');
  atEnd(() => (child.kill(), ended));
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const send = (...messages) =>
    child.stdin.write(messages.map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`).join(''));
  const receive = async () => JSON.parse((await lines.next()).value);
  const greet = async () => {
    const params = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'test', version: '1' } };
    send({ id: 0, method: 'initialize', params });
    await receive();
    send({ method: 'notifications/initialized' });
  };
  return { child, ended, send, receive, greet };
}

for (const era of ERAS) {
  describe(`a client of the ${era} protocol`, () => {
    let server;
    before(async () => (server = await start({ era })));

    test('gets the name, the instructions and the tools', async () => {
      assert.equal(server.client.getServerVersion().name, 'contextsliver');
      assertHas(server.client.getInstructions(), 'session_id');
      const { tools } = await server.client.listTools();
      assert.deepEqual(Object.fromEntries(tools.map((tool) => [tool.name, tool.inputSchema.required ?? []])), {
        cs_blast_radius: ['symbol_name'],
        cs_delta: [],
        cs_rename: ['symbol_name', 'to'],
        cs_get_context: ['symbol_name'],
        cs_grep: ['pattern'],
        cs_index_repo: [],
        cs_index_status: [],
        cs_map: [],
        cs_read: ['targets'],
        cs_search_symbols: ['query'],
        cs_task: ['task'],
      });
      for (const tool of tools) assert.equal(tool.annotations.readOnlyHint, true, tool.name);
    });

    test('gets text only, since some clients show structured content in its place', async () => {
      const result = await server.client.callTool({ name: 'cs_get_context', arguments: { symbol_name: 'login' } });
      assert.equal(result.structuredContent, undefined);
      assert.equal(result.content.length, 1);
      assertHas(result.content[0].text, LOGIN_BODY, 'src/http.ts:4', /\nsession_id: \w+ · ~\d+ tokens$/);
    });

    test('is not sent the same code twice', async () => {
      const { session_id } = await server.call('cs_read', { targets: ['AuthService'] });
      const { text } = await server.call('cs_get_context', { symbol_name: 'login', session_id });
      assertHas(text, 'already_in_context', 'src/http.ts:4');
      assertLacks(text, LOGIN_BODY);
    });

    test('gets bad arguments as an error result, and a miss as an ordinary one', async () => {
      const bad = await server.call('cs_get_context', { symbol_name: 'login', budget: 5 });
      assert.equal(bad.isError, true);
      assertHas(bad.text, 'budget', '100');
      assert.equal((await server.call('cs_get_context', { symbol_name: 'nowhere' })).isError, false);
    });

    test('sees each save at once', async () => {
      for (const n of numbers(10)) {
        const source = `import { post } from './http';\nexport const ${era}${n} = () => post();\n`;
        // Editors save in place, or by a rename.
        const saved = n % 2 ? 'src/live.ts' : 'src/live.tmp';
        fs.renameSync(project.write({ [saved]: source }).path(saved), project.path('src/live.ts'));
        assertHas((await server.call('cs_get_context', { symbol_name: 'post' })).text, `src/live.ts:2 ${era}${n}`);
      }
      project.write({ 'src/live.ts': null });
      assertLacks((await server.call('cs_get_context', { symbol_name: 'post' })).text, 'src/live.ts');
    });

    test('has its budget capped if it is VS Code, which cuts a reply at 8 KB', async () => {
      const args = { targets: ['src/steps.ts'], level: 'source', budget: 20_000 };
      assertHas((await server.call('cs_read', args)).text, 'step120');
      const capped = await (await start({ era, name: 'Visual Studio Code' })).call('cs_read', args);
      assert.ok(Buffer.byteLength(capped.text) < 8192 && capped.tokens > 1000, `${capped.tokens} tokens`);
      assertHas(capped.text, /src\/steps\.ts:\d+-601\n.*session_id/);
    });
  });
}

test('the entries of a project dependency name nothing on this machine, and do not use npx', () => {
  for (const file of ['.mcp.json', '.cursor/mcp.json']) {
    assert.equal(entry(file).command, 'node');
    assertLacks(project.read(file), path.basename(project.root), 'npx');
  }
  const doctor = project.run(['doctor'], { launcher });
  assert.equal(doctor.status, 0, doctor.stdout);
});

test('the entry serves the whole project when started in a subfolder', async () => {
  const server = await start({}, project.path('docs'));
  assertHas((await server.call('cs_search_symbols', { query: 'total_cents' })).text, 'jobs/report.py:1');
  assert.ok(!project.has('docs/.sliver'));
});

for (const [type, load] of [
  ['module', "import { openIndex } from 'contextsliver';"],
  ['commonjs', "const { openIndex } = require('contextsliver');"],
]) {
  test(`the installed package loads as ${type}`, () => {
    const input = `${load} openIndex().then((index) => index.read({ targets: ['login'] })).then(console.log);`;
    assertHas(project.run([], { launcher: `--input-type=${type}`, input }).stdout, LOGIN_BODY);
  });
}

test('a cancelled call is neither answered nor recorded', async () => {
  // The first sync holds the call up until its cancellation has been read.
  const server = startRaw(new Repo({ ...SAMPLE, ...chain(300) }));
  const read = (id) => ({
    id,
    method: 'tools/call',
    params: { name: 'cs_read', arguments: { targets: ['login'], session_id: 'mine', budget: 1000 + id } },
  });
  await server.greet();
  server.send(read(1), { method: 'notifications/cancelled', params: { requestId: 1 } }, read(2));
  const { id, result } = await server.receive();
  assert.equal(id, 2);
  assertHas(result.content[0].text, LOGIN_BODY);
  server.send({ id: 3, method: 'tools/call', params: { name: 'cs_index_status' } });
  assertHas((await server.receive()).result.content[0].text, /\b1 repl/);
});

test('a line that is not JSON does not end the server', async () => {
  const server = startRaw(project);
  await server.greet();
  server.child.stdin.write('not json\n');
  server.send({ id: 1, method: 'tools/list' });
  let message = await server.receive();
  while (message.id !== 1) message = await server.receive();
  assert.equal(message.result.tools.length, 11);
});

for (const when of ['before', 'after']) {
  test(`the server ends when its input closes ${when} the handshake`, async () => {
    const server = startRaw(project);
    if (when === 'after') await server.greet();
    server.child.stdin.end();
    assert.deepEqual(await server.ended, [0, null]);
  });
}

for (const signal of ['SIGINT', 'SIGTERM']) {
  test(`the server ends on ${signal}`, POSIX_ONLY, async () => {
    const server = startRaw(project);
    await server.greet();
    server.child.kill(signal);
    assert.deepEqual(await server.ended, [null, signal]);
  });
}

test('a missing addon names the platform and the remedy, and does not fail a hook', () => {
  const copy = scratch();
  fs.cpSync(project.path('node_modules/contextsliver'), copy, {
    recursive: true,
    filter: (file) => !file.endsWith('.node'),
  });
  const options = { launcher: path.join(copy, 'bin/contextsliver.js'), input: '{}' };
  const { status, stderr } = project.run(['--version'], options);
  assert.equal(status, 4);
  assertHas(stderr, `${process.platform}-${process.arch}`, /npm (install|run build)/);
  assert.equal(project.run(['hook'], options).status, 0);
});

test('a call that waits for a sync is told of its progress', POSIX_ONLY, async () => {
  // Another process holds the index's lock for as long as it is stopped.
  const repo = new Repo({ ...SAMPLE, ...chain(3000) });
  const indexing = repo.spawn('reindex');
  const hasIndex = () => repo.has('.sliver') && fs.readdirSync(repo.path('.sliver')).some((name) => name.startsWith('index-'));
  while (!hasIndex()) await new Promise((wake) => setTimeout(wake, 1));
  indexing.kill('SIGSTOP');
  try {
    const { client } = await serveStdio(repo);
    const messages = [];
    const onprogress = ({ message }) => (messages.push(message), indexing.kill('SIGCONT'));
    const { content } = await client.callTool({ name: 'cs_read', arguments: { targets: ['login'] } }, undefined, { onprogress });
    assertHas(messages[0], 'Indexing: ');
    assertHas(content[0].text, LOGIN_BODY);
  } finally {
    indexing.kill('SIGCONT');
  }
});
