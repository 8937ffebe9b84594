// Remembers, for each entry of the browser's history, how far its lists were opened and where the reader was.

import { byId, findByKey, focusKey } from './dom.mjs';

/**
 * @typedef {object} Visit
 * @property {Record<string, number>} lengths Of the lists that were made longer, by name.
 * @property {{page: number, panel: number, focus?: string}} [position] Where the reader left it.
 */

/** @type {Map<string, Visit>} */
const visits = new Map();
history.scrollRestoration = 'manual';

/** The visit of the present entry, which is new unless the reader came by Back or Forward. */
export function currentVisit() {
  if (!history.state?.visit) history.replaceState({ visit: `${Date.now()} ${visits.size}` }, '');
  const visit = visits.get(history.state.visit) ?? { lengths: {} };
  visits.set(history.state.visit, visit);
  return visit;
}

/** @param {Visit} visit */
export function savePosition(visit) {
  visit.position = { page: scrollY, panel: byId('body').scrollTop, focus: focusKey() };
}

/**
 * Puts the reader back where they were, or else at the marked line or the start of a new view.
 * @param {Visit} visit
 * @param {string | undefined} focusBefore What had the focus when the reader asked for this view.
 */
export function arrive({ position }, focusBefore) {
  const heading = document.querySelector('h1');
  if (position) {
    focus((position.focus && findByKey(position.focus)) || heading);
    byId('body').scrollTo(0, position.panel);
    scrollTo(0, position.page);
    return;
  }
  byId('body').scrollTo(0, 0);
  // One who switches tabs stays on them, and expects nothing else to move.
  const tab = focusBefore?.startsWith('tab ') ? findByKey(focusBefore) : null;
  if (!tab) scrollTo(0, 0);
  const marked = /** @type {HTMLElement | null} */ (document.querySelector('.marked'));
  marked?.scrollIntoView({ block: 'center', inline: 'start' });
  focus(tab ?? marked ?? heading);
}

/** @param {HTMLElement | null} element */
function focus(element) {
  // A slow answer must not take the keyboard from one who has begun to search.
  if (document.activeElement !== byId('query')) element?.focus({ preventScroll: true });
}
