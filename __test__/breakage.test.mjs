// What cs_delta reports as broken, in each typed language.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';

import { Repo, assertHas, assertLacks } from './support/repo.mjs';

const SECTIONS = { broken: 'sure', 'possibly broken': 'possible', 'old names in text': 'mentions' };

/** The places in each section of a reply, sorted. */
function sections(text) {
  const found = { sure: [], possible: [], mentions: [] };
  let section;
  let file;
  for (const line of text.split('\n')) {
    if (!line.startsWith(' ')) section = SECTIONS[line.replace(/ \(\d+ lines?\)$/, '')];
    if (!section) continue;
    file = line.match(/^ {2}([^\s:]+)/)?.[1] ?? file;
    const number = line.match(/^ {2}[^\s:]+:(\d+)|^ {3}(\d+)/);
    if (number) found[section].push(`${file}:${number[1] ?? number[2]}`);
  }
  return Object.fromEntries(Object.entries(found).map(([name, places]) => [name, places.sort()]));
}

/** `edits` has, for each file, its new text, `null`, or a pair to replace throughout. */
function check(what, before, edits, { says = [], ...expected }) {
  test(what, async () => {
    const repo = new Repo(before).commit();
    for (const [file, edit] of Object.entries(edits)) {
      repo.write({ [file]: Array.isArray(edit) ? before[file].replaceAll(...edit) : edit });
    }
    const text = await repo.text('cs_delta');
    assert.deepEqual(sections(text), { sure: [], possible: [], mentions: [], ...expected }, text);
    assertHas(text, ...says);
    if (expected.sure) assertLacks(text, /nothing (surely )?broken/);
    else assertHas(text, expected.possible ? 'nothing surely broken' : 'nothing broken');
  });
}

