#!/usr/bin/env node
// Fits the ranker to the dumped tasks whose split is "fit", and reports how it does on every split.
//   fit.mjs [--write] [--without REGEX] DUMP...
// --write replaces the product's model.tsv. --without leaves out the features that match.
import fs from 'node:fs';
import { parseArgs } from 'node:util';
import { dot, fitLogistic, fitSoftmax, softmax } from './regression.mjs';

const MODEL = new URL('../../../crates/retrieval/src/ranking/model.tsv', import.meta.url);
// A commit's message is written by someone who knows the fix, so a real report teaches more.
const WEIGHT_OF_KIND = { commit: 1, report: 4 };
const PENALTY = 8;
const CALIBRATION_PENALTY = 0.01;
// These two mirror `probability` in model.rs.
const CALIBRATION_FEATURES = ['bias', 'log_share', 'log_rest'];
const SMALLEST_SHARE = 1e-6;
const BIN_EDGES = [0, 0.01, 0.03, 0.1, 0.2, 0.4, 0.6, 1];

function main() {
  const options = { write: { type: 'boolean' }, without: { type: 'string', default: '^$' } };
  const { values: { write, without }, positionals: dumps } = parseArgs({ options, allowPositionals: true });
  if (dumps.length === 0) throw new Error('usage: fit.mjs [--write] [--without REGEX] DUMP...');
  const tasks = dumps.flatMap((file) => readDump(file, new RegExp(without)));
  const [{ features, ownFeatures }] = tasks;
  if (tasks.some((task) => String(task.features) !== String(features))) throw new Error('the dumps have different features');

  const fitted = tasks.filter((task) => task.split === 'fit');
  const solvable = fitted.filter((task) => task.isTouched.includes(true));
  const leading = fitSoftmax(solvable, ownFeatures, PENALTY);
  const final = fitSoftmax(solvable, features.length, PENALTY);
  const calibration = fitLogistic(fitted.flatMap((task) => calibrationCases(task, final)), CALIBRATION_PENALTY);

  reportOrder(tasks, { leading, final });
  reportCalibration(tasks.filter((task) => task.split === 'validation'), final, calibration);
  if (!write) return;
  const rows = (stage, names, weights) => Array.from(weights, (weight, at) => `${stage}\t${names[at]}\t${weight.toFixed(3)}\n`);
  const all = [rows('leading', features, leading), rows('final', features, final), rows('calibration', CALIBRATION_FEATURES, calibration)];
  fs.writeFileSync(MODEL, `# Written by __test__/bench/ranking/fit.mjs: stage, feature, weight.\n${all.flat().join('')}`);
}

function readDump(file, leftOut) {
  return fs.readFileSync(file, 'utf8').trim().split('\n').map((line) => {
    const task = withoutTestEdits(JSON.parse(line));
    const isLeftOut = task.features.map((name) => leftOut.test(name));
    const rows = task.candidates.map(({ values }) => Float64Array.from(values, (value, at) => (isLeftOut[at] ? 0 : value)));
    const isTouched = task.candidates.map((candidate) => task.edits.some((edit) => overlap(candidate, edit)));
    const touched = isTouched.filter(Boolean).length;
    return { ...task, rows, isTouched, wanted: isTouched.map((is) => (is ? 1 / touched : 0)), weight: WEIGHT_OF_KIND[task.kind] };
  }).filter((task) => task.edits.length > 0);
}

// The miner goes by paths, and so cannot tell the tests that lie within a source file.
function withoutTestEdits(task) {
  const tests = task.candidates.filter(({ values }) => values[task.features.indexOf('is_test')]);
  return { ...task, edits: task.edits.filter((edit) => !tests.some((test) => overlap(test, edit))) };
}

const overlap = (a, b) => a.path === b.path && a.first <= b.last && b.first <= a.last;

function calibrationCases({ rows, isTouched, weight }, weights) {
  return softmax(rows, weights).map((exact, at) => {
    const share = Math.min(Math.max(exact, SMALLEST_SHARE), 1 - SMALLEST_SHARE);
    return { values: [1, Math.log(share), Math.log(1 - share)], isTrue: isTouched[at], weight };
  });
}

// "all in N" is the percentage of tasks with every edit in one of the first N passages.
function reportOrder(tasks, stages) {
  const table = {};
  for (const group of new Set(tasks.map(groupOf).sort())) {
    const members = tasks.filter((task) => groupOf(task) === group);
    for (const [stage, weights] of Object.entries(stages)) {
      const ranks = members.map((task) => ranksOfEdits(task, weights));
      const percent = (passes) => round(100 * mean(ranks.map(passes)), 1);
      const allWithin = (count) => percent((own) => Math.max(...own) < count);
      table[`${group}, ${stage}`] = {
        tasks: members.length,
        'first is hit': percent((own) => own.includes(0)),
        'all in 3': allWithin(3),
        'all in 10': allWithin(10),
        'all in 20': allWithin(20),
        'all found': allWithin(Infinity),
      };
    }
  }
  console.table(table);
}

const groupOf = (task) => `${task.split} ${task.kind}s`;

function ranksOfEdits({ candidates, rows, edits }, weights) {
  const scored = candidates.map((candidate, at) => ({ candidate, sum: dot(weights, rows[at]) })).sort((a, b) => b.sum - a.sum);
  return edits.map((edit) => scored.findIndex(({ candidate }) => overlap(candidate, edit))).map((rank) => (rank < 0 ? Infinity : rank));
}

function reportCalibration(tasks, weights, calibration) {
  const cases = tasks.flatMap((task) => calibrationCases(task, weights));
  const chance = ({ values }) => 1 / (1 + Math.exp(-dot(calibration, values)));
  const table = {};
  for (const [at, top] of BIN_EDGES.slice(1).entries()) {
    const inBin = cases.filter((one) => chance(one) > BIN_EDGES[at] && chance(one) <= top);
    const touched = mean(inBin.map((one) => one.isTrue));
    table[`up to ${top}`] = { passages: inBin.length, predicted: round(mean(inBin.map(chance)), 3), touched: round(touched, 3) };
  }
  console.table(table);
}

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const round = (value, digits) => Number(value.toFixed(digits));

main();
