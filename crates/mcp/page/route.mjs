// What is shown lives in the URL's hash, so back, forward, reload and links all work.

/** @import { Definition, Group, Site } from './views.d.mts' */

/**
 * @typedef {object} Route
 * @property {string} [id] A symbol or a file, with its `tab` and the `line` that is marked.
 * @property {string} [tab]
 * @property {string} [line]
 * @property {string} [path] A folder, with `by` for its grouping.
 * @property {string} [by]
 * @property {string} [community]
 * @property {string} [view] `routes`, with a `query`, or `change`, with a `base`.
 * @property {string} [query]
 * @property {string} [base]
 *
 * @typedef {{name: string, route: Route}} Step
 */

/** @returns {Route} */
export const currentRoute = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/** @param {Route} route */
export function href(route) {
  const params = new URLSearchParams(Object.entries(route).filter(([, value]) => value));
  // A bare `#` would make the browser scroll before the position is remembered.
  return `#${params.toString().replaceAll('%2F', '/') || 'path='}`;
}

/**
 * Corrects the address of what is shown, without a step in the history.
 * @param {Route} route
 */
export const replaceRoute = (route) => history.replaceState(history.state, '', href(route));

/** @param {Group} group */
export const groupHref = ({ id, kind }) =>
  href({ file: { id }, folder: { path: id }, community: { community: id } }[kind]);

/**
 * A symbol's source, with a line marked if one is given.
 * @param {string} id
 * @param {number | null} [line]
 */
export const sourceHref = (id, line) => href({ id, line: line ? String(line) : '' });

/** @param {Site} site */
export const siteHref = (site) => sourceHref(site.symbol.id, site.line);

/**
 * @param {string} path
 * @param {string} [by]
 * @returns {Step[]}
 */
export function folderTrail(path, by) {
  const parts = path.split('/').filter(Boolean);
  return parts.map((name, index) => ({ name, route: { path: parts.slice(0, index + 1).join('/'), by } }));
}

/**
 * @param {Definition} symbol
 * @returns {Step[]}
 */
export function symbolTrail({ id, path, title }) {
  const steps = folderTrail(path);
  steps[steps.length - 1].route = { id: path };
  if (id !== path) steps.push({ name: title, route: { id } });
  return steps;
}