describe('TypeScript', () => {
  check(
    'the keys that still have the old name of a field',
    {
      'a.ts': 'export interface Job {\n  size: number;\n}\nexport function run(job: Job) {}\nrun({ size: 1 });\n',
      'b.ts': "import { run } from './a';\nconst f = (size: number) => run({ size });\nconst other = { size: 1 };\n",
    },
    { 'a.ts': ['size: number', 'weight: number'] },
    { sure: ['a.ts:5', 'b.ts:2'] },
  );

  const FARE = {
    'fare.ts': 'export function baseFare(zone: number) {\n  return zone * 2;\n}\nexport const twice = () => baseFare(2);\n',
    'index.ts': "export { baseFare } from './fare';\n",
    'trip.ts': "import { baseFare } from './fare';\nexport function trip() {\n  return baseFare(1);\n}\n",
    'other.ts': 'export function local(baseFare: () => void) {\n  baseFare();\n}\n',
  };
  const RENAME = ['baseFare', 'zoneFare'];

  check('a rename of the definition alone', FARE, { 'fare.ts': ['function baseFare', 'function zoneFare'] }, {
    sure: ['fare.ts:4', 'index.ts:1', 'trip.ts:1', 'trip.ts:3'],
    says: [/^broken \(4 lines\)\n baseFare is now zoneFare/, 'renamed baseFare to zoneFare fare.ts:1-3'],
  });
  check('a whole rename is one change', FARE, { 'fare.ts': RENAME, 'index.ts': RENAME, 'trip.ts': RENAME }, {
    says: ['1 change', 'new name on 4 other lines'],
  });
  check('a rename that an alias hides', FARE, {
    'fare.ts': RENAME,
    'index.ts': ['baseFare', 'zoneFare as baseFare'],
    'trip.ts': ['{ baseFare }', '{ zoneFare as baseFare }'],
  }, {});
  check('a default export is broken only where it is made', {
    'fare.ts': 'function baseFare() {}\nexport default baseFare;\n',
    'trip.ts': "import baseFare from './fare';\nbaseFare();\n",
  }, { 'fare.ts': ['function baseFare', 'function zoneFare'] }, { sure: ['fare.ts:2'] });
  check('an edited call', FARE, { 'trip.ts': ['baseFare(1)', 'baseFare()'] }, { sure: ['trip.ts:3'] });
  check('a misspelt member', { 'a.ts': 'class Bus { stop() {} }\nnew Bus().stop();\n' }, { 'a.ts': [').stop', ').sotp'] }, { possible: ['a.ts:2'] });
  check('a well-known name without its import', { 'a.ts': "import { useState } from 'react';\nuseState(0);\n" }, { 'a.ts': [/import.*/g, ''] }, {
    possible: ['a.ts:2'],
  });
  check('a default export that is gone', {
    'db.ts': 'const db = { size: 1 };\nexport default db;\n',
    'use.ts': "import db from './db';\ndb.size;\n",
  }, { 'db.ts': ['export default db', 'export { db }'] }, { possible: ['use.ts:1'] });
  check('exports in a form that is not understood', {
    'a.js': 'function send() {}\nmodule.exports = { send };\n',
    'b.js': "const { send } = require('./a');\n",
  }, { 'a.js': ['module.exports = { send }', 'Object.assign(module.exports, { send })'] }, { possible: ['b.js:1'] });
  check('a renamed folder, with its imports', { 'util/a.ts': 'export const one = 1;\n', 'b.ts': "import { one } from './util/a';\n" }, {
    'util/a.ts': null,
    'tools/a.ts': 'export const one = 1;\n',
    'b.ts': ['util', 'tools'],
  }, { says: ['1 change', 'new name on 1 other line'] });
  check('a name that is no longer exported', FARE, { 'fare.ts': ['export function', 'function'] }, {
    sure: ['index.ts:1', 'trip.ts:1', 'trip.ts:3'],
  });
  check('an import that is gone', FARE, { 'trip.ts': [/import.*/g, ''] }, { sure: ['trip.ts:3'] });
  check('a new file that uses the old name', FARE, {
    'fare.ts': RENAME,
    'index.ts': RENAME,
    'trip.ts': RENAME,
    'new.ts': "import { baseFare } from './fare';\n",
  }, { sure: ['new.ts:1'] });
  check('the imports of a file that has itself moved', FARE, { 'trip.ts': null, 'app/trip.ts': FARE['trip.ts'] }, {
    sure: ['app/trip.ts:1'],
    says: ['moved app/trip.ts, from trip.ts'],
  });
  check('a new parameter', FARE, { 'fare.ts': ['zone: number', 'zone: number, peak: boolean'] }, {
    sure: ['fare.ts:4', 'trip.ts:3'],
    says: ['the arguments do not fit baseFare'],
  });
  check('a new optional parameter', FARE, { 'fare.ts': ['zone: number', 'zone: number, peak = false'] }, {});
  check('a half-typed function costs only its line', FARE, { 'fare.ts': ['zone * 2;\n}', 'round(zone * 2;'] }, {
    sure: ['fare.ts:2'],
    says: ['fare.ts does not parse'],
  });

  const SHAPES = {
    'shape.ts': 'export interface Shape {\n  area(): number;\n}\n',
    'disc.ts': "import { Shape } from './shape';\nexport class Disc implements Shape {\n  area() { return 3; }\n}\n",
  };
  check('an implementation under the old name', SHAPES, { 'shape.ts': ['area', 'surface'] }, { sure: ['disc.ts:2', 'disc.ts:3'] });
  check('a new method of an interface', SHAPES, { 'shape.ts': ['}', '  edges(): number;\n}'] }, {
    sure: ['disc.ts:2'],
    says: ['Shape.edges is not implemented'],
  });
  check('a new optional method', SHAPES, { 'shape.ts': ['}', '  edges?(): number;\n}'] }, {});
  check('an implementation that is gone', SHAPES, { 'disc.ts': [/ {2}area.*\n/g, ''] }, { sure: ['disc.ts:2'] });
  check('JavaScript may pass too few arguments', {
    'a.js': 'export function send(to) {}\n',
    'b.js': "import { send } from './a.js';\nsend(1);\n",
  }, { 'a.js': ['to', 'to, options'] }, { possible: ['b.js:2'] });
});

