// cs_rename: what its patch does once it is applied, what it leaves, and what it refuses.

import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import fs from 'node:fs';
import { describe, test } from 'node:test';

import { openIndex } from '../crates/napi/js/index.js';
import { ENCODINGS, POSIX_ONLY, Repo, assertHas, assertLacks, mapValues } from './support/repo.mjs';

/** Runs the command that the reply prints. */
async function rename(repo, symbol_name, to, args = {}) {
  const reply = await repo.call('cs_rename', { symbol_name, to, ...args });
  assert.ok(reply.patch, reply.text);
  const [command] = reply.text.split('\n');
  assertHas(command, ` apply ${reply.patch}`);
  assert.equal(execSync(`${command} 2>&1`, { cwd: repo.root, encoding: 'utf8' }), '');
  return reply.text;
}

/** In `files`, `«old»` is to become the new name, and `«old→text»` that text. The rest has to stay. */
function check(what, symbol, to, files, ...left) {
  test(what, async () => {
    const marks = /«(.*?)(?:→(.*?))?»/g;
    const repo = new Repo(mapValues(files, (text) => text.replace(marks, '$1'))).commit();
    const text = await rename(repo, symbol, to);
    for (const [file, marked] of Object.entries(files)) {
      assert.equal(repo.read(file), marked.replace(marks, (_all, _old, given) => given ?? to), text);
    }
    assertHas(text, ...(left.length > 0 ? left : ['nothing is left']));
  });
}

function refuses(what, symbol_name, to, files, reason) {
  test(what, async () => {
    const repo = new Repo(files);
    const reply = await repo.call('cs_rename', { symbol_name, to });
    assertHas(reply.text, 'No patch', reason);
    assert.equal(reply.patch, undefined);
    assert.ok(!fs.readdirSync(repo.path('.sliver')).some((name) => name.endsWith('.patch')));
  });
}

