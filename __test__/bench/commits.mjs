// Compares cs_delta with `git show` on a repository's commits, and counts what it calls broken in them.
//   commits.mjs git:OWNER/NAME@COMMIT [--count 20] [--show]
// It takes the latest commits up to that one, but no merges. It needs a clone, as corpus.mjs says.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { corpus } from './corpus.mjs';
import { Project, SLIVER } from './project.mjs';

const UNCUT = 200_000;

const options = { count: { type: 'string', default: '20' }, show: { type: 'boolean' } };
const { values, positionals } = parseArgs({ allowPositionals: true, options });
const [, name, tip] = positionals[0].match(/^git:(.+)@(.+)$/);
const { encode } = createRequire(import.meta.url)(path.join(corpus('npm:gpt-tokenizer@2.9.0'), 'cjs/encoding/cl100k_base.js'));
const tokens = (text) => encode(text, { disallowedSpecial: new Set() }).length;

const project = new Project();
const git = (...args) => execFileSync('git', args, { cwd: project.root, encoding: 'utf8', maxBuffer: 2 ** 29, stdio: 'pipe' });
const folder = path.resolve(process.env.SLIVER_REPOS, name.replace('/', '+'));
git('clone', '--shared', '--no-checkout', [path.join(folder, 'repo'), folder].find(fs.existsSync), '.');
const commits = git('rev-list', '--no-merges', '--reverse', `--max-count=${values.count}`, tip).trim().split('\n');

const total = { ours: 0, git: 0, broken: 0, possible: 0 };
const ratios = [];
for (const commit of commits) {
  git('checkout', '--force', '--detach', commit);
  const call = ['tool', 'cs_delta', JSON.stringify({ base: 'HEAD~1', budget: UNCUT }), '--root', project.root];
  const text = execFileSync(SLIVER[0], [...SLIVER.slice(1), ...call], { encoding: 'utf8', maxBuffer: 2 ** 29 });
  const row = {
    ours: tokens(text),
    git: tokens(git('show', commit)),
    broken: Number(text.match(/^broken \((\d+)/m)?.[1] ?? 0),
    possible: Number(text.match(/^possibly broken \((\d+)/m)?.[1] ?? 0),
  };
  for (const figure of Object.keys(total)) total[figure] += row[figure];
  ratios.push(row.ours / row.git);
  console.log(commit.slice(0, 9), JSON.stringify(row));
  if (values.show) console.log(text);
}
const median = ratios.sort((a, b) => a - b)[Math.floor(ratios.length / 2)];
console.log(JSON.stringify({ ...total, ratio: Number((total.ours / total.git).toFixed(2)), median: Number(median.toFixed(2)) }));
