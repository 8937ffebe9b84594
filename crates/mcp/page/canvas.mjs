// The Cytoscape canvas: its look, hovering, clicking and redrawing.

import cytoscape from './cytoscape.mjs';
import { byId, fill, h } from './dom.mjs';
import { arrange } from './layout.mjs';
import { symbolHref } from './route.mjs';

const PADDING = 24;
/** A graph of two nodes should not fill the window. */
const MAX_FITTED_ZOOM = 1.15;

const container = byId('graph');
const cy = cytoscape({
  container,
  style: style(),
  minZoom: 0.2,
  maxZoom: 3,
  autounselectify: true,
  boxSelectionEnabled: false,
});
let drawn = { place: '', parts: '', ids: '' };

cy.on('tap', 'node', ({ target }) => {
  const { href, symbol } = target.data();
  location.hash = href ?? symbolHref(symbol);
});
cy.on('mouseover', 'node', ({ target }) => highlight(target));
cy.on('mouseout', 'node', () => highlight());
container.addEventListener('mouseleave', () => highlight());
cy.on('resize', fit);
byId('fit').addEventListener('click', fit);
matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => cy.style(style()));

/**
 * While the same nodes are shown at the same place, an edit leaves the zoom and the dragged positions alone.
 * @param {string} place
 * @param {import('./drawings.mjs').Part[]} parts
 */
export function draw(place, parts) {
  const nodes = parts.filter(({ data }) => !data.source);
  const next = { place, parts: JSON.stringify(parts), ids: JSON.stringify(nodes.map(({ data }) => data.id).sort()) };
  if (next.place === drawn.place && next.parts === drawn.parts) return;
  const isSameShape = next.place === drawn.place && next.ids === drawn.ids;
  drawn = next;
  const positions = new Map(isSameShape ? cy.nodes().map((node) => [node.id(), { ...node.position() }]) : []);
  highlight();
  cy.elements().remove();
  cy.add(parts.map((part) => ({ ...part, position: positions.get(part.data.id ?? '') ?? part.position })));
  const tones = [...new Set(nodes.flatMap(({ data }) => data.tone ?? []))].sort();
  fill(byId('legend'), tones, () => tones.map((tone) => h('span', { 'data-tone': tone }, tone)));
  if (isSameShape || !nodes.length) return;
  if (!nodes[0].position) arrange(cy);
  fit();
}

function fit() {
  if (cy.nodes().empty()) return;
  cy.fit(undefined, PADDING);
  if (cy.zoom() > MAX_FITTED_ZOOM) cy.zoom(MAX_FITTED_ZOOM).center();
}

/** @param {import('cytoscape').NodeSingular} [node] */
function highlight(node) {
  cy.batch(() => {
    cy.elements().removeClass('faded lit');
    node?.connectedEdges().addClass('lit');
    if (node?.hasClass('group')) cy.elements().difference(node.closedNeighborhood()).addClass('faded');
  });
  container.style.cursor = node ? 'pointer' : '';
  byId('hint').textContent = node?.data('hint') ?? 'Arrows point at what is used. Click to open, scroll to zoom.';
}

/** @returns {import('cytoscape').StylesheetJson} */
function style() {
  const page = getComputedStyle(document.body);
  const value = (/** @type {string} */ name) => page.getPropertyValue(`--${name}`).trim();
  const tone = (/** @type {import('cytoscape').NodeSingular} */ node) => value(node.data('tone'));
  return [
    {
      selector: 'node',
      style: {
        label: 'data(label)',
        color: value('text'),
        'font-family': value('sans'),
        'font-size': 13,
        'overlay-opacity': 0,
      },
    },
    {
      selector: '.group',
      style: {
        width: 'data(size)',
        height: 'data(size)',
        'background-color': tone,
        'border-width': 2,
        'border-color': value('canvas'),
        'text-valign': 'bottom',
        'text-margin-y': 4,
        'text-outline-color': value('canvas'),
        'text-outline-width': 3,
        'text-events': 'yes',
      },
    },
    {
      selector: '.box',
      style: {
        shape: 'round-rectangle',
        width: 'data(boxWidth)',
        height: 33,
        'background-color': tone,
        'background-opacity': 0.12,
        'border-width': 1,
        'border-color': tone,
        'text-valign': 'center',
        'font-family': value('mono'),
        'font-size': 12.5,
        'text-wrap': 'wrap',
        'line-height': 1.1,
      },
    },
    {
      selector: '.centre',
      style: {
        height: 52,
        'background-opacity': 1,
        color: value('surface'),
        'font-size': 14.5,
        'font-weight': 'bold',
      },
    },
    {
      selector: '.heading',
      style: {
        width: 'data(boxWidth)',
        'background-opacity': 0,
        color: value('muted'),
        'font-weight': 'bold',
        'text-valign': 'center',
        events: 'no',
      },
    },
    {
      selector: 'edge',
      style: {
        width: 'data(width)',
        'curve-style': 'bezier',
        'line-color': value('edge'),
        'target-arrow-color': value('edge'),
        'target-arrow-shape': 'triangle',
        'arrow-scale': 0.9,
        events: 'no',
      },
    },
    {
      selector: '.flow',
      style: { 'curve-style': 'round-taxi', 'taxi-direction': 'rightward', 'taxi-turn': '50%', 'taxi-radius': 14 },
    },
    { selector: '.lit', style: { 'line-color': value('accent'), 'target-arrow-color': value('accent'), 'z-index': 1 } },
    { selector: '.faded', style: { opacity: 0.18 } },
  ];
}
