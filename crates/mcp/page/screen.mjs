// Puts a screen's parts in their places on the page. Each kind of route has a module that makes its screen.

import { draw } from './canvas.mjs';
import { byId, fill, h } from './dom.mjs';
import { href } from './route.mjs';

/** @import { Child } from './dom.mjs' */
/** @import { Drawing } from './canvas.mjs' */
/** @import { Route, Step } from './route.mjs' */

/**
 * @typedef {object} Content Elements that are built again only when their `data` differs.
 * @property {unknown} data
 * @property {() => Child[]} build
 *
 * @typedef {object} Screen
 * @property {Step[]} trail The steps after the repository's root.
 * @property {Content} head
 * @property {Content} [notice] What has happened to the thing that the URL names.
 * @property {Content} [card]
 * @property {Content} [tabs]
 * @property {Content} [body]
 * @property {Drawing} [drawing]
 * @property {string} [message] Stands in place of a drawing.
 * @property {boolean} [shouldRetry] Whether a part is missing for a cause that may pass.
 */

/**
 * @param {string} title
 * @param {...Child} rest
 */
export const heading = (title, ...rest) => h('h1', { tabindex: '-1', 'data-key': 'heading' }, ...rest, title);

/**
 * @param {Step[]} trail
 * @param {string} title
 * @param {string} message
 * @returns {Screen}
 */
export const emptyScreen = (trail, title, message) => ({ trail, message, head: { data: title, build: () => [heading(title)] } });

/**
 * @param {Screen} screen
 * @param {Route} route
 * @param {string} repository
 */
export function present(screen, route, repository) {
  const steps = [{ name: repository, route: {} }, ...screen.trail];
  fill(byId('trail'), steps, () => steps.map((step, index) => h('a', { href: href(step.route), 'data-key': `trail ${index}` }, step.name)));
  document.title = `${steps[steps.length - 1].name} · ContextSliver`;
  markSection(route);
  for (const part of /** @type {const} */ (['head', 'notice', 'card', 'tabs', 'body'])) {
    const content = screen[part];
    byId(part).hidden = !content;
    fill(byId(part), content ? [content.data] : null, content?.build ?? (() => []));
  }
  byId('message').textContent = screen.message ?? '';
  draw(screen.drawing);
}

/** @param {Route} route */
function markSection(route) {
  const grouping = route.community || route.by === 'community' ? 'communities' : 'folders';
  const current = route.id ? '' : (route.view ?? grouping);
  const sections = {
    folders: { path: route.path },
    communities: { path: route.path, by: 'community' },
    routes: { view: 'routes' },
    change: { view: 'change' },
  };
  for (const [name, to] of Object.entries(sections)) {
    byId(`to-${name}`).setAttribute('aria-current', String(name === current));
    byId(`to-${name}`).setAttribute('href', href(to));
  }
}