describe('TypeScript and JavaScript', () => {
  check('overloads, imports, re-exports and shorthands change, and aliases and namesakes stay', 'a.ts#net', 'gross', {
    'a.ts': 'export function «net»(a: string): void;\nexport function «net»(a: number): void;\nexport function «net»(a: unknown) {}\n',
    'barrel.ts': "export { «net» } from './a';\nexport { «net» as price } from './a';\n",
    'use.ts': "import { «net», price, «net» as n } from './barrel';\nimport * as all from './a';\n«net»(1); price(1); n(1); all.«net»(1);\n",
    'table.ts': "import { «net» } from './a';\nexport const table = { «net→net: gross» };\ntable.net(1);\n",
    'back.ts': "import { price as net } from './barrel';\nnet(1);\n",
    'other.ts': 'export class Tax { net() { return { net: 1 }; } }\nexport const f = (net: number, gross: number) => net + gross;\n',
  });
  check('a member changes in its interface and in all that implements it', 'Disc.size', 'extent', {
    'a.ts': `export interface Shape { «size»: number }
export class Disc implements Shape {
  get «size»() { return 1; }
  set «size»(value: number) {}
}
export class Box implements Shape {
  constructor(public «size»: number) { console.log(«size», { a: «size» }); }
}
export function show(shape: Shape) {
  const { «size→extent: size» } = shape;
  return size + shape.«size»;
}
`,
  });
  check('a variable that is taken out of an object keeps its key', 'a.ts#port', 'listenOn', {
    'a.ts': 'declare const settings: any;\nexport const { «port→port: listenOn» } = settings;\nconsole.log(«port»);\n',
  });
  check('a key changes where its literal or its tag has the type', 'Props.title', 'label', {
    'a.tsx': `interface Props { «title»: string; wide?: boolean }
interface Book { title: string; pages: number }
export const Card = (props: Props) => <b title={props.«title»} />;
const make = (title: string): Props => ({ «title→label: title» });
export const page = [<Card «title»="a" />, Card({ «title»: 'b' })];
export const book: Book = { title: 'c', pages: 1 };
`,
    'b.ts': "import { Card } from './a';\nexport const show = (title: string) => Card({ «title→label: title» });\n",
  });
  check('both tags of an element change', 'Row', 'Line', {
    'a.tsx': 'export function «Row»() { return <b />; }\nexport const page = <«Row»><«Row» />\n</«Row»>;\n',
  });
  check('the exports of CommonJS change with what they export', 'a.js#load', 'fetchAll', {
    'a.js': 'function «load»() {}\nmodule.exports = { «load» };\n',
    'b.js': "const { «load» } = require('./a');\n«load»();\nexports.«load» = «load»;\n",
    'c.js': "const «load» = require('./b').«load»;\n«load»();\n",
  });
  check('a private name keeps its mark', 'a.ts:2', 'total', {
    'a.ts': 'export class A {\n  #«sum» = 0;\n  sum() { return this.#«sum»; }\n}\n',
  });
  check('a template changes with its script', 'addOne', 'bump', {
    'A.vue': '<script setup>\nfunction «addOne»() {}\n</script>\n<template><a @click="«addOne»">{{ «addOne»() }}</a></template>\n',
  });
  check(
    'keys, strings, untyped receivers and lookalikes are listed and left',
    'Job.runNow',
    'start',
    {
      'a.ts': 'export interface Job { «runNow»(): void }\nexport const go = (job: Job) => job.«runNow»();\n',
      'b.ts': "export const loose = (it: any) => it.runNow();\nexport const key = 'runNow';\nexport class Alike {\n  runNow() {}\n}\n// Calls runNow.\n",
    },
    /possible, not renamed \(3\)\n {2}b\.ts\n {3}1 loose.*\n {3}2 key.*\n {3}4 Alike/,
    /in text, not renamed \(1\)\n {2}b\.ts:6/,
  );
  check(
    'an augmentation of the module is listed',
    'a.ts#Options',
    'Settings',
    {
      'a.ts': 'export interface «Options» { a: 1 }\n',
      'b.ts': "declare module './a' { interface Options { b: 1 } }\nexport {};\n",
    },
    /possible, not renamed \(1\)\n {2}b\.ts:1/,
  );
  check(
    'documented names change, but not prose or history',
    'netPrice',
    'cost',
    {
      'a.ts': 'export function «netPrice»() {}\n/** See {@link «netPrice»}. */\nexport const b = 1;\n',
      'README.md': 'Call `«netPrice»()`.\n\nThe netPrice is low.\n',
      'CHANGELOG.md': 'Added `netPrice`.\n',
    },
    'in text, not renamed (2)',
  );
});

describe('Python', () => {
  check('imports, __all__, annotations and stubs change', 'a.py#Cart', 'Basket', {
    'a.py': "__all__ = ['«Cart»']\nclass «Cart»:\n    def copy(self) -> '«Cart»': ...\n",
    'a.pyi': 'class «Cart»: ...\n',
    'b.py': 'from a import «Cart» as «Cart», «Cart» as C\nprint(«Cart»(), C(), dict(Cart=1))\n',
  });
  check('a field of a data class changes in keyword arguments', 'Item.price', 'cost', {
    'a.py': `from dataclasses import dataclass
@dataclass
class Item:
    «price»: int
class Gift(Item):
    «price» = 0
def make(price):
    return Item(«price»=price).«price»
make(price=1)
`,
  });
  check('a property changes with its setter', 'A.size', 'extent', {
    'a.py': 'class A:\n    @property\n    def «size»(self): ...\n    @«size».setter\n    def «size»(self, size): ...\n',
  });
  check('a global changes where a function declares it', 'count', 'total', {
    'a.py': '«count» = 0\ndef bump():\n    global «count»\n    «count» = «count» + 1\ndef other():\n    count = 1\n    return count\n',
  });
  check(
    'an import that binds the same name is listed, as is a path in a string',
    'a.py#load',
    'read',
    {
      'a.py': 'try:\n    from fast import load\nexcept ImportError:\n    def «load»(): ...\n',
      'b.py': "from unittest import mock\nmock.patch('a.load')\n",
    },
    /possible, not renamed \(2\)\n {2}a\.py:2.*\n {2}b\.py:2/,
  );
  check(
    'a parameter that asks for a fixture is listed',
    'conftest.py#database',
    'store',
    {
      'conftest.py': 'import pytest\n@pytest.fixture\ndef «database»(): ...\n',
      'test_a.py': 'def test_it(database): ...\n',
    },
    /possible, not renamed \(1\)\n {2}test_a\.py:1/,
  );
  check(
    'a base class that cannot be seen is named as a doubt',
    'A.prepare',
    'warm',
    { 'a.py': 'from lib import Base\nclass A(Base):\n    def «prepare»(self): ...\nA().«prepare»()\n' },
    'unsure: a library may use it',
  );
});

