// The graph page in headless Chromium, against the real server on a small repository.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';

import { chromium } from 'playwright-core';

import { Repo, atEnd } from './repo.mjs';
import { addressOf } from './servers.mjs';

const OFFLINE_FLAGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--no-first-run',
  '--disable-quic',
];

export const SHOP = {
  'core/money.ts': 'export function round(value: number) {\n  return Math.round(value);\n}\n',
  'core/price.ts': `import { round } from './money';

/** The price with tax. */
export function priceOf(net: number) {
  return round(net * 1.2);
}

export function priceList() {
  return [];
}
`,
  'web/cart.ts': "import { priceOf } from '../core/price';\n\nexport function total() {\n  return priceOf(10);\n}\n",
  'web/pay.ts': "import { total } from './cart';\n\nexport function checkout() {\n  return total();\n}\n",
};
export const PRICE_OF = '#id=core/price.ts%23priceOf';

/** `count` texts, joined. */
export const repeated = (count, text) => Array.from({ length: count }, (_, index) => text(index)).join('');

/** The program that a variable names, or the first of `names` on PATH. */
export function findBrowser(variable, names) {
  const folders = (process.env.PATH ?? '').split(path.delimiter);
  const files = folders.flatMap((folder) => names.map((name) => path.join(folder, name)));
  return process.env[variable] || files.find((file) => fs.existsSync(file));
}

const executablePath = findBrowser('CHROMIUM', ['chromium', 'chromium-browser', 'google-chrome']);
const NO_BROWSER = 'Chromium was not found: put it on PATH, or set CHROMIUM to its executable';
let browser;

/**
 * A test that is given `visit(files or repo, hash, options of the page)`, which serves the files and opens the page. An
 * uncaught error or a request to another origin fails it.
 */
export function pageTest(title, body, options = {}) {
  test(title, { skip: !executablePath && !process.env.CI && NO_BROWSER, ...options }, async (t) => {
    assert.ok(executablePath, NO_BROWSER);
    if (!browser) {
      browser = await chromium.launch({ executablePath, args: OFFLINE_FLAGS });
      atEnd(() => browser.close());
    }
    await body((...args) => visit(t, ...args));
  });
}

async function visit(t, files, hash = '', options = {}) {
  const repo = files instanceof Repo ? files : new Repo(files);
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
  const server = repo.spawn('start', '--http', '0');
  const stop = () => (server.kill('SIGKILL'), server.ended);
  const problems = [];
  t.after(async () => {
    await page.close();
    await stop();
    assert.deepEqual(problems, []);
  });
  const url = (await addressOf(server)).href;
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('request', (request) => request.url().startsWith(url) || problems.push(request.url()));
  await page.goto(url + hash);
  return { page, url, repo, server, stop };
}

export const shows = (page, selector, text) => page.locator(selector, { hasText: text }).first().waitFor();
export const sourceLines = (page) => page.locator('.source .text').allTextContents();
export const hashOf = (page) => new URL(page.url()).hash;
export const list = (page, name) => page.getByRole('region', { name, exact: true });

/** A canvas has no elements to look at, but Cytoscape leaves its instance on the container. */
export const graph = (page) => page.waitForFunction(() => document.getElementById('graph')._cyreg?.cy);

/** Waits until the graph holds exactly the nodes of these labels, which are sorted. */
export async function drawn(page, labels) {
  await page.waitForFunction(
    ({ cy, wanted }) => cy.nodes('.group, .box').map((node) => node.data('label')).sort().join() === wanted,
    { cy: await graph(page), wanted: labels.join() },
  );
}

export async function arrows(page) {
  return (await graph(page)).evaluate((cy) =>
    cy.edges().map((edge) => `${edge.source().data('label')} -> ${edge.target().data('label')}`).sort(),
  );
}

export async function clickNode(page, label) {
  const position = await (await graph(page)).evaluate(
    (cy, wanted) => cy.nodes().filter((node) => node.data('label') === wanted)[0].renderedPosition(),
    label,
  );
  await page.click('#graph', { position });
}

/** Whether the element is what a person would see at its place. */
export const isInSight = (page, selector) =>
  page.locator(selector).evaluate((element) => {
    const { x, y, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + 5, y + height / 2));
  });
