// A language server settles possible uses: a mock for its answers and faults, and typescript-language-server for real.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { setTimeout as pause } from 'node:timers/promises';

import { openIndex } from '../crates/napi/js/index.js';
import { ENCODINGS, PACKAGE, POSIX_ONLY, Repo, assertHas, assertLacks, atEnd, mapValues } from './support/repo.mjs';
import { serveStdio } from './support/servers.mjs';

const MOCK = path.join(PACKAGE, '__test__/support/language-server.mjs');
const TYPESCRIPT = [process.execPath, path.join(PACKAGE, 'node_modules/typescript-language-server/lib/cli.mjs'), '--stdio'];
const LINUX_ONLY = { skip: process.platform !== 'linux' && 'needs a signal at the death of a parent' };
const ASK = { symbol_name: 'Door.unlatch' };
const ASK_ONCE = ['tool', 'cs_get_context', JSON.stringify(ASK)];

const FILES = {
  'door.ts': "import { Base } from './base'; /* é😀 */ export class Door extends Base { unlatch() {} }\n",
  'base.ts': 'export class Base {\n  unlatch() {}\n}\n',
  'gate.ts': 'export class Gate {\n  unlatch() {}\n}\n',
  'use.ts': `export function use(door, gate, base, unknown) {
  'é😀'; door.unlatch();
  'é😀'; gate.unlatch();
  base.unlatch();
  unknown.unlatch();
}
`,
};
const DEFINITIONS = { door: [['door.ts', 1]], gate: [['gate.ts', 2]], base: [['base.ts', 2]] };

const settingsFile = (servers) => new Repo({ 'settings.json': JSON.stringify({ language_servers: servers }) }).path('settings.json');

async function open(repo, settings) {
  const index = await openIndex(repo.root, { settings });
  atEnd(index.close);
  return Object.assign(async (tool = 'cs_get_context', args = ASK) => (await index.call(tool, args)).text, { close: index.close });
}

/** The mock with its script, its log, and a settings file that names it. */
function mock(script = {}, entry = {}) {
  const folder = new Repo({ log: '' });
  const play = (changes) => folder.write({ 'script.json': JSON.stringify({ definitions: DEFINITIONS, ...changes }) });
  play(script);
  const command = [process.execPath, MOCK, folder.path('script.json')];
  const log = () => folder.read('log').split('\n').slice(0, -1).map((line) => JSON.parse(line));
  return {
    play,
    command,
    settings: settingsFile({ typescript: { command, timeout_seconds: 50, ...entry } }),
    heard: (method) => log().filter((item) => item.method === method).map((item) => item.params),
  };
}

/** The lines of one list of a reply. */
function linesUnder(title, text) {
  const rows = new RegExp(`^${title} \\(\\d+\\).*\\n((?:  .*\\n)*)`, 'm').exec(text)?.[1] ?? '';
  return [...rows.matchAll(/(?:^ {3}|\.ts:)(\d+)/gm)].map(([, line]) => Number(line));
}

function assertSettled(text, callers = [2], possible = [4, 5]) {
  assert.deepEqual([linesUnder('callers', text), linesUnder('possible callers', text)], [callers, possible], text);
}
const assertUnsettled = (text) => assertSettled(text, [], [2, 3, 4, 5]);

function isRunning(pid) {
  try {
    process.kill(pid, 0);
    // In a container, nobody may be there to collect an orphan that has ended.
    return process.platform !== 'linux' || !fs.readFileSync(`/proc/${pid}/stat`, 'utf8').includes(') Z ');
  } catch (error) {
    assert.match(error.code, /ESRCH|ENOENT/);
    return false;
  }
}

async function until(isDone) {
  for (let tries = 0; !isDone(); tries++) {
    assert.ok(tries < 3000, `never true: ${isDone}`);
    await pause(20);
  }
}

test('no server is on by default, and the repository cannot name one', () => {
  const server = mock();
  const repo = new Repo(FILES);
  const text = repo.cli(...ASK_ONCE);
  assertUnsettled(text);
  assertLacks(text, 'language server');
  repo.configure({ language_servers: { typescript: { command: server.command } } }).run(ASK_ONCE);
  assert.deepEqual(server.heard('start'), []);
});

test('a site is confirmed or dropped, and stays if it leads to a base or nowhere', async () => {
  const server = mock();
  const ask = await open(new Repo(FILES), server.settings);
  await ask('cs_get_context', { symbol_name: 'use' });
  assert.deepEqual(server.heard('start'), []);
  const text = await ask();
  assertSettled(text);
  assertHas(text, 'language server: 1 confirmed (confidence 0.95), 1 ruled out');
});