describe('Python', () => {
  const APP = {
    'app/__init__.py': '',
    'app/store.py': 'def create(name, owner=None):\n    return name\n',
    'app/views.py': 'from app import store\ndef view():\n    store.create("a", owner=1)\n',
    'app/jobs.py': 'from app.store import create\ndef job():\n    create("b")\n',
    'tests/test_jobs.py': 'from unittest.mock import patch\n@patch("app.store.create")\ndef test_job(fake): ...\n',
  };
  check('a moved module', APP, { 'app/store.py': null, 'app/storage.py': APP['app/store.py'] }, {
    sure: ['app/jobs.py:1', 'app/jobs.py:3', 'app/views.py:1', 'app/views.py:3'],
    mentions: ['tests/test_jobs.py:2'],
    says: [/^broken.*\n app\/store.py has moved to app\/storage.py\n( {2}.*\n)+old names/, '1 change'],
  });
  check('a function that its module never had', APP, { 'app/views.py': ['store.create', 'store.craete'] }, { possible: ['app/views.py:3'] });
  check('a renamed keyword', APP, { 'app/store.py': ['owner', 'holder'] }, { sure: ['app/views.py:3'] });
  check('a module that is no longer imported', { 'a.py': 'import os\ndef here():\n    return os.getcwd()\n' }, { 'a.py': ['import os', ''] }, {
    sure: ['a.py:3'],
  });

  const ORDERS = {
    'order.py': 'class Order:\n    def __init__(self):\n        self.total = 0\n    def cancel(self):\n        return 1\n    def undo(self):\n        self.cancel()\n',
    'gift.py': 'from order import Order\nclass Gift(Order):\n    def cancel(self):\n        Order.cancel(self)\ndef make():\n    return Gift().total\n',
    'views.py': 'def view(order):\n    order.cancel()\n',
    'page.html': '{{ order.cancel }}\nYou may cancel at any time.\n',
  };
  check('a renamed method', ORDERS, { 'order.py': ['def cancel', 'def revoke'] }, {
    sure: ['gift.py:3', 'gift.py:4', 'order.py:7'],
    possible: ['views.py:2'],
    mentions: ['page.html:1'],
  });
  check('a new parameter of a method', ORDERS, { 'order.py': ['cancel(self)', 'cancel(self, why)'] }, {
    sure: ['gift.py:3', 'gift.py:4', 'order.py:7'],
    possible: ['views.py:2'],
  });
  check('a new parameter of an inherited constructor', ORDERS, { 'order.py': ['__init__(self)', '__init__(self, id)'] }, { sure: ['gift.py:6'] });
  check('a field that is no longer assigned', ORDERS, { 'order.py': ['self.total', 'self.sum'] }, { sure: ['gift.py:6'] });
  check('a deleted override', ORDERS, { 'gift.py': [/ {4}def cancel.*\n.*\n/g, '    pass\n'] }, {});
  check('a renamed class takes its members along', ORDERS, { 'order.py': ['class Order', 'class Sale'] }, {
    sure: ['gift.py:1', 'gift.py:2', 'gift.py:4'],
    says: ['1 change', 'renamed Order to Sale'],
  });
});

describe('Go, Java and Rust', () => {
  const GO = {
    'go.mod': 'module example.test/m\n',
    'a.go': 'package m\nfunc Open(name string) int { return len(name) }\n',
    'b.go': 'package m\nfunc use() int {\n\treturn Open("x")\n}\n',
  };
  check('a renamed function in a Go package', GO, { 'a.go': ['Open', 'Load'] }, { sure: ['b.go:3'] });
  check('a Go file that moves within its package', GO, { 'a.go': null, 'c.go': GO['a.go'] }, {});
  check('a new Go parameter', GO, { 'a.go': ['name string', 'name string, mode int'] }, { sure: ['b.go:3'] });

  const STORE = {
    'go.mod': GO['go.mod'],
    'api.go': 'package m\ntype Store interface {\n\tGet() int\n}\nfunc use() int { return 1 }\n',
    'disk.go': 'package m\ntype Disk struct{}\n',
    'make.go': 'package m\nfunc open() Store { return Disk{} }\n',
    'get.go': 'package m\nfunc (d Disk) Get() int { return 1 }\n',
  };
  check('an edit beside a Go interface', STORE, { 'api.go': ['return 1', 'return 2'], 'get.go': ['1', '2'] }, {});
  check('a Go type that no longer meets its interface', STORE, { 'api.go': ['Get() int\n', 'Get() int\n\tPut()\n'] }, { sure: ['make.go:2'], possible: ['disk.go:2'] });

  check(
    'the places where a Go type is used as an interface that it no longer meets',
    {
      ...STORE,
      'new.go': 'package m\nfunc New() *Disk { return nil }\nfunc take(s Store) {}\ntype Box struct{ s Store }\n',
      'use.go': 'package m\nfunc f() Store {\n\tvar s Store = New()\n\ts = New()\n\ttake(New())\n\ttake(s)\n\t_ = Box{s: New()}\n\treturn New()\n}\n',
    },
    { 'get.go': ['Get', 'Load'] },
    { sure: ['make.go:2', 'use.go:3', 'use.go:4', 'use.go:5', 'use.go:7', 'use.go:8'], possible: ['disk.go:2', 'get.go:2'] },
  );

  const JAVA = {
    'Sink.java': 'class Sink {\n  void put(int a) {}\n  void put(int a, int b) {}\n}\n',
    'Pipe.java': 'class Pipe extends Sink {\n  @Override\n  void put(int a) {}\n}\n',
    'Main.java': 'class Main {\n  void run(Sink sink) {\n    sink.put(1, 2);\n  }\n}\n',
  };
  check('a deleted Java overload', JAVA, { 'Sink.java': ['  void put(int a, int b) {}\n', ''] }, { sure: ['Main.java:3'] });
  check('a new Java overload before the others', JAVA, { 'Sink.java': ['Sink {\n', 'Sink {\n  void put() {}\n'] }, { says: ['1 change'] });
  check('a Java override of what is gone', JAVA, { 'Sink.java': ['  void put(int a) {}\n', ''] }, { sure: ['Pipe.java:3'] });

  const RUST = {
    'Cargo.toml': '[package]\nname = "m"\n',
    'src/lib.rs': 'mod disc;\npub trait Shape {\n    fn area(&self) -> u32;\n}\npub fn show(shape: &dyn Shape) -> u32 {\n    shape.area()\n}\n',
    'src/disc.rs': 'pub struct Disc;\nimpl crate::Shape for Disc {\n    fn area(&self) -> u32 { 3 }\n}\n',
  };
  check(
    "a renamed method of a library's trait",
    { 'a.rs': 'struct A;\nimpl Drop for A {\n    fn drop(&mut self) {}\n}\n' },
    { 'a.rs': ['fn drop', 'fn close'] },
    { possible: ['a.rs:2', 'a.rs:3'] },
  );
  check(
    "a trait's method that is called on what the standard library gives",
    { 'a.rs': 'trait Span {\n    fn touches(&self) -> bool { true }\n}\nfn f<T: Span>(all: Vec<T>) {\n    for pair in all.windows(2) { pair[0].touches(); }\n}\n' },
    { 'a.rs': ['fn touches', 'fn adjoins'] },
    { possible: ['a.rs:5'] },
  );
  const PATHS = {
    'Cargo.toml': RUST['Cargo.toml'],
    'src/lib.rs': 'pub struct A;\nimpl A {\n    fn new(n: u8) -> A { A }\n    fn add(&self, m: u8) {}\n}\nfn run() {\n}\n',
  };
  const CALLS = ['fn run() {\n', 'fn run() {\n    let a = A::new(1);\n    A::add(&a, 1);\n'];
  check('new Rust calls by path, with and without a receiver', PATHS, { 'src/lib.rs': CALLS }, {});
  check('a Rust function that loses a parameter', { ...PATHS, 'src/lib.rs': PATHS['src/lib.rs'].replace(...CALLS) }, { 'src/lib.rs': ['n: u8', ''] }, {
    sure: ['src/lib.rs:7'],
  });
  check('a renamed method of a Rust trait', RUST, { 'src/lib.rs': ['fn area', 'fn surface'] }, {
    sure: ['src/disc.rs:2', 'src/disc.rs:3', 'src/lib.rs:6'],
  });
});

