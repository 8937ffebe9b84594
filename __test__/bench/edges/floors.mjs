// Fails if the call edges of two small projects score below their floors. The cases say what each rule does; this
// catches what they miss on real code. It fetches the projects from their registries, so it is no part of `npm test`.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

// A little under the figures in docs/benchmarks.md. Raise them when those rise.
const FLOORS = [
  { key: 'rxjs', precision: 99.9, recall: 99.5 },
  { key: 'rust-toml_edit', precision: 99.7, recall: 91.5 },
];

const beside = (name) => fileURLToPath(new URL(name, import.meta.url));

for (const floor of FLOORS) {
  const args = [beside('score.mjs'), beside(`keys/${floor.key}.json.gz`)];
  const output = execFileSync(process.execPath, args, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });
  const report = JSON.parse(output.trim().split('\n').at(-1));
  const [{ calls }] = Object.values(report.corpora);
  for (const figure of ['precision', 'recall']) {
    const holds = calls[figure] >= floor[figure];
    console.log(`${holds ? 'ok  ' : 'FAIL'} ${floor.key} ${figure} ${calls[figure]}, floor ${floor[figure]}`);
    if (!holds) process.exitCode = 1;
  }
}
