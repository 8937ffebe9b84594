import assert from 'node:assert/strict';
import { describe, test } from 'node:test';

import { ENCODINGS, Repo, assertHas, assertLacks, ids, mapValues } from './support/repo.mjs';
import { LOGIN, LOGIN_BODY, SAMPLE, numbers, steps } from './support/sample.mjs';

const repo = new Repo({
  ...SAMPLE,
  'src/steps.ts': steps(120),
  'src/parity.js':
    'function isEven(n) {\n  return !n || isOdd(n - 1);\n}\nfunction isOdd(n) {\n  return n > 0 && isEven(n - 1);\n}\n',
  'src/disk.ts': 'export class Disk {\n  flush() {}\n}\nexport function drain(sink) {\n  sink.flush();\n}\n',
  'src/socket.ts': 'export class Socket {\n  flush() {}\n}\n',
  'test/helpers.test.ts': 'function drain() {}\n',
});

/** Source as it is in the file: without the reply's first line, last line and line numbers. */
const sourceOf = (text) => text.split('\n').slice(0, -1).join('\n').replaceAll(/^\d+→/gm, '');

describe('cs_get_context', () => {
  test('gives the body, each call site, the dependencies and the docs', async () => {
    assertHas(
      await repo.text('cs_get_context', { symbol_name: 'login' }),
      'AuthService.login src/auth.ts:9-15',
      LOGIN_BODY,
      /src\/http\.ts:4 post.*auth\.login\(body\.email/,
      'test/auth.test.ts:7',
      /src\/users\.ts:9.* UserRepository\.find/,
      'docs/guide.md:3',
    );
  });

  test('gives each meaning of an ambiguous name, with places that can be asked for', async () => {
    const places = (await repo.text('cs_get_context', { symbol_name: 'flush' })).match(/^src\/\S+/gm);
    assert.deepEqual(places.toSorted(), ['src/disk.ts:2', 'src/socket.ts:2']);
    assertHas(await repo.text('cs_get_context', { symbol_name: 'src/socket.ts:2' }), 'Socket.flush');
  });

  test('gives the nearest names for a miss', async () => {
    const { text, tokens } = await repo.call('cs_get_context', { symbol_name: 'AuthServce' });
    assertHas(text, /src\/auth\.ts:5.*AuthService/);
    assert.ok(tokens < 80, text);
  });

  test('owns up to a call that it could not resolve', async () => {
    assertHas(await repo.text('cs_get_context', { symbol_name: 'Disk.flush' }), 'src/disk.ts:5');
  });

  test('counts the callers that do not fit', async () => {
    assertHas(await repo.text('cs_get_context', { symbol_name: 'sign', budget: 200 }), 'callers (121)', 'src/steps.ts');
  });
});

describe('a target', () => {
  for (const target of [
    'AuthService.login',
    'AuthService::login',
    'AuthService#login',
    'login()',
    ' login ',
    LOGIN,
    'src/auth.ts:12',
    './src/auth.ts:12',
    'src\\auth.ts:12',
    'src\\auth.ts#AuthService.login',
    '<root>/src/auth.ts:12',
  ]) {
    test(`may be typed as "${target}"`, async () => {
      const { items } = await repo.call('cs_get_context', { symbol_name: target.replace('<root>', repo.root) });
      assert.equal(items[0]?.id, LOGIN);
    });
  }
});

describe('cs_blast_radius', () => {
  for (const [what, args, reached, beyond] of [
    ['two hops both ways', { symbol_name: 'issue' }, ['AuthService.login', /http\.ts:\d post/, 'src/tokens.ts:2'], []],
    ['tests and docs', { symbol_name: 'login' }, ['test/auth.test.ts', 'docs/guide.md'], ['helpers.test.ts']],
    ['one hop', { symbol_name: 'issue', max_depth: 1 }, ['src/auth.ts:14'], ['src/http.ts']],
    ['dependents only', { symbol_name: 'login', direction: 'dependents' }, ['src/http.ts:4'], ['src/users.ts']],
    ['dependencies only', { symbol_name: 'login', direction: 'dependencies' }, ['src/users.ts:9'], ['src/http.ts']],
    ['a cycle once', { symbol_name: 'isEven', max_depth: 10, direction: 'dependents' }, ['isOdd'], [/hop [3-9]/]],
    ['the importers of a file', { symbol_name: 'src/users.ts' }, ['src/auth.ts'], ['src/disk.ts']],
    ['a call path', { symbol_name: 'post', to: 'sign' }, [/http\.ts:4.*\n.*auth\.ts:14.*\n.*tokens\.ts:8/], []],
    ['that there is no path', { symbol_name: 'post', to: 'isOdd' }, [/no call path/i], ['src/auth.ts']],
  ]) {
    test(`gives ${what}`, async () => {
      const text = await repo.text('cs_blast_radius', args);
      assertHas(text, ...reached);
      assertLacks(text, ...beyond);
    });
  }
});

describe('cs_search_symbols', () => {
  for (const [what, args, first] of [
    ['an exact name', { query: 'User' }, 'src/users.ts#User'],
    ['a prefix', { query: 'UserRepo' }, 'src/users.ts#UserRepository'],
    ['camelCase parts', { query: 'token service' }, 'src/tokens.ts#TokenService'],
    ['a snake_case part', { query: 'cents' }, 'jobs/report.py#total_cents'],
    ['a name in the other style', { query: 'monthlyReport' }, 'jobs/report.py#monthly_report'],
    ['a qualified name', { query: 'Socket.flush' }, 'src/socket.ts#Socket.flush'],
    ['a typo', { query: 'AuthServce' }, 'src/auth.ts#AuthService'],
    ['a heading', { query: 'Signing in' }, 'docs/guide.md#signing-in'],
    ['a definition before a test', { query: 'drain' }, 'src/disk.ts#drain'],
    ['within a kind', { query: 'User', kind: 'class' }, 'src/users.ts#UserRepository'],
    ['within a path', { query: 'drain', path: 'test' }, 'test/helpers.test.ts#drain'],
    ['text, with its symbol', { query: 'user.password !==', kind: 'text' }, LOGIN],
    ['text without a grammar', { query: 'session_lifetime', kind: 'text' }, 'settings.yaml'],
    ['text, when no symbol matches', { query: 'session_lifetime_minutes' }, 'settings.yaml'],
    ['the template of a message', { query: 'Wrong password for bo@example.com on this server', kind: 'text' }, LOGIN],
  ]) {
    test(`finds ${what}`, async () => {
      const { items, text } = await repo.call('cs_search_symbols', args);
      assert.equal(items[0]?.id, first, text);
    });
  }

  for (const args of [
    { query: 'step', limit: 50 },
    { query: 'went through', kind: 'text', limit: 200, budget: 600 },
  ]) {
    test(`pages through every hit for "${args.query}" once`, async () => {
      const found = [];
      for (let offset = '0'; offset;) {
        const { items, text } = await repo.call('cs_search_symbols', { ...args, offset: Number(offset) });
        found.push(...ids(items).filter((id) => id.includes('#')));
        offset = /offset=(\d+)/.exec(text)?.[1];
      }
      assert.deepEqual(
        found.toSorted(),
        numbers(120)
          .map((n) => `src/steps.ts#step${n}`)
          .toSorted(),
      );
    });
  }
});

describe('cs_read', () => {
  for (const [level, shown, hidden] of [
    ['card', ['login(email: string, password: string): string', 'Trades a password'], [LOGIN_BODY]],
    ['skeleton', ['login(email: string, password: string): string', 'Trades a password'], [LOGIN_BODY]],
    ['annotated', [LOGIN_BODY, /10.*UserRepository\.find src\/users\.ts:9/], []],
    ['source', [LOGIN_BODY], ['src/users.ts']],
  ]) {
    test(`gives the ${level} level`, async () => {
      const { items, text } = await repo.call('cs_read', { targets: ['login'], level });
      assert.equal(items[0].level, level);
      assertHas(text, ...shown);
      assertLacks(text, ...hidden);
    });
  }

  test('gives a small file and a range verbatim', async () => {
    assert.equal(sourceOf(await repo.text('cs_read', { targets: ['src/auth.ts'] })), SAMPLE['src/auth.ts'].trimEnd());
    const range = await repo.text('cs_read', { targets: ['src/auth.ts:10'] });
    assert.equal(sourceOf(range), `    ${LOGIN_BODY}`);
  });

  test('gives a big file as its skeleton, with line ranges', async () => {
    const { items, text } = await repo.call('cs_read', { targets: ['src/steps.ts'] });
    assert.equal(items[0].level, 'skeleton');
    assertHas(text, /598-601.*step120/);
    assertLacks(text, 'went through');
  });

  test('answers the other targets when one is a miss', async () => {
    const { items, text } = await repo.call('cs_read', {
      targets: ['sign', 'nowhere', 'src/http.ts:900', 'total_cents'],
    });
    assert.deepEqual(ids(items), ['src/tokens.ts#sign', 'jobs/report.py#total_cents']);
    assertHas(text, 'nowhere', '5 lines');
  });

  test('says how to go on after a cut, and loses no line', async () => {
    const parts = [];
    for (let target = 'src/steps.ts:1-601'; target;) {
      const text = await repo.text('cs_read', { targets: [target], budget: 1000 });
      target = /^….*(src\/steps\.ts:[\d-]+)/m.exec(text)?.[1];
      parts.push(sourceOf(text.replace(/^….*\n/m, '')));
    }
    assert.ok(parts.length > 4);
    assert.equal(parts.join('\n'), steps(120).trimEnd());
  });
});

describe('cs_task', () => {
  for (const [what, args, first] of [
    ['plain words', { task: 'invoices are added up wrongly' }, 'jobs/report.py#total_cents'],
    ['a quoted error', { task: 'I get "Wrong password for bo@example.com on this server"' }, LOGIN],
    [
      'a stack frame',
      { task: 'TypeError: undefined\n    at /srv/app/src/users.ts:10:23' },
      'src/users.ts#UserRepository.find',
    ],
    ['a target', { task: 'make it faster', targets: ['isOdd'] }, 'src/parity.js#isOdd'],
    ['a config key', { task: 'raise the session lifetime' }, 'settings.yaml'],
    ...['value_optimized', 'GREEDYBYSCORE', 'Balanced'].map((strategy) => [
      `the strategy ${strategy}`,
      { task: 'login accepts a wrong password', strategy },
      LOGIN,
    ]),
  ]) {
    test(`starts from ${what}`, async () => {
      const { items, text } = await repo.call('cs_task', args);
      assert.deepEqual([items[0]?.id, items[0]?.level], [first, 'source'], text);
    });
  }

  test('prefers the function that has the words in the order of the task', async () => {
    const handler = (name, words) => `def ${name}(job):\n    return run(job, "${words}")\n`;
    const twins = new Repo({
      'a.py': handler('first', 'limit queue size retry'),
      'b.py': handler('second', 'retry limit queue size'),
    });
    assert.equal((await twins.call('cs_task', { task: 'the retry limit is ignored' })).items[0].id, 'b.py#second');
    assert.equal((await twins.call('cs_task', { task: 'a size retry is ignored' })).items[0].id, 'a.py#first');
  });

  test('spends nothing on imports and closing braces', async () => {
    assertLacks(await repo.text('cs_task', { task: 'wrong password' }), 'import ', 'src/auth.ts:16', 'src/auth.ts:1-2');
  });

  test('adds the tree when asked', async () => {
    assertLacks(await repo.text('cs_task', { task: 'wrong password' }), 'jobs/');
    assertHas(await repo.text('cs_task', { task: 'wrong password', include_structure: true }), 'jobs/', LOGIN_BODY);
  });
});

test('cs_map gives sizes and central symbols, narrowed by path or ranked by query', async () => {
  assertHas(await repo.text('cs_map'), /auth\.ts ~?\d+.*AuthService/, /report\.py.*total_cents/);
  const narrowed = await repo.text('cs_map', { path: 'jobs' });
  assertHas(narrowed, 'report.py');
  assertLacks(narrowed, 'auth.ts');
  assert.equal((await repo.call('cs_map', { query: 'invoices' })).items[0].path, 'jobs/report.py');
});

test('every reply keeps to its budget', async () => {
  for (const budget of [100, 137, 400]) {
    for (const [tool, args] of [
      ['cs_get_context', { symbol_name: 'sign' }],
      ['cs_blast_radius', { symbol_name: 'sign' }],
      ['cs_search_symbols', { query: 'step', limit: 200 }],
      ['cs_read', { targets: ['src/steps.ts', 'login'], level: 'annotated' }],
      ['cs_task', { task: 'pipeline stage', include_structure: true }],
      ['cs_map', {}],
    ]) {
      const { text, tokens } = await repo.call(tool, { ...args, budget });
      assert.ok(tokens <= budget && text.includes('src/'), `${tool} within ${budget}:\n${text}`);
    }
  }
});

test('a bad argument is refused by name, with its limit', async () => {
  for (const [tool, args, message] of [
    ['cs_get_context', {}, /symbol_name/],
    ['cs_get_context', { symbol_name: 7 }, /symbol_name.*string/],
    ['cs_map', { budget: 99 }, /budget.*100/],
    ['cs_map', { offset: -1 }, /offset/],
    ['cs_read', { targets: ['login'], level: 'all' }, /level.*skeleton/],
    ['cs_blast_radius', { symbol_name: 'login', max_depth: 1000 }, /max_depth.*\d/],
    ['cs_search_symbols', { query: 'a', kind: 'banana' }, /kind.*class/],
    ['cs_task', { task: 'word '.repeat(100_000) }, /task.*limit of \d+/],
  ]) {
    await assert.rejects(repo.call(tool, args), { code: 'USAGE', message });
  }
});

describe('the index', () => {
  test('says which files it skipped and why, and keeps what it can of a broken one', async () => {
    const mixed = new Repo({
      'logo.png': Buffer.alloc(64),
      'app.min.js': 'function minified(){}',
      'api.ts': '// @generated\nexport function generated() {}\n',
      'huge.ts': steps(20),
      'node_modules/left/index.js': 'function installed() {}\n',
      'broken.ts': 'export function whole() {}\nexport function half( {\n',
    }).configure({ max_file_bytes: 1000 });
    const reasons = [
      /binary.*logo\.png/,
      /minified.*app\.min\.js/,
      /generated.*api\.ts/,
      /(large|size|bytes).*huge\.ts/,
    ];
    assertHas(await mixed.text('cs_index_status'), ...reasons, 'broken.ts');
    assert.deepEqual(
      ids(mixed.exported('symbol')).filter((id) => id !== 'broken.ts#half'),
      ['api.ts#generated', 'broken.ts#whole'],
    );
  });

  test('follows include, exclude and .gitignore as they change', async () => {
    const changing = new Repo();
    for (const [files, folders] of [
      [{ 'contextsliver.json': '{"include": ["src", "jobs"]}' }, ['jobs', 'src']],
      [{ 'contextsliver.json': '{"exclude": ["src", "*.md"]}' }, ['jobs', 'test']],
      [{ '.gitignore': 'jobs/\n' }, ['test']],
      [{ '.gitignore': null, 'contextsliver.json': null }, ['docs', 'jobs', 'src', 'test']],
    ]) {
      const map = await changing.write(files).text('cs_map');
      assert.deepEqual(
        ['docs', 'jobs', 'src', 'test'].filter((folder) => map.includes(`${folder}/`)),
        folders,
      );
    }
  });

  test('reports what changed, and not what was only saved again', () => {
    const edited = new Repo();
    edited.cli('reindex');
    edited.write({ 'src/new.ts': '', 'jobs/report.py': null, 'src/users.ts': SAMPLE['src/users.ts'] });
    const { text } = edited.edit('src/tokens.ts', 'signed:', 'sealed:').tool('cs_index_repo');
    assertHas(text, /added 1.*src\/new\.ts/, /changed 1.*src\/tokens\.ts/, /removed 1.*jobs\/report\.py/);
    assertHas(edited.tool('cs_get_context', { symbol_name: 'issue' }).text, 'src/auth.ts:14');
  });

  const plain = {
    ...SAMPLE,
    'contextsliver.json': '// Ours.\n{ "exclude": ["test"], }\n',
    'tsconfig.json': '// Ours.\n{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }\n',
    'src/aliased.ts': "import { sign } from '@/tokens';\nsign('');\n",
  };
  for (const [name, encode] of Object.entries(ENCODINGS)) {
    test(`is the same for files saved with ${name}`, async () => {
      const encoded = new Repo(mapValues(plain, encode));
      const exported = encoded.cli('export');
      assertHas(exported, '"from":"src/aliased.ts","to":"src/tokens.ts#sign"');
      assert.equal(exported, new Repo(plain).cli('export'));
      assert.equal(
        sourceOf(await encoded.text('cs_read', { targets: ['src/auth.ts'] })),
        SAMPLE['src/auth.ts'].trimEnd(),
      );
    });
  }
});
