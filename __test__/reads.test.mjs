// Focused reads, folds, skeletons, and names with a few meanings.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';

import { Repo, assertHas, assertLacks, ids } from './support/repo.mjs';
import { numbers } from './support/sample.mjs';

const repeat = (count, text) => numbers(count).map(text).join('');
const branch = (n) => `  if (kind === ${1000 + n}) {\n    before(${n});\n    handle(\n      'mark_${n}_',\n    );\n  }\n`;
const method = (n) => `  method${n}(input: string): string {\n${repeat(6, (k) => `    input = stage(input, 'body_${n}_${k}');\n`)}    return input;\n  }\n`;
const LICENCE = `// Copyright the authors.\n${repeat(9, (n) => `// Clause ${n} of the terms.\n`)}`;

const repo = new Repo({
  'dispatch.ts': `export function dispatch(kind: number) {\n${repeat(100, branch)}}\n`,
  'big.ts': `export class Big {\n${repeat(30, method)}}\n`,
  'noisy.ts': `export function noisy() {\n${repeat(200, (n) => `  // The needle is near, part ${n}.\n  step(${n});\n`)}  use(needle);\n}\n`,
  'notes.txt': repeat(400, (n) => `line ${n} of the notes\n`),
  'documented.ts': `/**\n * Adds up.\n${repeat(12, (n) => ` * Detail ${n}.\n`)} */\nexport function documented() {\n  return 1;\n}\n`,
  'documented.py': `def described():\n    """Adds up.\n\n${repeat(12, (n) => `    Detail ${n}.\n`)}    """\n    return 1\n`,
  'licensed.go': `${LICENCE}\npackage licensed\n\nfunc Open() {}\n`,
  'api.py': "import os\n\n@router.get(\n    '/orders')\ndef orders():\n    return hidden\n",
  'Api.cs': 'class Api {\n  [HttpGet("items")]\n  public void Items() { Hidden(); }\n  void Save(int a) { One(); }\n  void Save(string a) { Two(); }\n}\n',
  'story.rb': 'class Story < Record\n  # Votes.\n  validates :votes,\n    presence: true\n  def score\n    hidden\n  end\nend\n',
  'models.py': "class Rack(Model):\n    site = ForeignKey(\n        to='Site',\n        on_delete=hidden,\n    )\n",
  'Directives.cs': `class Directives {\n#nullable enable\n  void Other() {\n${repeat(9, (n) => `    Unrelated(${n});\n`)}  }\n#nullable disable\n  void Wanted() {\n${repeat(200, (n) => `    Step(${n});\n`)}  }\n}\n`,
  'free.ts': 'export function mutate() {}\nexport function taken() {}\n',
  'scene.ts': 'export class Scene {\n  mutate() {}\n}\n',
  'use.ts': `import * as free from './free';\nimport { Scene } from './scene';\nconst { taken } = free;\nexport function one() {\n${repeat(40, (n) => `  free.mutate(${n});\n`)}}\nexport function two(scene: Scene) {\n  scene.mutate();\n}\n`,
  'web/.env': 'KEY=1\n',
  'web/env.d.ts': 'interface Meta {\n  readonly env: Wrong;\n}\n',
  ...Object.fromEntries(numbers(5).map((n) => [`many${n}.ts`, 'export function common() {}\n'])),
});
const read = (targets, more) => repo.call('cs_read', { targets: [targets].flat(), ...more });

