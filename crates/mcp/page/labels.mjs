// How numbers, paths and kinds are shown.

/** @import { Definition, Group } from './views.d.mts' */

/** @param {number} value */
export const compact = (value) => value.toLocaleString('en', { notation: 'compact', maximumFractionDigits: 1 });

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

/**
 * Keeps the end, which is the telling part of a path or a qualified name.
 * @param {string} text
 * @param {number} length
 */
export const clip = (text, length) =>
  text.length > length ? `…${text.slice(1 - length).replace(/^[^/]+(?=\/.)/, '')}` : text;

/**
 * Keeps the first folder and the last name of a path, since many differ only in the one or the other.
 * @param {string} path
 * @param {number} length
 */
export function clipMiddle(path, length) {
  const [, first, last] = /^([^/]+)\/.+\/([^/]+\/?)$/.exec(path) ?? [];
  return first && path.length > length ? `${clip(first, 12)}/…/${clip(last, length - 6)}` : clip(path, length);
}

/**
 * The folder that holds all of the paths: empty, or ending in a slash.
 * @param {string[]} paths
 */
export function commonFolder(paths) {
  const folders = paths[0]?.split('/').slice(0, -1) ?? [];
  const prefixes = folders.map((_, index) => `${folders.slice(0, index + 1).join('/')}/`);
  return prefixes.filter((prefix) => paths.every((path) => path.startsWith(prefix))).pop() ?? '';
}

/**
 * Names groups without the folder that the bulk of them share. The odd one outside it starts with a slash.
 * @param {Group[]} groups
 * @returns {(group: Group) => string}
 */
export function groupNamer(groups) {
  const shared = commonFolder(groups.slice(0, Math.ceil(groups.length * 0.7)).map(({ id }) => id));
  return ({ id, kind }) => (id.startsWith(shared) ? id.slice(shared.length) : `/${id}`) + (kind === 'folder' ? '/' : '');
}

/** Each tone is a colour in style.css, and stands for these kinds. */
const KINDS = {
  folder: ['folder'],
  community: ['community'],
  file: ['file', 'module'],
  type: ['class', 'struct', 'interface', 'trait', 'enum', 'type'],
  function: ['function', 'method', 'constructor', 'macro', 'component'],
  route: ['route'],
};

/** @param {Definition | Group} thing */
export function toneOf({ kind, is_test }) {
  if (is_test) return 'test';
  return Object.entries(KINDS).find(([, kinds]) => kinds.includes(kind))?.[0] ?? 'other';
}

/** The kinds of use that are not a plain, sure one. */
export const TIES = {
  dispatch: { word: 'dispatch', meaning: 'It calls a member that this one overrides' },
  rule: { word: 'rule', meaning: 'A framework connects the two' },
  possible: { word: 'possible', meaning: 'It has the name, and may mean something else' },
};

/** @param {Group} group */
export function groupSize({ kind, files, tokens, users }) {
  const parts = kind === 'file' ? [] : [counted(files, 'file')];
  parts.push(`${compact(tokens)} tokens`);
  if (users) parts.push(`used by ${users.toLocaleString('en')}`);
  return parts.join(' · ');
}

/** @param {string} clause */
export const sentence = (clause) => `${clause[0].toUpperCase()}${clause.slice(1).replace(/\.$/, '')}.`;
