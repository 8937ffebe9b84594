// cs_map's unused symbols and import cycles.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';

import { ENCODINGS, Repo, assertHas, assertLacks, mapValues } from './support/repo.mjs';

const json = JSON.stringify;
const lines = (...rows) => `${rows.join('\n')}\n`;
const range = (count) => [...Array(count).keys()];

async function listed(repo, args) {
  const { items } = await repo.call('cs_map', { show: 'unused', ...args });
  return items.map((item) => item.id.split('#').slice(1).join('#')).sort();
}

/** `unused` is the whole list. Each other key is a kind that stands apart, with some of what it holds. */
async function check(files, { unused, ...apart }) {
  const repo = new Repo(files);
  assert.deepEqual(await listed(repo), unused.sort());
  for (const [kind, names] of Object.entries(apart)) {
    const found = await listed(repo, { query: `is:${kind}` });
    for (const name of names) assert.ok(found.includes(name), `${name} is not among ${kind}: ${found}`);
  }
}

describe('unused symbols', () => {
  test('a use, a possible use or a mention keeps a symbol, but not one inside itself', () =>
    check(
      {
        'lib.py': lines(
          'def dead(): ...',
          'def recursive(n):',
          '    """recursive counts down."""',
          '    return recursive(n - 1)',
          'def called(): ...',
          'def in_template(): ...',
          'def in_comment(): ...',
          'def in_manual(): ...',
          'class Job:',
          '    def maybe(self): ...',
          '    def never(self): ...',
          'class Island:',
          '    def copy_self(self): return Island()',
          'def start(job):',
          '    called()  # and in_comment',
          '    job.maybe()',
          'Job()',
          'start(None)',
        ),
        'page.html': '{{ in_template }}\n',
        'README.md': 'Call `lib.in_manual`.\n',
      },
      { unused: ['dead', 'recursive', 'Job.never', 'Island'] },
    ));

  test('a namesake in another module is no use, but a variant for another build is', () =>
    check(
      {
        'a.ts': 'export function helper() {}\n',
        'b.ts': 'export function helper() {}\n',
        'a.ios.ts': 'export function helper() {}\n',
        'start.ts': "import { helper } from './a';\nhelper();\n",
      },
      { unused: ['helper'] },
    ));

  test('Python: what a framework or the language may call stands apart', () =>
    check(
      {
        'site/code.py': lines(
          'import functools',
          'from lib import Model, register, signal',
          '@signal.connect',
          'def on_save(): ...',
          '@functools.cache',
          'def cached_dead(): ...',
          'class Mixin:',
          '    def get_queryset(self): ...',
          'class Page(Mixin, Model):',
          '    title = 1',
          'class DeadError(Exception): ...',
          'class Converter:',
          '    def to_url(self): ...',
          'register(Converter)',
          'class Plugin:',
          '    def __init_subclass__(cls): ...',
          'class Found(Plugin): ...',
          'def visit_name(): ...',
          'globals()["visit_" + input()]()',
          'hook = register(1)',
          'LIMIT = 3',
        ),
        'site/settings.py': 'DEBUG = True\n',
        'site/api.py': '__all__ = ["offered"]\ndef offered(): ...\n',
        'tests/test_code.py': 'def test_it(): ...\n',
      },
      {
        unused: ['cached_dead', 'DeadError', 'LIMIT'],
        decorated: ['on_save'],
        override: ['Mixin.get_queryset', 'Converter.to_url'],
        implicit: ['Page', 'Found', 'visit_name'],
        computed: ['hook'],
        entry: ['DEBUG'],
        public: ['offered'],
        test: ['test_it'],
      },
    ));

  test('a Python library offers all but its private names', () =>
    check(
      { 'pyproject.toml': '[build-system]\n', 'pkg/a.py': 'def offered(): ...\ndef _dead(): ...\n' },
      { unused: ['_dead'], public: ['offered'] },
    ));

  const PACKAGE = {
    'src/index.ts': "export * from './all';\nexport { chosen } from './some';\n",
    'src/all.ts': lines(
      'export function starred() {}',
      'function hidden() {}',
      'export class Client {',
      '  send() {}',
      '  private retry() {}',
      '}',
      'new Client();',
    ),
    'src/some.ts': 'export function chosen() {}\nexport function passedOver() {}\n',
  };

  test('an npm package offers what its entries export', () =>
    check(
      { ...PACKAGE, 'package.json': json({ exports: { '.': { import: './dist/index.mjs' } } }) },
      { unused: ['hidden', 'passedOver', 'Client.retry'], public: ['starred', 'chosen', 'Client.send'] },
    ));

  test('a private npm package offers nothing', () =>
    check(
      { ...PACKAGE, 'package.json': json({ private: true, main: 'dist/index.js' }) },
      { unused: ['hidden', 'passedOver', 'starred', 'Client.retry', 'Client.send'], imported: ['chosen'] },
    ));

  test('JavaScript: what a framework or a loader may call stands apart', () =>
    check(
      {
        'app/shop/page.tsx': 'export default function Shop() {}\nexport function generateMetadata() {}\n',
        'src/module.ts': lines(
          "import { Module, watch } from 'lib';",
          "import * as commands from './commands';",
          '@Module({',
          '  useFactory: () => 1,',
          '})',
          'export class Root {}',
          'class Store {',
          '  options = { onChange() {} };',
          '}',
          'watch(new Store().options, { onError() {} }, commands, function named() {});',
          'window.onload = function () {};',
          "watch(new URL('./workers/heavy.ts'), import(`./locales/${navigator.language}.ts`));",
          'export function dead() {}',
        ),
        'src/commands.ts': 'export function undo() {}\n',
        'src/workers/heavy.ts': 'export function crunch() {}\n',
        'src/locales/de.ts': 'export const plurals = 2;\n',
        'src/Box.vue': '<script setup>\nconst vFocus = () => {};\n</script>\n<template><p v-focus /></template>\n',
        'src/Count.svelte': "<script>\nimport { total } from './stores';\nconst local = total;\n</script>\n{$local}\n",
        'store/cart.js': 'export const mutations = {};\n',
        'src/types.js': '/**\n * @typedef {number} Id\n * @returns {Id}\n */\nfunction next() {}\nnext();\n',
        'src/stores.ts': 'export const total = 1;\n',
      },
      {
        unused: ['dead'],
        entry: ['Shop', 'generateMetadata', 'crunch', 'plurals'],
        decorated: ['Root'],
        implicit: ['undo'],
      },
    ));

  const GO = {
    'go.mod': 'module example.com/shop\n',
    'main.go': 'package main\n\nfunc main() { open() }\n\n// Spare is spare.\nfunc Spare() {}\n',
    'open_linux.go': 'package main\n\nfunc open() {}\n',
    'open_windows.go': 'package main\n\nfunc open() {}\n',
    'cart/cart.go': lines(
      'package cart',
      'type Cart struct{}',
      'func (c Cart) Value() {}',
      'func (c Cart) total() {}',
      'func Empty() {}',
      'const (',
      '\tfirst = iota',
      '\tsecond',
      ')',
    ),
  };

  test('Go: a program offers nothing', () =>
    check(GO, { unused: ['Spare', 'Cart.total', 'Empty'], entry: ['main'], override: ['Cart.Value'], implicit: ['first'] }));

  test('Go: beside an internal folder, exported names are public', () =>
    check(
      { ...GO, 'internal/db/db.go': 'package db\n\nfunc Inner() {}\n' },
      { unused: ['Spare', 'Cart.total', 'Inner'], public: ['Empty'] },
    ));

  const CRATE = lines(
    'pub fn offered() {}',
    '#[inline]',
    'pub(crate) fn dead() {}',
    '#[no_mangle]',
    'fn linked() {}',
    'struct Walk;',
    'impl Iterator for Walk {',
    '    type Item = u8;',
    '    fn size_hint(&self) {}',
    '}',
  );

  test('Rust: a library offers what is pub, unless it is not published', async () => {
    const files = { 'Cargo.toml': '[package]\nname = "a"\n', 'src/lib.rs': CRATE };
    await check(files, { unused: ['dead'], public: ['offered'], decorated: ['linked'], override: ['Walk.size_hint'] });
    await check({ ...files, 'Cargo.toml': '[package]\nname = "a"\npublish = false\n' }, { unused: ['dead', 'offered'] });
  });

  test('Java: a class is kept by its main, and accessors by convention', () =>
    check(
      {
        'App.java': lines(
          'public class App {',
          '  public static void main(String[] args) {}',
          '  public int getSize() { return 1; }',
          '  private void dead() {}',
          '}',
        ),
        'Old.java': 'class Old {\n  void run() {}\n}\n',
        'Task.java': lines(
          'interface Task { void work(); }',
          'class Base { public void work() {} }',
          'class Worker extends Base implements Task {',
          '  public static void main(String[] args) { start(null); }',
          '  static void start(Task task) { task.work(); }',
          '}',
        ),
        'tool.sh': 'spare() { :; }\n',
      },
      { unused: ['App.dead', 'Old'], entry: ['App', 'App.main'], implicit: ['App.getSize'], untyped: ['spare'] },
    ));

  test('a handler that only its route runs stands apart', () =>
    check(
      { 'web.py': "from flask import Flask\napp = Flask(__name__)\n@app.get('/')\ndef home(): ...\n" },
      { unused: [], handler: ['home'] },
    ));

  test('a row says what else a deletion has to mind, in any encoding', async () => {
    const text = '/** About old. */\nfunction old() {}\nconst a = 1, b = 2;\nconsole.log(b);\nexport { old };\n';
    for (const encode of [String, ...Object.values(ENCODINGS)]) {
      const reply = await new Repo({ 'a.ts': encode(text) }).text('cs_map', { show: 'unused' });
      assertHas(reply, 'a.ts\n  1-2 function old (exported at 5)\n  3 constant a (shares its line)\n');
    }
  });

  test('a skipped file of code is named', async () => {
    const repo = new Repo({ 'a.py': 'def spare(): ...\n', 'big.py': 'spare()\n'.repeat(500) }).configure({ max_file_bytes: 2000 });
    assertHas(await repo.text('cs_map', { show: 'unused' }), 'not searched for uses: big.py');
  });

  test('path and query narrow the list, and an empty one says so', async () => {
    const repo = new Repo({ 'a/x.py': 'def one(): ...\ndef two(): ...\n', 'b/y.py': 'def three(): ...\n' });
    assert.deepEqual(await listed(repo, { path: 'a' }), ['one', 'two']);
    assert.deepEqual(await listed(repo, { query: 'TWO function' }), ['two']);
    assertHas(await repo.text('cs_map', { show: 'unused', query: 'four' }), 'No unused symbol matches.');
    await assert.rejects(listed(repo, { query: 'is:odd' }), /is:public\|entry/);
    repo.write({ 'use.py': 'from a.x import *\nfrom b.y import three\none(two(three))\n' });
    assertHas(await repo.text('cs_map', { show: 'unused' }), 'No unused symbols.');
  });

  test('pages keep the budget, and give each symbol once', async () => {
    const names = range(60).map((number) => `spare${number}`);
    const repo = new Repo({ 'a.py': lines('def main(): ...', ...names.map((name) => `def ${name}(): ...`)) });
    const seen = [];
    for (let offset = 0; offset !== undefined; ) {
      const { text, tokens, items } = await repo.call('cs_map', { show: 'unused', budget: 150, offset });
      assert.ok(tokens <= 150 && items.length > 0, text);
      assertHas(text, 'a.py\n', 'entry 1');
      seen.push(...items.map((item) => item.id.slice('a.py#'.length)));
      offset = text.includes('offset=') ? Number(text.match(/offset=(\d+)/)[1]) : undefined;
    }
    assert.deepEqual(seen, names);
  });
});

