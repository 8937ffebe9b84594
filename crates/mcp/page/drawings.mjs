// Turns a view's JSON into Cytoscape elements.

import { clip, counted, groupNamer, groupSize, groupTone, toneOf } from './labels.mjs';
import { groupHref } from './route.mjs';

/** @typedef {import('cytoscape').ElementDefinition} Part */

const BOX_WIDTH = 250;
const BOX_CHARS = 31;
const CENTRE_CHARS = 20;
/** Between the centre's box and a column. */
const ARROW_LENGTH = 70;
const ROW = 40;

/**
 * Circles whose area follows the tokens that they hold.
 * @param {import('./api.mjs').Overview} overview
 * @returns {Part[]}
 */
export function drawOverview({ nodes, links }) {
  const nameOf = groupNamer(nodes);
  const mostTokens = Math.max(1, ...nodes.map(({ tokens }) => tokens));
  const mostSites = Math.max(1, ...links.map(({ sites }) => sites));
  const widest = nodes.length > 24 ? 50 : 76;
  const circles = nodes.map((group) => ({
    classes: 'group',
    data: {
      id: `group ${group.id}`,
      label: clip(nameOf(group), 24),
      size: 14 + widest * Math.sqrt(group.tokens / mostTokens),
      tone: groupTone(group),
      hint: `${group.id} · ${groupSize(group)}`,
      href: groupHref(group),
    },
  }));
  const arrows = links.map(({ from, to, sites }) => ({
    data: {
      id: JSON.stringify([from, to]),
      source: `group ${from}`,
      target: `group ${to}`,
      width: 1 + 4 * Math.sqrt(sites / mostSites),
    },
  }));
  return [...circles, ...arrows];
}

/**
 * Three columns, with every arrow running from a user on the left to what it uses on the right.
 * @param {import('./api.mjs').Neighbourhood} neighbourhood
 * @returns {Part[]}
 */
export function drawNeighbourhood({ symbol, dependents, dependencies, possible, remainder }) {
  const label = wrap(symbol, CENTRE_CHARS);
  const boxWidth = Math.max(110, 30 + 9 * Math.max(...label.split('\n').map((line) => line.length)));
  const reach = (boxWidth + BOX_WIDTH) / 2 + ARROW_LENGTH;
  const rows = Math.max(dependents.nodes.length, dependencies.nodes.length, 1);
  const pitch = rows > 12 ? ROW : ROW * 1.2;
  /**
   * @param {string} heading
   * @param {import('./api.mjs').Side} side
   * @param {-1 | 1} direction
   * @param {string[]} doubts
   * @returns {Part[]}
   */
  const column = (heading, { nodes, total }, direction, doubts) => {
    const at = (/** @type {number} */ row) => ({ x: direction * reach, y: (row - (nodes.length - 1) / 2) * pitch });
    const count = total > nodes.length ? `${nodes.length} of ${total}` : total || 'none resolved';
    const parts = nodes.flatMap(({ symbol: neighbour, sites, edge }, row) => {
      // One symbol can be on both sides.
      const id = `${heading} ${neighbour.id}`;
      const [source, target] = direction < 0 ? [id, 'centre'] : ['centre', id];
      const data = box(neighbour, id);
      const hint = `${data.hint} · ${edge}, ${counted(sites, 'site')}`;
      const width = Math.min(4, 1.2 + Math.log2(sites) / 2);
      return [
        { classes: 'box', position: at(row), data: { ...data, hint } },
        { classes: 'flow', data: { id: `edge ${id}`, source, target, width } },
      ];
    });
    const data = { id: heading, label: [heading, count, ...doubts].join(' · '), boxWidth: BOX_WIDTH };
    return [{ classes: 'heading', position: at(nodes.length ? -0.9 : -0.5), data }, ...parts];
  };
  const doubts = [];
  if (possible.total) doubts.push(`${possible.total} possible`);
  if (remainder.mentions) doubts.push(counted(remainder.mentions, 'mention'));
  return [
    { classes: 'box centre', position: { x: 0, y: 0 }, data: { ...box(symbol, 'centre'), label, boxWidth } },
    ...column('Used by', dependents, -1, doubts),
    ...column('Uses', dependencies, 1, []),
  ];
}

/**
 * @param {import('./api.mjs').Definition} symbol
 * @param {string} id
 */
const box = (symbol, id) => ({
  id,
  label: wrap(symbol, BOX_CHARS),
  boxWidth: BOX_WIDTH,
  tone: toneOf(symbol.kind),
  hint: `${symbol.kind} ${symbol.title} · ${symbol.path}:${symbol.line}`,
  symbol: symbol.id,
});

/**
 * A name that is too long goes on two lines: a member below its owner, a file below its folder.
 * @param {import('./api.mjs').Definition} symbol
 * @param {number} length
 */
function wrap({ id, path, title }, length) {
  const [text, lastPart] = id === path ? [path, /(?<=\/)(?=[^/]+$)/] : [title, /(?=\.[^.]+$)/];
  return text.length > length ? text.split(lastPart).map((part) => clip(part, length)).join('\n') : text;
}
