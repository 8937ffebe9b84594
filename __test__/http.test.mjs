import assert from 'node:assert/strict';
import { once } from 'node:events';
import http from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { before, test } from 'node:test';

import { Repo, assertHas, assertLacks, ids } from './support/repo.mjs';
import { LOGIN, LOGIN_BODY } from './support/sample.mjs';
import { ERAS, connect, postJson, serveHttp } from './support/servers.mjs';

const repo = new Repo();
let address;
before(async () => (address = await serveHttp(repo)));

const READ = { targets: ['login'] };
/** A sound request to each route that gives source, around a tool's arguments. */
const BODIES = {
  '/mcp': (args) => ({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'cs_read', arguments: args } }),
  '/api/tools/cs_read': (args) => args,
};

/** `fetch` would neither send a Host of our choosing nor leave the path as it is. */
async function send(path, { headers, body } = {}) {
  const request = http.request(address, {
    path,
    method: body ? 'POST' : 'GET',
    headers: { 'content-type': 'application/json', accept: 'application/json, text/event-stream', ...headers },
  });
  const [response] = await once(request.end(body && JSON.stringify(body)), 'response');
  // A refusal may close the connection while the body is still being written.
  request.on('error', () => {});
  return { status: response.statusCode, text: await readText(response) };
}

test('listens on loopback, and says so when its port is taken', () => {
  assert.equal(address.hostname, '127.0.0.1');
  const { status, stderr } = repo.run(['start', '--http', address.port]);
  assert.equal(status, 2);
  assertHas(stderr, address.port);
});

for (const era of ERAS) {
  test(`serves fresh answers to a client of the ${era} protocol`, async () => {
    const server = await connect(new URL('/mcp', address), { era });
    assert.equal((await server.toolNames()).length, 11);
    repo.write({ [`src/${era}.ts`]: "import { sign } from './tokens';\nsign('');\n" });
    assertHas((await server.call('cs_get_context', { symbol_name: 'sign' })).text, `src/${era}.ts:2`);
  });
}

test('clients at once have separate ledgers', async () => {
  const conversation = async (era, first) => {
    const server = await connect(new URL('/mcp', address), { era });
    const { session_id } = await server.call('cs_read', { targets: [first] });
    return (await server.call('cs_read', { ...READ, session_id })).text.includes(LOGIN_BODY);
  };
  const conversations = [...ERAS, ...ERAS].flatMap((era) => [
    conversation(era, 'AuthService'),
    conversation(era, 'sign'),
  ]);
  assert.deepEqual(await Promise.all(conversations), [false, true, false, true, false, true, false, true]);
});

test('the JSON API gives the typed result, or an error with its status', async () => {
  const call = (tool, args) => postJson(new URL(`/api/tools/${tool}`, address), args);
  assert.deepEqual(ids((await (await call('cs_read', READ)).json()).items), [LOGIN]);
  for (const [tool, status, named] of [
    ['cs_read', 400, 'targets'],
    ['cs_nothing', 400, 'cs_nothing'],
  ]) {
    const response = await call(tool, {});
    assert.equal(response.status, status);
    assertHas((await response.json()).error, named);
  }
});

test('--gateway holds over HTTP too', async () => {
  const server = await connect(new URL('/mcp', await serveHttp(repo, '--gateway')));
  assert.deepEqual(await server.toolNames(), ['cs']);
});

for (const path of [...Object.keys(BODIES), '/', '/api/view/summary']) {
  test(`${path} checks Host and Origin`, async () => {
    for (const [headers, expected] of [
      [{}, 200],
      [{ origin: address.origin }, 200],
      [{ host: `localhost:${address.port}`, origin: `http://localhost:${address.port}` }, 200],
      [{ host: `elsewhere.example:${address.port}` }, 403],
      [{ host: `localhost.elsewhere.example:${address.port}` }, 403],
      [{ origin: 'https://elsewhere.example' }, 403],
      [{ origin: 'http://localhost:1' }, 403],
      [{ origin: 'null' }, 403],
    ]) {
      assert.equal(
        (await send(path, { headers, body: BODIES[path]?.(READ) })).status,
        expected,
        JSON.stringify(headers),
      );
    }
  });
}

for (const [path, around] of Object.entries(BODIES)) {
  test(`${path} refuses a request over 1 MiB, and names the limit`, async () => {
    const padded = (bytes) => send(path, { body: around({ ...READ, padding: 'x'.repeat(bytes) }) });
    const { status, text } = await padded(2 ** 20);
    assert.equal(status, 413);
    assertHas(text, /1 MiB|1048576/);
    assertHas((await padded(1_000_000)).text, LOGIN_BODY);
  });
}

test('serves no file but those of the page', async () => {
  for (const path of ['/package.json', '/src/auth.ts', '/../../napi/js/index.js', '/..%2f..%2fnapi%2fjs%2findex.js']) {
    const { status, text } = await send(path);
    assert.equal(status, 404, path);
    assertLacks(text, 'openIndex');
  }
});
