// Judges one reply against the real fix.
import path from 'node:path';
import { ceiling, countTokens } from './text.mjs';

// True if the item's lines are all in the text, in order. Indentation and line numbers are free.
function isInText(item, text, read) {
  const lines = read(item.path).slice(item.line - 1, item.end_line).map((line) => line.trim());
  let at = 0;
  return lines.length > 0 && lines.every((line) => {
    const found = text.indexOf(line, at);
    at = found + line.length;
    return found >= 0;
  });
}

const isPrinted = (item, text) => text.includes(path.basename(item.path)) && new RegExp(`\\b${item.line}\\b`).test(text);

// What a reader goes on to spend. It opens the named items in order, a few at a time, or else searches for itself.
const READER = { itemsPerCall: 3, perCall: 400, search: 4000 };
function followUp(named, suffice, read) {
  let spent = 0;
  for (let opened = 0; spent < READER.search; opened += READER.itemsPerCall) {
    if (suffice(named.slice(0, opened))) return spent;
    const next = named.slice(opened, opened + READER.itemsPerCall);
    if (next.length === 0) break;
    spent += READER.perCall + countTokens(next.flatMap((item) => read(item.path).slice(item.line - 1, item.end_line)).join('\n'));
  }
  return READER.search;
}

export function judge({ gold }, { items, text }, budget, read) {
  const files = [...new Set(items.map((item) => item.path))];
  const filesWithin = (k) => gold.files.every((file) => files.slice(0, k).includes(file));
  const inside = (a, b) => a.path === b.path && a.line >= b.line && a.end_line <= b.end_line;
  const names = (item, fn) => inside(item, fn) || (inside(fn, item) && item.end_line - item.line < 150);
  const claimed = items.filter((item) => item.level === 'source');
  const sources = claimed.filter((item) => isInText(item, text, read));
  const holdsFix = (seen) => {
    const shown = (file, line) => seen.some((item) => item.path === file && item.line <= line && line <= item.end_line);
    return gold.edits.every((edit) => edit.beside
      ? edit.beside.some((line) => shown(edit.path, line))
      : read(edit.path).slice(edit.line - 1, edit.end_line).every((line, n) => !line.trim() || shown(edit.path, edit.line + n)));
  };
  const tokens = countTokens(text);
  const named = items.filter((item) => item.level !== 'source' && isPrinted(item, text));
  return {
    file1: filesWithin(1),
    file5: filesWithin(5),
    function10: gold.functions.length ? gold.functions.every((fn) => items.slice(0, 10).some((item) => names(item, fn) && (item.level === 'source' || isPrinted(item, text)))) : null,
    fix: tokens <= ceiling(budget) && holdsFix(sources),
    cost: tokens + followUp(named, (opened) => holdsFix([...sources, ...opened]), read),
    over: tokens > ceiling(budget),
    unverified: claimed.length - sources.length,
    tokens,
    top: items.slice(0, 3).map((item) => `${item.path}:${item.line}`),
  };
}
