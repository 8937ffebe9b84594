// Runs the benchmarks of docs/benchmarks.md: all of them, or those named. Needs Linux, git, GNU time and a release build.
//   npm run test:bench -- [NAME]... [--tasks FILE] [--conversations FILE]
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

const { values: data, positionals: wanted } = parseArgs({ allowPositionals: true, options: { tasks: { type: 'string' }, conversations: { type: 'string' } } });
const DJANGO = ['pypi:django@5.1.4'];
const EFFECT = ['npm:effect@3.12.0', 'src'];
const BENCHMARKS = {
  speed: [['speed.mjs', ...DJANGO], ['speed.mjs', ...EFFECT]],
  latency: [['latency.mjs', ...DJANGO]],
  scale: [['latency.mjs', ...DJANGO, '--copies', '57']],
  edges: [['edges/score.mjs'], ['exports.mjs', ...EFFECT]],
  callers: [['edges/callers.mjs']],
  routes: [['routes/score.mjs']],
  commits: [['commits.mjs', 'git:simonw/datasette@481df7ff6d78a8ccf919984d27f27201b081bd53']],
  renames: [['renames/score.mjs']],
  tasks: [['tasks/score.mjs', data.tasks]],
  conversations: [['conversations.mjs', data.conversations]],
};

const unknown = wanted.find((name) => !(name in BENCHMARKS));
if (unknown) {
  console.error(`There is no benchmark named ${unknown}. They are: ${Object.keys(BENCHMARKS).join(', ')}`);
  process.exit(64);
}
for (const name of wanted.length > 0 ? wanted : Object.keys(BENCHMARKS)) {
  if (BENCHMARKS[name].flat().includes(undefined)) {
    console.log(`== ${name}: not run. Its data is other people's text and is not in this repository; pass --${name} FILE.`);
    continue;
  }
  for (const [script, ...args] of BENCHMARKS[name]) {
    console.log(`== ${name}: ${script} ${args.join(' ')}`);
    const { status } = spawnSync(process.execPath, [fileURLToPath(new URL(script, import.meta.url)), ...args], { stdio: 'inherit' });
    if (status !== 0) process.exitCode = 1;
  }
}
