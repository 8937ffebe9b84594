// The side panel: the list of an overview, or a symbol's card, source, blast radius and links.

import { Failure, tool } from './api.mjs';
import { byId, fill, h, note } from './dom.mjs';
import { counted, groupNamer, groupSize, groupTone, toneOf } from './labels.mjs';
import * as replies from './replies.mjs';
import { groupHref, href, symbolHref } from './route.mjs';

/** @typedef {import('./api.mjs').Definition} Definition */

const TABS = { source: 'Source', blast: 'Blast radius', links: 'Links' };
const FIRST_BUDGET = 8000;
/** The most that the server takes. */
const MAX_BUDGET = 200_000;

const head = h('div', { id: 'head' });
const card = h('div', { id: 'card', tabindex: '0' });
const tabs = h('nav', { id: 'tabs', 'aria-label': 'About this symbol' });
const body = h('div', { id: 'body', tabindex: '0' });
const tabLinks = Object.entries(TABS).map(([name, label]) => ({ name, link: tabs.appendChild(h('a', {}, label)) }));
byId('panel').append(head, card, tabs, body);

let subject = '';
let budget = FIRST_BUDGET;
/** Asked for once when the repository sets `require_reason`, and kept until the page is closed. */
let reason = '';
/** Counts requests, so that a slow answer cannot replace a newer one. */
let turn = 0;

/**
 * @param {string} title
 * @param {string} about
 * @param {import('./api.mjs').Group[]} groups
 */
export function showGroups(title, about, groups) {
  turn++;
  turnTo(title);
  card.hidden = tabs.hidden = true;
  fill(head, [title, about], () => [h('h1', {}, title), note(about)]);
  fill(body, groups, () => {
    const nameOf = groupNamer(groups);
    return groups.map((group) => {
      const link = entry(groupHref(group), groupTone(group), nameOf(group), groupSize(group));
      link.style.setProperty('--share', String(group.tokens / (groups[0].tokens || 1)));
      return link;
    });
  });
}

/**
 * @param {import('./api.mjs').Neighbourhood} view
 * @param {string | undefined} wanted The tab.
 * @returns {Promise<boolean>} Whether it is worth asking again.
 */
export async function showSymbol(view, wanted) {
  const { symbol } = view;
  const tab = wanted && Object.hasOwn(TABS, wanted) ? wanted : 'source';
  const mine = ++turn;
  const allowed = subject === `${tab} ${symbol.id}` ? budget : FIRST_BUDGET;
  const read = { targets: [symbol.id], budget: allowed };
  const [cardReply, reply] = await Promise.all([
    tool('cs_read', { ...read, level: 'card' }),
    tab === 'source' ? tool('cs_read', { ...read, level: 'source', reason: reason || undefined })
    : tab === 'blast' ? tool('cs_blast_radius', { symbol_name: symbol.id, budget: allowed })
    : null,
  ]);
  if (mine !== turn) return false;

  turnTo(`${tab} ${symbol.id}`);
  card.hidden = tabs.hidden = false;
  fill(head, symbol, () => [
    h('h1', {}, h('span', { class: 'kind', 'data-tone': toneOf(symbol.kind) }, symbol.kind), symbol.title),
    note(`${symbol.path}:${symbol.line}-${symbol.end_line}`),
  ]);
  fill(card, cardReply, () => (cardReply instanceof Failure ? [note(cardReply.text)] : replies.card(cardReply)));
  for (const { name, link } of tabLinks) {
    link.href = href({ id: symbol.id, tab: name });
    link.ariaCurrent = String(name === tab);
  }
  const again = () => showSymbol(view, tab);
  fill(body, [subject, budget, reply ?? view], () => {
    if (!reply) return links(view);
    if (reply instanceof Failure) {
      return reply.status === 403 && reply.message.includes('require_reason') ? reasonForm(again) : [note(reply.text)];
    }
    const [content, isCut] = tab === 'source'
      ? [replies.source(reply), (reply.items?.[0]?.end_line ?? 0) < symbol.end_line && reply.text.includes('\n… ')]
      : [replies.blastRadius(reply), /: (raise budget|offset=\d+)$|larger budget/m.test(reply.text)];
    return isCut ? [...content, more(again)] : content;
  });
  return [cardReply, reply].some((outcome) => outcome instanceof Failure && outcome.isTransient);
}

/** @param {string} next */
function turnTo(next) {
  if (next === subject) return;
  [subject, budget] = [next, FIRST_BUDGET];
  body.scrollTo(0, 0);
  card.scrollTo(0, 0);
}

/**
 * The canvas cannot be reached by keyboard or screen reader, so all that it shows is here as well.
 * @param {import('./api.mjs').Neighbourhood} view
 */
function links({ symbol: centre, members, dependents, dependencies, possible, remainder }) {
  /** @type {(symbol: Definition, detail: string) => HTMLElement} */
  const row = (symbol, detail) => entry(symbolHref(symbol.id), toneOf(symbol.kind), symbol.title, detail);
  /** @type {(title: string, side: import('./api.mjs').Side) => HTMLElement[]} */
  const side = (title, { nodes, total }) => [
    h('h3', {}, `${title} (${total > nodes.length ? `${nodes.length} of ` : ''}${total})`),
    ...nodes.map(({ symbol, edge, sites }) => row(symbol, `${edge} · ${counted(sites, 'site')}`)),
  ];
  return [
    ...(members.length ? [h('h3', {}, `Members (${members.length})`)] : []),
    ...members.map((member) => row(member, `${member.kind} · line ${member.line}`)),
    ...side('Used by', dependents),
    ...(possible.total ? side('Possibly used by', possible) : []),
    closing(centre, remainder),
    ...side('Uses', dependencies),
  ];
}

/**
 * Ends the lists of users, so that nobody takes a part for the whole.
 * @param {Definition} symbol
 * @param {import('./api.mjs').Remainder} remainder
 */
function closing(symbol, { imports, left_out, mentions, has_caveats }) {
  const parts = [];
  if (imports) parts.push(counted(imports, 'import'));
  if (mentions) parts.push(`${counted(mentions, 'mention')} in text`);
  if (left_out) parts.push(`${counted(left_out, 'site')} of the same name left out`);
  if (has_caveats) parts.push('possibly uses that the index cannot see');
  if (!parts.length) return note('No other uses.');
  const details = h('a', { href: href({ id: symbol.id, tab: 'blast' }) }, 'Details');
  return h('p', { class: 'note' }, `Also ${parts.join(', ')}. `, details);
}

/**
 * @param {string} to
 * @param {string} tone
 * @param {string} name
 * @param {string} detail
 */
const entry = (to, tone, name, detail) =>
  h('a', { class: 'entry', href: to, 'data-tone': tone }, h('span', { title: name }, name), h('small', {}, detail));

/** @param {() => void} again */
function more(again) {
  if (budget === MAX_BUDGET) return note('The rest is too long to show here.');
  const button = h('button', { type: 'button' }, 'Show more');
  button.addEventListener('click', () => {
    budget = Math.min(budget * 5, MAX_BUDGET);
    again();
  });
  return button;
}

/** @param {() => void} again */
function reasonForm(again) {
  const input = h('input', { 'aria-label': 'Reason', placeholder: 'Reason', required: '', pattern: '.*\\S.*' });
  const form = h('form', {}, input, h('button', {}, 'Show source'));
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    reason = input.value.trim();
    again();
  });
  return [note('This repository asks for a reason before it shows source (require_reason).'), form];
}