describe('Go', () => {
  const MODULE = { 'go.mod': 'module example.com/m\n' };
  check('a method changes in the interfaces that it meets, and in their other types', 'Disc.Area', 'Surface', {
    ...MODULE,
    'a.go': 'package m\ntype Shape interface{ «Area»() int }\ntype Disc struct{}\n// «Area» is rough.\nfunc (Disc) «Area»() int { return 3 }\n',
    'b.go': 'package m\ntype Box struct{}\nfunc (Box) «Area»() int { return 4 }\nfunc Of(s Shape) int { return s.«Area»() }\ntype Plot struct{ Area int }\n',
  });
  check('a type changes with the fields that embed it', 'a.go#Base', 'Core', {
    ...MODULE,
    'a.go': 'package m\ntype «Base» struct{}\n',
    'b.go': 'package m\ntype Top struct{ «Base» }\nfunc F(t Top) Top { return Top{«Base»: t.«Base»} }\n',
  });
  check('the field of a struct without a name stays', 'Lexer.input', 'source', {
    ...MODULE,
    'a.go': 'package m\ntype Lexer struct{ «input» string }\nfunc F() {\n\tfor _, it := range []struct{ input string }{{input: "a"}} {\n\t\t_ = Lexer{«input»: it.input}\n\t}\n}\n',
  });
  check('a function changes for every platform', 'a_linux.go#open', 'start', {
    ...MODULE,
    'a_linux.go': 'package m\nfunc «open»() {}\n',
    'a_windows.go': 'package m\nfunc «open»() {}\nfunc F() { «open»() }\n',
  });
  refuses(
    'a name that other packages use cannot become private',
    'Open',
    'open',
    { ...MODULE, 'a/a.go': 'package a\nfunc Open() {}\n', 'b.go': 'package m\nimport "example.com/m/a"\nfunc F() { a.Open() }\n' },
    'b.go:3',
  );
  refuses(
    'a built-in that another file of the package uses cannot be hidden',
    'size',
    'len',
    { ...MODULE, 'a.go': 'package m\nfunc size() {}\n', 'b.go': 'package m\nfunc F() int { return len("") }\n' },
    'b.go:2',
  );
});

describe('Rust', () => {
  const CRATE = { 'Cargo.toml': '[package]\nname = "m"\n' };
  check('a field is written out where it was a shorthand, in macros too', 'src/lib.rs:2', 'size', {
    ...CRATE,
    'src/lib.rs': `pub struct A {
    «len»: u8,
}
impl A {
    fn len(&self) -> u8 { self.«len» }
}
enum E { V { len: u8 } }
fn g(E::V { len }: E) -> E { E::V { len } }
fn f(len: u8) -> Vec<A> {
    let a = A { «len→size: len» };
    let A { «ref len→size: ref len» } = a;
    vec![A { «len→size: len» }, A { «len»: a.len() }]
}
`,
  });
  check('a trait changes with its implementations, and an inherent method stays', 'Shape.area', 'surface', {
    ...CRATE,
    'src/lib.rs': `pub trait Shape { fn «area»(&self) -> u8; }
pub struct A;
impl Shape for A { fn «area»(&self) -> u8 { 1 } }
pub struct B;
impl B { fn area(&self) -> u8 { 2 } }
fn f(s: &dyn Shape, b: B) -> u8 { s.«area»() + b.area() }
`,
  });
  check(
    'a use that another build binds to it is listed',
    'src/a.rs#Poll.wait',
    'block',
    {
      ...CRATE,
      'src/a.rs': 'pub struct Poll;\nimpl Poll { pub fn «wait»(&self) {} }\n',
      'src/b.rs': 'pub struct Poll;\nimpl Poll { pub fn wait(&self) {} }\n',
      'src/lib.rs': 'mod a;\nmod b;\n#[cfg(fast)]\nuse b::Poll;\n#[cfg(not(fast))]\nuse a::Poll;\nfn f(p: Poll) { p.wait() }\n',
    },
    /possible, not renamed \(1\)\n {2}src\/lib\.rs:7/,
  );
  check('format strings and doc links change', 'MAX_SIZE', 'LIMIT', {
    ...CRATE,
    'src/lib.rs': 'const «MAX_SIZE»: u8 = 1;\n/// Prints [`«MAX_SIZE»`].\nfn f() { println!("{«MAX_SIZE»}"); }\n',
  });
});