describe('a focus', () => {
  test('shows the signature, the condition and the whole statement, and marks the folds', async () => {
    const { text, tokens } = await read('dispatch', { focus: 'mark_57_' });
    assertHas(text, 'function dispatch', 'kind === 1057', /handle\(\n.*'mark_57_',\n.*\);/, /^…2-\d+\n\d+→/m, /^…\d+-602$/m);
    assertLacks(text, 'mark_20_', 'mark_90_');
    assert.ok(tokens < 300, text);
  });

  test('leaves what it folded to be sent later, and only that', async () => {
    const { session_id } = await read('dispatch', { focus: 'mark_57_' });
    const { text } = await read('dispatch', { session_id, budget: 9000 });
    assertHas(text, 'mark_20_', 'mark_90_');
    assertLacks(text, 'mark_57_');
  });

  test('puts the matches of a file or a class under their signatures', async () => {
    for (const target of ['Big', 'big.ts', 'big.ts:20-260']) {
      const { text } = await read(target, { focus: ['body_7_6', 'BODY_9_1|body_21_6'] });
      assertHas(text, 'class Big', 'method7(', 'body_7_6', 'method21(', 'body_21_6');
      assertLacks(text, 'method9(', 'method8(');
    }
  });

  test('does not take the members between two directives for a head', async () => {
    assertLacks((await read('Directives', { focus: 'Step.100' })).text, 'Unrelated');
  });

  test('gives the body of a function that it names', async () => {
    assertHas((await read('Big', { focus: 'method12' })).text, 'body_12_1', 'body_12_6');
  });

  test('takes code before comments, and says where the other matches are', async () => {
    assertHas((await read('noisy', { focus: 'needle', budget: 300 })).text, 'use(needle)', /more matching lines.*noisy\.ts:\d+-\d+/);
  });

  test('gives lines of context in plain text', async () => {
    const { text } = await read('notes.txt', { focus: 'line 200 ' });
    assertHas(text, 'line 198 ', 'line 202 ');
    assertLacks(text, 'line 100 ');
  });

  test('says so when it is no regular expression, or matches nothing', async () => {
    assertHas((await read('dispatch', { focus: 'before(57' })).text, 'literally', 'before(57)');
    assert.match((await read('dispatch', { focus: 'absent' })).text, /^no match in dispatch\.ts:1-602\nsession/);
  });

  test('leaves a short target whole', async () => {
    assertHas((await read('Big.method3', { focus: 'return' })).text, 'body_3_1');
  });

  test('needs a reason where source does', async () => {
    const strict = new Repo({ 'a.ts': 'export const a = 1;\n', 'contextsliver.json': '{"require_reason":true}' });
    await assert.rejects(strict.call('cs_read', { targets: ['a.ts'], focus: 'a' }), /reason/);
  });
});

describe('a read', () => {
  test('gives a long function whole, and a large class as its skeleton', async () => {
    assertHas((await read('dispatch')).text, 'mark_1_', 'mark_100_');
    assert.equal((await read('Big')).items[0].level, 'skeleton');
  });

  test('folds long documentation and a licence, unless source is asked for', async () => {
    for (const [target, kept, folded] of [
      ['documented', 'Adds up', 'Detail 5'],
      ['described', 'Adds up', 'Detail 5'],
      ['licensed.go', 'func Open', 'Clause 5'],
    ]) {
      const { text } = await read(target);
      assertHas(text, kept, /^…\d+-\d+$/m);
      assertLacks(text, folded);
      assertHas((await read(target, { level: 'source' })).text, folded);
    }
  });

  test('puts the targets of one file in order under one head', async () => {
    const { text, items } = await read(['Big.method9', 'two', 'big.ts#method2', 'big.ts:100-101,200-201']);
    assert.equal(text.match(/big\.ts/g).length, 1, text);
    assert.deepEqual(items.map((item) => item.line), [11, 74, 100, 200, 46]);
  });

  test('goes on at the offset that it gives, and loses no target', async () => {
    const targets = numbers(30).map((n) => `Big.method${31 - n}`);
    const found = new Set();
    for (let offset = '0'; offset; ) {
      const { text, items } = await read(targets, { budget: 600, offset: Number(offset) });
      for (const id of ids(items)) found.add(id);
      offset = /offset=(\d+)/.exec(text)?.[1];
    }
    assert.equal(found.size, 30);
  });

  test('spends one line on each miss among several targets', async () => {
    const { text } = await read(['mutat', 'common']);
    assert.match(text, /^No "mutat".*\n"common" has 5 meanings: many1\.ts:1.*\nsession/);
  });

  test('does not take a refused or missing hidden file for a symbol', async () => {
    assertHas((await read('web/.env')).text, 'not indexed');
    for (const target of ['web/.env', '.env']) assert.deepEqual((await read(target)).items, []);
  });
});

