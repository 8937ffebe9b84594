#!/usr/bin/env node
// Makes ranking tasks from git history: a fix's message, and the lines that it changed in an earlier snapshot.
//   mine.mjs CLONES TREES > tasks.jsonl
// CLONES holds each project of projects.json as OWNER+NAME, and the snapshots are written under TREES.
// A project that lists no snapshots is given some, with their fixes, and projects.json is rewritten.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

const PROJECTS = new URL('projects.json', import.meta.url);
const SNAPSHOTS_PER_PROJECT = 3;
// A snapshot lies before a run of this many likely fixes. In a longer run, most touch newer code.
const RUN_LENGTH = 50;
const MIN_FIXES_PER_SNAPSHOT = 6;
// Some mirrors leave out files of this size and more.
const MAX_FILE_BYTES = 4 << 20;
const MIN_WORDS = 18;
const MAX_FILES = 3;
const MAX_EDITS = 8;
const MAX_CHANGED_LINES = 80;
const ID_LENGTH = 12;

const SOURCES = 'py go rs java kt js jsx mjs ts tsx c h cc cpp hpp cs rb php'.split(' ').map((extension) => `*.${extension}`);
const ASIDE = /(^|[/.])(tests?|__tests__|spec|testdata|docs?|examples?|benches|benchmarks?|dist|vendor)\/|_test\.\w+$|\.(test|spec|d)\.\w+$/i;
const FAULT = /\b(fix(e[sd])?|bug|crash|panic|regression|incorrect|wrong|fail(s|ed|ure)?|broken|leak|resolves|closes)\b/i;
const CHORE = /\b(typos?|lint|clippy|warnings?|refactor|revert|bump|rename|clean ?up|tests?|docs?|comments?|style|chore|ci|build)\b/i;
const TRAILER = /^([\w-]+-(by|url|id|to)|refs?|fixes|closes|resolves):? .{0,100}$|^\(cherry picked.*$/gim;
const NOT_LOGIC = /^\s*($|\/\/|\/?\*|#(?!define|if)|(import|from|use|using|require(_relative)?) |"[\w./-]+"$)/;
const DEFINITION = /^(\S|\s*(@|def |(pub\S* )?(async )?fn |(public|private|protected|internal|static) .*\())/;

const git = (dir, ...args) => execFileSync('git', ['-C', dir, ...args], { encoding: 'utf8', maxBuffer: 1 << 28 });

function main([clones, trees]) {
  if (!trees) throw new Error('usage: mine.mjs CLONES TREES > tasks.jsonl');
  const projects = JSON.parse(fs.readFileSync(PROJECTS, 'utf8'));
  for (const project of projects) {
    const name = project.repo.replace('/', '+');
    const clone = [path.join(clones, name, 'repo'), path.join(clones, name)].find(fs.existsSync);
    if (!clone) throw new Error(`${clones} has no clone of ${project.repo}`);
    project.snapshots ??= chooseSnapshots(clone);
    for (const [snapshot, fixes] of Object.entries(project.snapshots)) {
      const root = path.resolve(trees, `${name}@${snapshot}`);
      writeTree(clone, snapshot, root);
      for (const fix of commits(clone, '--no-walk=unsorted', ...fixes.split(' '))) {
        const edits = editsOf(clone, snapshot, fix.id);
        console.log(JSON.stringify({ ...fix, project: project.repo, kind: 'commit', split: project.split, root, edits }));
      }
      console.error(`${project.repo} at ${snapshot}: ${fixes.split(' ').length} tasks`);
    }
  }
  fs.writeFileSync(PROJECTS, `[\n${projects.map((project) => JSON.stringify(project)).join(',\n')}\n]\n`);
}

// Gives the ids of each snapshot's fixes, by the snapshot's id.
function chooseSnapshots(clone) {
  const history = commits(clone, '--no-merges', '--min-parents=1', '--reverse', 'HEAD');
  const likely = history.map((commit, position) => ({ ...commit, position })).filter(isLikelyFix);
  const snapshots = {};
  for (const run of densestRuns(likely)) {
    const snapshot = git(clone, 'rev-parse', `${run[0].id}^`).slice(0, ID_LENGTH);
    const later = git(clone, 'rev-list', `${snapshot}..HEAD`);
    const distinct = run.filter((fix) => fix === run.find(({ task }) => task === fix.task));
    const fixes = distinct.filter(({ id }) => later.includes(id) && editsOf(clone, snapshot, id).length > 0);
    if (fixes.length >= MIN_FIXES_PER_SNAPSHOT) snapshots[snapshot] = fixes.map(({ id }) => id).join(' ');
  }
  return snapshots;
}

// The runs of fixes among which the fewest other commits lie.
function densestRuns(fixes) {
  const runs = [];
  for (let end = fixes.length; end >= RUN_LENGTH / 2; end -= RUN_LENGTH) runs.push(fixes.slice(Math.max(0, end - RUN_LENGTH), end));
  const spread = (run) => (run.at(-1).position - run[0].position) / run.length;
  return runs.sort((a, b) => spread(a) - spread(b)).slice(0, SNAPSHOTS_PER_PROJECT);
}

// A subject's prefix, such as "parser:", names the place of the fix, which a report seldom does.
function commits(clone, ...range) {
  return git(clone, 'log', '-z', '--format=%H%B', ...range).split('\0').filter(Boolean).map((entry) => ({
    id: entry.slice(0, ID_LENGTH),
    task: entry.slice(40).replace(/^[\w/.,()-]+: /, '').replace(TRAILER, '').trim(),
  }));
}

function isLikelyFix({ task }) {
  return FAULT.test(task) && !CHORE.test(task.split('\n')[0]) && task.split(/\s+/).length >= MIN_WORDS;
}

// The fix's edits as lines of the snapshot. There are none if it is large, or changes code that came later.
function editsOf(clone, snapshot, fix) {
  const files = diff(clone, `${fix}^`, fix, '--', ...SOURCES).filter((file) => !ASIDE.test(file.path));
  if (files.length > MAX_FILES || files.some((file) => file.isNewOrGone)) return [];
  const edits = [];
  for (const file of files) {
    const [drift] = diff(clone, snapshot, `${fix}^`, '--', file.path);
    if (drift?.isNewOrGone) return [];
    for (const hunk of file.hunks.filter(changesLogic)) {
      const [first, last] = [hunk.from, hunk.from + Math.max(hunk.removed.length - 1, 0)].map((line) => lineBefore(drift, line));
      if (!first || !last) return [];
      edits.push({ path: file.path, first, last });
    }
  }
  const changedLines = edits.reduce((sum, { first, last }) => sum + last - first + 1, 0);
  return edits.length > MAX_EDITS || changedLines > MAX_CHANGED_LINES ? [] : edits;
}

// A new definition could go anywhere, so its place is not asked for.
function changesLogic({ removed, added }) {
  if (removed.some((line) => !NOT_LOGIC.test(line))) return true;
  const firstAdded = added.find((line) => !NOT_LOGIC.test(line));
  return firstAdded !== undefined && !DEFINITION.test(firstAdded);
}

// A hunk that only adds has the line above it as `from`, and one that only removes has it as `to`.
function diff(clone, ...range) {
  const patch = git(clone, 'diff', '--unified=0', '--no-renames', '--no-color', ...range);
  return patch.split(/^diff --git a\//m).slice(1).map((text) => {
    const [head, ...hunks] = text.split(/^@@ /m);
    return { path: head.slice(0, head.indexOf(' b/')), isNewOrGone: /^(new|deleted) file/m.test(head), hunks: hunks.map(parseHunk) };
  });
}

function parseHunk(text) {
  const [head, ...lines] = text.split('\n');
  const [, from, to] = head.match(/^-(\d+)\S* \+(\d+)/).map(Number);
  const marked = (mark) => lines.filter((line) => line.startsWith(mark)).map((line) => line.slice(1));
  return { from, to, removed: marked('-'), added: marked('+') };
}

// Where a line was before a file's diff, or nothing if the diff added it.
function lineBefore(file, line) {
  let shift = 0;
  for (const { from, to, removed, added } of file?.hunks ?? []) {
    if (line < to || (line === to && added.length === 0)) break;
    if (line < to + added.length) return line - to < removed.length ? from + line - to : undefined;
    shift += removed.length - added.length;
  }
  return line + shift;
}

// `git archive` would leave out what a project does not export, which is often its tests.
function writeTree(clone, commit, root) {
  if (fs.existsSync(root)) return;
  fs.mkdirSync(root, { recursive: true });
  const env = { ...process.env, GIT_INDEX_FILE: `${root}.index` };
  const inTree = ['--git-dir', git(clone, 'rev-parse', '--absolute-git-dir').trim(), '--work-tree', root];
  const rows = git(clone, 'ls-tree', '-r', '-l', '-z', commit).matchAll(/(100\d+ blob \w+) +(\d+)(\t[^\0]+\0)/g);
  const input = [...rows].filter(([, , bytes]) => bytes < MAX_FILE_BYTES).map(([, blob, , name]) => blob + name).join('');
  execFileSync('git', [...inTree, 'update-index', '-z', '--index-info'], { env, input });
  execFileSync('git', [...inTree, 'checkout-index', '--all'], { env, cwd: root });
  fs.rmSync(env.GIT_INDEX_FILE);
}

main(process.argv.slice(2));
