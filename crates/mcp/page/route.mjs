// What is shown lives in the URL's hash, so back, forward, reload and links all work.

/** @typedef {{id?: string, tab?: string, path?: string, by?: string, community?: string}} Route */

/** @returns {Route} */
export const currentRoute = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/** @param {Route} route */
export function href(route) {
  const params = new URLSearchParams(Object.entries(route).filter(([, value]) => value));
  return `#${params.toString().replaceAll('%2F', '/')}`;
}

/** @param {import('./api.mjs').Group} group */
export const groupHref = ({ id, kind }) =>
  href({ file: { id }, folder: { path: id }, community: { community: id } }[kind]);

/**
 * Keeps the tab, so that one can walk the graph while looking at blast radii.
 * @param {string} id
 */
export const symbolHref = (id) => href({ id, tab: currentRoute().tab });

/**
 * The steps from the repository's root to what a route shows.
 * @param {Route} route
 * @param {import('./api.mjs').Definition} [symbol]
 * @returns {[string, Route][]}
 */
export function trail(route, symbol) {
  if (route.community) return [['communities', { by: 'community' }], [route.community, route]];
  const parts = (symbol?.path ?? route.path ?? '').split('/').filter(Boolean);
  /** @type {[string, Route][]} */
  const steps = parts.map((part, index) => {
    const path = parts.slice(0, index + 1).join('/');
    return [part, symbol?.path === path ? { id: path } : { path, by: route.by }];
  });
  return symbol && symbol.id !== symbol.path ? [...steps, [symbol.title, route]] : steps;
}
