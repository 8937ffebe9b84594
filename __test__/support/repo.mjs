// Scratch repositories, and the product run on them as a user would.

import assert from 'node:assert/strict';
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { after } from 'node:test';
import { fileURLToPath } from 'node:url';

import { openIndex } from '../../crates/napi/js/index.js';
import { SAMPLE } from './sample.mjs';

export const PACKAGE = fileURLToPath(new URL('../..', import.meta.url));
export const LAUNCHER = path.join(PACKAGE, 'bin', 'contextsliver.js');
export const POSIX_ONLY = { skip: process.platform === 'win32' && 'needs POSIX permissions, links or signals' };

const base = fs.realpathSync.native(fs.mkdtempSync(path.join(os.tmpdir(), 'contextsliver-')));
fs.chmodSync(base, 0o755);

/** A new empty folder, removed when the file's tests end. */
export const scratch = () => fs.mkdtempSync(path.join(base, 'case-'));

// Neither the product nor git may see the user's own settings, or the repository of a git hook that runs the tests.
for (const name of Object.keys(process.env).filter((name) => /^(GIT|XDG)_/.test(name))) delete process.env[name];
process.env.HOME = process.env.USERPROFILE = scratch();
process.env.GIT_CONFIG_NOSYSTEM = '1';

const cleanups = [];
/** Runs `cleanup` when the file's tests end, before their folders are removed. */
export const atEnd = (cleanup) => void cleanups.push(cleanup);
after(async () => {
  await Promise.allSettled(cleanups.map(async (cleanup) => cleanup()));
  fs.rmSync(base, { recursive: true, force: true, maxRetries: 5 });
});

export class Repo {
  #index;

  constructor(files = SAMPLE, root = scratch()) {
    this.root = root;
    this.write(files);
  }

  path(file) {
    return path.join(this.root, file);
  }

  has(file) {
    return fs.existsSync(this.path(file));
  }

  read(file) {
    return fs.readFileSync(this.path(file), 'utf8');
  }

  /** `null` deletes a file or a folder. */
  write(files) {
    for (const [file, content] of Object.entries(files)) {
      if (content === null) {
        fs.rmSync(this.path(file), { recursive: true });
      } else {
        fs.mkdirSync(path.dirname(this.path(file)), { recursive: true });
        fs.writeFileSync(this.path(file), content);
      }
    }
    return this;
  }

  edit(file, old, replacement) {
    const text = this.read(file);
    assert.ok(text.includes(old), `${file} does not hold ${old}`);
    return this.write({ [file]: text.replace(old, () => replacement) });
  }

  configure(settings) {
    return this.write({ 'contextsliver.json': JSON.stringify(settings) });
  }

  git(...args) {
    const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
    return execFileSync('git', [...identity, ...args], { cwd: this.root, encoding: 'utf8', stdio: 'pipe' }).trim();
  }

  commit() {
    if (!this.has('.git')) this.git('init', '--initial-branch=main');
    this.git('add', '--all');
    this.git('commit', '--message=Change');
    return this;
  }

  /** Runs a command line in the root, and gives its `status`, `stdout` and `stderr`. */
  run(args, { launcher = LAUNCHER, ...options } = {}) {
    const settings = { cwd: this.root, encoding: 'utf8', maxBuffer: 1 << 26, timeout: 60_000, ...options };
    const outcome = spawnSync(process.execPath, [launcher, ...args], settings);
    assert.ifError(outcome.error);
    return outcome;
  }

  /** The output of a command that has to succeed. */
  cli(...args) {
    const { status, stdout, stderr } = this.run(args);
    assert.equal(status, 0, stdout + stderr);
    return stdout;
  }

  /** Starts a command, which is ended with the tests if it still runs. `ended` gives what `run` does. */
  spawn(...args) {
    const child = spawn(process.execPath, [LAUNCHER, ...args], { cwd: this.root });
    const output = { stdout: '', stderr: '' };
    for (const name of Object.keys(output))
      child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
    const ended = once(child, 'close').then(([status, signal]) => ({ status, signal, ...output }));
    atEnd(() => (child.kill(), ended));
    return Object.assign(child, { ended });
  }

  /** Calls a tool in a process of its own. */
  tool(name, args = {}) {
    return JSON.parse(this.cli('tool', name, JSON.stringify(args), '--json'));
  }

  /** Calls a tool through the Node API, on an index that stays open. */
  async call(name, args) {
    this.#index ??= openIndex(this.root).then((index) => (atEnd(index.close), index));
    return (await this.#index).call(name, args);
  }

  async text(name, args) {
    return (await this.call(name, args)).text;
  }

  /** The records of one type that `export` prints. */
  exported(type) {
    const records = this.cli('export').split('\n').filter(Boolean);
    return records.map((line) => JSON.parse(line)).filter((record) => record.type === type);
  }
}

export const ids = (items) => items.map((item) => item.id);

const holds = (text, part) => (typeof part === 'string' ? text.includes(part) : part.test(text));

/** Each part is a string or a pattern. */
export function assertHas(text, ...parts) {
  for (const part of parts) assert.ok(holds(text, part), `expected ${part} in:\n${text}`);
}

export function assertLacks(text, ...parts) {
  for (const part of parts) assert.ok(!holds(text, part), `did not expect ${part} in:\n${text}`);
}

/** The ways in which editors save the same text. */
export const ENCODINGS = {
  'a BOM': (text) => Buffer.from(`\ufeff${text}`),
  CRLF: (text) => Buffer.from(text.replaceAll('\n', '\r\n')),
  'UTF-16LE and CRLF': (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le'),
  'UTF-16BE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
};

export const mapValues = (object, map) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, map(value)]));
