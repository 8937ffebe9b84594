// Agreement with git, with file systems, and with what clients do to replies and hooks.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';

import { LAUNCHER, POSIX_ONLY, Repo, assertHas, assertLacks, scratch } from './support/repo.mjs';
import { connect, serveHttp, serveStdio } from './support/servers.mjs';

const paths = (repo) => repo.exported('file').map((file) => file.path);
const edges = (repo) => repo.exported('edge').map(({ from, to }) => `${from} -> ${to}`);
const listedByGit = (repo) => repo.git('ls-files', '--cached', '--others', '--exclude-standard').split('\n').toSorted();
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));

describe('what is indexed', () => {
  test('is what git lists', () => {
    const repo = new Repo({ '.gitignore': 'build/\n*.gen.ts\n*.{map,js}\nLOGS/\n' }).commit();
    const files = ['build/kept.ts', 'build/out.ts', 'build/deep/kept.ts', 'a.gen.ts', 'b.gen.ts', 'c.js', 'logs/d.ts', 'scratch/e.ts'];
    repo.write(Object.fromEntries(files.map((file) => [file, 'export {};\n'])));
    repo.git('add', '--force', 'build/kept.ts', 'build/deep/kept.ts', 'a.gen.ts');
    const own = new Repo({ 'my ignores': 'scratch/\n' }).path('my ignores');
    repo.git('config', 'core.excludesFile', own);
    repo.git('config', 'core.ignoreCase', 'true');
    assert.deepEqual(paths(repo).toSorted(), listedByGit(repo));
    assert.equal(paths(repo).length, 5);
  });

  test('follows `git add --force` and `git rm --cached` in a watched tree', async () => {
    const filler = Object.fromEntries(many(1500, (n) => [`src/${n % 50}/f${n}.txt`, 'x']));
    const repo = new Repo({ ...filler, '.gitignore': 'out/\n', 'out/plan.ts': 'export function plan() {}\n' }).commit();
    const search = () => repo.text('cs_search_symbols', { query: 'plan' });
    assertLacks(await search(), 'out/plan.ts');
    repo.git('add', '--force', 'out/plan.ts');
    assertHas(await search(), 'out/plan.ts');
    repo.git('rm', '--cached', 'out/plan.ts');
    assertLacks(await search(), 'out/plan.ts');
  });

  test('has no secret and nothing excluded, even if it is tracked', () => {
    const repo = new Repo({ '.gitignore': '.env\nold/\n', '.env': 'A=hunter2', 'old/a.ts': '' }).configure({ exclude: ['old/'] }).commit();
    repo.git('add', '--force', '.env', 'old');
    assert.deepEqual(paths(repo), ['.gitignore', 'contextsliver.json']);
  });

  test('goes by the rules of an inner repository, and names one that is ignored', () => {
    const repo = new Repo({ '.gitignore': 'lib/\nclones/\n' }).commit();
    new Repo({ 'lib/x.ts': '', 'tmp/y.ts': '', '.gitignore': 'tmp/\n' }, repo.path('inner')).commit();
    new Repo({ 'z.ts': '' }, repo.path('clones/other')).commit();
    assert.deepEqual(paths(repo), ['.gitignore', 'inner/.gitignore', 'inner/lib/x.ts']);
    assertHas(repo.tool('cs_index_status').text, /ignored clones, not indexed: clones\/other.*`roots`/);
  });
});

