// The two tabs that list uses: the blast radius, by line, and the links, by symbol.

import { Failure, view } from './api.mjs';
import { h, note } from './dom.mjs';
import { counted, sentence, toneOf } from './labels.mjs';
import { entry, listLengths, listLimit, section, siteRow, symbolRow, testSections, tieBadge, whole } from './lists.mjs';
import { givenReason } from './reason.mjs';
import { href, sourceHref } from './route.mjs';

/** @import { Content } from './screen.mjs' */
/** @import { Blast, Definition, Neighbour, Neighbourhood } from './views.d.mts' */

/**
 * @param {Definition} symbol
 * @returns {Promise<Content | Failure>}
 */
export async function blastTab(symbol) {
  const blast = await view('blast', { id: symbol.id, limit: listLimit(), reason: givenReason() });
  if (blast instanceof Failure) return blast;
  return { data: [blast, listLengths()], build: () => blastLists(symbol, blast) };
}

/**
 * @param {Definition} symbol
 * @param {Blast} blast
 */
function blastLists(symbol, blast) {
  return [
    ...(blast.uses.total ? section('Uses', blast.uses, siteRow) : [note('No product code is known to use it.')]),
    ...section(toneOf(symbol) === 'function' ? 'Overridden by' : 'Subtypes', blast.derived, symbolRow),
    ...section('Possible uses', blast.possible, siteRow),
    ...section('Routes that reach it', blast.routes, symbolRow),
    ...section('Users of its users', blast.further, symbolRow),
    ...testSections(blast.tests),
    ...section('Uses in tests', blast.uses_in_tests, siteRow),
    ...section('Imports', blast.imports, siteRow),
    ...section('Documents', blast.docs, siteRow),
    ...section('Files that mention its name', blast.mentions, siteRow),
    ...section('Same name, probably unrelated', blast.unlikely, siteRow),
    ...blast.caveats.map((caveat) => note(sentence(caveat))),
  ];
}

/**
 * The canvas cannot be reached by keyboard or screen reader, so all that it shows is here as well.
 * @param {Neighbourhood} neighbourhood
 * @returns {Content}
 */
export function linksTab(neighbourhood) {
  const { members, dependents, dependencies, possible } = neighbourhood;
  const build = () => [
    ...section('Used by', dependents, neighbourRow),
    ...section('Possibly used by', possible, neighbourRow),
    closing(neighbourhood),
    ...section('Uses', dependencies, neighbourRow),
    ...section('Members', whole(members), memberRow),
  ];
  return { data: [neighbourhood, listLengths()], build };
}

/** @param {Definition} member */
const memberRow = (member) => entry(sourceHref(member.id), toneOf(member), member.title, `${member.kind} · line ${member.line}`);

/** @param {Neighbour} neighbour */
const neighbourRow = ({ symbol, line, edge, sites, tie }) =>
  entry(sourceHref(symbol.id, line), toneOf(symbol), symbol.title, ...tieBadge(tie), ` ${edge} · ${counted(sites, 'site')}`);

/**
 * Ends the lists of users, so that nobody takes a part for the whole.
 * @param {Neighbourhood} neighbourhood
 */
function closing({ symbol, dependents, possible, remainder: { imports, left_out, mentions, has_caveats } }) {
  const parts = [];
  if (imports) parts.push(counted(imports, 'import'));
  if (mentions) parts.push(`${counted(mentions, 'mention')} in text`);
  if (left_out) parts.push(`${counted(left_out, 'site')} of the same name left out`);
  if (has_caveats) parts.push('possibly uses that the index cannot see');
  if (!parts.length) return note(dependents.total || possible.total ? 'No other uses.' : 'Nothing uses it.');
  const details = h('a', { href: href({ id: symbol.id, tab: 'blast' }), 'data-key': 'details' }, 'Details');
  return h('p', { class: 'note' }, `Also ${parts.join(', ')}. `, details);
}
