// Places the overview's circles so that their labels can be read without zooming.

/** @typedef {import('cytoscape').NodeCollection} Nodes */

/** What a circle and its label need. */
export const AREA_PER_NODE = 22_000;
const GAP = 14;
const MAX_ROUNDS = 300;

/**
 * @param {import('cytoscape').Core} cy
 */
export function arrange(cy) {
  const aspect = cy.width() / cy.height() || 1;
  const area = Math.min(2 * AREA_PER_NODE * cy.nodes().length, cy.width() * cy.height() * 0.62);
  const [width, height] = [Math.sqrt(area * aspect), Math.sqrt(area / aspect)];
  const linked = cy.nodes().filter((node) => node.degree(false) > 0);
  const loose = cy.nodes().difference(linked).nodes();
  const columns = Math.max(1, Math.floor(width / 130));
  const rows = Math.ceil(loose.length / columns);
  if (linked.nonempty()) {
    // Starting from a circle and not at random gives the same picture on every visit.
    linked.layout({ name: 'circle', fit: false }).run();
    const forces = { randomize: false, nodeRepulsion: () => 400_000, idealEdgeLength: () => 90 };
    linked.union(cy.edges()).layout({ name: 'cose', animate: false, fit: false, ...forces }).run();
    stretch(linked, width, Math.max(height - rows * 80, height / 2));
  }
  // Forces would push what has no links far out, and so shrink everything else.
  const top = linked.nonempty() ? linked.boundingBox().y2 + 60 : 0;
  const pitch = width / columns;
  loose.positions((_, index) => {
    const row = Math.floor(index / columns);
    const inRow = Math.min(columns, loose.length - row * columns);
    return { x: width / 2 + ((index % columns) - (inRow - 1) / 2) * pitch, y: top + row * 80 };
  });
  separate(cy.nodes());
}

/**
 * Fills the box. Half of each coordinate comes from its rank, which opens up the clump around the hubs.
 * @param {Nodes} nodes
 * @param {number} width
 * @param {number} height
 */
function stretch(nodes, width, height) {
  for (const [axis, size] of /** @type {const} */ ([['x', width], ['y', height]])) {
    const sorted = nodes.toArray().sort((a, b) => a.position(axis) - b.position(axis));
    const [low, high] = [sorted[0].position(axis), sorted[sorted.length - 1].position(axis)];
    sorted.forEach((node, rank) => {
      const share = (node.position(axis) - low) / (high - low || 1);
      node.position(axis, (size * (share + rank / (sorted.length - 1))) / 2);
    });
  }
}

/**
 * Pushes apart nodes that overlap, labels included, along the axis that takes the smaller move.
 * @param {Nodes} nodes
 */
function separate(nodes) {
  const boxes = nodes.map((node) => {
    const { x1, y1, w, h } = node.boundingBox();
    return { node, w, h, x: x1 + w / 2, y: y1 + h / 2, from: { x: x1 + w / 2, y: y1 + h / 2 } };
  });
  for (let round = 0, moved = true; moved && round < MAX_ROUNDS; round++) {
    moved = false;
    for (const [index, a] of boxes.entries()) {
      for (const b of boxes.slice(index + 1)) {
        const overlap = {
          x: (a.w + b.w) / 2 + GAP - Math.abs(a.x - b.x),
          y: (a.h + b.h) / 2 + GAP - Math.abs(a.y - b.y),
        };
        const axis = overlap.x < overlap.y ? 'x' : 'y';
        if (overlap[axis] < 1) continue;
        const push = (overlap[axis] / 2) * (a[axis] < b[axis] ? -1 : 1);
        a[axis] += push;
        b[axis] -= push;
        moved = true;
      }
    }
  }
  for (const { node, x, y, from } of boxes) node.shift({ x: x - from.x, y: y - from.y });
}