describe('a skeleton', () => {
  for (const [target, kept] of [
    ['api.py', /@router\.get\( ?'\/orders'\) def orders/],
    ['Api.cs', '[HttpGet("items")]'],
    ['models.py', "site = ForeignKey(to='Site'"],
    ['story.rb', ' 3-4 validates :votes, presence: true'],
  ]) {
    test(`of ${target} keeps its decorations and declarations`, async () => {
      const { text } = await read(target, { level: 'skeleton' });
      assertHas(text, kept);
      assertLacks(text, /hidden/i, 'import', 'Votes');
    });
  }
});

describe('a name with a few meanings', () => {
  const context = (symbol_name, more) => repo.text('cs_get_context', { symbol_name, ...more });

  test('is read in each', async () => {
    assertHas((await read('Save')).text, 'One()', 'Two()');
    assert.deepEqual(ids((await read('mutate')).items), ['free.ts#mutate', 'scene.ts#Scene.mutate']);
  });

  test('has the callers of each, with their text while there is room', async () => {
    assertHas(await context('mutate'), 'free.mutate(40)', 'two: scene.mutate()');
    assertHas(await context('mutate', { offset: 40 }), 'scene.mutate()');
  });

  test('does not repeat what its meanings share', async () => {
    const twins = new Repo({
      'a.py': 'class A:\n    def sync(self): ...\nclass B:\n    def sync(self): ...\ndef use(it):\n    it.sync()\n',
      'notes.txt': 'sync\n',
    });
    const text = await twins.text('cs_get_context', { symbol_name: 'sync' });
    assertHas(text, /it\.sync\(\)[^]*notes\.txt[^]*callers \(1\): as above\nmentions: as above/);
  });

  test('does not count a binding that only takes the function', async () => {
    assert.deepEqual(ids((await read('taken')).items), ['free.ts#taken']);
  });

  test('is listed by its places once there are more', async () => {
    assertHas(await context('common'), '5 meanings', 'many5.ts:1');
  });
});