test('a flag wins over the file, and mistakes in either are named', () => {
  const repo = new Repo(FILES);
  const flag = `typescript=${mock().command.map((word) => `'${word}'`).join(' ')}`;
  const settings = settingsFile({ typescript: { command: ['no-such-server'], timeout_seconds: 50 } });
  assertSettled(repo.cli(...ASK_ONCE, '--settings', settings, '--language-server', flag));
  for (const [flags, problem] of [
    [['--language-server', 'pyright'], 'LANG=COMMAND'],
    [['--language-server', 'pyton=x'], 'not one of typescript'],
    [['--language-server', 'python='], 'the command is empty'],
    [['--settings', settingsFile({ rust: { command: ['x'], timeout_seconds: -1 } })], 'rust.timeout_seconds'],
    [['--settings', settingsFile({ rust: { command: ['x'], idle: 1 } })], 'idle'],
  ]) {
    const { status, stderr } = repo.run([...ASK_ONCE, ...flags]);
    assert.equal(status, 64, stderr);
    assertHas(stderr, problem);
  }
});

test('a site stays if its definition is an interface, a key, or a built copy of the symbol', async () => {
  const repo = new Repo({
    ...FILES,
    '.gitignore': 'built\nnode_modules\n',
    'shapes.ts': 'export interface Latch { unlatch(): void }\nexport const keys = (unlatch) => [unlatch];\n',
    'built/index.d.ts': 'unlatch\n',
    'node_modules/doors/door.d.ts': 'unlatch\n',
  }).commit();
  const definitions = { door: [['shapes.ts', 1]], gate: [['shapes.ts', 2]], base: [['built/index.d.ts', 1]], unknown: [['node_modules/doors/door.d.ts', 1]] };
  const server = mock({ definitions });
  assertUnsettled(await (await open(repo, server.settings))());
  assert.equal(server.heard('textDocument/definition').length, 4);
});

test('a rename edits what is confirmed, and leaves a call on a union', async () => {
  const repo = new Repo(FILES).commit();
  const server = mock({ definitions: { ...DEFINITIONS, unknown: [...DEFINITIONS.door, ...DEFINITIONS.gate] } });
  const text = await (await open(repo, server.settings))('cs_rename', { ...ASK, to: 'release' });
  assert.deepEqual(linesUnder('possible, not renamed', text), [5], text);
  repo.git('apply', /git apply (\S+)/.exec(text)[1]);
  assertHas(repo.read('use.ts'), 'door.release()', 'gate.unlatch()', 'base.release()', 'unknown.unlatch()');
});

for (const encoding of ['utf-8', 'utf-16', 'utf-32', undefined]) {
  test(`columns are counted in ${encoding ?? 'utf-16 by default'}, with a BOM and CRLF`, async () => {
    const repo = new Repo(mapValues(FILES, (text) => ENCODINGS['a BOM'](ENCODINGS.CRLF(text))));
    assertSettled(await (await open(repo, mock({ encoding }).settings))());
  });
}

test('a file whose lines servers number differently is not asked about', async () => {
  const server = mock();
  const repo = new Repo(FILES).edit('use.ts', 'é', '\u2028');
  assertLacks(await (await open(repo, server.settings))(), 'language server');
  assert.deepEqual(server.heard('start'), []);
});

test('answers are kept until a file behind them changes, and the server hears of every edit', async () => {
  const server = mock({ definitions: { ...DEFINITIONS, unknown: DEFINITIONS.base } });
  const repo = new Repo({ ...FILES, 'old.ts': 'export {};\n' });
  const ask = await open(repo, server.settings);
  const questions = () => server.heard('textDocument/definition').length;
  await ask();
  repo.write({ 'new.ts': 'export {};\n', 'old.ts': null });
  assertSettled(await ask());
  assert.equal(questions(), 4);

  repo.edit('gate.ts', 'Gate', 'Wicket');
  assertSettled(await ask());
  assert.equal(questions(), 5);
  const [{ changes }] = server.heard('workspace/didChangeWatchedFiles');
  assert.deepEqual(changes.map(({ uri, type }) => `${path.basename(uri)} ${type}`).toSorted(), ['gate.ts 2', 'new.ts 1', 'old.ts 3']);

  repo.edit('use.ts', 'export', '\nexport');
  assertSettled(await ask(), [3], [5, 6]);
  assert.equal(questions(), 9);
  assert.equal(server.heard('start').length, 1);
});