describe('a path', () => {
  test('may go through a link inside the root, and follows that link', POSIX_ONLY, () => {
    const salt = 'export function salt() {}\n';
    const repo = new Repo({ 'one/spice.ts': salt, 'app/cook.ts': "import { salt } from './shared/spice';\nexport function cook() { salt(); }\n" });
    fs.symlinkSync('../one', repo.path('app/shared'));
    assert.ok(edges(repo).includes('app/cook.ts#cook -> one/spice.ts#salt'));
    assertHas(repo.tool('cs_read', { targets: ['app/shared/spice.ts'] }).text, 'function salt');
    fs.rmSync(repo.path('app/shared'));
    fs.symlinkSync('../two', repo.path('app/shared'));
    assert.deepEqual(edges(repo), []);
    repo.write({ 'two/spice.ts': salt });
    assert.ok(edges(repo).includes('app/cook.ts#cook -> two/spice.ts#salt'));
  });

  test('leads through no link to a secret, out of the root or in a circle', POSIX_ONLY, () => {
    const repo = new Repo({ '.env': 'A=hunter2\n' });
    const links = { 'a.ts': '.env', 'b.ts': new Repo({ 'x.ts': 'hunter2' }).path('x.ts'), 'c.ts': 'd.ts', 'd.ts': 'c.ts' };
    for (const [link, target] of Object.entries(links)) fs.symlinkSync(target, repo.path(link));
    assertLacks(repo.tool('cs_read', { targets: Object.keys(links) }).text, 'hunter2');
  });

  test('finds a file whose accents are stored decomposed', () => {
    const stored = 'thé/café.ts'.normalize('NFD');
    const repo = new Repo({ 'main.ts': "import { brew } from './thé/café';\nbrew();\n".normalize('NFC') });
    assert.deepEqual(edges(repo), []);
    repo.write({ [stored]: 'export function brew() {}\n' });
    assert.ok(edges(repo).includes(`main.ts -> ${stored}#brew`));
    for (const typed of ['thé/café.ts', 'café.ts']) assertHas(repo.tool('cs_read', { targets: [typed.normalize('NFC')] }).text, 'function brew');
  });
});