describe('any fold', () => {
  // `call` is a statement of three lines. `blocks` open a block, go on to a second one, and close it.
  const braces = (file, open, close, sigil = '') => ({
    file, open, close,
    call: (id) => [`run(${sigil}s${id}_a,`, `  ${sigil}s${id}_b,`, `  ${sigil}s${id}_c);`],
    blocks: (id) => [`if (${sigil}h${id}_) {`, '} else {', '}'],
  });
  const plainCall = (id) => [`run(s${id}_a,`, `  s${id}_b,`, `  s${id}_c)`];
  const LANGUAGES = [
    braces('a.ts', ['class A {', 'other() {', '}', 'private subject() {'], ['}', '}']),
    braces('a.js', ['function subject() {'], ['}']),
    braces('a.vue', ['<script>', 'function subject() {'], ['}', '</script>']),
    braces('A.java', ['class A {', 'void subject() {'], ['}', '}']),
    braces('A.cs', ['class A {', 'void subject()', '{'], ['}', '}']),
    braces('a.c', ['void subject() {'], ['}']),
    braces('a.cpp', ['void subject() {'], ['}']),
    braces('a.rs', ['impl A {', 'fn subject() {'], ['}', '}']),
    braces('a.php', ['<?php', '', 'function subject() {'], ['}'], '$'),
    { ...braces('a.go', ['package a', 'func subject() {'], ['}']), call: plainCall },
    { ...braces('a.kt', ['fun subject() {'], ['}']), call: plainCall },
    { ...braces('a.swift', ['class A {', 'func subject() {'], ['}', '}']), call: plainCall },
    { ...braces('a.scala', ['class A {', 'def subject() = {'], ['}', '}']), call: plainCall },
    braces('a.dart', ['class A {', 'void subject() {'], ['}', '}']),
    braces('a.m', ['@implementation A', '- (void)subject {'], ['}', '@end']),
    { file: 'a.lua', open: ['function subject()'], close: ['end'], call: plainCall, blocks: (id) => [`if h${id}_ then`, 'else', 'end'] },
    { file: 'a.ex', open: ['defmodule A do', 'def subject do'], close: ['end', 'end'], call: plainCall, blocks: (id) => [`if h${id}_ do`, 'else', 'end'] },
    { file: 'a.py', open: ['def subject():'], close: [], call: plainCall, blocks: (id) => [`if h${id}_:`, 'else:'] },
    { file: 'a.rb', open: ['def subject'], close: ['end'], call: plainCall, blocks: (id) => [`if h${id}_`, 'else', 'end'] },
    {
      file: 'a.sh', open: ['subject() {'], close: ['}'],
      call: (id) => [`run s${id}_a \\`, `  s${id}_b \\`, `  s${id}_c`],
      blocks: (id) => [`if h${id}_; then`, 'else', 'fi'],
    },
  ];

  function seeded(seed) {
    return (below) => (seed = (seed * 48271) % 2147483647) % below;
  }

  /** The lines of a random function, and for each call its lines and those of the heads above it. */
  function generate(language, random) {
    const lines = [...language.open];
    const calls = [];
    function block(count, depth, heads) {
      const add = (line) => lines.push('  '.repeat(depth) + line);
      for (let index = 0; index < count; index++) {
        const id = lines.length;
        if (depth > 3 || random(3) > 0) {
          calls.push({ id, lines: language.call(id).map(add), heads });
          continue;
        }
        const [open, otherwise, close] = language.blocks(id);
        const first = add(open);
        block(1 + random(4), depth + 1, [...heads, first]);
        block(1 + random(4), depth + 1, [...heads, first, add(otherwise)]);
        if (close) add(close);
      }
    }
    block(25, 1, [language.open.findIndex((line) => line.includes('subject')) + 1]);
    return { lines: [...lines, ...language.close], calls };
  }

  const linesOf = (items) => items.flatMap(({ line, end_line }) => numbers(end_line - line + 1).map((n) => line + n - 1));

  /** The numbers of the lines in a reply, each checked against the file. */
  function printed(text, lines) {
    const shown = [];
    for (const row of text.split('\n').slice(1, -1).filter((row) => !row.startsWith('…'))) {
      const [, number, code] = /^(?:(\d+)→)?(.*)$/.exec(row);
      shown.push(number ? Number(number) : shown.at(-1) + 1);
      assert.equal(code, lines[shown.at(-1) - 1], text);
    }
    return shown;
  }

  for (const [index, language] of LANGUAGES.entries()) {
    test(`of ${language.file} keeps statements whole under their heads, and records only what it shows`, async () => {
      const random = seeded(index + 1);
      const { lines, calls } = generate(language, random);
      const own = new Repo({ [language.file]: `${lines.join('\n')}\n` });
      for (let round = 0; round < 6; round++) {
        const wanted = numbers(1 + random(3)).map(() => calls[random(calls.length)]);
        const focus = wanted.map(({ id }) => `s${id}_${'abc'[random(3)]}`);
        const { text, items, session_id } = await own.call('cs_read', { targets: ['subject'], focus });
        const shown = printed(text, lines);
        assert.deepEqual(linesOf(items), shown, text);
        assert.ok(shown.length < lines.length / 2, text);
        for (const call of calls) {
          if (!wanted.includes(call) && !call.lines.some((line) => shown.includes(line))) continue;
          for (const line of [...call.lines, ...call.heads]) assert.ok(shown.includes(line), `line ${line} in:\n${text}`);
        }
        const rest = await own.call('cs_read', { targets: [language.file], level: 'source', budget: 50_000, session_id });
        for (const line of linesOf(rest.already_in_context)) assert.ok(shown.includes(line), `line ${line} in:\n${text}`);
      }
    });
  }
});

describe('long comments', () => {
  const reason = ['The first line says why.', ...Array.from({ length: 6 }, (_, index) => `Then comes detail number ${index}, at some length.`)];
  const files = { 'a.go': `package a\n\nfunc Run() {\n\tbefore()\n${reason.map((line) => `\t// ${line}\n`).join('')}\tafter() // short\n}\n` };

  test('are folded to their first line when a function is read by name, and sent when asked for', async () => {
    const repo = new Repo(files);
    const { text, session_id } = await repo.call('cs_read', { targets: ['Run'] });
    assertHas(text, 'before()', 'The first line says why.', '…6-11', '12→\tafter() // short');
    assertLacks(text, 'detail');
    assertHas(await repo.text('cs_read', { targets: ['Run'], level: 'source', session_id }), 'detail number 0', 'detail number 5');
  });

  test('come whole in a range', async () => {
    assertHas(await new Repo(files).text('cs_read', { targets: ['a.go:3-13'] }), 'detail number 3');
  });
});