describe('import cycles', () => {
  const cycles = (files, args) => new Repo(files).text('cs_map', { show: 'cycles', ...args });
  const importing = (graph) => mapValues(graph, (names) => lines(...names.map((name) => `import './${name}';`)));
  const TANGLE = importing({
    'a.ts': ['b'],
    'b.ts': ['c'],
    'c.ts': ['d'],
    'd.ts': ['a', 'b'],
    'x/one.ts': ['two'],
    'x/two.ts': ['one'],
    'outside.ts': ['a'],
  });

  test('each has its size and a shortest circle, and the largest comes first', async () => {
    const expected = lines(
      '2 import cycles among 6 files',
      '4 files, with a circle of 3:',
      "  b.ts:1 import './c';",
      "  c.ts:1 import './d';",
      "  d.ts:2 import './b';",
      '  also a.ts',
      '2 files:',
      "  x/one.ts:1 import './two';",
      "  x/two.ts:1 import './one';",
    );
    assertHas(await cycles(TANGLE), expected);
  });

  test('path and query choose the cycles, and the file that the circle runs through', async () => {
    assertHas(await cycles(TANGLE, { path: 'a.ts' }), '1 import cycle among 4 files\n4 files:\n  a.ts:1');
    assertLacks(await cycles(TANGLE, { query: 'two' }), 'b.ts');
    assertLacks(await cycles(TANGLE, { offset: 1 }), 'b.ts');
    assertHas(await cycles(TANGLE, { path: 'outside.ts' }), 'No import cycle matches.');
  });

  const scripts = (text) => ({
    'a.ts': "import './b';\nexport class A {}\nexport interface Shape {}\n",
    'b.ts': text,
  });
  const modules = (text) => ({ 'a.py': 'import b\n', 'b.py': text });
  const HARMLESS = {
    'import type': scripts("import type {\n  A,\n} from './a';\n"),
    'type entries': scripts("import { type A } from './a';\n"),
    'an import of an interface': scripts("import {\n  Shape,\n} from './a';\n"),
    'import()': scripts("const loading = import('./a');\n"),
    'require in a function': scripts("function load() {\n  return require('./a');\n}\n"),
    TYPE_CHECKING: modules('import typing as t\nif t.TYPE_CHECKING:\n\n    import a\n'),
    'an import in a function': modules('def load():\n    import a\n'),
    "Rust's sibling modules": {
      'Cargo.toml': '[package]\nname = "a"\n',
      'src/lib.rs': 'mod a;\nmod b;\npub struct Top;\n',
      'src/a.rs': 'use crate::{Top, b::B};\npub struct A;\n',
      'src/b.rs': 'use crate::a::A;\npub struct B;\n',
    },
  };
  for (const [name, files] of Object.entries(HARMLESS)) {
    test(`a circle by ${name} is only counted, and opens`, async () => {
      assertHas(await cycles(files), 'No import cycles.\n2 files in circles only by', 'query=is:all');
      assertHas(await cycles(files, { query: 'is:all' }), '1 import cycle among 2 files');
    });
  }

  test('an import that runs counts, also beside one that does not', async () => {
    assertHas(await cycles(scripts("import { type Shape, A } from './a';\n")), 'b.ts:1');
    assertHas(await cycles(scripts("import type { Shape } from './a';\nimport { A } from './a';\n")), 'b.ts:2');
    assertHas(await cycles(modules('if TYPE_CHECKING:\n    import a\nelse:\n    import a\n')), 'b.py:4');
  });

  test('in Go, only packages make a circle', async () => {
    const files = {
      'go.mod': 'module example.com/m\n',
      'a/one.go': 'package a\n\nimport "example.com/m/b"\n\nfunc One() { two(); b.Run() }\n',
      'a/two.go': 'package a\n\nfunc two() { One() }\n',
      'b/b.go': 'package b\n\nfunc Run() {}\n',
      'b/b_test.go': 'package b_test\n\nimport "example.com/m/a"\n',
    };
    assertHas(await cycles(files), /^No import cycles\.\nsession/);
    assertHas(await cycles({ ...files, 'b/back.go': 'package b\n\nimport "example.com/m/a"\n' }), 'a/one.go:3', 'b/back.go:3');
  });

  test('a long circle is cut to the budget', async () => {
    const ring = Object.fromEntries(range(300).map((number) => [`m${number}.ts`, [`m${(number + 1) % 300}`]]));
    const { text, tokens } = await new Repo(importing(ring)).call('cs_map', { show: 'cycles', budget: 100 });
    assert.ok(tokens <= 100, text);
    assertHas(text, '300 files:\n  m0.ts:1', /… \d+ more imports/);
  });
});

