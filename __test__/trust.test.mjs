// Lists of uses leave nothing out in silence, and claim nothing that is not so.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';

import { Repo, assertHas, assertLacks, ids } from './support/repo.mjs';

const context = (files, symbol_name, args) => new Repo(files).text('cs_get_context', { symbol_name, ...args });
const blast = (files, symbol_name, args) => new Repo(files).text('cs_blast_radius', { symbol_name, ...args });
const delta = (before, after) => new Repo(before).commit().write(after).text('cs_delta');
const many = (count, file) => Object.fromEntries(Array.from({ length: count }, (_, index) => file(index)));

/** The heading that starts with `title`, and the rows below it. */
const list = (text, title) => text.match(new RegExp(`^${title}.*(\\n  .*)*`, 'm'))?.[0] ?? '';
const WHOLE = /^no (other uses|callers or other uses)$/m;

describe('sure uses', () => {
  const MODELS = {
    'models.py': `class Base:
    def save(self): ...
class Tagged(Base): ...
class Cable(Base):
    def save(self):
        super().save()
class Patch(Tagged, Cable): ...
class Region(Base):
    def save_twice(self):
        self.save()
`,
    'use.py': `from models import Base, Region, Tagged
def save_any(record: Base):
    record.save()
def save_tagged(record: Tagged):
    record.save()
def save_region():
    Region().save()
def entry():
    save_region()
`,
  };

  test('a call reaches an override only if its receiver can have it', async () => {
    const callers = list(await context(MODELS, 'Cable.save'), 'callers');
    assertHas(callers, 'callers (2)', 'save_any (via Base.save)', 'save_tagged (via Base.save)');
  });

  test('nor does a walk or a path go to the override of a sibling class', async () => {
    assertLacks(await blast(MODELS, 'Cable.save', { direction: 'dependents' }), 'entry', 'save_region');
    assertHas(await blast(MODELS, 'entry', { to: 'Cable.save' }), 'No call path');
    assertHas(await blast(MODELS, 'save_tagged', { to: 'Cable.save' }), 'overridden by Cable.save');
  });

  test('a field named like super is dispatched', async () => {
    const files = {
      'a.ts': `class Unit { stop() {} }
class Child extends Unit {
  supervisor: Unit;
  stop() { this.supervisor.stop(); }
}
class Root extends Unit { stop() {} }
`,
    };
    assertHas(await context(files, 'Root.stop'), 'Child.stop (via Unit.stop)');
  });

  const BOUND = {
    'bound.ts': 'export function isBound() {}\n',
    'index.ts': "export { isBound } from './bound';\n",
    ...many(5, (n) => [`use${n}.ts`, `import { isBound } from './index';\nexport const draw${n} = () => isBound();\n`]),
  };

  test('imports take one line, which names the files that no other list does', async () => {
    const text = await context(BOUND, 'isBound');
    assertHas(text, 'callers (5)', 'imports (6): index.ts:1 +5 in the files above', WHOLE);
    assertHas(await context(BOUND, 'isBound', { offset: 5 }), 'imports (6)', 'use4.ts:1');
    assertLacks(await blast(BOUND, 'isBound'), 'hop 2');
  });

  test('imports in the callers\' files are only counted', async () => {
    const files = { 'a.py': 'def run(): ...\n', ...many(4, (n) => [`u${n}.py`, 'from a import run\nrun()\n']) };
    assertHas(await context(files, 'run'), 'imports (4): all in the files above');
  });

  test('overloads are told apart by their signatures', async () => {
    const files = { 'A.java': 'class A {\n  void f(int x) {}\n  void f(String s) {}\n}\n' };
    assertHas(await context(files, 'f'), 'A.f(int x)', 'A.f(String s)');
  });

  test('a long enclosing name keeps its end', async () => {
    const files = { 'a.py': `def run(): ...\nclass ${'Long'.repeat(20)}:\n    def start(self):\n        run()\n` };
    assertHas(await context(files, 'run'), /4 ….*Long\.start/);
  });

  test('product code comes before the tests in its own file', async () => {
    const files = { 'src/lib.rs': '#[test]\nfn adds() { add(); }\npub fn add() {}\npub fn sum() { add(); }\n' };
    assertHas(list(await context(files, 'add'), 'callers'), /4 sum[^]*2 adds/);
  });

  test('a call of a prototype is a use of the function', async () => {
    const files = {
      'pane.h': 'struct resize { int x; };\nvoid resize(int x);\n',
      'pane.c': '#include "pane.h"\nvoid resize(int x) {\n  (void)x;\n}\n',
      'layout.c': '#include "pane.h"\nvoid arrange(void) { resize(1); }\n',
    };
    assertHas(await context(files, 'pane.c#resize'), /callers \(1\)\n.*arrange/, 'pane.h:2');
    assertHas(await context(files, 'pane.h:2'), 'pane.c:2-4', /callers \(1\)\n.*arrange/);
    assertHas(list(await context(files, 'arrange'), 'dependencies'), 'pane.c:2 resize');
  });

  test('a C++ method is called through its base, and keeps the id of the release', async () => {
    const files = {
      'pool.h': 'struct Base { virtual void grow(); };\ntemplate <class T> struct Pool : Base { void grow(); };\n',
      'pool.cc': '#include "pool.h"\nvoid Base::grow() {}\ntemplate <class T> void Pool<T>::grow() {}\n',
      'main.cc': '#include "pool.h"\nvoid fill(Base* base) { base->grow(); }\n',
    };
    assertHas(await context(files, 'pool.cc#Pool<T>.grow'), /callers \(1\)\n.*fill \(via Base.grow\)/, 'declarations (1)');
  });
});

