// A symbol's source, with its names as links and one line marked.

import { Failure, view } from './api.mjs';
import { h } from './dom.mjs';
import { lengthen } from './lists.mjs';
import { givenReason, reasonForm } from './reason.mjs';
import { currentRoute, replaceRoute, sourceHref } from './route.mjs';
import { currentVisit } from './visit.mjs';

/** @import { Route } from './route.mjs' */
/** @import { Content } from './screen.mjs' */
/** @import { Definition, Part, Source } from './views.d.mts' */
/** @import { Visit } from './visit.mjs' */
/** @typedef {Source['lines'][number]} Line */

const FIRST_LINES = 1000;
const GROWTH = 4;

/** @type {WeakMap<Visit, string>} The text of the marked line, by which it is found again after an edit. */
const markedTexts = new WeakMap();

/**
 * @param {Definition} symbol
 * @param {Route} route
 * @returns {Promise<Content | Failure>}
 */
export async function sourceTab(symbol, route) {
  const visit = currentVisit();
  const limit = visit.lengths.lines ?? FIRST_LINES;
  const wanted = /^\d{1,8}$/.test(route.line ?? '') ? Number(route.line) : 0;
  const source = await view('source', { id: symbol.id, line: wanted, limit, reason: givenReason() });
  if (source instanceof Failure) return source.needsReason ? { data: 'reason', build: reasonForm } : source;
  const marked = followMark(source, wanted, visit);
  if (marked !== wanted && visit === currentVisit() && currentRoute().line) {
    const moved = { ...route, line: String(marked) };
    replaceRoute(moved);
    return sourceTab(symbol, moved);
  }
  return { data: [source, marked], build: () => listing(source, marked, limit) };
}

/** @param {Line} line */
const textOf = ({ parts }) => parts.map(({ text }) => text).join('');

/**
 * The nearest line that reads as the marked one did. If that line itself was edited, its number stays.
 * @param {Source} source
 * @param {number} wanted
 * @param {Visit} visit
 */
function followMark({ lines }, wanted, visit) {
  const alike = lines.filter((line) => textOf(line) === markedTexts.get(visit));
  alike.sort((a, b) => Math.abs(a.number - wanted) - Math.abs(b.number - wanted));
  const marked = alike[0] ?? lines.find(({ number }) => number === wanted);
  if (marked) markedTexts.set(visit, textOf(marked));
  return marked?.number ?? wanted;
}

/**
 * @param {Source} source
 * @param {number} marked
 * @param {number} limit
 */
function listing({ first, last, lines }, marked, limit) {
  /** @param {string} label */
  const more = (label) => {
    const button = h('button', { type: 'button', 'data-key': label }, label);
    button.addEventListener('click', () => lengthen('lines', limit * GROWTH));
    return button;
  };
  return [
    ...(lines[0].number > first ? [more('Show earlier lines')] : []),
    h('div', { class: 'source' }, ...lines.map((line) => row(line, line.number === marked))),
    ...(lines[lines.length - 1].number < last ? [more('Show later lines')] : []),
  ];
}

/**
 * @param {Line} line
 * @param {boolean} isMarked
 */
function row({ number, parts, also }, isMarked) {
  /** @param {Part} part */
  const piece = ({ text, to }) => (to ? h('a', { href: sourceHref(to), 'data-key': `line ${number} ${to}` }, text) : text);
  const element = h('div', { 'data-line': String(number) }, h('span', { class: 'text' }, ...parts.map(piece)));
  element.append(...also.map((part) => h('small', { class: 'also' }, piece(part))));
  if (isMarked) {
    element.className = 'marked';
    element.tabIndex = -1;
    element.dataset.key = 'marked line';
    element.setAttribute('aria-current', 'location');
  }
  return element;
}
