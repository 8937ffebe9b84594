// Shows the tools' text replies: what an agent is sent, with line numbers and links added.

import { h, note } from './dom.mjs';
import { symbolHref } from './route.mjs';

/** @typedef {import('./api.mjs').Reply} Reply */

/**
 * The first line is left out, since the panel's heading says the same.
 * @param {Reply} reply
 */
export const card = ({ text }) =>
  text.split('\n').slice(1).map((line) => h('div', { class: 'row' }, line.replace(/^ {2}/, '')));

/** @param {Reply} reply */
export function source({ text, items }) {
  if (!items?.length) return [note(text)];
  const [{ line: first, end_line: last }] = items;
  const code = h('div', { class: 'source' });
  // The reply may open with the place.
  const start = text.startsWith(`${first}→`) ? 0 : 1;
  let written = 0;
  for (const [index, row] of text.split('\n').slice(start, start + 1 + last - first).entries()) {
    const line = first + index;
    // Only the first line and every tenth that is not blank carry a mark. On any other, `12→` is part of the source.
    const isMarked = (index === 0 || row.trim() !== '') && written++ % 10 === 0;
    code.append(h('div', { 'data-line': String(line) }, isMarked ? row.replace(`${line}→`, '') : row));
  }
  return [code];
}

/**
 * A file's sites come one to a line below it with their text, on its own line (`path:1 a, 2 b`), or as a count
 * (`path ×9`). A site outside any symbol has no name. A line of any other form is shown as it is.
 * @param {Reply} reply
 */
export function blastRadius({ text }) {
  let path = '';
  const rows = text.split('\n').slice(1);
  return rows.map((row, index) => {
    if (!row.startsWith(' ')) return unindented(row);
    const site = /^ {3}(\d+)(?: ([^\s:]+))?(.*)$/.exec(row);
    if (site) return h('div', { class: 'row site quoted' }, link(path, site[1], site[2]), site[3]);
    const [, file, list = '', count = ''] = /^ {2}(\S.*?)(?::(\d+(?:[ ,:].*)?)|( ×\d+))$/.exec(row) ?? [];
    const hasSitesBelow = /^ {3}\d/.test(rows[index + 1] ?? '');
    if (!file && !hasSitesBelow) return h('div', { class: 'row' }, row.trim());
    path = file ?? row.trim();
    return h('div', {}, fileLink(path, count), h('div', { class: 'row site' }, ...sitesOnOneLine(path, list)));
  });
}

/**
 * A list's heading, a whole list of files on one line, or a remark.
 * @param {string} row
 */
function unindented(row) {
  const [, heading, files] = /^((?:imports|mentions) \(\d+\)): (.*)$/.exec(row) ?? [];
  if (heading) return h('div', {}, h('h3', {}, heading), ...files.split(', ').map(fileEntry));
  return /\(\d+\)/.test(row) ? h('h3', {}, row) : note(row);
}

/**
 * `path`, `path:12` or `path ×3`. The last entry may say how to get the rest.
 * @param {string} entry
 */
function fileEntry(entry) {
  if (/^(\d+ more files?: )?(raise budget|offset=\d+)$/.test(entry)) return h('div', { class: 'row' }, entry);
  const [, place, rest = ''] = /^(.*?)( ×\d+| \+\d+: .*)?$/.exec(entry) ?? [];
  return fileLink(place, rest);
}

/**
 * `1 a, 2 b`, or one site with its text, in which a comma starts no new site.
 * @param {string} path
 * @param {string} list
 */
function sitesOnOneLine(path, list) {
  const [sites, ...text] = list.split(/(?=: )/);
  const parts = sites.split(/((?<=^|, )\d+(?: [^\s,:]+)?)/).map((part, at) => {
    const [line, name] = part.split(' ');
    return at % 2 ? link(path, line, name) : part;
  });
  return [...parts, ...text];
}

/**
 * @param {string} place
 * @param {string} detail
 */
const fileLink = (place, detail) =>
  h('a', { class: 'row path', href: symbolHref(place) }, place, h('small', {}, detail));

/**
 * @param {string} path
 * @param {string} line
 * @param {string} [name]
 */
const link = (path, line, name) =>
  h('a', { href: symbolHref(`${path}:${line}`) }, h('small', {}, line), name ? `\u00a0${name}` : '');
