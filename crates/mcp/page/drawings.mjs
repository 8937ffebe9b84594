// Turns a view into Cytoscape elements, as many as can be read in the room that there is. The panel lists the rest.

import { TIES, clip, clipMiddle, counted, groupNamer, groupSize, toneOf } from './labels.mjs';
import { AREA_PER_NODE } from './layout.mjs';
import { groupHref, sourceHref } from './route.mjs';

/** @import { ElementDefinition as Part, Position } from 'cytoscape' */
/** @import { Room } from './canvas.mjs' */
/** @import { Definition, List, Neighbour, Neighbourhood, Overview, Tie } from './views.d.mts' */

/**
 * @typedef {{symbol: Definition, line?: number | null, isBroken?: boolean}} Box
 * @typedef {{from?: Box, to?: Box, tie?: Tie}} Arrow One with a single end is a box that stands alone.
 * @typedef {{heading: string, id: string, neighbours: Neighbour[], isUser: boolean}} Side
 */

const BOX_WIDTH = 250;
const NARROW_BOX_WIDTH = 200;
const CHAR_WIDTH = 7.9;
const CENTRE_CHARS = 20;
/** Between the centre's box and a column. */
const ARROW_LENGTH = 60;
const ROW = 40;
/** Three columns need this width. */
const WIDE = 780;
const MAX_CIRCLES = 40;
const MAX_ROWS = 18;

/**
 * Circles whose area follows the tokens that they hold.
 * @param {Overview} overview
 * @param {Room} room
 * @returns {Part[]}
 */
