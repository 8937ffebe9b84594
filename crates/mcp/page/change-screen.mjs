// The present change, for one who watches an agent work: what is broken, what has changed, and what that reaches.

import { Failure, view } from './api.mjs';
import { fieldForm, h, note } from './dom.mjs';
import { drawColumns } from './drawings.mjs';
import { counted, sentence } from './labels.mjs';
import { listLengths, listLimit, section, siteRow, testSections, tieBadge } from './lists.mjs';
import { href, siteHref, sourceHref } from './route.mjs';
import { heading } from './screen.mjs';

/** @import { Arrow } from './drawings.mjs' */
/** @import { Route } from './route.mjs' */
/** @import { Screen } from './screen.mjs' */
/** @import { BrokenLine, Change, ChangedSymbol, Site } from './views.d.mts' */

/** So many users of each change are drawn, which leaves room for several changes. */
const USERS_DRAWN = 3;

/**
 * @param {Route} route
 * @returns {Promise<Screen>}
 */
export async function changeScreen(route) {
  const { base = '' } = route;
  const chooser = () =>
    fieldForm({ label: 'Compare with', value: base, placeholder: 'HEAD, or main... for a whole branch', action: 'Compare' }, (typed) => {
      location.hash = href({ view: 'change', base: typed });
    });
  const frame = {
    trail: [{ name: 'change', route }],
    head: { data: base, build: () => [heading('The present change'), chooser()] },
  };
  const change = await view('change', { base, limit: listLimit() });
  if (change instanceof Failure) return { ...frame, message: sentence(change.text) };
  const verdict = verdictOf(change);
  return {
    ...frame,
    notice: { data: verdict, build: () => [h('p', { 'data-tone': change.broken.total ? 'broken' : 'function' }, verdict)] },
    body: { data: [change, listLengths()], build: () => lists(change) },
    message: change.changes.total ? '' : 'Edit a file and it appears here.',
    drawing: { place: href(route), parts: (room) => drawColumns(['Reached', 'Changed'], arrows(change), room) },
  };
}

/** @param {Change} change */
function verdictOf({ between, broken, possibly_broken, changes }) {
  if (!changes.total) return `No indexed code differs between ${between}.`;
  const size = `${counted(changes.total, 'change')} between ${between}.`;
  if (broken.total) return `${counted(broken.total, 'line')} broken. ${size}`;
  return `Nothing ${possibly_broken.total ? 'surely ' : ''}broken, though types are not checked. ${size}`;
}

/** @param {Change} change */
function lists(change) {
  return [
    ...section('Broken', change.broken, brokenRow),
    ...section('Possibly broken', change.possibly_broken, brokenRow),
    ...section('Old names in text', change.old_names, brokenRow),
    ...section('Changes', change.changes, changeRow),
    ...testSections(change.tests),
    ...change.caveats.map((caveat) => note(sentence(caveat))),
  ];
}

/**
 * @param {BrokenLine} line
 * @param {BrokenLine} [previous]
 */
function brokenRow({ cause, site }, previous) {
  if (cause === previous?.cause) return siteRow(site, previous.site);
  return h('div', {}, h('p', { class: 'cause' }, cause), siteRow(site));
}

/** @param {ChangedSymbol} change */
function changeRow({ symbol, exists, kind, was, line, added, removed, lines, users, possible_users }) {
  const name = exists ? h('a', { href: sourceHref(symbol.id, line) }, symbol.title) : h('del', {}, symbol.title);
  const size = added || removed ? ` +${added} −${removed}` : '';
  const row = h('div', { class: 'change' }, h('div', {}, h('span', { class: 'badge' }, kind), ' ', name, h('small', {}, ` ${symbol.path}${size}`)));
  if (was) row.append(note(`${kind === 'exports' ? 'No longer exported' : 'Was'}: ${was}`));
  for (const { number, text } of lines) row.append(h(number ? 'ins' : 'del', { class: 'edited' }, `${number ? '+' : '−'} ${text}`));
  if (users && (users.total || possible_users)) {
    const all = `${counted(users.total, 'use')}${possible_users ? `, ${possible_users} possible` : ''}`;
    const links = users.nodes.flatMap((site) => [h('a', { href: siteHref(site) }, site.symbol.title), ...tieBadge(site.tie), ', ']);
    row.append(h('p', { class: 'note' }, 'Reaches ', ...links, h('a', { href: href({ id: symbol.id, tab: 'blast' }) }, `in all ${all}`)));
  }
  return row;
}

/**
 * @param {Change} change
 * @returns {Arrow[]}
 */
function arrows({ broken, changes }) {
  const brokenIds = new Set(broken.nodes.map(({ site }) => site.symbol.id));
  /** @param {Site} site */
  const userBox = ({ symbol, line }) => ({ symbol, line, isBroken: brokenIds.has(symbol.id) });
  /** @type {Arrow[]} */
  const arrows = broken.nodes.slice(0, 2 * USERS_DRAWN).map(({ site, subject }) => ({
    from: userBox(site),
    to: changes.nodes.find(({ symbol }) => symbol.title === subject || symbol.id === subject),
  }));
  for (const { symbol, line, users } of changes.nodes) {
    const to = { symbol, line };
    const others = (users?.nodes ?? []).filter((site) => site.symbol.id !== symbol.id);
    arrows.push({ to }, ...others.slice(0, USERS_DRAWN).map((site) => ({ from: userBox(site), to, tie: site.tie })));
  }
  return arrows;
}