check('a C prototype that is renamed without its definition', {
  'sum.h': 'int sum(int a);\n',
  'sum.c': '#include "sum.h"\nint sum(int a) { return a; }\nint twice(void) { return sum(2); }\n',
  'main.c': '#include "sum.h"\nint main(void) { return sum(1); }\n',
}, { 'sum.h': ['sum', 'total'] }, { possible: ['main.c:2'] });

test('very many broken lines come in pages, without a gap', async () => {
  const users = Array.from({ length: 150 }, (_, n) => [`user${n}.py`, 'from lib import helper\n']);
  const repo = new Repo({ 'lib.py': 'def helper(): ...\nLIMIT = 3\n', ...Object.fromEntries(users) }).commit();
  repo.write({ 'lib.py': 'LIMIT = 3\n' });
  const listed = [];
  for (let offset = 0; offset !== undefined; ) {
    const text = await repo.text('cs_delta', { budget: 400, offset });
    assertHas(text, 'broken (150 lines)');
    listed.push(...sections(text).sure);
    const next = text.match(/offset=(\d+)/);
    offset = next ? Number(next[1]) : undefined;
  }
  assert.deepEqual(listed.sort(), users.map(([file]) => `${file}:1`).sort());
});

test('a language that is indexed by name is not vouched for', async () => {
  const repo = new Repo({ 'a.sh': 'run() {\n  echo $1\n}\n' }).commit().edit('a.sh', '$1', '$2');
  assertHas(await repo.text('cs_delta'), 'not checked: arguments and members in bash');
});

