import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { spawn, spawnSync } from 'node:child_process';
import { test } from 'node:test';

import { LAUNCHER, PACKAGE, Repo, assertHas, assertLacks } from './support/repo.mjs';

const repo = new Repo();
const withLog = (SLIVER_LOG) => ({ env: { ...process.env, SLIVER_LOG } });
const map = (setting) => repo.run(['tool', 'cs_map', '{}', '--json'], withLog(setting));
const CALL_LINE = /DEBUG .*answered tool=cs_map ms=\d+ tokens=\d+/;

test('nothing is logged unless it is asked for', () => {
  for (const setting of ['', 'warn', 'sliver_unknown=debug']) assert.equal(map(setting).stderr, '');
});

test('a level or a target gives a line for each call, on standard error alone', () => {
  for (const setting of ['debug', 'warn,sliver_engine=debug']) {
    const { stdout, stderr } = map(setting);
    assertHas(stderr, CALL_LINE, `tokens=${JSON.parse(stdout).tokens}`);
  }
});

test('a call that fails is logged with its error', () => {
  const { stderr } = repo.run(['tool', 'cs_memory', '{"action": "list"}'], withLog('debug'));
  assertHas(stderr, /failed tool=cs_memory .*error=cs_memory is off/);
});

test('a setting that cannot be read is reported, and the call goes on', () => {
  const { status, stderr } = map('sliver_engine=loud');
  assert.equal(status, 0);
  assertHas(stderr, 'contextsliver: SLIVER_LOG is ignored');
  assertLacks(stderr, 'DEBUG');
});

test('the Node API logs', () => {
  const script = `require(process.argv[1]).openIndex('.', { watch: false }).then((index) => index.map({}))`;
  const options = { cwd: repo.root, encoding: 'utf8', ...withLog('debug') };
  assertHas(spawnSync(process.execPath, ['-e', script, PACKAGE], options).stderr, CALL_LINE);
});

test('the server logs, and keeps its standard output for the protocol', async () => {
  const server = spawn(process.execPath, [LAUNCHER, 'start'], { cwd: repo.root, ...withLog('debug') });
  const closed = once(server, 'close');
  let log = '';
  server.stderr.on('data', (text) => (log += text));
  const send = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const clientInfo = { name: 'test', version: '1' };
  send({ id: 1, method: 'initialize', params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo } });
  send({ method: 'notifications/initialized' });
  send({ id: 2, method: 'tools/call', params: { name: 'cs_map', arguments: {} } });
  try {
    for await (const line of createInterface(server.stdout)) if (JSON.parse(line).id === 2) break;
  } finally {
    server.stdin.end();
    server.stdout.resume();
  }
  await closed;
  assertHas(log, CALL_LINE);
});
