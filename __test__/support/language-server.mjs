// A language server that does as a JSON file says, and logs what it hears beside that file.
//
// `definitions` maps the name of a receiver to `[path, line]` places. `fault` names a way to go wrong. The file is read
// for each message, so a test can change it while the server runs.

import { spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

const scriptFile = process.argv[2];
const script = () => JSON.parse(fs.readFileSync(scriptFile, 'utf8'));
const log = (entry) => fs.appendFileSync(path.join(path.dirname(scriptFile), 'log'), `${JSON.stringify(entry)}\n`);

const WIDTHS = {
  'utf-8': (text) => Buffer.byteLength(text),
  'utf-16': (text) => text.length,
  'utf-32': (text) => Array.from(text).length,
};
const width = (text) => WIDTHS[script().encoding ?? 'utf-16'](text);
const documents = new Map();
let root;

function send(message) {
  const body = JSON.stringify({ jsonrpc: '2.0', ...message });
  process.stdout.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
}

const progress = (kind) => send({ method: '$/progress', params: { token: 1, value: { kind, title: 'Loading' } } });

/** Only a position at the very start of a member's name is answered. */
function definitions({ textDocument, position }) {
  const text = documents.get(textDocument.uri).split('\n')[position.line];
  for (const { 1: receiver, 2: name, index } of text.matchAll(/(\w+)\.(\w+)/g)) {
    if (width(text.slice(0, index + receiver.length + 1)) !== position.character) continue;
    return script().definitions[receiver]?.map(([file, line]) => locate(path.resolve(root, file), line - 1, name)) ?? null;
  }
  return null;
}

/** A file that is not open is read as it is saved, with its byte order mark. */
function locate(file, line, name) {
  const uri = pathToFileURL(file).href;
  const text = (documents.get(uri) ?? fs.readFileSync(file, 'utf8')).split('\n')[line];
  const character = width(text.slice(0, text.indexOf(name)));
  return { uri, range: { start: { line, character }, end: { line, character: character + width(name) } } };
}

const FAULTS = {
  silent() {},
  stubborn() {},
  crash() {
    console.error('out of memory');
    process.exit(3);
  },
  prose: () => process.stdout.write('Welcome to the server\n'),
  length: () => process.stdout.write('Content-Length: 999999999999999\r\n\r\n'),
  shape: (id) => send({ id, result: { uri: 7 } }),
  error: (id) => send({ id, error: { code: -32603, message: 'no project\nat line 1' } }),
  loading(id, params) {
    progress('begin');
    send({ id, result: definitions(params) });
  },
  loads(id) {
    fs.writeFileSync(scriptFile, JSON.stringify({ ...script(), fault: undefined }));
    progress('begin');
    send({ id, result: null });
    progress('end');
  },
  broken(id) {
    send({ method: 'experimental/serverStatus', params: { health: 'error', quiescent: true, message: 'no workspace' } });
    send({ id, result: null });
  },
};

function handle({ id, method, params }) {
  log({ method, params });
  const { fault, encoding } = script();
  if (method === 'initialize') {
    root = fileURLToPath(params.rootUri);
    const capabilities = { definitionProvider: fault !== 'unable', positionEncoding: encoding };
    send({ id, result: { capabilities, serverInfo: { name: 'mock', version: '1' } } });
  } else if (method === 'textDocument/didOpen') {
    documents.set(params.textDocument.uri, params.textDocument.text);
  } else if (method === 'textDocument/didClose') {
    documents.delete(params.textDocument.uri);
  } else if (method === 'textDocument/definition') {
    if (fault) FAULTS[fault](id, params);
    else send({ id, result: definitions(params) });
  } else if (method === 'shutdown' && fault !== 'stubborn') {
    send({ id, result: null });
  } else if (method === 'exit') {
    process.exit(0);
  }
}

// A stubborn server outlives its input, and has a child that lives for as long as it is let.
const child = script().fault === 'stubborn' ? spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)']) : undefined;
log({ method: 'start', params: { pid: process.pid, child: child?.pid, cwd: process.cwd(), PATH: process.env.PATH } });

let input = Buffer.alloc(0);
process.stdin.on('data', (bytes) => {
  input = Buffer.concat([input, bytes]);
  for (;;) {
    const header = /^Content-Length: (\d+)\r\n\r\n/.exec(input.toString('latin1'));
    const end = header && header[0].length + Number(header[1]);
    if (!header || input.length < end) return;
    handle(JSON.parse(input.subarray(header[0].length, end).toString()));
    input = input.subarray(end);
  }
});
