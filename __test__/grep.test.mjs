// cs_grep, and the text search of cs_search_symbols, which shares its scanner and its lists.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';

import { Repo, assertHas, assertLacks } from './support/repo.mjs';
import { LOGIN_BODY, SAMPLE } from './support/sample.mjs';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const body = (text) => text.replace(/\nsession_id: .*$/, '');
const places = (items) => items.map((item) => `${item.path}:${item.line}`);
const paths = (items) => [...new Set(items.map((item) => item.path))].toSorted();

const shop = new Repo({
  'src/auth.ts': SAMPLE['src/auth.ts'],
  'web/cart.tsx': 'export function Cart() {\n  return total(items[0]);\n}\n',
  'web/deep/sum.ts': 'export function sum() {\n  return total(1) + subtotal;\n}\n',
  'web/[id]/page.tsx': 'export const page = total;\n',
  'api/orders.py':
    'class Basket:\n    def add(self):\n        if self.open:\n            self.total += 1\n        return self.Total\n\n' +
    '    def clear(self):\n        self.reset(total=0)\n',
  'lib/count.rs':
    'pub fn count() -> u32 {\n    total()\n}\n\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn counts() {\n        total();\n    }\n}\n',
  'web/cart.spec.ts': 'total(onlyInTests);\n',
  'wide.txt': `${'left '.repeat(60)}middle ${'right '.repeat(60)}\n`,
  'app.min.js': 'function minifiedOnly(){}',
  '.gitignore': 'private/\n',
  'private/key.ts': 'export const total = "hunter2";\n',
  '.env': 'total=hunter2\n',
});
const grep = (args) => shop.call('cs_grep', { show: 'lines', ...args });
const lines = async (args) => body((await grep(args)).text);

describe('a pattern', () => {
  for (const [what, args, expected] of [
    ['ignores case without a capital', { pattern: 'self.total' }, ['api/orders.py:4', 'api/orders.py:5']],
    ['keeps case with a capital', { pattern: 'self.Total' }, ['api/orders.py:5']],
    ['is anchored to lines', { pattern: '^class \\w+:$' }, ['api/orders.py:1']],
    ['may be a list', { pattern: ['subtotal', 'self\\.open'] }, ['api/orders.py:3', 'web/deep/sum.ts:2']],
    ['may be a whole word', { pattern: 'sub|items', word: true }, ['web/cart.tsx:2']],
  ]) {
    test(what, async () => assert.deepEqual(places((await grep(args)).items), expected));
  }

  test('is taken literally if it does not compile, or matches only so', async () => {
    for (const pattern of ['total(items', 'total(items[0])']) {
      assertHas(await lines({ pattern }), 'taken literally', 'web/cart.tsx:2');
    }
  });

  test('is refused if it is too large or spans lines', async () => {
    await assert.rejects(grep({ pattern: '(\\w{1000}){1000}' }), { code: 'USAGE', message: /too large/ });
    await assert.rejects(grep({ pattern: 'a\\nb' }), { code: 'USAGE', message: /one line/ });
  });
});

describe('path', () => {
  for (const [path, expected] of [
    ['*.tsx', ['web/[id]/page.tsx', 'web/cart.tsx']],
    ['*.{py,rs}', ['api/orders.py', 'lib/count.rs']],
    ['./web/*.tsx', ['web/cart.tsx']],
    ['web/[id]', ['web/[id]/page.tsx']],
    ['web/[id]/*.tsx', ['web/[id]/page.tsx']],
    ['deep/sum.ts', ['web/deep/sum.ts']],
    [['web', '!deep', '!*.tsx'], ['web/cart.spec.ts']],
    [['!web/**', '!lib/'], ['api/orders.py']],
    [['web/deep', '*.ts'], ['web/deep/sum.ts']],
    [['web/deep', '*.ts', 'lib/count.rs'], ['lib/count.rs', 'web/deep/sum.ts']],
    [['web/deep', '*.py'], ['api/orders.py', 'web/deep/sum.ts']],
  ]) {
    test(JSON.stringify(path), async () => {
      assert.deepEqual(paths((await grep({ pattern: 'total', path })).items), expected);
    });
  }

  test('may be absolute', async () => {
    assert.deepEqual(paths((await grep({ pattern: 'total', path: shop.path('api') })).items), ['api/orders.py']);
  });

  test('names an entry that matches no file, and searches the others', async () => {
    assertHas(await lines({ pattern: 'total', path: ['api', 'wbe'] }), 'No indexed file matches "wbe"', 'orders.py');
  });

  test('never reaches secrets or ignored files', async () => {
    for (const path of [undefined, '**/*', '.env', 'private', 'private/*']) {
      assertLacks(await lines({ pattern: 'total', path, context: 2 }), 'hunter2');
    }
  });
});

