// The search box: `/` to reach it, arrows to choose, Enter to open, Escape to leave.

import { Failure, tool } from './api.mjs';
import { byId, h } from './dom.mjs';
import { symbolHref } from './route.mjs';

/** @typedef {import('./api.mjs').Item} Item */

const TYPING_PAUSE_MS = 120;
const MAX_HITS = 12;

const input = /** @type {HTMLInputElement} */ (byId('query'));
const [results, list] = [byId('results'), byId('hits')];

/** @type {Item[]} */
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
    timer = window.setTimeout(search, TYPING_PAUSE_MS);
  });
  input.addEventListener('focus', search);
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
    else if (hits.length) choose((chosen + hits.length + (event.key === 'ArrowDown' ? 1 : -1)) % hits.length);
  } else if (event.key === 'Enter') {
    // Enter can outrun the search, and must not open a hit for half of the word.
    const isCurrent = (!results.hidden && answered === input.value.trim()) || (await search());
    if (isCurrent && hits[chosen]) open(hits[chosen]);
  } else if (event.key === 'Escape') {
    if (results.hidden) input.blur();
    close();
  }
}

/** Says whether the list now shows the answer to this search. */
async function search() {
  clearTimeout(timer);
  const [query, mine] = [input.value.trim(), ++turn];
  if (!query) {
    close();
    return false;
  }
  const { items, remark } = await find(query);
  if (mine !== turn) return false;
  [hits, answered] = [items, query];
  byId('search-note').textContent = remark;
  list.replaceChildren(...hits.map(option));
  results.hidden = false;
  input.ariaExpanded = 'true';
  choose(0);
  return true;
}

/**
 * @param {string} query
 * @returns {Promise<{items: Item[], remark: string}>}
 */
async function find(query) {
  // A search by name does not look at paths.
  if (/[./]/.test(query)) {
    const reply = await tool('cs_search_symbols', { query, kind: 'file', limit: MAX_HITS });
    const items = reply instanceof Failure || remarkOf(reply.text) ? [] : (reply.items ?? []);
    if (items.length) return { items, remark: '' };
  }
  const reply = await tool('cs_search_symbols', { query, limit: MAX_HITS });
  if (reply instanceof Failure) return { items: [], remark: reply.text };
  // Hits in text can share the symbol around them.
  return { items: [...new Map(reply.items?.map((item) => [item.id, item])).values()], remark: remarkOf(reply.text) };
}

/**
 * The line with which a reply says that it holds only near misses.
 * @param {string} text
 */
const remarkOf = (text) => /^No (symbol|exact) match.*/.exec(text)?.[0] ?? '';

/**
 * @param {Item} item
 * @param {number} index
 */
function option(item, index) {
  const [name, place] = item.id === item.path
    ? [item.path.slice(item.path.lastIndexOf('/') + 1), item.path]
    : [item.id.slice(item.path.length + 1), `${item.path}:${item.line}`];
  const row = h('li', { id: `hit-${index}`, role: 'option' }, h('span', {}, name), h('small', {}, place));
  row.addEventListener('click', () => open(item));
  return row;
}

/** @param {number} index */
function choose(index) {
  chosen = index;
  [...list.children].forEach((row, at) => row.setAttribute('aria-selected', String(at === index)));
  input.setAttribute('aria-activedescendant', list.children[index]?.id ?? '');
  list.children[index]?.scrollIntoView({ block: 'nearest' });
}

/** @param {Item} item */
function open(item) {
  location.hash = symbolHref(item.id);
  input.blur();
}

function close() {
  turn++;
  clearTimeout(timer);
  results.hidden = true;
  input.ariaExpanded = 'false';
  input.removeAttribute('aria-activedescendant');
}