describe('what runtimes and frameworks call is not unused', () => {
  test('C#', () =>
    check(
      {
        'App.cs': lines(
          'class Program {',
          '  static void Main() { new Order(); Library.Host.IsBuild(); }',
          '  static void Dead() {}',
          '}',
          'class Order {',
          '  public int Total { get; set; }',
          '  public bool ShouldSerializeTotal() => true;',
          '}',
          'class Timing { public void InvokeAsync() {} }',
          'class Mover : MonoBehaviour { void Update() {} }',
          'static class Hosting { public static bool IsBuild(this IHost host) => true; }',
          'class Create { class Handler : IRequestHandler {} }',
          'partial class Form { void Clicked() {} }',
        ),
      },
      { unused: ['Program.Dead'] },
    ));

  test('Kotlin', () =>
    check(
      {
        'App.kt': lines(
          'fun main() { Sum() }',
          'private fun dead() {}',
          'class Sum {',
          '  val label get() = 1',
          '  operator fun plus(other: Int) = this',
          '}',
          '@Preview fun shown() {}',
        ),
      },
      { unused: ['dead'] },
    ));

  test('PHP', () =>
    check(
      { 'shop.php': lines('<?php', 'class PostPolicy {', '  function update() {}', '  private function dead() {}', '}', 'function shop_install() {}') },
      { unused: ['PostPolicy.dead'] },
    ));

  test('C', () =>
    check(
      {
        'a.c': lines(
          '#define _POSIX_C_SOURCE 200809L',
          '#define RUN(name) cmd_##name()',
          'static void dead(void) {}',
          'static void cmd_add(void) {}',
          '__attribute__((constructor)) static void early(void) {}',
          'static void __attribute__((destructor)) late(void) {}',
          'void plugin_init(void) { RUN(add); }',
        ),
      },
      { unused: ['dead'] },
    ));

  test('Ruby', () =>
    check(
      {
        'sponge.rb': lines('class HTTP', '  def address; end', 'end', 'HTTP.new'),
        'report.rb': lines(
          'class Report',
          '  def dead; end',
          '  def to_partial_path; end',
          '  def show_pdf; end',
          '  def run(kind) = send("show_#{kind}")',
          'end',
          'class MailJob < ApplicationJob',
          '  def deliver; end',
          'end',
          'Report.new.run(ARGV[0])',
        ),
      },
      { unused: ['Report.dead'] },
    ));
});
