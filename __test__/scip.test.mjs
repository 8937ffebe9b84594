import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import { test } from 'node:test';

import { Repo, assertHas, assertLacks } from './support/repo.mjs';

const FILES = {
  'package.json': '{ "name": "shapes", "version": "1.0.0" }\n',
  'tsconfig.json': '{ "compilerOptions": { "strict": true, "lib": ["es5"], "types": [] }, "include": ["src"] }\n',
  'node_modules/printer/package.json': '{ "name": "printer", "version": "2.0.0", "types": "index.d.ts" }\n',
  'node_modules/printer/index.d.ts': 'export function connect(): { emit(value: number): void };\n',
  'src/shapes.ts': `export interface Shape {
  area(): number;
}
export class Square implements Shape {
  area() { return 4; }
}
export class Circle {
  area() { return 3; }
}
export function double(value: number) { return 2 * value; }
export function halve(value: number) { return value / 2; }
`,
  // Only a type checker can tell which `area` is called on line 5.
  'src/main.ts': `import { connect } from 'printer';
import { Circle, Square, double, halve } from './shapes';
declare function make<K extends 'round' | 'square'>(kind: K): { round: Circle; square: Square }[K];
export function main() {
  const size = make('round').area();
  connect().emit(size);
  return ['😀 größer', double(size)];
}
`,
};

const indexer = createRequire(import.meta.url).resolve('@sourcegraph/scip-typescript/dist/src/main.js');
const compiled = new Repo(FILES);
execFileSync(process.execPath, [indexer, 'index', '--no-progress-bar'], { cwd: compiled.root, stdio: 'pipe' });
const SCIP = compiled.path('index.scip');

const [AREA, DOUBLE] = ['src/shapes.ts#Circle.area', 'src/shapes.ts#double'];

/** The confidence of each call from `main` into shapes.ts. */
function calls(repo) {
  const edges = repo
    .exported('edge')
    .filter(({ kind, from, to }) => kind === 'calls' && from.endsWith('#main') && to.includes('shapes.ts'));
  assert.equal(new Set(edges.map((edge) => edge.to)).size, edges.length, 'one edge per site');
  return Object.fromEntries(edges.map((edge) => [edge.to, edge.confidence]));
}

function imported() {
  const repo = new Repo(FILES);
  repo.cli('scip', SCIP);
  return repo;
}

test('upgrades our edges, and adds those that need a type checker', () => {
  assert.deepEqual(calls(new Repo(FILES)), { [DOUBLE]: 0.9 });
  const repo = imported();
  assert.deepEqual(calls(repo), { [AREA]: 0.95, [DOUBLE]: 0.95 });
  assertHas(repo.tool('cs_get_context', { symbol_name: 'Circle.area' }).text, /callers \(1\)\n.*src\/main\.ts:5/);
  assertHas(repo.tool('cs_index_status').text, /[1-9]\d* from SCIP/);
});

test('adds implementations, and external calls by name', () => {
  const repo = imported();
  const heirs = repo.exported('edge').filter(({ kind }) => ['implements', 'overrides'].includes(kind));
  assert.deepEqual(
    heirs.map(({ from, to, confidence }) => [from, to, confidence]),
    [
      ['src/shapes.ts#Square', 'src/shapes.ts#Shape', 0.95],
      ['src/shapes.ts#Square.area', 'src/shapes.ts#Shape.area', 0.95],
    ],
  );
  assertHas(repo.tool('cs_read', { targets: ['src/main.ts#main'], level: 'card' }).text, /printer.*emit/);
});

test('neither a second import nor an edit elsewhere changes an edge', () => {
  const repo = imported();
  const edges = repo.exported('edge');
  repo.write({ 'src/other.ts': 'export const other = 1;\n' });
  assert.deepEqual(repo.exported('edge'), edges);
  repo.cli('scip', SCIP);
  assert.deepEqual(repo.exported('edge'), edges);
});

for (const [file, old, replacement] of [
  ['src/main.ts', "'round').", "'square')."],
  ['src/shapes.ts', 'return 3', 'return 3.14'],
]) {
  test(`our own edges take over once ${file} is edited`, () => {
    assert.deepEqual(calls(imported().edit(file, old, replacement)), { [DOUBLE]: 0.9 });
  });
}

test('our own edges do not take one branch of a conditional type for the answer', () => {
  const repo = imported().edit('src/main.ts', "'round').", "'square').");
  repo.edit('src/main.ts', '{ round: Circle; square: Square }[K]', "K extends 'round' ? Circle : Square");
  assert.equal(calls(repo)[AREA], undefined);
});

test('an index of a folder inside the repository is placed there', () => {
  const outer = new Repo({});
  const inner = new Repo(FILES, outer.path('packages/shapes'));
  execFileSync(process.execPath, [indexer, 'index', '--no-progress-bar'], { cwd: inner.root, stdio: 'pipe' });
  outer.cli('scip', inner.path('index.scip'));
  assert.deepEqual(calls(outer), { [`packages/shapes/${AREA}`]: 0.95, [`packages/shapes/${DOUBLE}`]: 0.95 });
});

test('a file whose lines moved since the index was made is left out, and named', () => {
  const repo = new Repo(FILES).edit('src/main.ts', 'import', '// Moved down.\nimport');
  assertHas(repo.cli('scip', SCIP), 'src/main.ts');
  assert.deepEqual(calls(repo), { [DOUBLE]: 0.9 });
});

test('a call that was replaced in place since the index was made is not sent to its old callee', () => {
  const repo = new Repo(FILES).edit('src/main.ts', 'double(size)', 'halve (size)');
  repo.cli('scip', SCIP);
  const found = calls(repo);
  assertLacks(Object.keys(found).join(), DOUBLE);
  assert.equal(found['src/shapes.ts#halve'], 0.9);
});

test('a damaged file is refused, and changes nothing', () => {
  const [repo, whole] = [imported(), fs.readFileSync(SCIP)];
  const edges = repo.exported('edge');
  for (const content of ['', '{"not": "scip"}', whole.subarray(0, whole.length - 40)]) {
    const { status, stderr } = repo.write({ 'bad.scip': content }).run(['scip', 'bad.scip']);
    assert.equal(status, 64);
    assertHas(stderr, 'bad.scip', /damaged/);
  }
  assertHas(repo.run(['scip', 'missing.scip']).stderr, 'missing.scip');
  assert.deepEqual(repo.exported('edge'), edges);
});

test("another project's index is refused, even where the paths agree", () => {
  for (const files of [{ 'lib/a.ts': 'export function a() {}\n' }, { 'src/main.ts': 'export function other() {}\n' }]) {
    const { status, stderr } = new Repo(files).run(['scip', SCIP]);
    assert.equal(status, 64);
    assertHas(stderr, 'another project');
  }
});