describe('Java', () => {
  check('overloads and overrides change, and a field stays', 'B.put', 'add', {
    'A.java': 'class A {\n  int put;\n  void «put»(int a) {}\n  void «put»(String a) { «put»(put); }\n}\n',
    'B.java': 'class B extends A {\n  @Override void «put»(int a) { new A() { void «put»(int b) {} }.«put»(""); }\n}\n',
  });
  test('a class changes with its constructors and its file', async () => {
    const cart = 'package p;\npublic class Cart {\n  public Cart() {}\n  Cart(int a) { this(); }\n}\n';
    const use = 'package q;\nimport p.Cart;\nclass Use { Cart cart = new Cart(); }\n';
    const repo = new Repo({ 'p/Cart.java': cart, 'q/Use.java': use }).commit();
    assertHas(await rename(repo, 'p/Cart.java#Cart', 'Basket'), 'its file becomes p/Basket.java');
    assert.ok(!repo.has('p/Cart.java'));
    assert.equal(repo.read('p/Basket.java'), cart.replaceAll('Cart', 'Basket'));
    assert.equal(repo.read('q/Use.java'), use.replaceAll('Cart', 'Basket'));
  });
  check("a record's component changes in its canonical constructor", 'Q.x', 'across', {
    'Q.java': 'record Q(\n  int «x») {\n  Q(int «x») { this.«x» = «x»; }\n}\n',
  });
  check("a method changes in the bodies of an enum's constants", 'Op.run', 'apply', {
    'Op.java': 'enum Op {\n  ADD { @Override int «run»() { return 1; } };\n  int «run»() { return 0; }\n}\n',
  });
  check('an element of an annotation changes where it is given', 'Tag.name', 'label', {
    'Tag.java': '@interface Tag { String «name»(); }\n@interface Other { String name(); }\n',
    'A.java': '@Tag(«name» = "a") @Other(name = "b") class A {}\n',
  });
  check(
    'the calls of a generated getter are listed',
    'A.total',
    'sum',
    {
      'A.java': 'import lombok.Getter;\n@Getter class A {\n  int «total»;\n}\n',
      'B.java': 'class B {\n  int f(A a) { return a.getTotal(); }\n}\n',
    },
    /possible, not renamed \(1\)\n {2}B\.java:2/,
  );
});

