// Shows what the URL names, and shows it again whenever the index changes.

import * as api from './api.mjs';
import { draw } from './canvas.mjs';
import { byId, fill, h } from './dom.mjs';
import { drawNeighbourhood, drawOverview } from './drawings.mjs';
import { compact } from './labels.mjs';
import { showGroups, showSymbol } from './panel.mjs';
import { currentRoute, href, trail } from './route.mjs';
import { startSearch } from './search.mjs';

/** @typedef {import('./route.mjs').Route} Route */

const POLL_MS = 1000;

let repository = 'repository';
/** @type {number | undefined} The revision on show. Forgetting it makes the next poll draw again. */
let revision;
/** Counts requests, so that a slow answer cannot replace a newer one. */
let turn = 0;

startSearch();
window.addEventListener('hashchange', show);
follow();

async function follow() {
  for (;;) {
    while (document.hidden) {
      await new Promise((wake) => document.addEventListener('visibilitychange', wake, { once: true }));
    }
    await poll().catch(reportError);
    await new Promise((wake) => setTimeout(wake, POLL_MS));
  }
}

async function poll() {
  const summary = await api.summary();
  const state = summary instanceof api.Failure ? (summary.status ? 'Error' : 'Offline') : 'Live';
  byId('live').dataset.state = state;
  fill(byId('live'), state, () => [state]);
  if (summary instanceof api.Failure) {
    // What is drawn stays useful while the server is away, but its own complaint has to be read.
    if (summary.status || !turn) byId('message').textContent = summary.text;
    revision = undefined;
    return;
  }
  repository = summary.name ?? repository;
  const counts = { files: summary.files, sent: summary.tokens_sent, saved: summary.tokens_saved };
  for (const [id, count] of Object.entries(counts)) {
    fill(byId(id), count, () => [count === null ? '–' : count < 100_000 ? count.toLocaleString('en') : compact(count)]);
  }
  if (summary.revision === revision) return;
  revision = summary.revision;
  await show();
}

async function show() {
  const [route, mine] = [currentRoute(), ++turn];
  const { id, path = '', by = '', community } = route;
  const view = await (id ? neighbourhood(id) : api.overview(community ? { community } : { path, by }));
  if (mine !== turn) return;
  if (view instanceof api.Failure) {
    if (view.isTransient) revision = undefined;
    frame(route, view.text);
    draw('', []);
    showGroups(id ?? repository, 'Nothing to show here. Search, or go back.', []);
  } else if ('symbol' in view) {
    // A line number goes stale with the next edit, and an id does not.
    if (view.symbol.id !== id) history.replaceState(null, '', href({ ...route, id: view.symbol.id }));
    frame(currentRoute(), '', view.symbol);
    draw(view.symbol.id, drawNeighbourhood(view));
    if (await showSymbol(view, route.tab)) revision = undefined;
  } else {
    const empty = path || community ? 'No indexed source files here.' : 'No source files yet. Add one and it appears.';
    frame(route, view.total ? '' : empty);
    draw(href(route), drawOverview(view));
    showGroups(community ?? (path || repository), describe(route, view), view.nodes);
  }
}

/**
 * Also takes `path:line`, as the tools print it, for the symbol around that line.
 * @param {string} target
 */
async function neighbourhood(target) {
  const view = await api.neighbourhood(target);
  if (!(view instanceof api.Failure) || view.status !== 404 || !/:\d+$/.test(target)) return view;
  const card = await api.tool('cs_read', { targets: [target], level: 'card' });
  if (card instanceof api.Failure) return card;
  return card.items?.length === 1 ? api.neighbourhood(card.items[0].id) : view;
}

/**
 * @param {Route} route
 * @param {api.Overview} overview
 */
function describe({ by, community }, { total, nodes }) {
  const what = community ? 'The files of this community'
    : by === 'community' ? 'Groups of files that use each other, each named after its most central file'
    : 'Folders and files';
  return `${what}, by size in tokens.${total > nodes.length ? ` These are the largest ${nodes.length} of ${total}.` : ''}`;
}

/**
 * Sets what surrounds the drawing.
 * @param {Route} route
 * @param {string} message
 * @param {api.Definition} [symbol]
 */
function frame(route, message, symbol) {
  /** @type {[string, Route][]} */
  const steps = [[repository, {}], ...trail(route, symbol)];
  fill(byId('trail'), steps, () => steps.map(([name, to]) => h('a', { href: href(to) }, name)));
  document.title = `${steps[steps.length - 1][0]} · ContextSliver`;
  byId('message').textContent = message;
  const mode = route.id ? '' : route.community || route.by === 'community' ? 'community' : 'folder';
  for (const by of ['folder', 'community']) {
    byId(`by-${by}`).ariaCurrent = String(by === mode);
    byId(`by-${by}`).setAttribute('href', href({ path: route.path, by: by === 'community' ? by : '' }));
  }
}
