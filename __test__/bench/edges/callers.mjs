#!/usr/bin/env node
// Asks a running server who calls each of a sample of functions, and counts the true callers that its replies leave out.
//   callers.mjs [KEY_FILE|KEY_DIR]... [--deps] [--flags='FLAGS OF start'] [--sample N] [--seed TEXT] [--misses N]
// The method is in docs/benchmarks.md. Without a key it takes ./keys.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { corpus } from '../corpus.mjs';
import { Project } from '../project.mjs';
import { addDependencies } from './dependencies.mjs';
import { keyFiles, readKey } from './score.mjs';

const BUDGET = 200_000;
const CHAIN_LINES = 40; // how far below the first line of a chained call its name may stand
const HEADING = /^(callers|used by|possible)\b[^(\n]*\((\d+)\)/;
const DECLARES_TYPE = /^[^(=:]*\b(class|struct|enum|record|type)\s+\w|=\s*class\b/;

const place = ([file, line]) => `${file}:${line}`;
const words = (text) => text.split(/[^\p{L}\p{N}_$]+/u);
const lastName = (title) => title.replace(/~\d+$/, '').split(/\.|::/).pop().replace(/^#|[!?]$/g, '');
const sum = (items, valueOf) => items.reduce((total, item) => total + Number(valueOf(item)), 0);
const add = (map, key, item) => (map.get(key) ?? map.set(key, []).get(key)).push(item);

// The lists of a reply. Each has its stated total, its lines, the files that it only counts, and where it goes on.
export function parseLists(text) {
  const lists = [];
  let list, file;
  for (const row of text.split('\n')) {
    const heading = row.match(HEADING);
    const site = (rest) => ({ path: file, line: parseInt(rest), via: /^[^:]* \(via /.test(rest) });
    if (heading) lists.push((list = { kind: heading[1] === 'possible' ? 'possible' : 'listed', total: Number(heading[2]), lines: [], counted: new Map() }));
    else if (!row.startsWith('  ')) list = undefined;
    else if (!list) continue;
    else if (row.startsWith('  …')) Object.assign(list, { isCut: true, offset: Number(row.match(/offset=(\d+)/)?.[1]) });
    else if (/^ {3}\d/.test(row)) list.lines.push(site(row.trim()));
    else {
      const [, name, sites, count] = row.match(/^ +(.*?)(?::(\d.*)| ×(\d+))?$/);
      file = name;
      if (count) list.counted.set(file, Number(count));
      if (sites) list.lines.push(...sites.split(': ')[0].split(/, (?=\d+(?: |,|$))/).map(site));
    }
  }
  return lists;
}

// The functions of a key, each with its true sites. The targets of one site (overloads, an alias) make one function.
function functionsOf(key, text) {
  const functions = new Map();
  for (const [path, line, name, targets] of [...key.calls, ...(key.tags ?? [])]) {
    const isConstructor = /^(super|this|__init__|__new__)$/.test(name) || (key.language === 'rust' && /^[A-Z]/.test(name));
    if (!targets.length || isConstructor || targets.some((target) => DECLARES_TYPE.test(text(...target)))) continue;
    const id = targets.map(place).sort().join(' ');
    if (!functions.has(id)) functions.set(id, { id, name: lastName(name), places: targets, sites: new Map() });
    functions.get(id).sites.set(place([path, line]), { path, line, name });
  }
  return [...functions.values()];
}

// The lists of the reply about the function declared here, or nothing if the server knows no such function.
async function ask(server, [file, line], name, text) {
  for (const symbol_name of [`${file}:${line}`, `${file}#${name}`]) {
    const page = async (offset) => (await server.attempt('cs_get_context', { symbol_name, budget: BUDGET, offset })).text;
    const reply = await page();
    const [, kind, title, first, last = first] = reply.match(/^(\w+) (.+) \S+:(\d+)(?:-(\d+))?$/m) ?? [];
    if (!kind || line < first || line > last || (Number(first) !== line && !words(text(file, line)).includes(lastName(title)))) continue;
    const lists = parseLists(reply);
    for (const list of lists) {
      while (list.offset) {
        const [next] = parseLists(await page(list.offset));
        Object.assign(list, next, { lines: [...list.lines, ...next.lines], counted: new Map([...list.counted, ...next.counted]), isCut: next.isCut, offset: next.offset });
      }
      list.unshown = list.total - list.lines.length - sum([...list.counted.values()], (n) => n);
      if (list.unshown < 0 || (list.unshown > 0 && !list.isCut)) throw new Error(`cannot read the ${list.total} sites of this reply:\n${reply}`);
    }
    return lists;
  }
}

// Gives each true site its verdict. A line, or a unit of a count, stands for one site only.
function classify(sites, lists, text) {
  const isChained = (s) => /^\s*(\??\.|[)\]}])/.test(text(s.path, s.line)) || /\.\s*$/.test(text(s.path, s.line - 1));
  const used = new Set();
  const byLine = (fits) => (site, list) => {
    const row = list.lines.findLast((r) => r.path === site.path && !used.has(place([r.path, r.line])) && fits(r.line, site));
    return row && used.add(place([row.path, row.line])) && list.kind;
  };
  const byCount = (site, list) => {
    if (list.counted.get(site.path) > 0) list.counted.set(site.path, list.counted.get(site.path) - 1);
    else if (list.unshown > 0 && !list.counted.has(site.path) && !list.lines.some((row) => row.path === site.path)) list.unshown--;
    else return undefined;
    return list.kind === 'possible' ? 'counted' : 'listed';
  };
  const steps = [byLine((line, site) => line === site.line), byLine((line, site) => isChained(site) && line < site.line && line >= site.line - CHAIN_LINES), byCount];
  const sureFirst = lists.toSorted((a, b) => a.kind.localeCompare(b.kind));
  for (const step of steps) for (const list of sureFirst) for (const site of sites) site.verdict ||= step(site, list);
  for (const site of sites) site.verdict ||= 'silent';
  return used;
}

export async function measure(key, { deps, flags = '', sample = 300, seed = '1' }) {
  const project = new Project();
  try {
    fs.cpSync(join(corpus(key.corpus), key.root), project.root, { recursive: true });
    if (deps && key.install) addDependencies(key.install, project.root);
    const texts = new Map();
    const text = (file, line) => (texts.get(file) ?? texts.set(file, fs.readFileSync(project.path(file), 'utf8').split('\n')).get(file))[line - 1] ?? '';
    const judged = new Map();
    for (const call of [...key.calls, ...(key.tags ?? [])]) add(judged, `${place(call)} ${lastName(call[2])}`, call[3].map(place));
    const functions = functionsOf(key, text).map((f) => ({ ...f, sites: [...f.sites.values()], rank: createHash('sha1').update(`${seed} ${f.id}`).digest('hex') }))
      .sort((a, b) => (a.rank < b.rank ? -1 : 1)).slice(0, Number(sample));
    const server = await project.serveCold(...flags.split(' ').filter(Boolean));
    for (const f of functions) {
      const replies = [];
      for (const target of f.places) replies.push(await ask(server, target, f.name, text));
      // Overloads get the same reply.
      const lists = [...new Map(replies.flatMap((reply) => reply ?? []).map((list) => [JSON.stringify([list, ...list.counted]), list])).values()];
      const used = classify(f.sites, lists, text);
      const others = [...new Map(lists.toSorted((a, b) => b.kind.localeCompare(a.kind)).flatMap((list) => list.lines.map((row) => ({ ...row, kind: list.kind }))).map((row) => [place([row.path, row.line]), row]))].filter(([at]) => !used.has(at));
      // A call through a base type may reach this function, although the key names the base's member.
      const isOther = (row) => (targets) => !f.places.some((target) => targets.includes(place(target))) && !(row.via && targets.length);
      f.noise = others.filter(([at, row]) => row.kind === 'listed' && judged.get(`${at} ${f.name}`)?.every(isOther(row))).map(([, row]) => row);
      const unsure = lists.filter((list) => list.kind === 'possible');
      f.doubts = sum(others, ([, row]) => row.kind === 'possible') + sum(unsure, (list) => list.unshown + sum([...list.counted.values()], (n) => n));
      f.unknown = !replies.some(Boolean);
      f.denied = !f.unknown && !lists.length;
    }
    for (const row of functions.flatMap((f) => [...f.sites, ...f.noise])) row.text = text(row.path, row.line).trim().slice(0, 140);
    return functions;
  } finally {
    project.dispose();
  }
}

function figures(functions) {
  const sites = functions.flatMap((f) => f.sites);
  const percent = (items, test) => (items.length ? Math.round((1000 * sum(items, test)) / items.length) / 10 : null);
  const share = (...verdicts) => percent(sites, (site) => verdicts.includes(site.verdict));
  const perSite = (valueOf) => (!sites.length ? null : Math.round((1000 * sum(functions, valueOf)) / sites.length) / 1000);
  return {
    functions: functions.length, sites: sites.length,
    listed: share('listed'), possible: share('possible', 'counted'), counted: share('counted'), silent: share('silent'),
    incomplete: percent(functions, (f) => f.sites.some((site) => site.verdict === 'silent')),
    denied: percent(functions, (f) => f.denied), unknown: percent(functions, (f) => f.unknown),
    noise: perSite((f) => f.noise.length), doubts: perSite((f) => f.doubts),
  };
}

function printRow(label, f) {
  const show = (digits, ...names) => names.map((name) => `${name} ${(f[name]?.toFixed(digits) ?? '-').padStart(4)}`).join(' ');
  console.log(`${label}\n  ${f.sites} sites: ${show(1, 'listed', 'possible', 'counted', 'silent')} | ${f.functions} functions: ${show(1, 'incomplete', 'denied', 'unknown')} | ${show(2, 'noise', 'doubts')}`);
}

function printMisses(functions, n) {
  const print = (what, rowsOf) => functions.filter((f) => rowsOf(f).length).slice(0, n).forEach((f) => {
    const [row, ...more] = rowsOf(f);
    console.log(`  ${what} ${row.path}:${row.line} (+${more.length}) for ${f.name} ${f.id}${f.unknown ? ', unknown' : ''}\n      ${row.text}`);
  });
  print('silent', (f) => f.sites.filter((site) => site.verdict === 'silent'));
  print('noise ', (f) => f.noise);
}

async function main() {
  const text = { type: 'string' };
  const { values, positionals } = parseArgs({ allowPositionals: true, options: { deps: { type: 'boolean' }, flags: text, sample: text, seed: text, misses: text } });
  const report = { corpora: {}, languages: {} };
  const pools = new Map();
  for (const file of keyFiles(positionals.length ? positionals : [fileURLToPath(new URL('keys', import.meta.url))])) {
    const key = readKey(file);
    const { corpus: name, language } = key;
    const functions = await measure(key, values);
    printRow(name, (report.corpora[name] = figures(functions)));
    printMisses(functions, Number(values.misses ?? 0));
    add(pools, language, functions);
  }
  for (const [language, pool] of pools) printRow(`all ${language}`, (report.languages[language] = figures(pool.flat())));
  console.log(JSON.stringify(report));
}

if (process.argv[1] && fs.realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) await main();
