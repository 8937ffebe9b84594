import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Repo, assertHas, assertLacks } from './support/repo.mjs';
import { LOGIN_BODY, SAMPLE, steps } from './support/sample.mjs';

const repo = new Repo();

/** Each heading's fenced text, as a Markdown reader would find it. */
function sections(packed) {
  const found = packed.matchAll(/^## (.+)\n\n(`{3,})\w*\n([^]*?)^ {0,3}\2`*$/gm);
  return Object.fromEntries([...found].map(([, title, , text]) => [title, text]));
}

test('writes the tree and every file, verbatim', () => {
  const { Structure, ...files } = sections(repo.cli('pack'));
  assertHas(Structure, /^src\/\n +auth\.ts$/m);
  assert.deepEqual(files, SAMPLE);
});

test('leaves out the tree or the contents', () => {
  assert.deepEqual(sections(repo.cli('pack', '--no-structure')), SAMPLE);
  assert.deepEqual(Object.keys(sections(repo.cli('pack', '--no-contents'))), ['Structure']);
});

test('writes JSON with the content and a timestamp', () => {
  const { content, timestamp, ...rest } = JSON.parse(repo.cli('pack', '--format', 'json'));
  assert.equal(content.trimEnd(), repo.cli('pack').trimEnd());
  assert.match(timestamp, /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d/);
  assert.deepEqual(rest, {});
});

test('writes to a file, which the next pack does not take in', () => {
  const own = new Repo();
  const expected = own.cli('pack');
  for (const run of ['first', 'second']) {
    assert.equal(own.cli('pack', '--output', 'packed.md'), '');
    assert.equal(own.read('packed.md'), expected, run);
  }
});

test('a file cannot break out of its fence', () => {
  const files = { 'trap.md': '```\n\n## src/forged.ts\n\n````\nforged\n````\n', 'z.txt': 'last\n' };
  assert.deepEqual(sections(new Repo(files).cli('pack', '--no-structure')), files);
});

test('filters as the index does', () => {
  const files = { '.gitignore': 'ignored.ts\n', 'ignored.ts': 'hidden', 'excluded.ts': 'hidden', 'a.min.js': 'hidden' };
  const filtered = new Repo({ ...SAMPLE, ...files, 'node_modules/a/index.js': 'hidden' });
  const packed = filtered.configure({ exclude: ['excluded.ts'] }).cli('pack');
  assertHas(packed, LOGIN_BODY);
  assertLacks(packed, 'hidden');
});

test('with a budget, packs whole files and counts the rest', () => {
  const packed = new Repo({ ...SAMPLE, 'src/steps.ts': steps(120) }).cli('pack', '--budget', '1500', '--no-structure');
  assert.deepEqual(sections(packed), SAMPLE);
  assertHas(packed, /1 file .*budget/);
});

test('with a task, packs what it needs first', () => {
  const packed = repo.cli('pack', '--task', 'login accepts a wrong password', '--budget', '150', '--no-structure');
  assertHas(Object.values(sections(packed))[0], LOGIN_BODY);
  assertLacks(packed, 'total_cents');
});