export function drawOverview({ nodes: all, links }, room) {
  const nodes = all.slice(0, Math.min(MAX_CIRCLES, Math.max(2, Math.floor((room.width * room.height) / AREA_PER_NODE))));
  const ids = new Set(nodes.map(({ id }) => id));
  const drawnLinks = links.filter(({ from, to }) => ids.has(from) && ids.has(to));
  const nameOf = groupNamer(all);
  const mostTokens = Math.max(1, ...nodes.map(({ tokens }) => tokens));
  const mostSites = Math.max(1, ...drawnLinks.map(({ sites }) => sites));
  const widest = nodes.length > 24 || room.width < WIDE ? 46 : 76;
  const circles = nodes.map((group) => {
    const lacksItsArrow = group.users > 0 && !drawnLinks.some(({ to }) => to === group.id);
    return {
      classes: lacksItsArrow ? 'group used' : 'group',
      data: {
        id: `group ${group.id}`,
        label: clipMiddle(nameOf(group), 24),
        size: 14 + widest * Math.sqrt(group.tokens / mostTokens),
        tone: toneOf(group),
        hint: `${group.id} · ${groupSize(group)}`,
        href: groupHref(group),
      },
    };
  });
  const arrows = drawnLinks.map(({ from, to, sites }) => ({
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
 * Every arrow runs from a user to what it uses: to the right, or downwards where the room is narrow.
 * @param {Neighbourhood} neighbourhood
 * @param {Room} room
 * @returns {Part[]}
 */
export function drawNeighbourhood({ symbol, dependents, dependencies, possible }, room) {
  const isWide = room.width >= WIDE;
  const capacity = isWide ? rowsIn(room) : 2 * Math.max(1, Math.floor((room.height - 130) / (2 * ROW)));
  const label = wrap(symbol, CENTRE_CHARS);
  const boxWidth = Math.max(110, 30 + 9 * Math.max(...label.split('\n').map((line) => line.length)));
  const centre = { classes: 'box centre', position: { x: 0, y: 0 }, data: { ...boxData({ symbol }, 'centre', boxWidth), label } };

  // A possible use in product code says more than a sure one in a test.
  const users = [...dependents.nodes, ...possible.nodes].sort((a, b) => Number(a.symbol.is_test) - Number(b.symbol.is_test));
  const drawnUsers = users.slice(0, capacity);
  const sureUsers = drawnUsers.filter(({ tie }) => tie !== 'possible');
  const doubts = possible.total ? ` · ${possible.total} possible` : '';
  const used = dependencies.nodes.slice(0, capacity);
  /** @type {Side[]} */
  const sides = [
    { id: 'user', heading: `Used by · ${share(sureUsers.length, dependents)}${doubts}`, neighbours: drawnUsers, isUser: true },
    { id: 'used', heading: `Uses · ${share(used.length, dependencies)}`, neighbours: used, isUser: false },
  ];
  return [centre, ...sides.flatMap((side) => (isWide ? sideBeside(side, boxWidth) : sideAboveOrBelow(side)))];
}

/**
 * Two columns of boxes, with arrows from the left to the right.
 * @param {[string, string]} headings
 * @param {Arrow[]} arrows
 * @param {Room} room
 * @returns {Part[]}
 */
export function drawColumns(headings, arrows, room) {
  const width = room.width >= WIDE ? 1.3 * BOX_WIDTH : NARROW_BOX_WIDTH;
  /** @type {[Map<string, Box>, Map<string, Box>]} */
  const [left, right] = [new Map(), new Map()];
  /** @type {Map<string, Part>} */
  const edges = new Map();
  /** @type {(column: Map<string, Box>, box?: Box) => boolean} */
  const fits = (column, box) => !box || column.has(box.symbol.id) || column.size < rowsIn(room);
  for (const { from, to, tie = 'sure' } of arrows) {
    if (!fits(left, from) || !fits(right, to)) continue;
    if (from && !left.has(from.symbol.id)) left.set(from.symbol.id, from);
    if (to) right.set(to.symbol.id, to);
    if (!from || !to) continue;
    const [source, target] = [`0 ${from.symbol.id}`, `1 ${to.symbol.id}`];
    const id = JSON.stringify([source, target]);
    edges.set(id, { classes: `across ${tie}`, data: { id, source, target, width: 1.4, tie } });
  }
  const boxes = [left, right].flatMap((column, index) => {
    const x = index * (width + (room.width >= WIDE ? 2 * ARROW_LENGTH : 40));
    const parts = [...column.values()].map((box, row) => ({
      classes: 'box',
      position: { x, y: row * ROW },
      data: boxData(box, `${index} ${box.symbol.id}`, width),
    }));
    return parts.length ? [headingPart(headings[index], headings[index], { x, y: -0.9 * ROW }, width), ...parts] : [];
  });
  return [...boxes, ...edges.values()];
}

/** @param {Room} room */
const rowsIn = ({ height }) => Math.max(1, Math.min(MAX_ROWS, Math.floor(height / ROW) - 1));

/**
 * @param {number} drawn
 * @param {List<Neighbour>} list
 */
const share = (drawn, { total }) => (total > drawn ? `${drawn} of ${total}` : total || 'none found');

/**
 * @param {Side} side
 * @param {number} centreWidth
 */
function sideBeside(side, centreWidth) {
  const count = side.neighbours.length;
  const x = (side.isUser ? -1 : 1) * ((centreWidth + BOX_WIDTH) / 2 + ARROW_LENGTH);
  const at = (/** @type {number} */ row) => ({ x, y: (row - (count - 1) / 2) * ROW });
  return [
    headingPart(side.id, side.heading, at(count ? -0.9 : -0.5), BOX_WIDTH),
    ...side.neighbours.flatMap((neighbour, row) => neighbourParts(side, neighbour, at(row), BOX_WIDTH, 'flow')),
  ];
}

/**
 * Two boxes to a row, with the arrows in the gap between them.
 * @param {Side} side
 */
function sideAboveOrBelow(side) {
  const rows = Math.ceil(side.neighbours.length / 2);
  const rowY = (/** @type {number} */ row) => (side.isUser ? (row - rows + 1) * ROW - 62 : row * ROW + 62);
  const at = (/** @type {number} */ index) => ({ x: (index % 2 ? 1 : -1) * (NARROW_BOX_WIDTH / 2 + 22), y: rowY(Math.floor(index / 2)) });
  return [
    headingPart(side.id, side.heading, { x: 0, y: rowY(side.isUser ? -0.8 : rows - 0.2) }, NARROW_BOX_WIDTH),
    ...side.neighbours.flatMap((neighbour, index) => neighbourParts(side, neighbour, at(index), NARROW_BOX_WIDTH, side.isUser ? 'into' : 'out-of')),
  ];
}

/**
 * @param {Side} side
 * @param {Neighbour} neighbour
 * @param {Position} position
 * @param {number} width
 * @param {string} arrowClass
 * @returns {Part[]}
 */
function neighbourParts(side, neighbour, position, width, arrowClass) {
  const { symbol, sites, edge, tie } = neighbour;
  // One symbol can be on both sides, and be both a sure and a possible user.
  const id = `${side.id} ${tie} ${symbol.id}`;
  const [source, target] = side.isUser ? [id, 'centre'] : ['centre', id];
  const data = boxData(neighbour, id, width);
  const hint = `${data.hint} · ${edge}, ${counted(sites, 'site')}${tie === 'sure' ? '' : ` · ${TIES[tie].meaning}`}`;
  return [
    { classes: `box ${tie}`, position, data: { ...data, hint } },
    { classes: `${arrowClass} ${tie}`, data: { id: `edge ${id}`, source, target, tie, width: Math.min(4, 1.2 + Math.log2(sites) / 2) } },
  ];
}

/**
 * @param {string} id
 * @param {string} label
 * @param {Position} position
 * @param {number} boxWidth
 * @returns {Part}
 */
const headingPart = (id, label, position, boxWidth) => ({ classes: 'heading', position, data: { id, label, boxWidth } });

/**
 * @param {Box} box
 * @param {string} id
 * @param {number} boxWidth
 */
const boxData = ({ symbol, line, isBroken }, id, boxWidth) => ({
  id,
  label: wrap(symbol, Math.floor(boxWidth / CHAR_WIDTH)),
  boxWidth,
  tone: isBroken ? 'broken' : toneOf(symbol),
  hint: `${symbol.kind} ${symbol.title} · ${symbol.path}:${line ?? symbol.line}`,
  href: sourceHref(symbol.id, line),
});

/**
 * A name that is too long goes on two lines: a member below its owner, a file below its folder, a path below its method.
 * @param {Definition} symbol
 * @param {number} length
 */
function wrap({ id, kind, path, title }, length) {
  const text = id === path ? path : title;
  if (text.length <= length) return text;
  const lastPart = id === path ? /(?<=\/)(?=[^/]+$)/ : kind === 'route' ? /(?<=^\S+) / : /(?=\.[^.]+$)/;
  return text.split(lastPart).map((part) => clip(part, length)).join('\n');
}
