#!/usr/bin/env node
// Given an issue's text and a token budget, does cs_task's reply hold the code that the real fix changed?
//   score.mjs TASKS_FILE [--repos DIR] [--system product|meaning|bm25] [--budgets default,2000,4000,8000] [--limit N] [--only REGEX]
//             [--titles] [--misses N] [--verdicts FILE]
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { bm25 } from './bm25.mjs';
import { judge } from './judge.mjs';
import { clone, finder } from './repos.mjs';
import { ceiling, lineReader, readTasks, UNSET } from './text.mjs';

// A system takes a clone's folder and returns a function: (task text, budget) => { items, text }.
// The clone moves to another commit between tasks.

function runProduct(args, timeout) {
  const command = process.env.SLIVER ?? 'node bin/contextsliver.js';
  const run = spawnSync('sh', ['-c', `exec env ${command} "$@"`, 'sh', ...args], { encoding: 'utf8', timeout, maxBuffer: 1 << 26 });
  if (run.status !== 0) throw new Error(run.error?.message ?? `exit ${run.status ?? run.signal}: ${run.stderr.trim().slice(0, 300)}`);
  return run.stdout;
}

function product(dir) {
  return (task, budget) => {
    const args = ['tool', 'cs_task', JSON.stringify({ task, budget: budget === UNSET ? undefined : budget }), '--root', dir, '--json'];
    const reply = JSON.parse(runProduct(args, 300_000));
    if (!Array.isArray(reply.items) || typeof reply.text !== 'string') throw new Error('the reply lacks items or text');
    return reply;
  };
}

// The product with every passage embedded. $SLIVER names the model by its flags.
function meaning(dir) {
  const ask = product(dir);
  return (task, budget) => {
    runProduct(['embed', '--root', dir]);
    const reply = ask(task, budget);
    if (/^\(by (words alone|meaning in only)/m.test(reply.text)) throw new Error(reply.text.split('\n')[0]);
    return reply;
  };
}

const systems = { product, meaning, bm25 };

// Returns one { task, at: { [budget]: verdict } } per task. A failed call scores as an empty reply.
function evaluate(tasks, system, budgets, find) {
  return [...new Set(tasks.map((task) => task.repo))].flatMap((repo) => {
    const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'tasks-'));
    try {
      const checkOut = clone(find(repo), dir);
      const ask = system(dir);
      return tasks.filter((task) => task.repo === repo).map((task) => {
        checkOut(task.commit);
        const read = lineReader(dir);
        const verdict = (budget) => {
          try {
            return judge(task, ask(task.task, budget), budget, read);
          } catch (error) {
            console.error(`${task.id} at ${budget}: ${error.message}`);
            return { ...judge(task, { items: [], text: '' }, budget, read), failed: true };
          }
        };
        return { task, at: Object.fromEntries(budgets.map((budget) => [budget, verdict(budget)])) };
      });
    } finally {
      fs.rmSync(dir, { recursive: true, force: true });
    }
  });
}

const widest = (budgets) => budgets.reduce((best, budget) => (ceiling(budget) > ceiling(best) ? budget : best));

// The ranking figures come from the reply at the largest budget.
function summarise(results, budgets) {
  const column = (name, budget = widest(budgets)) => results.map((result) => result.at[budget][name]).filter((value) => value !== null);
  const sum = (values) => values.reduce((total, value) => total + (value ?? 0), 0);
  const percent = (values) => Math.round((1000 * sum(values)) / values.length) / 10;
  const total = (name) => sum(budgets.flatMap((budget) => column(name, budget)));
  const perBudget = (prefix, value) => Object.fromEntries(budgets.map((budget) => [`${prefix}_${budget}`, value(budget)]));
  return {
    tasks: results.length,
    file_acc1: percent(column('file1')),
    file_acc5: percent(column('file5')),
    function_acc10: percent(column('function10')),
    ...perBudget('fix', (budget) => percent(column('fix', budget))),
    ...perBudget('tokens', (budget) => Math.round(sum(column('tokens', budget)) / results.length)),
    ...budgets.includes(UNSET) && { cost: Math.round(sum(column('cost', UNSET)) / results.length) },
    over_budget: total('over'),
    unverified: total('unverified'),
    failed: total('failed'),
  };
}

function main() {
  const text = (fallback) => ({ type: 'string', default: fallback });
  const { values: options, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      system: text('product'), budgets: text('default,2000,4000,8000'), limit: text('Infinity'), only: text(''), misses: text('0'),
      titles: { type: 'boolean' }, repos: { type: 'string' }, verdicts: { type: 'string' },
    },
  });
  if (!positionals[0]) throw new Error('name a file of tasks; docs/benchmarks.md gives its format');
  const budgets = options.budgets.split(',').map((word) => (word === UNSET ? word : Number(word)));
  const tasks = readTasks(positionals[0])
    .filter((task) => new RegExp(options.only).test(`${task.id} ${task.repo} ${task.language} ${task.set}`))
    .slice(0, Number(options.limit))
    .map((task) => (options.titles ? { ...task, task: task.task.trim().split('\n')[0] } : task));
  if (!systems[options.system]) throw new Error('--system takes product, meaning or bm25');
  if (!budgets.every((budget) => ceiling(budget) > 0)) throw new Error('--budgets takes numbers or default, such as default,2000');
  if (!tasks.length) throw new Error('no task matches');

  const results = evaluate(tasks, systems[options.system], budgets, finder(options.repos, tasks.map((task) => task.repo)));
  if (options.verdicts) fs.writeFileSync(options.verdicts, results.map(({ task, at }) => `${JSON.stringify({ id: task.id, at })}\n`).join(''));
  const largest = widest(budgets);
  for (const { task, at } of results.filter((result) => !result.at[largest].fix).slice(0, Number(options.misses))) {
    console.log(`miss ${task.id} (${task.commit.slice(0, 10)}): ${task.task.trim().split('\n')[0]}`);
    console.log(`  wanted ${task.gold.edits.map((edit) => `${edit.path}:${edit.line ?? edit.beside[0]}`).join(' ')}\n  got    ${at[largest].top.join(' ')}`);
  }
  const by = (key) => Object.fromEntries([...new Set(tasks.map((task) => task[key]))].sort()
    .map((value) => [value, summarise(results.filter((result) => result.task[key] === value), budgets)]));
  const all = summarise(results, budgets);
  console.table({ ...by('language'), all });
  console.log(JSON.stringify({ system: options.system, ...all, sets: by('set'), languages: by('language') }));
  if (all.failed) process.exitCode = 1;
}

main();