describe('a package', () => {
  const PACKAGES = {
    'examples/react/package.json': '{"name": "react"}',
    'examples/react/index.js': 'export function useState() {}\n',
    'packages/kit/package.json': '{"name": "kit", "typings": "api.d.ts"}',
    'packages/kit/api.d.ts': 'export function tool(): void;\n',
    'packages/ui/a.js': "import { useState } from 'react';\nimport { tool } from 'kit';\nuseState();\ntool();\n",
  };
  const declarations = [{ 'package.json': '{"workspaces": ["packages/*"]}' }, { 'pnpm-workspace.yaml': "packages:\n  - 'packages/*' # ours\n  - '!examples/**'\ncatalog:\n  - examples/*\n" }];
  for (const declaration of declarations) {
    test(`outside the workspaces of ${Object.keys(declaration)} is not installed, unless it is linked`, () => {
      const repo = new Repo({ ...PACKAGES, ...declaration });
      assertHas(edges(repo).join(), 'kit/api.d.ts#tool');
      assertLacks(edges(repo).join(), 'examples');
      repo.write({ 'packages/ui/package.json': '{"dependencies": {"react": "file:../../examples/react"}}' });
      assertHas(edges(repo).join(), 'examples/react/index.js#useState');
    });
  }

  test('keeps its aliases in a folder with a # in its name', () => {
    const repo = new Repo({
      'C#/tsconfig.json': '{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}',
      'C#/src/a.ts': 'export function a() {}\n',
      'C#/main.ts': "import { a } from '@/a';\na();\n",
    });
    assert.ok(edges(repo).includes('C#/main.ts -> C#/src/a.ts#a'));
  });

  test('whose manifest cannot be parsed is named in the status', () => {
    const repo = new Repo({ 'package.json': '{"name": ', 'Cargo.toml': '[package', 'data.json': '{' });
    assertHas(repo.tool('cs_index_status').text, 'partly parsed 2', /Cargo.toml \(a manifest that cannot/, /package.json \(a manifest .*line 1/);
  });
});

describe('a client', () => {
  const wide = new Repo({ 'wide.py': many(3000, (n) => `def f${n}():\n${' '.repeat(40)}return "${'configuration '.repeat(6)}"\n`).join('') });
  const READ = { targets: ['wide.py'], level: 'source', budget: 24_000 };
  const overStdio = (name, repo = wide) => connect({ command: process.execPath, args: [LAUNCHER, 'start'], cwd: repo.root }, { name });

  test('gets no more bytes than it passes on, and holds only what it got', async () => {
    const clients = [[await overStdio('opencode'), 50_000], [await overStdio('Code - OSS'), 8192]];
    clients.push([await connect(new URL('/mcp', await serveHttp(wide)), { name: 'Visual Studio Code' }), 8192]);
    for (const [client, bytes] of clients) {
      const { text, session_id } = await client.call('cs_read', READ);
      assert.ok(text.length <= bytes && text.length > 0.7 * bytes, `${text.length} of ${bytes}`);
      const next = `f${Number(text.match(/def f\d+/g).at(-1).slice(5)) + 1}`;
      assertHas((await client.call('cs_read', { targets: [next], session_id })).text, `def ${next}(`);
    }
  });

  test('gets no more lines than it passes on', async () => {
    const client = await overStdio('opencode', new Repo({ 'wide.py': 'x\n'.repeat(9000) }));
    assert.ok((await client.call('cs_read', READ)).text.split('\n').length <= 2000);
  });

  test('is told that the tools stay on the machine, and of a tool that does not exist', async () => {
    const { client } = await serveStdio(new Repo());
    for (const { name, annotations, _meta } of (await client.listTools()).tools) {
      assert.equal(annotations.openWorldHint, false);
      assert.equal(_meta?.['anthropic/alwaysLoad'], name.startsWith('cs_index_') ? undefined : true, name);
    }
    await assert.rejects(client.callTool({ name: 'cs_nothing' }), { code: -32602, message: /cs_read/ });
  });

  test('may hand the hook to a shell, which succeeds even with the package gone', POSIX_ONLY, () => {
    const released = { type: 'command', command: 'node', args: ['/old/contextsliver/bin/contextsliver.js', 'hook'] };
    const settings = { hooks: { PreToolUse: [{ matcher: 'Read|Grep', hooks: [released] }] } };
    const repo = new Repo({ 'big.py': many(900, (n) => `def f${n}():\n    return ${n}\n`).join(''), '.claude/settings.json': JSON.stringify(settings) });
    repo.cli('init');
    const [{ hooks }, ...others] = JSON.parse(repo.read('.claude/settings.json')).hooks.PreToolUse;
    assert.deepEqual([hooks.length, hooks[0].args, others], [1, undefined, []]);
    const input = JSON.stringify({ hook_event_name: 'PreToolUse', cwd: repo.root, tool_name: 'Read', tool_input: { file_path: repo.path('big.py') } });
    const run = (command) => spawnSync('sh', ['-c', command], { input, encoding: 'utf8' });
    assertHas(run(hooks[0].command).stdout, 'cs_read');
    assert.equal(run(hooks[0].command.replace('bin/', 'gone/')).status, 0);
  });

  test('that reads slowly gets a whole export, though a preloaded script has touched the output', POSIX_ONLY, () => {
    const preload = path.join(scratch(), 'preload.js');
    fs.writeFileSync(preload, 'process.stdout;');
    const env = { ...process.env, NODE_OPTIONS: `--require=${preload}` };
    const piped = spawnSync('sh', ['-c', '"$0" "$1" export | (sleep 2; cat)', process.execPath, LAUNCHER], { cwd: wide.root, env, encoding: 'utf8', maxBuffer: 1 << 26 });
    assert.equal(piped.stdout, wide.cli('export'));
  });
});

test('lines that end in CR alone read like any others', () => {
  const text = 'def one():\n    return 1\n\ndef two():\n    return one()\n';
  const [plain, old] = [text, text.replaceAll('\n', '\r')].map((saved) => new Repo({ 'a.py': saved }));
  assert.equal(old.cli('export'), plain.cli('export'));
  assertHas(old.tool('cs_read', { targets: ['two'] }).text, 'def two():\n    return one()');
});
