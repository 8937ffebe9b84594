// Records what a release offers and stores, for suite/released.rs:
//   node record.mjs <the release's bin/contextsliver.js>

import { execFileSync, spawn } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';

const launcher = path.resolve(process.argv[2]);
const root = fs.mkdtempSync(path.join(os.tmpdir(), 'contextsliver-release-'));
const cli = (...args) => execFileSync(process.execPath, [launcher, ...args], { cwd: root, encoding: 'utf8' });
const tool = (name, args) => JSON.parse(cli('tool', name, JSON.stringify(args), '--json'));

const files = {
  'contextsliver.json': `// Every setting is given.
{
  "include": ["*.ts", "*.py"],
  "exclude": ["old.ts"],
  "max_file_bytes": 50000,
  "roots": ["../docs"],
  "memories": true,
  "tools": { "allow": null, "deny": ["cs_index_repo"] },
  "require_reason": false,
}
`,
  'tokens.ts': `export function sign(payload: string): string {
  return 'signed with the key of the server: ' + payload;
}

export class Ring {
  rotate(): string {
    return sign('the next key of the ring, which replaces the current one');
  }
}
`,
  'scale.py': 'def weigh(parcel):\n    return parcel.grams / 1000\n',
  'old.ts': 'export const retired = true;\n',
};

async function listTools() {
  const server = spawn(process.execPath, [launcher, 'start', '--no-watch'], { cwd: root });
  const send = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const clientInfo = { name: 'record', version: '1' };
  send({ id: 1, method: 'initialize', params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo } });
  send({ method: 'notifications/initialized' });
  send({ id: 2, method: 'tools/list' });
  for await (const line of createInterface(server.stdout)) {
    const { id, result } = JSON.parse(line);
    if (id !== 2) continue;
    server.stdin.end();
    return Object.fromEntries(result.tools.map(({ name, inputSchema }) => [name, inputSchema]));
  }
}

for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(root, name), text);
tool('cs_memory', { action: 'add', text: 'Keys are naïve: 鍵.', targets: ['Ring.rotate'] });
tool('cs_memory', { action: 'add', text: 'In kilograms.', targets: ['weigh', 'scale.py'] });
const first = tool('cs_read', { targets: ['sign'], session_id: 'kept' });
tool('cs_read', { targets: ['Ring'], level: 'card', session_id: first.session_id });

const folder = new URL(`${cli('--version').trim().split(' ').at(-1)}/`, import.meta.url);
fs.mkdirSync(folder, { recursive: true });
fs.copyFileSync(path.join(root, '.sliver/state.db'), new URL('state.db', folder));
fs.writeFileSync(path.join(root, 'contextsliver.json'), '{ "memories": true }');
const release = { files, schemas: await listTools() };
fs.writeFileSync(new URL('release.json', folder), `${JSON.stringify(release, null, 2)}\n`);
fs.rmSync(root, { recursive: true, force: true });