describe('refusals', () => {
  const ONE = { 'a.ts': 'export function one() {}\n' };
  const using = (code) => ({ ...ONE, 'b.ts': `import { one } from './a';\n${code}\n` });
  refuses('a sibling', 'one', 'two', { 'a.ts': 'function one() {}\nfunction two() {}\n' }, 'clash with a.ts:2');
  refuses('a parameter that would capture a call', 'one', 'two', using('export const f = (two: any) => one();'), 'b.ts:2');
  refuses('a local that would capture a read', 'one', 'two', using('function f() { let two; return one; }'), 'b.ts:2');
  refuses('a global that would be hidden', 'one', 'fetch', using('fetch("");'), 'b.ts:2');
  refuses('an import beside a definition, neither of them used', 'one', 'two', using('function two() {}'), 'b.ts:2');
  refuses(
    'a member of a subclass',
    'A.one',
    'two',
    { 'a.py': 'class A:\n    def one(self): ...\nclass B(A):\n    def two(self): ...\n' },
    'B.two',
  );
  for (const to of ['1st', 'a b', 'a.b', 'class', 'a\nb']) {
    refuses(`the name ${JSON.stringify(to)}`, 'one', to, ONE, 'not a valid identifier');
  }
  refuses('the same name', 'one', 'one', ONE, 'already');
  refuses('a file', 'a.ts', 'b', ONE, 'no identifier');
  refuses('a language without types', 'one', 'two', { 'a.sh': 'one() {\n  :\n}\n' }, 'by name only');
  for (const [symbol, file, text] of [
    ['A.__len__', 'a.py', 'class A:\n    def __len__(self): ...\n'],
    ['A.run', 'a.py', 'import threading\nclass A(threading.Thread):\n    def run(self): ...\n'],
    ['A.save', 'a.py', 'from lib import B\nclass A(B):\n    def save(self): super().save()\nA().save()\n'],
    ['A.render', 'a.ts', "import { B } from 'lib';\nclass A extends B { override render() {} }\nnew A().render();\n"],
    ['A.run', 'A.java', 'class A implements Runnable {\n  @Override public void run() { run(); }\n}\n'],
    ['A.String', 'a.go', 'package m\ntype A int\nfunc (A) String() string { return "" }\n'],
    ['A.drop', 'a.rs', 'struct A;\nimpl Drop for A { fn drop(&mut self) {} }\n'],
  ]) {
    refuses(`what a library calls: ${symbol} in ${file}`, symbol, 'other', { [file]: text }, 'library');
  }
});

describe('the patch', () => {
  const TEXT = 'export const é = "π😀"; export function one() {}\n\n/* ü */ one(); one()';
  const LATIN_1 = (text) => Buffer.from(text.replace('π😀', 'ß').replace('é', 'e'), 'latin1');
  const MIXED = (text) => Buffer.from(text.replace('\n', '\r\n'));

  for (const [name, encode] of Object.entries({ ...ENCODINGS, 'Latin-1': LATIN_1, 'mixed line ends': MIXED })) {
    test(`keeps the bytes of a file with ${name}`, async () => {
      const repo = new Repo({ 'a.ts': encode(TEXT) }).commit();
      await rename(repo, 'one', 'first');
      assert.deepEqual(fs.readFileSync(repo.path('a.ts')), encode(TEXT.replaceAll('one', 'first')));
    });
  }

  test('keeps either kind of line end under autocrlf', async () => {
    const files = { 'a.ts': 'export function one() {}\r\n', 'b.ts': "import { one } from './a';\n" };
    const repo = new Repo(files).commit();
    repo.git('config', 'core.autocrlf', 'true');
    await rename(repo, 'one', 'two');
    for (const [file, text] of Object.entries(files)) assert.equal(repo.read(file), text.replace('one', 'two'));
  });

  test('applies from a root inside a repository, and from one that is in none', async () => {
    const outer = new Repo({ 'my app/a.py': 'def one(): ...\n' }).commit();
    for (const repo of [new Repo({}, outer.path('my app')), new Repo({ 'a.py': 'def one(): ...\n' })]) {
      await rename(repo, 'one', 'two');
      assert.equal(repo.read('a.py'), 'def two(): ...\n');
    }
  });

  test('keeps odd file names and modes', POSIX_ONLY, async () => {
    const names = ['a b.py', 'ü "q".py', "-x'$y.py", 'tab\t.py'];
    const users = Object.fromEntries(names.map((name) => [name, 'from a import one\n']));
    const repo = new Repo({ 'a.py': 'def one(): ...\n', ...users });
    fs.chmodSync(repo.path('a.py'), 0o755);
    await rename(repo.commit(), 'one', 'two');
    for (const name of names) assert.equal(repo.read(name), 'from a import two\n');
    assert.ok(fs.statSync(repo.path('a.py')).mode & 0o100);
  });

  test('is all that is written, and old ones are cleared away', async () => {
    const repo = new Repo({ 'a.py': 'def one(): ...\n' }).commit();
    const patchFor = async (to) => (await repo.call('cs_rename', { symbol_name: 'one', to })).patch;
    const [stale, recent] = [await patchFor('stale'), await patchFor('recent')];
    fs.utimesSync(repo.path(stale), 0, 0);
    await patchFor('next');
    assert.deepEqual([repo.has(stale), repo.has(recent)], [false, true]);
    for (let count = 0; count < 10; count++) await patchFor(`name${count}`);
    assert.equal(fs.readdirSync(repo.path('.sliver')).filter((name) => name.endsWith('.patch')).length, 8);
    assert.equal(repo.git('status', '--porcelain'), '');
  });

  test('names its root when the call does', POSIX_ONLY, async () => {
    const repo = new Repo({ 'a.py': 'def one(): ...\n' }).commit();
    assertHas(await rename(repo, 'one', 'two', { root: repo.root }), `git -C ${repo.root} apply`);
  });
});