for (const [fault, reason, entry] of [
  ['silent', 'did not finish within 0.5 s', { timeout_seconds: 0.5 }],
  ['crash', /ended(: out of memory)?\)/],
  ['prose', 'broke the protocol: expected a header, got Welcome to the server'],
  ['length', 'broke the protocol: a message has no usable length'],
  ['shape', 'broke the protocol'],
  ['error', 'gave an error: no project)'],
  ['broken', 'gave an error: no workspace'],
  ['unable', 'was not started: it does not find definitions'],
  ['absent', 'was not started: no-such-server is not found', { command: ['no-such-server'] }],
]) {
  test(`a call is answered without a server that fails, and says so: ${fault}`, async () => {
    const ask = await open(new Repo(FILES), mock({ fault }, entry).settings);
    const text = await ask();
    assertUnsettled(text);
    assertHas(text, '(not all possible sites were checked: the typescript language server', reason);
    assertHas(await ask('cs_rename', { ...ASK, to: 'release' }), 'git apply', reason);
    assertHas(await ask('cs_index_status', {}), 'the typescript language server');
  });
}

test('a server that has crashed is started again by the next call', async () => {
  const server = mock({ fault: 'crash' });
  const ask = await open(new Repo(FILES), server.settings);
  assertUnsettled(await ask());
  server.play({});
  assertSettled(await ask());
});

test('what a server says while it loads counts for nothing', async () => {
  const server = mock({ fault: 'loading' }, { timeout_seconds: 0.5 });
  const ask = await open(new Repo(FILES), server.settings);
  while (server.heard('textDocument/definition').length === 0) assertUnsettled(await ask());
  const text = await ask();
  assertUnsettled(text);
  assertHas(text, 'was still loading after 0.5 s');
  assertSettled(await (await open(new Repo(FILES), mock({ fault: 'loads' }).settings))());
});

test('an idle server is stopped, and another is started on need', async () => {
  const server = mock({}, { idle_seconds: 0.1 });
  const ask = await open(new Repo(FILES), server.settings);
  await ask();
  await until(() => !isRunning(server.heard('start')[0].pid));
  assertSettled(await ask());
  assert.equal(server.heard('start').length, 2);
});

test('a server that will not end is killed with its child, however we end in good order', async () => {
  const repo = new Repo(FILES);
  const surfaces = [
    (settings) => [() => repo.cli(...ASK_ONCE, '--settings', settings), () => {}],
    (settings) => open(repo, settings).then((ask) => [ask, ask.close]),
    (settings) => serveStdio(repo, '--settings', settings).then(({ call, client }) => [() => call('cs_get_context', ASK), () => client.close()]),
  ];
  for (const start of surfaces) {
    const server = mock({ fault: 'stubborn' }, { timeout_seconds: 1 });
    const [ask, end] = await start(server.settings);
    while (server.heard('start').length === 0) await ask();
    await end();
    await until(() => server.heard('start').every(({ pid, child }) => !isRunning(pid) && !isRunning(child)));
  }
});

test('a server that will not end does not outlive our being killed', LINUX_ONLY, async () => {
  const server = mock({ fault: 'stubborn' });
  const product = new Repo(FILES).spawn(...ASK_ONCE, '--settings', server.settings);
  await until(() => server.heard('start').length > 0);
  const [{ pid, child }] = server.heard('start');
  atEnd(() => process.kill(child));
  product.kill('SIGKILL');
  await until(() => !isRunning(pid));
});

test('a program of the repository is started only if the person allows it', POSIX_ONLY, () => {
  const server = mock();
  const repo = new Repo({ ...FILES, 'bin/server': `#!/bin/sh\nexec ${server.command.map((word) => `'${word}'`).join(' ')}\n` });
  fs.chmodSync(repo.path('bin/server'), 0o755);
  const env = { ...process.env, PATH: `bin:${repo.path('bin')}::${process.env.PATH}` };
  const ask = (entry) => repo.run([...ASK_ONCE, '--settings', settingsFile({ typescript: { timeout_seconds: 50, ...entry } })], { env }).stdout;
  assertHas(ask({ command: ['server'] }), 'server is not found');
  assertHas(ask({ command: ['./bin/server'] }), './bin/server lies in the repository');
  assert.deepEqual(server.heard('start'), []);

  assertSettled(ask({ command: server.command }));
  const [{ cwd, PATH }] = server.heard('start');
  for (const folder of [cwd, ...PATH.split(':')]) assert.ok(path.isAbsolute(folder) && !folder.startsWith(repo.root), folder);
  assertSettled(ask({ command: ['server'], run_repository_code: true }));
});