describe('overloads', () => {
  const FILES = {
    'Store.cs': `namespace Shop.Data {
  interface IStore { void Save(int id); void Save(string name); }
  class Store : IStore {
    public void Save(int id) {}
    public void Save(string name) {}
  }
}
`,
    'Orders.cs': `using Shop.Data;
namespace Shop.Web {
  [Route("orders")] class OrdersController(IStore store) {
    [HttpPost] public void Add() => store.Save(1);
    [HttpPut] public void Rename() => Keep();
    [HttpPatch] public void Old() => Rename();
    void Keep() => store.Save("a");
  }
}
`,
  };

  test('a call of one is not possible for another, and titles leave the namespace out', async () => {
    const text = await context(FILES, 'Store.cs:4');
    assertHas(text, /^method Store.Save /, /callers \(1\)\n.*:4 OrdersController.Add \(via IStore.Save\)/, WHOLE);
    assertLacks(text, 'possible');
  });

  test('one blast radius covers them all, with the way from each route within a given depth', async () => {
    const text = await blast(FILES, 'Shop.Data.IStore.Save', { max_depth: 2 });
    assertHas(text, 'with 1 overload', 'dependents (2)', 'routes farther away (1): PATCH /orders');
    assert.equal(
      list(text, 'routes'),
      'routes (2) within 2 hops\n  POST /orders: OrdersController.Add\n  PUT /orders: OrdersController.Rename → Keep',
    );
  });
});

