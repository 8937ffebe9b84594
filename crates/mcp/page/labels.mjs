// How numbers, paths and kinds are shown.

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
 * @param {import('./api.mjs').Group[]} groups
 * @returns {(group: import('./api.mjs').Group) => string}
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
  function: ['function', 'method', 'constructor', 'macro'],
};

/** @param {string} kind */
export const toneOf = (kind) => Object.entries(KINDS).find(([, kinds]) => kinds.includes(kind))?.[0] ?? 'other';

/** @param {import('./api.mjs').Group} group */
export const groupTone = (group) => (group.is_test ? 'test' : toneOf(group.kind));

/** @param {import('./api.mjs').Group} group */
export const groupSize = ({ kind, files, tokens }) =>
  `${kind === 'file' ? '' : `${counted(files, 'file')} · `}${compact(tokens)} tokens`;
