// The lists of the panel, each of which goes on to its end.

import { h } from './dom.mjs';
import { TIES, toneOf } from './labels.mjs';
import { siteHref, sourceHref } from './route.mjs';
import { currentVisit } from './visit.mjs';

/** @import { Child } from './dom.mjs' */
/** @import { Definition, List, Site, Tests, Tie } from './views.d.mts' */

const FIRST_LENGTH = 40;
const GROWTH = 4;

/** How many entries the server has to give of each list, for the longest that is shown. */
export const listLimit = () => Math.max(FIRST_LENGTH, ...Object.values(currentVisit().lengths));

/** What decides how much of each list is built, besides the server's answer. */
export const listLengths = () => ({ ...currentVisit().lengths });

/**
 * @param {string} name
 * @param {number} length
 */
export function lengthen(name, length) {
  currentVisit().lengths[name] = length;
  dispatchEvent(new Event('refresh'));
}

/**
 * A heading and its entries, or nothing for an empty list.
 * @template Entry
 * @param {string} title
 * @param {List<Entry>} list
 * @param {(entry: Entry, previous: Entry | undefined) => HTMLElement} row It is a link, or holds one.
 * @returns {Child[]}
 */
export function section(title, { total, nodes }, row) {
  if (!total) return [];
  const length = currentVisit().lengths[title] ?? FIRST_LENGTH;
  const rows = nodes.slice(0, length).map((entry, index) => {
    const element = row(entry, nodes[index - 1]);
    const links = element.matches('a') ? [element] : [...element.querySelectorAll('a')];
    links.forEach((link, position) => link.setAttribute('data-key', `${title} ${index} ${position}`));
    return element;
  });
  const children = [h('h2', {}, `${title} (${total.toLocaleString('en')})`), ...rows];
  if (rows.length < total) {
    // It has the key of the first entry that it brings, which so gets the focus.
    const attributes = { type: 'button', 'data-key': `${title} ${rows.length} 0` };
    const button = h('button', attributes, `Show more (${(total - rows.length).toLocaleString('en')} left)`);
    button.addEventListener('click', () => lengthen(title, length * GROWTH));
    children.push(button);
  }
  return [h('section', { 'aria-label': title }, ...children)];
}

/**
 * @template Entry
 * @param {Entry[]} nodes
 * @returns {List<Entry>}
 */
export const whole = (nodes) => ({ total: nodes.length, nodes });

/**
 * @param {string} to
 * @param {string} tone
 * @param {string} name
 * @param {...Child} details
 */
export const entry = (to, tone, name, ...details) =>
  h('a', { class: 'entry', href: to, 'data-tone': tone }, h('span', { title: name }, name), h('small', {}, ...details));

/** @param {Definition} symbol */
export const symbolRow = (symbol) => entry(sourceHref(symbol.id), toneOf(symbol), symbol.title, `${symbol.path}:${symbol.line}`);

/**
 * Nothing for a sure use.
 * @param {Tie} tie
 * @param {string | null} [through]
 * @returns {Child[]}
 */
export function tieBadge(tie, through) {
  if (tie === 'sure') return [];
  const { word, meaning } = TIES[tie];
  return [h('span', { class: 'badge', 'data-tie': tie, title: meaning }, through ? `${word}: ${through}` : word)];
}

/**
 * A use, under its file's name if the one before is elsewhere.
 * @param {Site} site
 * @param {Site} [previous]
 */
export function siteRow(site, previous) {
  const name = site.symbol.id === site.path ? ' top level' : ` ${site.symbol.title}`;
  const link = h('a', { class: 'site', href: siteHref(site) }, h('small', {}, String(site.line)), name, ...tieBadge(site.tie, site.through));
  if (site.text) link.append(h('code', {}, site.text));
  return site.path === previous?.path ? link : h('div', {}, h('div', { class: 'path' }, site.path), link);
}

/**
 * @param {Tests} tests
 * @returns {Child[]}
 */
export function testSections({ reaching, guessed, commands }) {
  return [
    ...section('Tests', reaching, symbolRow),
    ...commands.map((command) => h('code', { class: 'command' }, command)),
    ...section('Tests with a like name', guessed, symbolRow),
  ];
}