describe('possible uses', () => {
  const QUERY = { 'query.py': 'class Query:\n    def restrict(self, user): ...\n' };
  const view = (n) => [`views/v${n}.py`, `def view_${n}_(rows):\n    return rows.restrict(None)\n`];

  test('are ranked: product code first, and near before far', async () => {
    const use = (name, receiver) => `def ${name}(${receiver}):\n    ${receiver}.restrict(None)\n`;
    const files = {
      ...QUERY,
      'a.py': use('far', 'rows'),
      'b.py': use('spelt_alike', 'base_query'),
      'c.py': `from query import Query\n${use('near', 'rows')}`,
      'a_test.py': `from query import Query\n${use('test_it', 'query')}`,
    };
    assertHas(list(await context(files, 'restrict'), 'possible'), /near[^]*spelt_alike[^]*far[^]*test_it/);
  });

  test('are all shown when there is room, and else go on at an offset', async () => {
    const repo = new Repo({ ...QUERY, ...many(60, view) });
    const shown = (text) => text.match(/view_\d+_/g);
    assert.equal(shown(await repo.text('cs_get_context', { symbol_name: 'restrict' })).length, 60);
    for (const tool of ['cs_get_context', 'cs_blast_radius']) {
      const seen = [];
      for (let offset = 0; !Number.isNaN(offset); ) {
        const text = await repo.text(tool, { symbol_name: 'restrict', budget: 400, offset });
        seen.push(...shown(text));
        offset = Number(text.match(/offset=(\d+)/)?.[1]);
      }
      assert.equal(seen.length, 60);
      assert.equal(new Set(seen).size, 60);
    }
  });

  test('leave out and count the sites that cannot be the symbol', async () => {
    const text = await context(
      {
        ...QUERY,
        'few.py': 'def too_few(rows):\n    rows.restrict()\n',
        'bare.py': 'def bare():\n    restrict(None)\n',
        'web.js': 'export const foreign = (rows) => rows.restrict(null);\n',
      },
      'restrict',
    );
    assertHas(text, 'left out: 1 with the wrong arity, 2 out of reach');
    assertLacks(text, 'too_few', 'possible', WHOLE);
  });

  test('of a common name need a link to the class: an import, or a receiver spelt like it', async () => {
    const files = {
      'database.py': 'class Database:\n    def get(self, key): ...\n',
      'near.py': 'from database import Database\ndef near(store):\n    store.get(1)\n',
      'alike.py': 'def alike(db):\n    db.get(1)\n',
      ...many(25, (n) => [`far${n}.py`, 'def far(options):\n    options.get(1)\n']),
    };
    const text = await context(files, 'Database.get');
    assertHas(text, 'possible callers (2)', 'same name, probably unrelated (25): offset=2', 'may hold a use');
    for (const ask of [context, blast]) assertHas(await ask(files, 'Database.get', { offset: 2 }), 'far0.py:2', 'far24.py:2');
  });

  test('are followed by the sites with no link, or by an offset to them', async () => {
    const files = (count) => ({ 'a.py': 'def get(): ...\n', ...many(count, (n) => [`far${n}.py`, 'def far(x):\n    x.get()\n']) });
    assertHas(list(await context(files(2), 'get'), 'same name'), 'far0.py:2', 'far1.py:2');
    assertHas(await context(files(9), 'get'), 'unrelated (9): offset=1');
    assertHas(await context(files(9), 'get', { offset: 1 }), 'far0.py:2', 'far8.py:2');
  });

  test('of a rare name need no link, and headings do not make it less rare', async () => {
    const files = {
      'base.py': 'LIMIT = 3\n',
      'use.py': 'from django.conf import settings\ndef page():\n    return settings.LIMIT\n',
      ...many(6, (n) => [`doc${n}.md`, '# LIMIT\n']),
    };
    assertHas(list(await context(files, 'base.py#LIMIT'), 'possible'), 'use.py:3 page');
  });

  test('do not include the calls of a member that every object has', async () => {
    const files = { 'a.js': 'exports.object = { hasOwnProperty(key) {} };\nexports.has = (x) => x.hasOwnProperty(1);\n' };
    assertLacks(await context(files, 'hasOwnProperty'), 'possible');
  });

  test("do not include a method's own call of what it overrides", async () => {
    const files = { 'a.py': 'import orm\nclass A(orm.Model):\n    def save(self):\n        super().save()\n' };
    assertLacks(await context(files, 'A.save'), 'possible', 'same name');
  });

  test('include calls through a type that the class satisfies without saying so', async () => {
    const files = {
      'app.ts': 'export class App {\n  setTool() {}\n  render() {}\n}\n',
      'types.ts': `export interface Api { setTool(): void; render(): void }
export interface Other { setTool(): void; open(): void; close(): void }
`,
      'use.ts': `import type { Api, Other } from './types';
export const pick = (api: Api) => api.setTool();
export const unrelated = (other: Other) => other.setTool();
`,
    };
    const text = await context(files, 'App.setTool');
    assertHas(list(text, 'possible'), 'pick (via Api.setTool)');
    assertLacks(text, 'unrelated');
  });

  test("include calls of a method that a subclass replaces with a mixin's", async () => {
    const files = {
      'views.py': `class View:
    def render(self): ...
    def serve(self):
        self.render()
class JsonMixin:
    def render(self): ...
class Api(JsonMixin, View): ...
`,
    };
    assertHas(list(await context(files, 'JsonMixin.render'), 'possible'), 'View.serve (via View.render)');
  });

  test('include calls on a module that is passed as a value', async () => {
    const files = {
      'handlers.py': 'def save(): ...\n',
      'runner.py': 'def run(module):\n    module.save()\n',
      'main.py': 'import handlers\nfrom runner import run\nrun(handlers)\n',
    };
    assertHas(list(await context(files, 'save'), 'possible'), 'runner.py:2 run');
  });

  test('include the calls of a function that another branch defines', async () => {
    const files = { 'a.py': 'if FLAG:\n    def home(): ...\nelse:\n    def home(): ...\ndef start():\n    home()\n' };
    for (const place of ['a.py:2', 'a.py:4']) assertHas(await context(files, place), 'a.py:6 start');
  });

  test('mark where a walk may have stopped short', async () => {
    const files = { 'a.py': 'def check(): ...\nclass Order:\n    def cancel(self):\n        check()\n' };
    assertLacks(await blast(files, 'check'), 'may stop short');
    files['b.py'] = 'def view(order):\n    order.cancel()\n';
    assertHas(await blast(files, 'check'), 'may stop short: possible users of Order.cancel');
  });

  test('are not confused with the unresolved calls that a function makes', async () => {
    const files = { ...QUERY, 'a.py': 'def view(rows):\n    rows.restrict(None)\nview(1)\n' };
    const text = await context(files, 'view');
    assertHas(text, 'it makes 1 call that could not be resolved');
    assertLacks(list(text, 'callers'), 'resolved');
  });
});