describe('C#, Kotlin, PHP, C, C++ and Ruby', () => {
  const CSHARP = { 'A.cs': 'static class Tax {\n  public static int Net(int x) => x;\n}\n', 'B.cs': 'class Use {\n  int Run() => Tax.Net(1);\n}\n' };
  check('C#: a rename', CSHARP, { 'A.cs': ['Net', 'Gross'] }, { sure: ['B.cs:2'] });
  check('C#: a further parameter', CSHARP, { 'A.cs': ['int x', 'int x, int y'] }, { sure: ['B.cs:2'] });
  check('C#: a method becomes an extension', CSHARP, { 'A.cs': ['int x', 'this int x'], 'B.cs': ['Tax.Net(1)', 'Tax.Net(1).Net()'] }, {});

  const OVERLOADS = {
    'A.cs': 'interface ISink {\n  void Emit(int code);\n  void Emit(string text);\n}\n',
    'B.cs': 'class Sink : ISink {\n  public void Emit(int code) {}\n  public void Emit(string text) {}\n}\n',
  };
  check('C#: one overload is no longer implemented', OVERLOADS, { 'B.cs': ['  public void Emit(int code) {}\n', ''] }, { sure: ['B.cs:1'] });
  check('C#: a new overload is not implemented', OVERLOADS, { 'A.cs': ['text);', 'text);\n  void Emit(bool flag);'] }, { sure: ['B.cs:1'] });
  check('C#: a new overload is implemented', OVERLOADS, { 'A.cs': ['text);', 'text);\n  void Emit(bool flag);'], 'B.cs': ['text) {}', 'text) {}\n  public void Emit(bool flag) {}'] }, {});

  const KOTLIN = {
    'A.kt': 'interface Job {\n  fun run(size: Int)\n}\nfun each(step: Int, body: () -> Unit) {}\n',
    'B.kt': 'class Print : Job {\n  override fun run(size: Int) {}\n}\nfun go() {\n  each(1) { }\n}\n',
  };
  check('Kotlin: a rename', KOTLIN, { 'A.kt': ['each', 'every'] }, { sure: ['B.kt:5'] });
  check('Kotlin: a default in the base', KOTLIN, { 'A.kt': ['size: Int', 'size: Int = 1'] }, { possible: ['B.kt:2'] });
  check('Kotlin: a label before a lambda', KOTLIN, { 'A.kt': ['step: Int', 'step: Int = 1'], 'B.kt': ['each(1)', 'each(step = 1)'] }, {});

  const PHP = { 'a.php': '<?php\nclass Tax {\n  function net($x, $y) {}\n}\n', 'b.php': '<?php\n(new Tax())->net(1, 2);\n' };
  check('PHP: a rename', PHP, { 'a.php': ['net', 'gross'] }, { sure: ['b.php:2'] });
  check('PHP: an argument that is left over', PHP, { 'a.php': [', $y', ''] }, { possible: ['b.php:2'] });

  const C = { 'a.h': 'int net(int x);\n', 'a.c': '#include "a.h"\nint net(int x) { return x; }\n', 'b.c': '#include "a.h"\nint run(void) { return net(1); }\n' };
  check('C: a further parameter', C, { 'a.h': ['int x', 'int x, int y'], 'a.c': ['int x', 'int x, int y'] }, { sure: ['b.c:2'] });
  check('C: a definition moves', C, { 'a.c': '#include "a.h"\n', 'b.c': `${C['b.c']}int net(int x) { return x; }\n` }, {});

  const CPP = { 'a.hpp': 'struct Base {\n  virtual void run();\n};\nstruct Leaf : Base {};\n', 'a.cpp': '#include "a.hpp"\nvoid Base::run() {}\n' };
  check('C++: a method that is defined outside its class', CPP, { 'a.hpp': ['run();', 'run();\n  void stop();'], 'a.cpp': `${CPP['a.cpp']}void Base::stop() {}\n` }, {});

  for (const [file, text] of Object.entries({
    'A.cs': 'class Tax {\n  int Rate() => 1;\n  int Run() => Rate();\n}\n',
    'A.kt': 'fun Rate() = 1\nclass Tax {\n  fun run() = Rate()\n}\n',
    'a.php': '<?php\nfunction Rate() {}\necho Rate();\n',
    'a.c': '#include <stdio.h>\nstatic int Rate(void) { return 1; }\nint run(void) { return Rate(); }\n',
    'a.cpp': 'struct Tax {\n  int Rate() { return 1; }\n  int run() { return Rate(); }\n};\n',
    'a.rb': 'class Tax\n  def Rate() = 1\n  def run() = Rate()\nend\n',
  })) {
    check(`a use in the file of what is renamed: ${file}`, { [file]: text }, { [file]: text.replace('Rate', 'Share') }, { sure: [`${file}:3`] });
  }

  const RUBY = { 'a.rb': 'class Tax\n  def net(x)\n  end\nend\n', 'b.rb': 'Tax.new.net(1)\n' };
  check('Ruby: an optional keyword', RUBY, { 'a.rb': ['(x)', '(x, round: true)'], 'b.rb': ['(1)', '(1, round: false)'] }, {});
});