test('tests come last, or are skipped or alone, inline ones too', async () => {
  const found = async (tests) => places((await grep({ pattern: 'total\\(', tests })).items);
  const product = ['lib/count.rs:2', 'web/cart.tsx:2', 'web/deep/sum.ts:2'];
  const tests = ['lib/count.rs:9', 'web/cart.spec.ts:1'];
  assert.deepEqual(await found('skip'), product);
  assert.deepEqual(await found('only'), tests);
  assert.deepEqual(await found(), [...product, ...tests]);
});

describe('a hit', () => {
  test('has its line, under its file and its symbol, each named once', async () => {
    assert.equal(
      await lines({ pattern: 'total', path: 'api' }),
      'api/orders.py\n Basket.add 2-5\n4: self.total += 1\n5: return self.Total\n .clear 7-8\n8: self.reset(total=0)',
    );
  });

  test('that opens a definition has its range', async () => {
    assert.equal(await lines({ pattern: 'function sum' }), 'web/deep/sum.ts:1-3: export function sum() {');
  });

  test('is listed without a namespace, or a class that the file is named after', async () => {
    const code = (name) => `namespace Shop.Web {\nclass ${name} {\n  void Pay() {\n    Send();\n  }\n}\n}\n`;
    const repo = new Repo({ 'Cart.cs': code('Cart'), 'Other.cs': code('Till') });
    const text = body(await repo.text('cs_grep', { pattern: 'Send', show: 'lines' }));
    assert.equal(text, 'Cart.cs:4 Pay 3-5: Send();\nOther.cs:4 Till.Pay 3-5: Send();');
  });

  test('in a long line is cut around the match', async () => {
    assert.match(await lines({ pattern: 'middle' }), /^wide\.txt:1: ….{30,50}middle .{80,100}…$/);
  });

  test('shares its context with its neighbour', async () => {
    assert.equal(
      await lines({ pattern: 'self\\.(open|total )', context: 1 }),
      'api/orders.py\n Basket.add 2-5\n2- def add(self):\n3:     if self.open:\n4:         self.total += 1\n      return self.Total',
    );
  });

  test('comes without the context that the session holds', async () => {
    const { session_id } = await shop.call('cs_read', { targets: ['login'] });
    const args = { pattern: 'throw new', context: 2, session_id };
    const { text } = await grep(args);
    assertHas(text, '12: ', 'already_in_context: src/auth.ts:10-14');
    assertLacks(text, 'this.users.find');
    assertHas(await lines({ ...args, fresh: true }), 'this.users.find');
  });
});

test('no match comes with its likely cause', async () => {
  for (const [args, ...cause] of [
    [{ pattern: 'total', path: '*.go' }, 'No indexed file matches "*.go"'],
    [{ pattern: 'total', path: 'private' }, 'private is not indexed'],
    [{ pattern: 'onlyInTests', tests: 'skip' }, 'tests that were skipped', 'web/cart.spec.ts:1'],
    [{ pattern: 'subtotal', path: 'api' }, 'outside path', 'web/deep/sum.ts:2'],
    [{ pattern: 'minifiedOnly' }, 'No match', 'app.min.js (minified)'],
  ]) {
    assertHas(await lines(args), ...cause);
  }
});

describe('show: symbols', () => {
  test('gives a short definition whole, and the session then holds it', async () => {
    const { text, session_id } = await grep({ pattern: 'throw new', show: 'symbols' });
    assertHas(text, 'src/auth.ts:9-15 AuthService.login', LOGIN_BODY, 'this.tokens.issue');
    assertLacks(await shop.text('cs_read', { targets: ['login'], session_id }), LOGIN_BODY);
  });

  test('is the default for hits in one or two short functions', async () => {
    assertHas(await shop.text('cs_grep', { pattern: 'throw new' }), 'this.tokens.issue');
    assertLacks(await shop.text('cs_grep', { pattern: 'total' }), 'self.open');
  });

  test('gives a longer function whole if its name is what matched', async () => {
    const calls = times(100, (n) => `  step(${n});\n`).join('');
    const repo = new Repo({ 'a.ts': times(6, (n) => `function run${n}() {\n${n ? '' : calls}}\n`).join('') });
    assertHas(await repo.text('cs_grep', { pattern: 'function run', show: 'symbols' }), 'step(50)', 'step(99)');
  });

  test('cuts a long comment to its first line, unless it has a hit', async () => {
    const comment = (name) => times(5, (n) => `  // ${name} line ${n} says at some length why this is done.\n`).join('');
    const repo = new Repo({ 'a.ts': `export function run() {\n${comment('Early')}  open();\n${comment('Late')}  close();\n}\n` });
    const text = await repo.text('cs_grep', { pattern: 'Late line 3', show: 'symbols' });
    assertHas(text, 'Early line 0', 'open()', 'Late line 3', 'Late line 4');
    assertLacks(text, 'Early line 1');
  });

  test('folds a long one around its hits', async () => {
    const branches = times(100, (n) => `  if (kind === ${n}) {\n    handle('case ${n}.');\n  }\n`);
    const repo = new Repo({ 'a.ts': `export function dispatch(kind: number) {\n${branches.join('')}}\n` });
    const text = await repo.text('cs_grep', { pattern: 'case 57', show: 'symbols' });
    assertHas(text, 'function dispatch', 'kind === 57', 'case 57.');
    assertLacks(text, 'case 20.', 'case 90.');
  });
});