describe('the end of a list', () => {
  const RACK = { 'rack.py': 'class Rack:\n    def usage(self): ...\ndef report(rack: Rack):\n    rack.usage()\n' };

  test('says that it is whole', async () => {
    for (const ask of [context, blast]) assertHas(await ask(RACK, 'usage'), WHOLE);
    assertHas(await context(RACK, 'report'), 'no callers or other uses');
  });

  test('counts the mentions by file, with templates first and documents last', async () => {
    const files = {
      ...RACK,
      'a.md': 'On usage.\n',
      'b.py': "COLUMNS = ['usage']\n",
      'c.html': '{{ rack.usage }} {{ rack.usage }}\n',
      'd.py': 'def usage_limit(): ...\n',
    };
    for (const ask of [context, blast]) {
      const text = await ask(files, 'usage');
      assertHas(text, /^mentions \(4\): c\.html ×2, b\.py, a\.md$/m);
      assertLacks(text, WHOLE);
    }
  });

  for (const [what, files, name, caveat] of [
    ['a skipped file', { ...RACK, 'big.py': 'x = 1\n'.repeat(3000), 'contextsliver.json': '{"max_file_bytes": 10000}' }, 'usage', 'big.py'],
    ['a file with a problem that holds the name', { ...RACK, 'bad.py': 'def f(rack):\n    rack.usage(]\n' }, 'usage', 'bad.py'],
    ['a special method', { 'a.py': 'class A:\n    def __len__(self): ...\n' }, '__len__', 'without being named'],
    ['an overloaded constructor', { 'A.cs': 'class Cart {\n  public Cart() {}\n  public Cart(int size) {}\n  static Cart Make() => new Cart(3);\n}\n' }, 'A.cs:2', 'any constructor'],
    ["a library's base class", { 'a.py': 'import orm\nclass A(orm.Model):\n    def clean(self): ...\n' }, 'clean', 'base type'],
    ["a library's trait", { 'a.rs': 'struct A;\nimpl other::Visit for A { fn enter(&self) {} }\n' }, 'enter', 'base type'],
    ["a library's interface", { 'a.go': 'package a\ntype File struct{}\nfunc (f *File) Close() error { return nil }\n' }, 'Close', 'another type'],
    ['a class of the same shape', { 'a.ts': 'class Real { load() {} }\nclass Fake { load() {} }\nconst run = (x: Real) => x.load();\n' }, 'Fake.load', 'another type'],
    ['a dynamic import', { 'a.ts': 'export function Landing() {}\n', 'b.ts': "route(() => import('./a').then(convert));\n" }, 'Landing', 'used as a value'],
    ['a decorator', { 'a.py': "import web\n@web.route('/')\ndef home(): ...\n" }, 'home', 'decorator'],
    ['a language without types', { 'a.sh': 'greet() { :; }\n' }, 'greet', 'by name only'],
  ]) {
    test(`does not vouch for what ${what} may hide`, async () => {
      const text = await context(files, name);
      assertHas(text, caveat);
      assertLacks(text, WHOLE);
    });
  }

  test("leaves a library's base class out once the repository calls the method", async () => {
    const files = { 'a.py': 'import orm\nclass A(orm.Model):\n    def total(self): ...\nA().total()\n' };
    assertLacks(await context(files, 'total'), 'base type');
  });

  test('is not cut off by a long list', async () => {
    const callers = many(80, (n) => [`c${n}.py`, `from rack import report\nreport(None)\n`]);
    assertHas(await context({ ...RACK, ...callers, 'jobs.yml': 'run: report\n' }, 'report', { budget: 300 }), 'jobs.yml');
  });
});