test('a long list of what is left keeps to the budget and goes on at its offset', async () => {
  const users = Array.from({ length: 40 }, (_, n) => [`user${n}.py`, 'def f(it):\n    it.spin()\n']);
  const repo = new Repo({ 'a.py': 'class A:\n    def spin(self): ...\n', ...Object.fromEntries(users) });
  const seen = new Set();
  for (let offset = 0; offset !== undefined; ) {
    const { text, tokens } = await repo.call('cs_rename', { symbol_name: 'A.spin', to: 'turn', budget: 150, offset });
    assert.ok(tokens <= 150);
    for (const [file] of text.matchAll(/user\d+/g)) seen.add(file);
    const next = text.match(/offset=(\d+)/);
    offset = next ? Number(next[1]) : undefined;
  }
  assert.equal(seen.size, users.length);
});

test('the Node API and the command line give the path, and the policy can deny the tool', async () => {
  const repo = new Repo({ 'a.py': 'def one(): ...\n' });
  const args = { symbol_name: 'one', to: 'two' };
  const index = await openIndex(repo.root, { watch: false });
  const { patch, text } = await index.rename(args);
  await index.close();
  assert.match(patch, /^\.sliver\/rename-\w+\.patch$/);
  assertLacks(text, 'def one');
  assert.equal(repo.tool('cs_rename', args).patch, patch);
  repo.configure({ tools: { deny: ['cs_rename'] } });
  assert.equal(repo.run(['tool', 'cs_rename', JSON.stringify(args)]).status, 3);
});

test('a getter that a template may call by its property is not vouched for', async () => {
  const repo = new Repo({
    'Owner.java': 'class Owner {\n  public String getPhone() { return ""; }\n}\n',
    'templates/owner.html': '<td th:text="${owner.phone}"></td>\n',
  });
  const text = await repo.text('cs_rename', { symbol_name: 'getPhone', to: 'getMobile' });
  assertHas(text, 'templates may call it as `phone`: templates/owner.html');
});

describe('C#', () => {
  check('a method changes with its interface and its overloads, and a namesake stays', 'Disc.Area', 'Extent', {
    'A.cs': 'namespace Geo;\npublic interface IShape { int «Area»(); }\npublic class Disc : IShape {\n  public int «Area»() => 1;\n}\nclass Town { public int Area() => 2; }\n',
    'B.cs': 'using Geo;\nclass Use {\n  int Sum(IShape s, Disc d, Town t) => s.«Area»() + d.«Area»() + t.Area();\n  string Name() => nameof(Disc.«Area»);\n}\n',
  });
  check('a class changes with its parts, its constructor and its finalizer', 'a/A.cs:2', 'Basket', {
    'a/A.cs': 'namespace Shop;\npublic partial class «Cart» {\n  public «Cart»() {}\n  ~«Cart»() {}\n}\n',
    'b/B.cs': 'namespace Shop;\npublic partial class «Cart» {}\n/// <see cref="«Cart»"/>\nclass Use { «Cart» Make() => new «Cart»(); }\n',
  });
  check("a record's property changes in labels and initializers", 'Item.Price', 'Cost', {
    'A.cs': 'record Item(int «Price»);\nclass Use {\n  int Tax(int Price) => Price;\n  int Run() {\n    var item = new Item(«Price»: 1) with { «Price» = 2 };\n    return Tax(Price: item.«Price»);\n  }\n}\n',
  });
  check('the key that an anonymous object or a tuple took from it stays', 'User.Email', 'Mail', {
    'A.cs': [
      'class User {',
      '  public string «Email» { get; set; }',
      '  object Own() => new { «Email→Email = Mail» };',
      '  object Safe(User u) => new { «u?.Email→Email = u?.Mail» };',
      '  object Keyed(User u) => new { Email = u.«Email», u.«Email».Length };',
      '  string Anonymous(User u) { var a = new { «u.Email→Email = u.Mail» }; return a.Email; }',
      '  string Tuple(User u) { var t = («u.Email→Email: u.Mail», 1); return t.Email; }',
      '  (string, int) Typed(User u) { (u.«Email», _) = ("", 1); return (u.«Email», 1); }',
      '}\n',
    ].join('\n'),
  });
  refuses('what a query calls', 'Rows.Where', 'Filter', { 'A.cs': 'class Rows {\n  public Rows Where(System.Func<int, bool> test) => this;\n}\n' }, 'query');
  refuses('an override of a library', 'Job.Run', 'Go', { 'A.cs': 'using Lib;\nclass Job : Worker {\n  public override void Run() {}\n}\n' }, "library's");
});

