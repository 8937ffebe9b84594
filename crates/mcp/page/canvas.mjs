// The Cytoscape canvas: hovering, clicking and redrawing.

import { canvasStyle } from './canvas-style.mjs';
import cytoscape from './cytoscape.mjs';
import { byId, fill, h } from './dom.mjs';
import { tieBadge } from './lists.mjs';
import { arrange } from './layout.mjs';

/** @import { ElementDefinition, NodeSingular } from 'cytoscape' */

/**
 * @typedef {{width: number, height: number}} Room What a drawing can fill and still be read.
 *
 * @typedef {object} Drawing
 * @property {string} place What it is of.
 * @property {(room: Room) => ElementDefinition[]} parts
 */

const PADDING = 12;
/** Below this, a label is under 11 pixels. What does not fit then is reached by dragging. */
const MIN_FITTED_ZOOM = 0.88;
/** A graph of two nodes should not fill the window. */
const MAX_FITTED_ZOOM = 1.15;
const USUAL_HINT = 'Arrows point at what is used. The panel lists all that is not drawn.';

const container = byId('graph');
const cy = cytoscape({
  container,
  style: canvasStyle(),
  minZoom: 0.2,
  maxZoom: 3,
  autounselectify: true,
  boxSelectionEnabled: false,
});
/** @type {Drawing | undefined} */
let current;
let drawn = { place: '', parts: '', ids: '' };

cy.on('tap', 'node', ({ target }) => (location.hash = target.data('href')));
cy.on('mouseover', 'node', ({ target }) => highlight(target));
cy.on('mouseout', 'node', () => highlight());
container.addEventListener('mouseleave', () => highlight());
cy.on('resize', redraw);
byId('fit').addEventListener('click', fit);
matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => cy.style(canvasStyle()));

/** @param {Drawing} [drawing] */
export function draw(drawing) {
  current = drawing;
  redraw();
  // A new trail, message or legend can change the room. Cytoscape would notice that only after the drawing is shown,
  // and the nodes would then move under a click.
  cy.resize();
}

/** While the same nodes are shown at the same place, an edit leaves the zoom and the dragged positions alone. */
function redraw() {
  // Where the page itself scrolls, the wheel belongs to that.
  cy.userZoomingEnabled(document.documentElement.scrollHeight <= innerHeight);
  const room = { width: (cy.width() - 2 * PADDING) / MIN_FITTED_ZOOM, height: (cy.height() - 2 * PADDING) / MIN_FITTED_ZOOM };
  const parts = current?.parts(room) ?? [];
  const nodes = parts.filter(({ data }) => !data.source);
  const next = {
    place: JSON.stringify([current?.place, room]),
    parts: JSON.stringify(parts),
    ids: JSON.stringify(nodes.map(({ data }) => data.id).sort()),
  };
  if (next.place === drawn.place && next.parts === drawn.parts) return;
  const isSameShape = next.place === drawn.place && next.ids === drawn.ids;
  drawn = next;
  const positions = new Map(isSameShape ? cy.nodes().map((node) => [node.id(), { ...node.position() }]) : []);
  highlight();
  cy.elements().remove();
  cy.add(parts.map((part) => ({ ...part, position: positions.get(part.data.id ?? '') ?? part.position })));
  showLegend(parts);
  if (isSameShape || !nodes.length) return;
  if (!nodes[0].position) arrange(cy);
  fit();
}

/** @param {ElementDefinition[]} parts */
function showLegend(parts) {
  const distinct = (/** @type {string} */ key) => [...new Set(parts.flatMap(({ data }) => data[key] ?? []))].sort();
  const [tones, ties] = [distinct('tone'), distinct('tie')];
  const rings = cy.nodes('.used').nonempty() ? ['ring: used, but no arrow is drawn'] : [];
  fill(byId('legend'), [tones, ties, rings], () => [
    ...tones.map((tone) => h('span', { 'data-tone': tone }, tone)),
    ...ties.flatMap((tie) => tieBadge(tie)),
    ...rings,
  ]);
}

function fit() {
  if (cy.nodes().empty()) return;
  cy.fit(undefined, PADDING);
  cy.zoom(Math.min(Math.max(cy.zoom(), MIN_FITTED_ZOOM), MAX_FITTED_ZOOM)).center();
}

/** @param {NodeSingular} [node] */
function highlight(node) {
  cy.batch(() => {
    cy.elements().removeClass('faded lit');
    node?.connectedEdges().addClass('lit');
    if (node?.hasClass('group')) cy.elements().difference(node.closedNeighborhood()).addClass('faded');
  });
  container.style.cursor = node ? 'pointer' : '';
  byId('hint').textContent = node?.data('hint') ?? USUAL_HINT;
}
