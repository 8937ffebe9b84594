// The server, reached through the official MCP clients.

import { createInterface } from 'node:readline';

import { Client as ModernClient, StreamableHTTPClientTransport as ModernHttp } from '@modelcontextprotocol/client';
import { StdioClientTransport as ModernStdio } from '@modelcontextprotocol/client/stdio';
import { Client as LegacyClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as LegacyStdio } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport as LegacyHttp } from '@modelcontextprotocol/sdk/client/streamableHttp.js';

import { LAUNCHER, atEnd } from './repo.mjs';

const LIBRARIES = {
  initialize: { Client: LegacyClient, Stdio: LegacyStdio, Http: LegacyHttp },
  stateless: { Client: ModernClient, Stdio: ModernStdio, Http: ModernHttp, versionNegotiation: { mode: 'auto' } },
};
/** The protocol with a handshake, and the one without. */
export const ERAS = Object.keys(LIBRARIES);

/** Connects to a URL, or starts a `{ command, args, cwd }`. */
export async function connect(server, { era = 'initialize', name = 'test' } = {}) {
  const { Client, Stdio, Http, versionNegotiation } = LIBRARIES[era];
  const client = new Client({ name, version: '1.0.0' }, { versionNegotiation });
  atEnd(() => client.close());
  await client.connect(server instanceof URL ? new Http(server) : new Stdio(server));
  return {
    client,
    toolNames: async () => (await client.listTools()).tools.map((tool) => tool.name).toSorted(),
    async call(tool, args = {}) {
      const { content, isError = false } = await client.callTool({ name: tool, arguments: args });
      const { text } = content[0];
      const [, session_id, tokens] = /\nsession_id: (\S+) · ~(\d+) tokens$/.exec(text) ?? [];
      return { text, isError, session_id, tokens: Number(tokens) };
    },
  };
}

export const serveStdio = (repo, ...flags) =>
  connect({ command: process.execPath, args: [LAUNCHER, 'start', ...flags], cwd: repo.root });

/** Starts the HTTP server on a free port, and gives its address. */
export const serveHttp = (repo, ...flags) => addressOf(repo.spawn('start', '--http', '0', ...flags));

export async function addressOf(server) {
  for await (const line of createInterface(server.stderr)) {
    const address = /http:\/\/[\d.]+:\d+/.exec(line);
    if (address) return new URL(address[0]);
  }
  throw new Error(`the server ended: ${(await server.ended).stderr}`);
}

export const postJson = (url, body) =>
  fetch(url, { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) });