describe('Kotlin', () => {
  check('a function changes in imports, templates and Java', 'net', 'gross', {
    'a/Tax.kt': 'package a\n\nfun «net»(x: Int) = x\n',
    'b/Use.kt': 'package b\n\nimport a.«net»\n\nfun show() = "${«net»(1)}"\nfun all() = listOf(1).map(::«net»)\n',
    'b/Old.java': 'package b;\nimport a.TaxKt;\nclass Old { int run() { return TaxKt.«net»(1); } }\n',
  });
  check("a constructor's property changes in labels and templates", 'Item.price', 'cost', {
    'Item.kt': 'class Item(val «price»: Int) {\n  val twice = «price» * 2\n  fun show() = "$«price»"\n}\nfun tax(price: Int) = price\nfun run() = tax(price = Item(«price» = 1).«price»)\n',
  });
  check('the getter that Java calls is left to the reader', 'Item.price', 'cost', {
    'Item.kt': 'package a\n\ndata class Item(val «price»: Int)\n',
    'Old.java': 'package a;\nclass Old { int run(Item item) { return item.getPrice(); } }\n',
  }, 'possible, not renamed', 'Old.java');
  check('the labels that a function gives change with it', 'each', 'every', {
    'A.kt': [
      'fun Int.«each»(step: Int = 1, body: () -> Unit) { run { if (this@«each» > 1) return@«each» } }',
      'fun Int.use() {',
      '  «each» { run { return@«each» } }',
      '  2.«each»(1) { return@«each» }',
      '  «each»(1, { return@«each» })',
      '}\n',
    ].join('\n'),
  });
  const NAMED = {
    'Named.kt': 'package a\ninterface Named { val title: String }\n',
    'Old.java': 'package a;\nclass Old implements Named {\n  @Override public String getTitle() { return ""; }\n}\n',
  };
  check('a Java getter that implements it is left to the reader', 'Named.title', 'head', {
    ...NAMED,
    'Named.kt': NAMED['Named.kt'].replace('title', '«title»'),
  }, 'possible, not renamed', 'Old.java');
  check('a property that a Java getter implements is left to the reader', 'Old.getTitle', 'getHead', {
    ...NAMED,
    'Old.java': NAMED['Old.java'].replace('getTitle', '«getTitle»'),
  }, 'possible, not renamed', 'Named.kt');
  refuses('an operator', 'Sum.plus', 'add', { 'A.kt': 'class Sum {\n  operator fun plus(other: Sum) = this\n}\n' }, 'operator');
});