describe('cs_delta', () => {
  test('gives the possible callers and the mentions of a new signature', async () => {
    const shop = {
      'order.py': 'class Order:\n    def cancel(self, reason: int): ...\n',
      'views.py': 'def view(order):\n    order.cancel(1)\n',
      'page.html': '{{ order.cancel }}\n',
    };
    const text = await delta(shop, { 'order.py': shop['order.py'].replace('int', 'str') });
    assertHas(text, 'possibly used by: views.py:2 view', 'mentions (1): page.html');
  });

  test('marks a use by dispatch', async () => {
    const text = 'class A:\n    def run(self): ...\nclass B(A):\n    def run(self): return 1\ndef go(a: A):\n    a.run()\n';
    assertHas(await delta({ 'a.py': text }, { 'a.py': text.replace('1', '2') }), 'go (via A.run)');
  });

  test('tells a lost export from an edit of imports', async () => {
    const before = {
      'a.ts': 'export const one = 1;\nexport const two = 2;\n',
      'index.ts': "export {\n  one,\n  two,\n} from './a';\n",
      'use.ts': "import { two } from './index';\n",
      'job.py': 'import os\ndef run():\n    os.getcwd()\n',
    };
    const after = { 'index.ts': before['index.ts'].replace('  two,\n', ''), 'job.py': 'import sys\ndef run():\n    sys.exit()\n' };
    const { text, items } = await new Repo(before).commit().write(after).call('cs_delta');
    assert.equal(ids(items)[0], 'index.ts');
    assertHas(text, 'exports of index.ts, which lose two', 'use.ts:1', 'changed the top level of job.py');
  });
});

describe('uses that do not name the class', () => {
  test('a call through a protocol is possible for a class that fits it', async () => {
    const text = await context({
      'a.py': 'from typing import Protocol\nclass Source(Protocol):\n    def load(self): ...\nclass Disk:\n    def load(self): ...\n',
      'b.py': 'from a import Disk, Source\ndef direct():\n    Disk().load()\ndef any_source(source: Source):\n    source.load()\n',
    }, 'Disk.load');
    assertHas(list(text, 'possible'), 'any_source');
  });

  test('a module that is required on the spot is a use of what it stands for', async () => {
    const files = { 'routes.js': 'module.exports = function mount(app) {};\n', 'app.js': "function start(app) { require('./routes')(app); }\n" };
    assertHas(list(await context(files, 'mount'), 'callers'), 'start');
  });
});

test('many callers in tests are counted by file, and their lines are at an offset', async () => {
  const files = {
    'a.py': 'def run(): ...\ndef main():\n    run()\n',
    'tests/test_a.py': `from a import run\ndef test_often():\n${'    run()\n'.repeat(8)}`,
  };
  const text = await context(files, 'run');
  assertHas(text, "callers (9); the tests' lines are at offset=1", 'a.py:3 main: run()', 'tests/test_a.py ×8');
  assertHas(await context(files, 'run', { offset: 1 }), '10 test_often: run()');
});

test('a call of a Ruby alias or setter on an unknown receiver is a possible use', async () => {
  const repo = new Repo({
    'cart.rb': 'class Cart\n  attr_accessor :coupon\n  def translate; end\n  alias tr8 translate\nend\n',
    'main.rb': 'def run(given)\n  given.tr8\n  given.coupon = 1\nend\n',
  });
  assertHas(await repo.text('cs_get_context', { symbol_name: 'Cart.translate' }), 'possible', 'given.tr8');
  assertHas(await repo.text('cs_get_context', { symbol_name: 'Cart.coupon' }), 'possible', 'given.coupon = 1');
});
