// The search box: `/` to reach it, arrows to choose, Enter to open, Escape to leave.

import { Failure, view } from './api.mjs';
import { byId, h } from './dom.mjs';
import { sourceHref } from './route.mjs';

/** @import { Hit } from './views.d.mts' */

const TYPING_PAUSE_MS = 120;
const FIRST_HITS = 12;
const GROWTH = 4;

const input = /** @type {HTMLInputElement} */ (byId('query'));
const [results, list] = [byId('results'), byId('hits')];

/** @type {Hit[]} */
let hits = [];
/** The query that `hits` answers. */
let answered = '';
let chosen = 0;
let timer = 0;
/** Counts requests, so that a slow answer cannot replace a newer one or reopen a closed list. */
let turn = 0;

export function startSearch() {
  input.addEventListener('input', () => {
    turn++;
    clearTimeout(timer);
    timer = window.setTimeout(() => search(), TYPING_PAUSE_MS);
  });
  input.addEventListener('focus', () => search());
  input.addEventListener('blur', close);
  input.addEventListener('keydown', onKey);
  // Losing focus would close the list before the click lands.
  results.addEventListener('mousedown', (event) => event.preventDefault());
  document.addEventListener('keydown', (event) => {
    if (event.key !== '/' || event.ctrlKey || event.metaKey || event.target instanceof HTMLInputElement) return;
    event.preventDefault();
    input.focus();
    input.select();
  });
}

/** @param {KeyboardEvent} event */
async function onKey(event) {
  if (event.isComposing) return;
  if (event.key === 'ArrowDown' || event.key === 'ArrowUp') {
    event.preventDefault();
    if (results.hidden) await search();
    else step(event.key === 'ArrowDown' ? 1 : -1);
  } else if (event.key === 'Enter') {
    // Enter can outrun the search, and must not open a hit for half of the word.
    const isCurrent = (!results.hidden && answered === input.value.trim()) || (await search());
    if (isCurrent) take(chosen);
  } else if (event.key === 'Escape') {
    if (results.hidden) input.blur();
    close();
  }
}

/** Says whether the list now shows the answer to this search. */
async function search(limit = FIRST_HITS) {
  clearTimeout(timer);
  const [query, mine] = [input.value.trim(), ++turn];
  if (!query) {
    close();
    return false;
  }
  const answer = await view('search', { query, limit });
  if (mine !== turn) return false;
  const isFailure = answer instanceof Failure;
  [hits, answered] = [isFailure ? [] : answer.hits, query];
  byId('search-note').textContent = isFailure ? answer.text : remarkOn(answer);
  const rows = hits.map(describe);
  if (!isFailure && answer.has_more) rows.push([h('span', { class: 'more' }, 'More results')]);
  list.replaceChildren(...rows.map(option));
  results.hidden = false;
  list.hidden = !rows.length;
  input.setAttribute('aria-expanded', String(rows.length > 0));
  choose(0);
  return true;
}

/** @param {import('./views.d.mts').Search} answer */
function remarkOn({ hits, is_near_miss }) {
  if (is_near_miss) return 'Nothing matches. The nearest names:';
  return hits.length ? '' : 'No symbol, route or file matches.';
}

/** @param {Hit} hit */
function describe({ symbol, line }) {
  const place = symbol.id === symbol.path && !line ? symbol.path : `${symbol.path}:${line ?? symbol.line}`;
  return [h('span', {}, symbol.title), h('small', {}, `${symbol.kind} · ${place}`)];
}

/**
 * @param {HTMLElement[]} content
 * @param {number} index
 */
function option(content, index) {
  const row = h('li', { id: `hit-${index}`, role: 'option' }, ...content);
  row.addEventListener('click', () => take(index));
  return row;
}

/** @param {1 | -1} direction */
function step(direction) {
  const count = list.children.length;
  if (count) choose((chosen + count + direction) % count);
}

/** @param {number} index */
function choose(index) {
  chosen = index;
  [...list.children].forEach((row, at) => row.setAttribute('aria-selected', String(at === index)));
  input.setAttribute('aria-activedescendant', list.children[index]?.id ?? '');
  list.children[index]?.scrollIntoView({ block: 'nearest' });
}

/**
 * Opens a hit. The row after the last one asks for more.
 * @param {number} index
 */
async function take(index) {
  const hit = hits[index];
  if (hit) {
    input.blur();
    location.hash = sourceHref(hit.symbol.id, hit.line);
  } else if (index > 0 && (await search(index * GROWTH))) {
    choose(index);
  }
}

function close() {
  turn++;
  clearTimeout(timer);
  results.hidden = true;
  input.setAttribute('aria-expanded', 'false');
  input.removeAttribute('aria-activedescendant');
}
