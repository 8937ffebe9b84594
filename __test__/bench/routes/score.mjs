#!/usr/bin/env node
// Compares the routes of real applications with their frameworks' own lists. The method is in docs/benchmarks.md.
//   score.mjs [KEY_FILE]... [--misses N]
// A key has `corpus`, `root`, `framework`, `truth` (how its list was made) and `routes`. Its `under` may name the folders
// of the application that the list is of, where the repository holds several. `undocumented` has the real routes that an
// OpenAPI file leaves out; they need not be found, and are counted apart.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { corpus } from '../corpus.mjs';
import { readGraph } from '../edges/score.mjs';
import { Project, SLIVER } from '../project.mjs';

const KEYS = fileURLToPath(new URL('keys', import.meta.url));

// Lists differ in what they call a parameter, and in whether they print a last slash.
function parse(route) {
  const [method, fullPath] = route.split(' ');
  return { route, method, shape: fullPath.replace(/\{[^}]*\}/g, '{}').replace(/(.)\/$/, '$1') };
}

// An optional parameter stands for the paths with and without it.
function shapesOf(route) {
  const without = route.replace(/\/\{[^}]*\?\}/g, '');
  return without === route ? [parse(route)] : [parse(route), parse(without)];
}

const agree = (a, b) => a.shape === b.shape && (a.method === b.method || a.method === 'ANY' || b.method === 'ANY');
const isAmong = (route, others) => shapesOf(route).some((shape) => others.some((other) => agree(shape, other)));

function ourRoutes(key) {
  const project = new Project();
  fs.cpSync(path.join(corpus(key.corpus), key.root), project.root, { recursive: true });
  const output = execFileSync(SLIVER[0], [...SLIVER.slice(1), 'export', '--root', project.root], { encoding: 'utf8', maxBuffer: 2 ** 29 });
  project.dispose();
  const isJudged = (symbol) => (key.under ?? ['']).some((folder) => symbol.path.startsWith(folder));
  const routes = readGraph(output).filter((record) => record.type === 'symbol' && record.kind === 'route' && isJudged(record));
  return [...new Set(routes.map((route) => route.name))];
}

function score(key) {
  const truth = [...new Set(key.routes)];
  const ours = ourRoutes(key);
  const trueShapes = truth.flatMap(shapesOf);
  const ourShapes = ours.flatMap(shapesOf);
  const beyond = ours.filter((route) => !isAmong(route, trueShapes));
  const undocumented = (key.undocumented ?? []).flatMap(shapesOf);
  return {
    listed: truth.length,
    given: ours.length,
    missed: truth.filter((route) => !isAmong(route, ourShapes)),
    beyond,
    wrong: beyond.filter((route) => !isAmong(route, undocumented)),
  };
}

function print(label, { listed, given, missed, beyond, wrong }) {
  const share = (faults, whole) => (whole === 0 ? '-' : ((100 * (whole - faults.length)) / whole).toFixed(1));
  const right = `in the list ${share(beyond, given)}% and right ${share(wrong, given)}% of ${given}`;
  console.log(`${label.padEnd(44)} found ${share(missed, listed)}% of ${listed}; ${right}`);
}

const { values, positionals } = parseArgs({ allowPositionals: true, options: { misses: { type: 'string', default: '0' } } });
const files = positionals.length > 0 ? positionals : fs.readdirSync(KEYS).map((name) => path.join(KEYS, name));
const pooled = { listed: 0, given: 0, missed: [], beyond: [], wrong: [] };
for (const file of files) {
  const key = JSON.parse(fs.readFileSync(file, 'utf8'));
  const result = score(key);
  print(`${path.basename(file, '.json')} (${key.framework})`, result);
  for (const route of result.missed.slice(0, Number(values.misses))) console.log(`  missed ${route}`);
  for (const route of result.wrong.slice(0, Number(values.misses))) console.log(`  wrong  ${route}`);
  pooled.listed += result.listed;
  pooled.given += result.given;
  pooled.missed.push(...result.missed);
  pooled.beyond.push(...result.beyond);
  pooled.wrong.push(...result.wrong);
}
print('all', pooled);
