// A process of its own, so that its memory is the index's and no other test's.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';

import { Repo, assertHas } from './support/repo.mjs';

const MIB = 2 ** 20;

test('10,000 edits and queries leave the logs, the ledger and memory bounded', async () => {
  const repo = new Repo({ 'user.ts': "import { probe } from './probe';\nprobe();\n" });
  const onDisk = () => fs.readdirSync(repo.path('.sliver')).reduce((sum, name) => sum + fs.statSync(repo.path(`.sliver/${name}`)).size, 0);
  const outsideJavaScript = () => process.memoryUsage().rss - process.memoryUsage().heapTotal;
  const samples = [];
  for (let step = 1; step <= 5000; step++) {
    repo.write({ 'probe.ts': `export function probe(version${step}: number) {}\nexport const name${step} = 1;\n` });
    assertHas(await repo.text('cs_read', { targets: ['probe'], session_id: step % 2 ? 'long' : undefined }), `version${step}:`);
    if (step % 2500 === 0) samples.push({ disk: onDisk(), memory: outsideJavaScript() });
  }
  const [half, whole] = samples;
  assert.ok(whole.disk < 12 * MIB && whole.disk < half.disk + MIB, JSON.stringify(samples));
  assert.ok(whole.memory < half.memory + 16 * MIB, JSON.stringify(samples));
});
