// What a repository's worktrees share: the notes, and the first index.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';

import { Repo, assertHas, assertLacks, scratch } from './support/repo.mjs';

const FILES = {
  'a.ts': 'export function sign() {}\n',
  'b.ts': "import { sign } from './a';\nsign();\n",
  'contextsliver.json': '{"memories": true}',
};

const add = (repo, text) => repo.tool('cs_memory', { action: 'add', text, targets: ['sign'] }).text;
const notes = (repo) => repo.tool('cs_memory', { action: 'list' }).text;

function worktreeOf(repo) {
  const root = scratch();
  repo.git('worktree', 'add', '--detach', root);
  return new Repo({}, root);
}

test('notes outlive `git clean`, and every worktree has them', () => {
  const repo = new Repo(FILES).commit();
  add(repo, 'from the main tree');
  repo.git('clean', '-xfd');
  const worktree = worktreeOf(repo);
  add(worktree, 'from a worktree');
  assertHas(notes(worktree), 'from the main tree');
  repo.git('worktree', 'remove', '--force', worktree.root);
  assertHas(notes(repo), 'from the main tree', 'from a worktree');
  assertHas(repo.cli('uninstall'), 'The memories stay');
  repo.cli('uninstall', '--purge');
  assert.ok(!repo.has('.git/contextsliver'));
});

test('the notes in each state.db are moved once, and keep their numbers where they can', () => {
  // Without git they are in state.db, as they all were in release 0.1.0.
  const [repo, other] = [new Repo(FILES), new Repo(FILES)];
  for (const text of ['forgotten', 'second', 'in both']) add(repo, text);
  repo.tool('cs_memory', { action: 'forget', id: 1 });
  for (const text of ['in both', 'also second']) add(other, text);
  const worktree = worktreeOf(repo.commit());
  fs.cpSync(other.path('.sliver'), worktree.path('.sliver'), { recursive: true });

  assertHas(notes(repo), /note 2 on a.ts#sign: second\nnote 3 on a.ts#sign: in both\nsession/);
  assertHas(notes(worktree), /: second\n.*: in both\nnote 4 .*: also second\nsession/);
  repo.tool('cs_memory', { action: 'forget', id: 2 });
  assertLacks(notes(repo), ': second');
});

test('damaged notes are set aside and named', () => {
  const repo = new Repo(FILES).commit();
  add(repo, 'first');
  repo.write({ '.git/contextsliver/notes.db': 'no database'.repeat(1000) });
  assertHas(repo.tool('cs_index_status').text, /notes.db was damaged and is kept as .*damaged-1/);
  assertHas(add(repo, 'second'), 'is kept');
});

test('a new worktree parses only what differs from its main tree, and has the index of a fresh one', () => {
  const repo = new Repo(FILES).commit();
  repo.write({ 'a.ts': 'export function seal() {}\n', 'new.ts': '' }).cli('reindex');
  const worktree = worktreeOf(repo);
  assertHas(worktree.cli('reindex'), '0 added, 1 changed, 1 removed');
  const seeded = worktree.cli('export');
  assertHas(worktree.cli('reindex', '--force'), '3 added');
  assert.equal(seeded, worktree.cli('export'));
});

test("a worktree does without its main tree's index if that is damaged", () => {
  const repo = new Repo(FILES).commit();
  repo.cli('reindex');
  const index = fs.readdirSync(repo.path('.sliver')).find((name) => /^index-.*db$/.test(name));
  repo.write({ [`.sliver/${index}`]: 'no database'.repeat(1000) });
  assertHas(worktreeOf(repo).cli('reindex'), '3 added');
});