describe('PHP', () => {
  check('a method changes with its interface, and a variable stays', 'Disc.area', 'extent', {
    'a.php': '<?php\ninterface Shape { function «area»(); }\nclass Disc implements Shape {\n  function «area»() { $area = 1; return $area; }\n}\nfunction show(Shape $s) { return $s->«area»(); }\n',
  });
  check('a promoted property changes with its variable and its label', 'Item.$price', 'cost', {
    'a.php': '<?php\nclass Item {\n  function __construct(public int $«price») { echo $«price»; }\n  function tax($price) { return $this->«price» + $price; }\n}\n$item = new Item(«price»: 1);\n',
  });
  test('a class takes its file along', async () => {
    const repo = new Repo({
      'src/Cart.php': '<?php\nnamespace App;\nclass Cart {}\n',
      'run.php': '<?php\nuse App\\Cart;\nnew Cart();\necho \\App\\Cart::class;\n',
    }).commit();
    await rename(repo, 'src/Cart.php#Cart', 'Basket');
    assertHas(repo.read('src/Basket.php'), 'class Basket');
    assertLacks(repo.read('run.php'), 'Cart');
  });
});

describe('C', () => {
  check('a function changes with its prototype and in macros, but not a struct or a static', 'net.c#net', 'gross', {
    'tax.h': 'struct net { int n; };\nint «net»(int x);\n#define TWICE(x) «net»(«net»(x))\n',
    'net.c': '#include "tax.h"\nint «net»(int x) { struct net n = { x }; return n.n; }\n',
    'use.c': '#include "tax.h"\nint (*hook)(int) = «net»;\nint run(void) { return «net»(1); }\n',
    'own.c': 'static int net(void) { return 0; }\nint own(void) { return net(); }\n',
  });
  check('a variable changes where a function declares it as extern', 'count', 'total', {
    'a.c': 'int «count»;\n',
    'b.c': 'int get(void) {\n  extern int «count»;\n  return «count»;\n}\nint own(void) { int count = 1; return count; }\n',
  });
  check('a field changes in designators', 'box.size', 'extent', {
    'a.c': 'struct box { int «size»; };\nstruct bag { int size; };\nint f(struct bag *g) {\n  struct box b = { .«size» = 1 };\n  return b.«size» + g->size;\n}\n',
  });
  check('a macro of a header changes in conditions and in other macros', 'LIMIT', 'MOST', {
    'a.h': '#define «LIMIT» 4\n#define TWICE (2 * «LIMIT»)\n',
    'a.c': '#include "a.h"\n#if «LIMIT» > 2\nint slots[«LIMIT»];\n#endif\n',
  });
  check('a name that a macro pastes from it is listed', 'ADD', 'SUM', {
    'a.c': '#define CASE(op) case op: goto L_##op\nenum { «ADD» };\nvoid run(int op) {\n  switch (op) { CASE(«ADD»); }\n  L_ADD: return;\n}\n',
  }, 'possible, not renamed', 'a.c:5');
  check('a macro that may paste it is listed', 'cmd_add', 'cmd_sum', {
    'a.c': '#define RUN(name) cmd_##name()\nvoid «cmd_add»(void) {}\nvoid run(void) { RUN(add); }\n',
  }, 'possible, not renamed', 'a.c:1');
  refuses('a name that the linker has', 'one', 'two', { 'a.c': 'int one(void) { return 1; }\n', 'b.c': 'int two(void) { return 2; }\n' }, 'clash');
  refuses("a library's function", 'one', 'two', { 'a.c': 'int one(void);\nint f(void) { return one(); }\n' }, 'only declared');
});

describe('languages whose uses cannot all be seen', () => {
  refuses('C++', 'one', 'two', { 'a.cpp': 'int one() { return 1; }\n' }, 'templates');
  refuses('Ruby', 'one', 'two', { 'a.rb': 'def one\nend\n' }, 'run time');
});

describe('notebooks', () => {
  const notebook = (source) => JSON.stringify({ nbformat: 4, metadata: {}, cells: [{ cell_type: 'code', source }] });
  check('a use in one is listed and left', 'load', 'read', {
    'data.py': 'def «load»(): ...\n',
    'a.ipynb': notebook('from data import load\nload()\n'),
  }, 'possible, not renamed', 'a.ipynb');
  refuses('a definition in one', 'load', 'read', { 'a.ipynb': notebook('def load(): ...\n') }, 'JSON');
});
