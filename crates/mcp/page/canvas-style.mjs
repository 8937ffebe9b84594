// The look of the canvas, in the colours of the style sheet.

/** The lengths of dash and gap for each kind of use that is no sure one. The style sheet has the like for the lists. */
const DASHES = { dispatch: [9, 4], rule: [9, 3, 2, 3], possible: [2, 4] };

/** @returns {import('cytoscape').StylesheetJson} */
export function canvasStyle() {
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
    { selector: '.into', style: { 'curve-style': 'round-taxi', 'taxi-direction': 'horizontal', 'taxi-turn': '100%', 'taxi-turn-min-distance': 0, 'edge-distances': 'node-position' } },
    { selector: '.out-of', style: { 'curve-style': 'round-taxi', 'taxi-direction': 'vertical', 'taxi-turn': '100%', 'taxi-turn-min-distance': 0, 'edge-distances': 'node-position' } },
    { selector: '.across', style: { 'curve-style': 'straight', 'source-endpoint': '50% 0', 'target-endpoint': '-50% 0' } },
    { selector: '.used', style: { 'border-color': value('edge'), 'border-width': 4, 'border-style': 'double' } },
    ...Object.entries(DASHES).flatMap(([tie, dashes]) => [
      { selector: `edge.${tie}`, style: { 'line-style': /** @type {const} */ ('dashed'), 'line-dash-pattern': dashes } },
      { selector: `node.${tie}`, style: { 'border-style': /** @type {const} */ ('dashed'), 'border-dash-pattern': dashes, 'border-width': 2 } },
    ]),
    { selector: 'node.possible', style: { 'background-opacity': 0 } },
    { selector: '.lit', style: { 'line-color': value('accent'), 'target-arrow-color': value('accent'), 'z-index': 1 } },
    { selector: '.faded', style: { opacity: 0.18 } },
  ];
}
