// Notebooks, the `extensions` setting, and what the replies say of name-level languages.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';

import { Repo, assertHas, assertLacks, ids } from './support/repo.mjs';

describe('a notebook', () => {
  const PREPARE = 'def prepare(rows):\n    return tidy(rows, "all")';
  const notebook = (code, output = 'printed') =>
    JSON.stringify(
      {
        cells: [
          { cell_type: 'markdown', id: 'a1', source: ['A survey of plants.'] },
          { cell_type: 'code', id: 'a2', source: ['%matplotlib inline\n', 'from cleaning import tidy'], outputs: [] },
          { cell_type: 'code', id: 'a3', source: code.split(/(?<=\n)/), outputs: [{ text: [output] }] },
        ],
        nbformat: 4,
      },
      null,
      1,
    );
  const files = { 'cleaning.py': 'def tidy(rows, which): ...\n', 'survey.ipynb': notebook(PREPARE) };
  const survey = new Repo(files);

  for (const [tool, args, shown] of [
    ['cs_read', { targets: ['survey.ipynb'] }, '# %% id=a3'],
    ['cs_grep', { pattern: 'tidy\\(rows, "all"\\)' }, 'survey.ipynb:11-12 prepare'],
    ['cs_search_symbols', { query: 'survey of plants', kind: 'text' }, 'survey.ipynb:2'],
    ['cs_get_context', { symbol_name: 'tidy' }, 'survey.ipynb:12 prepare'],
    ['cs_task', { task: 'prepare the rows of the survey' }, 'def prepare(rows):'],
  ]) {
    test(`is its cells in ${tool}`, async () => {
      const text = await survey.text(tool, args);
      assertHas(text, shown);
      assertLacks(text, 'cell_type', 'printed', '\\n');
    });
  }

  test('has no JSON and no outputs to find', async () => {
    assert.deepEqual((await survey.call('cs_grep', { pattern: 'cell_type|printed' })).items, []);
  });

  test('changes with its cells, and not with its outputs', async () => {
    const repo = new Repo(files).commit().write({ 'survey.ipynb': notebook(PREPARE, 'again') });
    assert.deepEqual(ids((await repo.call('cs_delta')).items), []);
    repo.write({ 'survey.ipynb': notebook(PREPARE.replace('all', 'some')) });
    assert.deepEqual(ids((await repo.call('cs_delta')).items), ['survey.ipynb#prepare']);
  });

  test('is indexed though its images take it past the limit on sizes', () => {
    const repo = new Repo({ 'survey.ipynb': notebook(PREPARE, 'A'.repeat(2 << 20)) });
    assert.ok(ids(repo.exported('symbol')).includes('survey.ipynb#prepare'));
  });

  test('is named in the status if it is broken', async () => {
    const repo = new Repo({ 'survey.ipynb': notebook(PREPARE).slice(0, 90) });
    assertHas(await repo.text('cs_index_status'), /survey\.ipynb.*Jupyter's format/);
  });
});

describe('the extensions setting', () => {
  const files = { 'rules.bzl': 'def build():\n    pass\n' };

  test('holds from the next call on, and until it is taken back', async () => {
    const repo = new Repo(files);
    const found = async () => ids((await repo.call('cs_search_symbols', { query: 'build', kind: 'function' })).items);
    assert.ok(!(await found()).includes('rules.bzl#build'));
    repo.configure({ extensions: { '.bzl': 'python' } });
    assert.deepEqual(await found(), ['rules.bzl#build']);
    repo.configure({});
    assert.ok(!(await found()).includes('rules.bzl#build'));
  });

  test('holds for both sides of a diff', async () => {
    const repo = new Repo(files).configure({ extensions: { '.bzl': 'python' } }).commit();
    repo.edit('rules.bzl', 'pass', 'return 1');
    assert.deepEqual(ids((await repo.call('cs_delta')).items), ['rules.bzl#build']);
  });
});

describe('a name-level call', () => {
  const MARK = 'it is the only definition in reach';
  const files = {
    'Tax.swift': 'func tax() {}\n',
    'Cart.swift': 'func pay() {\n  tax()\n}\n',
    'tax.py': 'def tax(): ...\n',
  };
  const context = (more, symbol_name) => new Repo({ ...files, ...more }).text('cs_get_context', { symbol_name });

  test('is marked if one definition is in its reach', async () => {
    assertHas(await context({}, 'Tax.swift#tax'), `possible callers (1); ${MARK}\n  Cart.swift:2`);
    assertHas(await context({}, 'pay'), /possible dependencies, each the only definition in reach \(1\)\n.*Tax\.swift:1/);
  });

  test('is not marked if two are', async () => {
    const rival = { 'Fee.swift': 'func tax() {}\n' };
    const text = await context(rival, 'Tax.swift#tax');
    assertHas(text, 'possible callers (1)\n');
    assertLacks(text, MARK);
    assertLacks(await context(rival, 'pay'), 'possible dependencies');
  });

  test('comes first if its imports leave it one', async () => {
    const lua = {
      'cart.lua': 'local M = {}\nfunction M:pay() end\nreturn M\n',
      'bill.lua': 'local M = {}\nfunction M:pay() end\nreturn M\n',
      'a.lua': 'local function run(it) it:pay() end\n',
      'z.lua': 'require("cart")\nlocal function run(it) it:pay() end\n',
    };
    const text = await context(lua, 'cart.lua#M.pay');
    assertHas(text, new RegExp(`possible callers \\(2\\); for the first, ${MARK}\\n  z\\.lua:2.*\\n  a\\.lua:1`));
  });

  test('to a declaration in a header is a call of its definition', async () => {
    const objc = {
      'Till.h': '@interface Till : NSObject\n+ (void)open;\n@end\n',
      'Till.m': '#import "Till.h"\n@implementation Till\n+ (void)open {}\n@end\n',
      'main.m': '#import "Till.h"\nvoid start(void) { [Till open]; }\n',
    };
    assertHas(await context(objc, 'Till.m#Till.open'), /^callers \(1\)\n.*start/m, 'by name only');
  });
});

test('a skeleton says which type an extension adds to', async () => {
  const repo = new Repo({ 'Slug.swift': 'extension String {\n  func slug() {}\n}\n' });
  assertHas(await repo.text('cs_read', { targets: ['Slug.swift'], level: 'skeleton' }), 'in String: func slug()');
});

test('a removed Terraform variable is one change', async () => {
  const repo = new Repo({ 'main.tf': 'variable "a" {}\nvariable "b" {}\n' }).commit();
  repo.edit('main.tf', 'variable "b" {}\n', '');
  assert.deepEqual(ids((await repo.call('cs_delta')).items), ['main.tf#var.b']);
});
