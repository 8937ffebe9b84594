import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { before, describe, test } from 'node:test';

import {
  LAUNCHER,
  PACKAGE,
  POSIX_ONLY,
  Repo,
  assertHas,
  assertLacks,
  atEnd,
  mapValues,
  scratch,
} from './support/repo.mjs';
import { LOGIN_BODY, SAMPLE, chain, numbers } from './support/sample.mjs';
import { serveStdio } from './support/servers.mjs';

const LARGE = { ...SAMPLE, ...chain(400) };
const [SAMPLE_EXPORT, LARGE_EXPORT] = [SAMPLE, LARGE].map((files) => new Repo(files).cli('export'));
const NOTE = { action: 'add', text: 'Compare in constant time.', targets: ['login'] };
const READ_LOGIN = ['tool', 'cs_read', '{"targets": ["login"]}'];

const databases = (repo, pattern) => fs.readdirSync(repo.path('.sliver')).filter((name) => pattern.test(name));
const indexFile = (repo) => repo.path(`.sliver/${databases(repo, /^index.*\.db$/)[0]}`);
const overwrite = (file, from) => fs.writeFileSync(file, fs.readFileSync(file).fill('damage', from));

describe('kill -9', () => {
  /** Kills a sync at its nth write under `.sliver/`, and says whether it lived that long. */
  async function killAt(repo, write) {
    fs.mkdirSync(repo.path('.sliver'), { recursive: true });
    let seen = 0;
    const watcher = fs.watch(repo.path('.sliver'), () => ++seen === write && sync.kill('SIGKILL'));
    const sync = repo.spawn('reindex');
    const { signal } = await sync.ended;
    watcher.close();
    return signal === 'SIGKILL';
  }
  const WRITES = [2, 8, 20, 50];

  test('during the first sync leaves nothing that the next one cannot finish', async () => {
    const [repo, killed] = [new Repo(LARGE), []];
    for (const write of WRITES) {
      killed.push(await killAt(repo, write));
      assert.equal(repo.cli('export'), LARGE_EXPORT, `killed at write ${write}`);
      assertLacks(repo.tool('cs_index_status').text, 'rebuilt');
      repo.write({ '.sliver': null });
    }
    assert.ok(killed.includes(true));
  });

  test('during a later sync loses no edit', async () => {
    const [repo, renamed] = [
      new Repo(LARGE),
      mapValues(LARGE, (text) => text.replaceAll(/link(\d+)\b(?!')/g, 'hop$1')),
    ];
    const versions = [
      [renamed, new Repo(renamed).cli('export')],
      [LARGE, LARGE_EXPORT],
    ];
    repo.cli('reindex');
    for (const [turn, write] of WRITES.entries()) {
      const [files, expected] = versions[turn % 2];
      await killAt(repo.write(files), write);
      assert.equal(repo.cli('export'), expected, `killed at write ${write}`);
      assertLacks(repo.tool('cs_index_status').text, 'rebuilt');
    }
  });
});

test('servers and commands share a root, from its first sync on', async () => {
  const repo = new Repo(LARGE).configure({ memories: true });
  const adding = numbers(4).map(
    (n) => repo.spawn('tool', 'cs_memory', JSON.stringify({ ...NOTE, text: `Note ${n}.` })).ended,
  );
  const servers = await Promise.all([serveStdio(repo), serveStdio(repo), serveStdio(repo, '--no-watch')]);
  for (const n of numbers(4)) {
    repo.write({ 'src/live.ts': `import { post } from './http';\nexport const live${n} = () => post();\n` });
    const rebuild = n % 2 ? [] : [repo.spawn('reindex', '--force').ended];
    const replies = await Promise.all(servers.map((server) => server.call('cs_get_context', { symbol_name: 'post' })));
    for (const { text } of replies) assertHas(text, 'callers (1)', `live${n}`);
    for (const { status, stderr } of await Promise.all([...adding, ...rebuild])) assert.equal(status, 0, stderr);
  }
  assert.equal(JSON.parse(repo.cli('memories', 'export')).length, 4);
  assertLacks(repo.tool('cs_index_status').text, 'rebuilt', 'damaged');
  assert.equal(repo.write({ 'src/live.ts': null, 'contextsliver.json': null }).cli('export'), LARGE_EXPORT);
});

test('a server on a large tree follows moved and new folders', async () => {
  const repo = new Repo(LARGE);
  const callers = () => repo.text('cs_get_context', { symbol_name: 'post' });
  await callers();
  repo.write({ 'src/a/b/late.ts': "import { post } from '../../http';\npost();\n" });
  assertHas(await callers(), 'src/a/b/late.ts:2');
  fs.renameSync(repo.path('src/a'), repo.path('src/c'));
  assertHas(await callers(), 'callers (1)', 'src/c/b/late.ts:2');
  repo.edit('src/c/b/late.ts', 'post();', '\npost();');
  assertHas(await callers(), 'src/c/b/late.ts:3');
  repo.write({ 'src/c': null });
  assertLacks(await callers(), 'late.ts');
});

describe('the index heals, and the memories stay, when it is', () => {
  const MERELY_ABSENT = ['deleted', 'emptied', 'of another version'];
  for (const [what, damage] of Object.entries({
    deleted: (file) => fs.rmSync(file),
    emptied: (file) => fs.truncateSync(file),
    'cut short': (file) => fs.truncateSync(file, 10_000),
    overwritten: (file) => overwrite(file, 0),
    'damaged behind its header': (file) => overwrite(file, 8192),
    'of another version': (file) => fs.renameSync(file, path.join(path.dirname(file), 'index-0.db')),
    'some other database': (file) => fs.copyFileSync(path.join(path.dirname(file), 'state.db'), file),
  })) {
    test(what, () => {
      const repo = new Repo().configure({ memories: true });
      repo.tool('cs_memory', NOTE);
      damage(indexFile(repo));
      const { stdout, stderr } = repo.run(['tool', 'cs_get_context', '{"symbol_name": "login"}']);
      assertHas(stdout, 'src/http.ts:4', NOTE.text);
      const status = repo.tool('cs_index_status').text;
      if (MERELY_ABSENT.includes(what)) {
        assertLacks(stdout + stderr + status, 'rebuilt');
      } else {
        for (const said of [stdout, stderr]) assertHas(said, /the index was rebuilt, since .*index.*\.db is damaged: /);
        assertHas(status, 'rebuilt 1 time');
      }
      assert.equal(repo.write({ 'contextsliver.json': null }).cli('export'), SAMPLE_EXPORT);
    });
  }
});

test('a server outlives the deletion of .sliver/, and resends', POSIX_ONLY, async () => {
  const repo = new Repo();
  const { session_id } = await repo.call('cs_read', { targets: ['AuthService'] });
  repo.write({ '.sliver': null }).edit('src/http.ts', 'function post', 'function put');
  assertHas(await repo.text('cs_get_context', { symbol_name: 'login', session_id }), LOGIN_BODY, 'src/http.ts:4 put');
  assert.ok(repo.has('.sliver/.gitignore'));
});

for (const [where, from] of [
  ['from its start', 0],
  ['behind its header', 4096],
]) {
  test(`a state.db damaged ${where} is set aside and reported, each time`, () => {
    const repo = new Repo().configure({ memories: true });
    const damaged = ['First.', 'Second.'].map((text) => {
      repo.tool('cs_memory', { ...NOTE, text });
      overwrite(repo.path('.sliver/state.db'), from);
      const bytes = fs.readFileSync(repo.path('.sliver/state.db'));
      assertHas(repo.cli(...READ_LOGIN), LOGIN_BODY);
      return bytes;
    });
    const kept = databases(repo, /^state\.db\..*\d$/).toSorted();
    assert.deepEqual(
      kept.map((name) => fs.readFileSync(repo.path(`.sliver/${name}`))),
      damaged,
    );
    assertHas(repo.tool('cs_index_status').text, 'damaged', kept[0]);
    assertLacks(repo.tool('cs_index_status').text, 'rebuilt');
    assertHas(repo.run(['doctor']).stdout, /FAIL state\.db/);
    repo.cli('uninstall');
    assert.ok(repo.has(`.sliver/${kept[0]}`));
  });
}

describe('on a full disk', POSIX_ONLY, () => {
  /** A limit on the size of files makes writes fail as a full disk does. */
  const runWithin = (blocks, repo, ...args) =>
    spawnSync('sh', ['-c', `ulimit -f ${blocks} && exec "$@"`, 'sh', process.execPath, LAUNCHER, ...args], {
      cwd: repo.root,
      encoding: 'utf8',
    });

  test('a sync fails as I/O, and succeeds once there is room', () => {
    const repo = new Repo(LARGE);
    for (const blocks of [0, 16, 400]) {
      const { status, stderr } = runWithin(blocks, repo, 'reindex');
      assert.equal(status, 2, `${blocks} blocks: ${stderr}`);
      assertHas(stderr, '.sliver');
      assertLacks(stderr, 'rebuilt');
    }
    assert.equal(repo.cli('export'), LARGE_EXPORT);
  });

  test('an edit that cannot be indexed gives no stale answer, and nothing is lost', () => {
    const repo = new Repo().configure({ memories: true });
    repo.tool('cs_memory', NOTE);
    const { status, stdout } = runWithin(
      64,
      repo.write(chain(400)),
      'tool',
      'cs_search_symbols',
      '{"query": "link400"}',
    );
    assert.deepEqual([status, stdout], [2, '']);
    assertHas(repo.cli(...READ_LOGIN), NOTE.text);
    assert.equal(repo.write({ 'contextsliver.json': null }).cli('export'), LARGE_EXPORT);
  });

  test('init leaves whole a file that it cannot write', () => {
    const rules = 'Be brief.\n'.repeat(100_000);
    const repo = new Repo({ 'CLAUDE.md': rules });
    const { stdout, stderr } = runWithin(900, repo, 'init', '--no-index');
    assertHas(stdout + stderr, /too large/);
    assert.equal(repo.read('CLAUDE.md'), rules);
  });
});

describe('without permission', POSIX_ONLY, () => {
  const NOBODY = 65_534;
  const home = scratch();
  const options = { env: { ...process.env, HOME: home } };

  // Permissions do not bind root, and another user may not be able to read the checkout.
  before(() => {
    fs.chmodSync(home, 0o777);
    if (process.getuid() !== 0) return;
    const copy = scratch();
    for (const part of ['package.json', 'bin', 'crates/napi/js']) {
      fs.cpSync(path.join(PACKAGE, part), path.join(copy, part), { recursive: true });
    }
    execFileSync('chmod', ['-R', 'a+rX', copy]);
    Object.assign(options, { uid: NOBODY, gid: NOBODY, launcher: path.join(copy, 'bin/contextsliver.js') });
  });

  function withModes(modes, repo = new Repo()) {
    execFileSync('chmod', ['-R', 'a+rwX', repo.root]);
    for (const [file, mode] of Object.entries(modes)) fs.chmodSync(repo.path(file), mode);
    atEnd(() => execFileSync('chmod', ['-R', 'u+rwX', repo.root]));
    return repo;
  }

  test("a read-only root is indexed into the user's cache", () => {
    const repo = withModes({ '.': 0o555 });
    assert.equal(repo.run(['export'], options).stdout, SAMPLE_EXPORT);
    assert.ok(!repo.has('.sliver'));
    assertHas(fs.readdirSync(home, { recursive: true }).join('\n'), /contextsliver.*index.*\.db/);
  });

  test('so is one that has a read-only index', () => {
    const repo = new Repo();
    repo.cli('reindex');
    withModes({}, repo.edit('src/auth.ts', 'Wrong', 'Bad'));
    execFileSync('chmod', ['-R', 'a-w', repo.root]);
    assertHas(repo.run(READ_LOGIN, options).stdout, 'Bad password');
  });

  test('an unreadable file or folder is reported, and indexed once it can be read', () => {
    const repo = withModes({ 'src/http.ts': 0, jobs: 0 });
    assertHas(
      repo.run(['tool', 'cs_index_status'], options).stdout,
      '4 typescript',
      /read.*src\/http\.ts/,
      /read.*jobs/,
    );
    withModes({}, repo);
    assert.equal(repo.run(['export'], options).stdout, SAMPLE_EXPORT);
  });

  test('an unreadable root exits with 3', () => {
    const { root } = withModes({ '.': 0 });
    assert.equal(new Repo({}, home).run(['reindex', '--root', root], options).status, 3);
  });
});

test("a worktree inside the repository never borrows its parent's index", async () => {
  const parent = new Repo().commit();
  parent.cli('reindex');
  parent.git('worktree', 'add', 'trees/feature');
  const tree = new Repo({}, parent.path('trees/feature')).edit('src/auth.ts', 'Wrong', 'Bad');
  assertHas(tree.run(READ_LOGIN, { cwd: tree.path('src') }).stdout, 'Bad password');
  assert.ok(tree.has('.sliver'));
  assert.equal(parent.cli('export'), SAMPLE_EXPORT);
  const { session_id } = await parent.call('cs_read', { targets: ['login'] });
  assertHas(await parent.text('cs_read', { targets: ['login'], root: tree.root, session_id }), 'Bad password');
});

test('export ends quietly when its reader leaves, as in `export | head`', async () => {
  const exporting = new Repo({
    'many.ts': numbers(5000)
      .map((n) => `function f${n}() {}\n`)
      .join(''),
  }).spawn('export');
  await once(exporting.stdout, 'data');
  exporting.stdout.destroy();
  const { status, stderr } = await exporting.ended;
  assert.deepEqual([status, stderr], [0, '']);
});

test('each kind of failure has its exit code, and is named on standard error', () => {
  const repo = new Repo();
  const version = JSON.parse(fs.readFileSync(path.join(PACKAGE, 'package.json'), 'utf8')).version;
  assertHas(repo.cli('--version'), version);
  assertHas(repo.cli('--help'), 'init', 'doctor');
  for (const [args, code, named] of [
    [['reindex', '--root', 'missing'], 1, 'missing'],
    [['start', '--root', 'settings.yaml'], 1, 'settings.yaml'],
    [['pack', '--output', 'src/auth.ts/packed.md'], 2, 'packed.md'],
    [['reindex', '--root', process.env.HOME], 3, 'home'],
    [['frobnicate'], 64, 'frobnicate'],
    [['init', '--client', 'notepad'], 64, 'cursor'],
    [['tool', 'cs_nothing'], 64, 'cs_nothing'],
    [['tool', 'cs_map', '{'], 64, 'JSON'],
    [['tool', 'cs_read', '{}'], 64, 'targets'],
  ]) {
    const { status, stdout, stderr } = repo.run(args);
    assert.deepEqual([status, stdout], [code, ''], `${args.join(' ')}: ${stderr}`);
    assertHas(stderr, named);
  }
});

describe('no tool shows', () => {
  const SECRET = 'const password = "hunter2";\n';
  const outside = new Repo({ 'outside.ts': SECRET });
  const privateKey = ['-----BEGIN', 'PRIVATE', `KEY-----\nhunter2${'A'.repeat(57)}\n`].join(' ');
  const write =
    (file, content = SECRET) =>
    (repo) =>
      repo.write({ [file]: content });
  const link = (file, to) => (repo) => fs.symlinkSync(to, repo.path(file));

  for (const [what, target, plant, why, options = {}] of [
    ['an environment file', 'app/.env.local', write('app/.env.local'), /secret/],
    ['a key file', 'deploy/id_rsa', write('deploy/id_rsa'), /secret/],
    ['a private key under any name', 'notes.txt', write('notes.txt', privateKey), /secret/],
    ['an ignored file', 'dist/app.js', write('dist/app.js'), /ignore/],
    ["git's own files", '.git/notes', write('.git/notes'), /not indexed/],
    ['a file outside the root', `../${path.basename(outside.root)}/outside.ts`, () => {}, /outside the/],
    ['an absolute path outside the root', outside.path('outside.ts'), () => {}, /outside the/],
    [
      'a link out of the root',
      'linked.ts',
      link('linked.ts', outside.path('outside.ts')),
      /links?\b|outside the/,
      POSIX_ONLY,
    ],
    ['a linked folder', 'linked/outside.ts', link('linked', outside.root), /links?\b|outside the/, POSIX_ONLY],
    [
      'a link to a secret',
      'alias.txt',
      (repo) => link('alias.txt', '.env')(write('.env')(repo)),
      /link|secret/,
      POSIX_ONLY,
    ],
  ]) {
    test(what, options, async () => {
      const repo = new Repo({ ...SAMPLE, '.gitignore': 'dist\n' }).commit();
      plant(repo);
      const shown = [await repo.text('cs_read', { targets: [target], level: 'source' })];
      assertHas(shown[0], why);
      for (const [tool, args] of [
        ['cs_read', { targets: [`${target}:1-2`] }],
        ['cs_get_context', { symbol_name: target }],
        ['cs_search_symbols', { query: 'hunter', kind: 'text' }],
        ['cs_search_symbols', { query: 'password' }],
        ['cs_task', { task: 'password hunter', targets: [target] }],
        ['cs_delta', {}],
      ]) {
        shown.push(await repo.text(tool, args));
      }
      assertLacks([...shown, repo.cli('pack')].join('\n'), 'hunter2');
    });
  }
});
