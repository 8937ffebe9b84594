// A symbol or a file: its neighbours, its card, and one of its tabs.

import { Failure, view } from './api.mjs';
import { h, note } from './dom.mjs';
import { drawNeighbourhood } from './drawings.mjs';
import { fateOf } from './fate.mjs';
import { toneOf } from './labels.mjs';
import { listLimit } from './lists.mjs';
import { currentRoute, folderTrail, href, replaceRoute, sourceHref, symbolTrail } from './route.mjs';
import { emptyScreen, heading } from './screen.mjs';
import { sourceTab } from './source-tab.mjs';
import { blastTab, linksTab } from './use-tabs.mjs';
import { currentVisit } from './visit.mjs';

/** @import { Child } from './dom.mjs' */
/** @import { Fate, Sighting } from './fate.mjs' */
/** @import { Route } from './route.mjs' */
/** @import { Content, Screen } from './screen.mjs' */
/** @import { Card, Definition, Whereabouts } from './views.d.mts' */
/** @import { Visit } from './visit.mjs' */

const TABS = { source: 'Source', blast: 'Blast radius', links: 'Links' };

/** @type {Map<string, Sighting>} By id. */
const sightings = new Map();
/** @type {WeakMap<Visit, Fate>} A rename that was followed is told for as long as the reader stays. */
const followed = new WeakMap();

/**
 * @param {string} id
 * @param {Route} route
 * @returns {Promise<Screen>}
 */
export async function symbolScreen(id, route) {
  const visit = currentVisit();
  const now = await view('symbol', { id });
  if (now instanceof Failure) return failed(id, now);
  const { symbol, file } = now;
  if (!symbol) return missing(id, route, now, visit);

  // A half-typed file may lack symbols that will come back, and would then pass for new.
  if (!file?.problem || !sightings.has(symbol.id)) sightings.set(symbol.id, { symbol, siblings: file?.ids ?? [] });
  // A line number goes stale with the next edit, and an id does not.
  if (symbol.id !== id) route = corrected(visit, { ...route, id: symbol.id, line: /:(\d+)[-:\d]*$/.exec(id)?.[1] });
  const problem = file?.problem ? { text: `${file.path} could be read only in part (${file.problem}), so something may be missing.` } : undefined;
  const fate = problem ?? followed.get(visit);
  return { ...(await found(symbol, now.card, route)), notice: fate && notice(fate) };
}

/**
 * The URL stays, so the symbol is shown again as soon as it is back. Until then its file is.
 * @param {string} id
 * @param {Route} route
 * @param {Whereabouts} now
 * @param {Visit} visit
 * @returns {Promise<Screen>}
 */
async function missing(id, route, now, visit) {
  const fate = fateOf(id, now, sightings.get(id));
  if (fate.successor) {
    followed.set(visit, fate);
    return symbolScreen(fate.successor.id, corrected(visit, { ...route, id: fate.successor.id }));
  }
  followed.delete(visit);
  if (!now.file) {
    const folder = h('a', { href: href({ path: now.folder }) }, `Open ${now.folder || 'the repository'}`);
    return { ...emptyScreen(folderTrail(now.folder), id, fate.text), notice: notice(fate, folder) };
  }
  const file = await view('symbol', { id: now.file.path });
  if (file instanceof Failure || !file.symbol) return { ...emptyScreen([], id, fate.text), shouldRetry: true };
  const line = route.line ?? String(sightings.get(id)?.symbol.line ?? '');
  return { ...(await found(file.symbol, null, { ...route, line })), notice: notice(fate) };
}

/**
 * @param {Definition} symbol
 * @param {Card | null} card
 * @param {Route} route
 * @returns {Promise<Screen>}
 */
async function found(symbol, card, route) {
  const tab = route.tab && Object.hasOwn(TABS, route.tab) ? route.tab : 'source';
  const [neighbourhood, ownBody] = await Promise.all([
    view('neighbourhood', { id: symbol.id, limit: listLimit() }),
    tab === 'source' ? sourceTab(symbol, route) : tab === 'blast' ? blastTab(symbol) : undefined,
  ]);
  if (neighbourhood instanceof Failure) return failed(symbol.id, neighbourhood);
  const body = ownBody ?? linksTab(neighbourhood);
  const cardRows = card ? rowsOf(card) : [];
  const { line } = currentRoute();
  return {
    trail: symbolTrail(symbol),
    head: { data: symbol, build: () => head(symbol) },
    card: cardRows.length ? { data: cardRows, build: () => cardRows.map((row) => h('div', {}, row)) } : undefined,
    tabs: { data: [symbol.id, tab, line], build: () => tabLinks({ id: symbol.id, line }, tab) },
    body: body instanceof Failure ? { data: body, build: () => [note(body.text)] } : body,
    drawing: { place: symbol.id, parts: (room) => drawNeighbourhood(neighbourhood, room) },
    shouldRetry: body instanceof Failure && body.isTransient,
  };
}

/**
 * @param {string} id
 * @param {Failure} failure
 * @returns {Screen}
 */
const failed = (id, failure) => ({ ...emptyScreen([], id, failure.text), shouldRetry: failure.status !== 403 && failure.status !== 400 });

/**
 * Changes the URL, unless the reader has gone elsewhere while the answer was on its way.
 * @param {Visit} visit
 * @param {Route} route
 */
function corrected(visit, route) {
  if (visit === currentVisit()) replaceRoute(route);
  return route;
}

/**
 * @param {Fate} fate
 * @param {...Child} more
 * @returns {Content}
 */
function notice({ text, guess }, ...more) {
  const links = guess ? [h('a', { href: sourceHref(guess.id) }, guess.title), '. '] : [];
  return { data: [text, guess], build: () => [h('p', { 'data-tone': 'other' }, `${text} `, ...links, ...more)] };
}

/** @param {Definition} symbol */
function head(symbol) {
  const kind = h('span', { class: 'kind', 'data-tone': toneOf(symbol) }, symbol.kind);
  const place = h('a', { href: sourceHref(symbol.path, symbol.line), 'data-key': 'file' }, `${symbol.path}:${symbol.line}-${symbol.end_line}`);
  return [heading(symbol.title, kind), h('p', { class: 'note' }, place)];
}

/** @param {Card} card */
function rowsOf({ signature, doc, written_summary, guards, effects }) {
  const rows = [signature, doc, written_summary ?? '', guards.join('; ')];
  if (effects.length) rows.push(`effects: ${effects.join(', ')}`);
  return rows.filter(Boolean);
}

/**
 * @param {Route} route
 * @param {string} current
 */
function tabLinks(route, current) {
  return Object.entries(TABS).map(([tab, label]) =>
    h('a', { href: href({ ...route, tab }), 'aria-current': String(tab === current), 'data-key': `tab ${tab}` }, label),
  );
}