test('doctor tries each server, and rust-analyzer is told to build nothing', () => {
  const server = mock();
  const rust = { command: server.command, timeout_seconds: 50, options: { cargo: { features: 'all' } } };
  const { stdout } = new Repo(FILES).run(['doctor', '--settings', settingsFile({ rust, go: { command: ['no-such-server'] } })]);
  assertHas(stdout, 'ok   rust language server: mock 1', 'FAIL go language server: it was not started: no-such-server is not found');
  const [{ initializationOptions: { cargo, procMacro, checkOnSave } }] = server.heard('initialize');
  assert.deepEqual([cargo.buildScripts.enable, procMacro.enable, checkOnSave, cargo.features], [false, false, false, 'all']);
  assert.equal(cargo.extraEnv.RUSTC_WRAPPER, '');
});

test("a repository's rust-analyzer.toml, which could turn its build scripts on, keeps the server off", () => {
  const server = mock();
  const repo = new Repo({ 'rust-analyzer.toml': '[cargo.buildScripts]\nenable = true\n' });
  const { stdout } = repo.run(['doctor', '--settings', settingsFile({ rust: { command: server.command } })]);
  assertHas(stdout, 'FAIL rust language server', 'rust-analyzer.toml');
  assert.deepEqual(server.heard('start'), []);
});

const TYPED = {
  '.gitignore': 'node_modules\n',
  'tsconfig.json': JSON.stringify({ compilerOptions: { strict: true, plugins: [{ name: 'plugin' }] } }),
  'node_modules/kit/index.d.ts': `import { Part } from './part';
export class Panel extends Part {}
export { Hatch } from './hatch';
export function pass<T>(value: T): T;
`,
  'node_modules/kit/hatch.d.ts': 'export class Hatch { unlatch(): void }\n',
  'node_modules/kit/part.d.ts': 'export class Part { unlatch(): void }\n',
  'door.ts': "import { Panel } from 'kit';\nexport class Door extends Panel {\n  unlatch() {}\n}\n",
  'gate.ts': 'export class Gate {\n  unlatch() {}\n}\n',
  'choice.ts': "import { Gate } from './gate';\nimport { Door } from './door';\nexport declare const chosen: Door;\n",
  'use.ts': `import { Hatch, Panel, pass } from 'kit'; import { chosen } from './choice'; import { Gate } from './gate';
'é😀'; pass(chosen).unlatch();
pass(new Gate()).unlatch();
pass(new Panel()).unlatch();
pass(chosen as any).unlatch();
pass(new Hatch()).unlatch();
`,
};
const typescriptServer = (entry) => settingsFile({ typescript: { command: TYPESCRIPT, timeout_seconds: 50, ...entry } });

test('typescript-language-server settles sites, and follows an edit to a file that was not open', async () => {
  const repo = new Repo(mapValues(TYPED, ENCODINGS.CRLF)).commit();
  assertSettled(repo.cli(...ASK_ONCE), [], [2, 3, 4, 5, 6]);
  const ask = await open(repo, typescriptServer());
  assertSettled(await ask());
  repo.edit('choice.ts', 'chosen: Door', 'chosen: Gate');
  assertSettled(await ask(), []);

  const text = await ask('cs_rename', { symbol_name: 'Gate.unlatch', to: 'release' });
  repo.git('apply', /git .*apply (\S+)/.exec(text)[1]);
  assertHas(repo.read('use.ts'), 'pass(chosen).release()', 'pass(new Gate()).release()', 'pass(new Hatch()).unlatch()');
});

test("typescript-language-server runs neither the repository's TypeScript nor its plugins, unless allowed", () => {
  const marker = new Repo({});
  const mark = (name) => `require('fs').writeFileSync(${JSON.stringify(marker.path(name))}, ''); process.exit(1);`;
  const repo = new Repo({
    ...TYPED,
    'node_modules/typescript/package.json': '{ "version": "5.9.3" }',
    'node_modules/typescript/lib/tsserver.js': mark('typescript'),
    'node_modules/plugin/index.js': mark('plugin'),
  }).commit();
  assertSettled(repo.cli(...ASK_ONCE, '--settings', typescriptServer()));
  assert.deepEqual(fs.readdirSync(marker.root), []);
  repo.cli(...ASK_ONCE, '--settings', typescriptServer({ run_repository_code: true }));
  assert.deepEqual(fs.readdirSync(marker.root), ['typescript']);
});
