// Reading tasks and files, and counting tokens with a tokenizer that is not the product's.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import zlib from 'node:zlib';
import { corpus } from '../corpus.mjs';

const tokenizer = createRequire(import.meta.url)(path.join(corpus('npm:gpt-tokenizer@2.9.0'), 'cjs/encoding/cl100k_base.js'));
export const countTokens = (text) => tokenizer.encode(text, { disallowedSpecial: new Set() }).length;

export function readTasks(file) {
  const bytes = fs.readFileSync(file);
  return String(file.endsWith('.gz') ? zlib.gunzipSync(bytes) : bytes).trim().split('\n').map((line) => JSON.parse(line));
}

export function remember(compute) {
  const known = new Map();
  return (key) => known.get(key) ?? known.set(key, compute(key)).get(key);
}

export const lineReader = (dir) => remember((file) => {
  const full = path.join(dir, file);
  return fs.statSync(full, { throwIfNoEntry: false })?.isFile() ? fs.readFileSync(full, 'utf8').split('\n') : [];
});

// The call that an agent makes, with no budget. It may take up to 4,000 tokens.
export const UNSET = 'default';
export const ceiling = (budget) => (budget === UNSET ? 4000 : budget);