describe('a broad search', () => {
  const user = (n) =>
    `import { refresh } from '../z/scene';\nexport function use${n}() {\n${times(20, (k) => `  refresh('step ${k} of ${n}');\n`).join('')}}\n`;
  const repo = new Repo({
    ...Object.fromEntries(times(15, (n) => [`src/use${n}.ts`, user(n)])),
    'z/scene.ts': 'export function refresh(step: string) {}\n',
    'docs/scene.md': 'Call refresh often.\n',
    'a/scene.test.ts': "refresh('in a test');\n".repeat(5),
  });
  const HITS = 15 * 21 + 7;

  test('is modest, leads with the definition, covers every file and tallies the rest', async () => {
    const { text, tokens, items } = await repo.call('cs_grep', { pattern: 'refresh' });
    assert.ok(tokens > 1000 && tokens < 1300, text);
    assert.equal(items[0].id, 'z/scene.ts#refresh');
    assert.equal(paths(items).length, 16);
    assertHas(text, 'docs/scene.md:1', 'a/scene.test.ts×5', `of ${HITS} not shown: offset=${items.length}`);
    assertLacks(text, 'import {', 'in a test');
  });

  test('uses a budget that is given', async () => {
    assert.equal((await repo.call('cs_grep', { pattern: 'refresh', budget: 9000 })).items.length, HITS);
    assert.ok((await repo.call('cs_grep', { pattern: 'refresh', budget: 3000 })).tokens > 2800);
  });

  const pages = async (args) => {
    const found = [];
    for (let offset = '0'; offset; ) {
      const { items, text, tokens } = await repo.call('cs_grep', { pattern: 'refresh', ...args, offset });
      assert.ok(tokens <= (args.budget ?? 2000), text);
      found.push(...items);
      offset = /offset=(\d+)/.exec(text)?.[1];
    }
    return found;
  };

  for (const args of [{}, { budget: 100 }, { budget: 700, context: 1 }]) {
    test(`pages through every hit once with ${JSON.stringify(args)}`, async () => {
      const found = places(await pages(args));
      assert.equal(found.length, HITS);
      assert.equal(new Set(found).size, HITS);
    });
  }

  for (const args of [{ show: 'files', budget: 100 }, { show: 'symbols' }]) {
    test(`pages through every file with ${JSON.stringify(args)}`, async () => {
      assert.equal(paths(await pages(args)).length, 18);
    });
  }

  test('as text in cs_search_symbols is cut by the budget, and not by a number', async () => {
    const { items } = await repo.call('cs_search_symbols', { query: 'step 1', kind: 'text', budget: 9000 });
    assert.equal(items.length, 15 * 11);
  });
});

describe('cs_search_symbols', () => {
  const search = (args) => shop.call('cs_search_symbols', args);

  test('shows exact text beside symbols that only resemble the query', async () => {
    const repo = new Repo({
      'options.ts': 'export function appLogDirectory() {}\n',
      'start.ts': "export function start() {\n  return process.env['APP_LOG_DIR'];\n}\n",
    });
    assertHas(await repo.text('cs_search_symbols', { query: 'APP_LOG_DIR' }), 'appLogDirectory', 'start.ts:2 start');
    assertLacks(await repo.text('cs_search_symbols', { query: 'appLogDirectory' }), 'exact text');
  });

  test('honours globs', async () => {
    assert.deepEqual(paths((await search({ query: 'total', kind: 'text', path: '**/*.py' })).items), ['api/orders.py']);
    assert.deepEqual(paths((await search({ query: 'cart', path: 'web/*.tsx' })).items), ['web/cart.tsx']);
    assert.deepEqual(paths((await search({ query: '*.spec.ts', kind: 'file' })).items), ['web/cart.spec.ts']);
  });

  test('points a regular expression to cs_grep, but not text that is there', async () => {
    assertHas((await search({ query: 'sum|Cart' })).text, 'cs_grep');
    assertHas((await search({ query: 'self\\.\\w+', kind: 'text' })).text, 'cs_grep');
    assertLacks((await search({ query: 'items[0]', kind: 'text' })).text, 'cs_grep');
  });
});
