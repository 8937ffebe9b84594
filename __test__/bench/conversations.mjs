#!/usr/bin/env node
// Replays real agents' reads and edits through cs_read: how many tokens does the ledger save, and does it lose a line?
//   conversations.mjs FILE [--limit N] [--only REGEX] [--no-ledger] [--misses N]
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { corpus } from './corpus.mjs';
import { countTokens, readTasks } from './tasks/text.mjs';

function csRead(dir, target, session) {
  const command = process.env.SLIVER ?? 'node bin/contextsliver.js';
  const args = ['tool', 'cs_read', JSON.stringify({ targets: [target], level: 'source', session_id: session, budget: 25000 }), '--root', dir, '--json'];
  const run = spawnSync('sh', ['-c', `exec env ${command} "$@"`, 'sh', ...args], { encoding: 'utf8', timeout: 300_000, maxBuffer: 1 << 26 });
  if (run.status !== 0) throw new Error(run.error?.message ?? `exit ${run.status ?? run.signal}: ${run.stderr.trim().slice(0, 300)}`);
  const { text } = JSON.parse(run.stdout);
  if (typeof text !== 'string') throw new Error('the reply lacks text');
  return text;
}

// A file is a list of { text } objects, so that a line keeps its identity when an edit moves it.
const load = (file) => fs.readFileSync(file, 'utf8').replace(/\n$/, '').split('\n').map((text) => ({ text }));

// Edits are comments, which keep the file parsable: `changed` lines gain one, and `added` lines follow them.
function edit(lines, { edit: file, line, changed, added }, step) {
  const comment = (n) => `${file.endsWith('.py') ? '#' : '//'} written by the agent in step ${step}, line ${n + 1}`;
  const old = lines.slice(line - 1, line - 1 + changed);
  const fresh = Array.from({ length: changed + added }, (_, n) => ({ text: old[n] ? `${old[n].text}  ${comment(n)}` : comment(n) }));
  lines.splice(line - 1, changed, ...fresh);
}

// What the agent holds. Each line of a reply vouches for one line of source; indentation, line numbers and diff marks are free.
class Context {
  asked = new Set();
  #held = new Set();
  #spare = new Map();
  #key = (text) => text.replace(/^[\s\d+|:→│-]+/, '').trimEnd();

  receive(text) {
    for (const key of text.split('\n').map(this.#key)) this.#spare.set(key, (this.#spare.get(key) ?? 0) + 1);
  }

  holds(line) {
    const key = this.#key(line.text);
    if (!key || this.#held.has(line)) return true;
    if (!this.#spare.get(key)) return false;
    this.#spare.set(key, this.#spare.get(key) - 1);
    this.#held.add(line);
    return true;
  }
}

// Returns one verdict per read, and leaves the folder's files as they were. A failed call scores as an empty reply.
function replay({ id, set, actions }, dir, original, ledger) {
  const files = new Map();
  const open = (file) => files.get(file) ?? files.set(file, load(path.join(original, file))).get(file);
  const plain = (rows) => countTokens(rows.map(({ number, line }) => `${number}\t${line.text}`).join('\n'));
  const verdicts = [];
  let [context, session] = [new Context(), `${id}-0`];
  for (const [step, action] of actions.entries()) {
    if (action.forget || !ledger) [context, session] = [new Context(), `${id}-${step}`];
    if (action.edit) {
      edit(open(action.edit), action, step);
      fs.writeFileSync(path.join(dir, action.edit), open(action.edit).map((line) => `${line.text}\n`).join(''));
    }
    if (!action.read) continue;
    const target = action.line ? `${action.read}:${action.line}-${action.end_line}` : action.read;
    const rows = open(action.read).map((line, n) => ({ number: n + 1, line })).slice((action.line ?? 1) - 1, action.end_line);
    let text;
    try {
      text = csRead(dir, target, session);
    } catch (error) {
      console.error(`${id} ${target}: ${error.message}`);
    }
    context.receive(text ?? '');
    const unseen = rows.filter(({ line }) => !context.asked.has(line));
    for (const { line } of unseen) context.asked.add(line);
    const lost = rows.filter(({ line }) => !context.holds(line));
    verdicts.push({ id, set, step, target, late: action.late, plain: plain(rows), least: plain(unseen), tokens: countTokens(text ?? ''), lost, failed: text === undefined });
  }
  for (const { edit: file } of actions) if (file) fs.copyFileSync(path.join(original, file), path.join(dir, file));
  return verdicts;
}

function evaluate(conversations, ledger) {
  const place = (conversation) => `${conversation.corpus} ${conversation.root}`;
  return [...new Set(conversations.map(place))].flatMap((key) => {
    const group = conversations.filter((conversation) => place(conversation) === key);
    const original = path.join(corpus(group[0].corpus), group[0].root);
    const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'conversations-'));
    try {
      fs.cpSync(original, dir, { recursive: true });
      return group.flatMap((conversation) => replay(conversation, dir, original, ledger));
    } finally {
      fs.rmSync(dir, { recursive: true, force: true });
    }
  });
}

function summarise(reads) {
  const sum = (some, value) => some.reduce((total, read) => total + value(read), 0);
  const saving = (some, name) => Math.round(1000 * (1 - sum(some, (read) => read[name]) / sum(some, (read) => read.plain))) / 10;
  const late = reads.filter((read) => read.late);
  return {
    conversations: new Set(reads.map((read) => read.id)).size,
    reads: reads.length,
    plain: sum(reads, (read) => read.plain),
    tokens: sum(reads, (read) => read.tokens),
    saved: saving(reads, 'tokens'),
    ceiling: saving(reads, 'least'),
    saved_late: saving(late, 'tokens'),
    ceiling_late: saving(late, 'least'),
    lost: sum(reads, (read) => read.lost.length),
    failed: sum(reads, (read) => read.failed),
  };
}

const text = (fallback) => ({ type: 'string', default: fallback });
const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { limit: text('Infinity'), only: text(''), misses: text('0'), 'no-ledger': { type: 'boolean' } },
});
const conversations = readTasks(positionals[0])
  .filter(({ id, corpus, set }) => new RegExp(options.only).test(`${id} ${corpus} ${set}`))
  .slice(0, Number(options.limit));
if (!conversations.length) throw new Error('no conversation matches');

const reads = evaluate(conversations, !options['no-ledger']);
for (const { id, step, target, lost } of reads.filter((read) => read.lost.length).slice(0, Number(options.misses))) {
  console.log(`lost ${lost.length} in ${id}, step ${step}, ${target}; first ${lost[0].number}: ${lost[0].line.text.trim()}`);
}
const sets = [...new Set(reads.map((read) => read.set))].sort();
const bySet = Object.fromEntries(sets.map((set) => [set, summarise(reads.filter((read) => read.set === set))]));
const all = summarise(reads);
console.table({ ...bySet, all });
console.log(JSON.stringify({ ...all, sets: bySet }));
if (all.lost || all.failed) process.exitCode = 1;
