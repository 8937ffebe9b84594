// The graph page in headless Chromium, against the real server on a small repository.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { after, before, describe, test } from 'node:test';
import { fileURLToPath } from 'node:url';

import { chromium } from 'playwright-core';

const LAUNCHER = fileURLToPath(new URL('../bin/contextsliver.js', import.meta.url));
const BROWSER_NAMES = ['chromium', 'chromium-browser', 'google-chrome'];
const OFFLINE_FLAGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--no-first-run',
  '--disable-quic',
];
const NO_BROWSER = 'Chromium was not found: put it on PATH, or set CHROMIUM to its executable';

const SHOP = {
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
const PRICE_OF = '#id=core/price.ts%23priceOf';

const executablePath =
  process.env.CHROMIUM ||
  (process.env.PATH ?? '')
    .split(path.delimiter)
    .flatMap((folder) => BROWSER_NAMES.map((name) => path.join(folder, name)))
    .find((file) => fs.existsSync(file));

describe('the graph page', { skip: !executablePath && !process.env.CI && NO_BROWSER }, () => {
  /** @type {import('playwright-core').Browser} */
  let browser;
  before(async () => {
    assert.ok(executablePath, NO_BROWSER);
    browser = await chromium.launch({ executablePath, args: OFFLINE_FLAGS });
  });
  after(() => browser?.close());

  /**
   * Serves the files and opens the page. An uncaught error or a request to another origin fails the test.
   * @param {import('node:test').TestContext} t
   * @param {Record<string, string>} files
   */
  async function visit(t, files, hash = '') {
    const root = fs.mkdtempSync(path.join(os.tmpdir(), 'sliver-page-'));
    const write = (/** @type {string} */ name, /** @type {string} */ text) => {
      fs.mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
      fs.writeFileSync(path.join(root, name), text);
    };
    for (const [name, text] of Object.entries(files)) write(name, text);
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
    const server = spawn(process.execPath, [LAUNCHER, 'start', '--http', '0', '--root', root]);
    const exited = once(server, 'exit');
    const stop = () => (server.kill(), exited);
    /** @type {string[]} */
    const problems = [];
    t.after(async () => {
      await page.close();
      await stop();
      fs.rmSync(root, { recursive: true, force: true });
      assert.deepEqual(problems, []);
    });
    const url = await address(server);
    page.on('pageerror', (error) => problems.push(error.message));
    page.on('request', (request) => request.url().startsWith(url) || problems.push(request.url()));
    await page.goto(url + hash);
    return { page, url, write, stop };
  }

  test('shows folders and communities, and goes back and forward', async (t) => {
    const { page } = await visit(t, SHOP);
    await drawn(page, ['core/', 'web/']);
    assert.deepEqual(await arrows(page), ['web/ -> core/']);
    assert.equal(await page.textContent('#files'), '4');

    await clickNode(page, 'core/');
    await drawn(page, ['money.ts', 'price.ts']);
    await page.goBack();
    await drawn(page, ['core/', 'web/']);
    await page.goForward();
    await drawn(page, ['money.ts', 'price.ts']);

    await page.locator('#trail a').first().click();
    await drawn(page, ['core/', 'web/']);
    await page.getByRole('link', { name: 'Communities' }).click();
    await page.locator('.entry[data-tone=community]').first().click();
    await page.locator('.entry[data-tone=file]').first().click();
    await page.locator('.source').waitFor();
  });

  test('searches by keyboard alone', async (t) => {
    const { page } = await visit(t, SHOP);
    await drawn(page, ['core/', 'web/']);
    await page.keyboard.press('/');
    await page.keyboard.insertText('price');
    await page.getByRole('option').nth(1).waitFor();
    const names = await page.locator('#hits span').allTextContents();
    assert.deepEqual([...names].sort(), ['priceList', 'priceOf']);
    await page.keyboard.press('ArrowDown');
    await page.keyboard.press('Enter');
    await shows(page, 'h1', names[1]);

    // Enter comes before the results here, while the old ones are still at hand.
    await page.keyboard.press('/');
    await page.keyboard.insertText('web/pay');
    await page.keyboard.press('Enter');
    await shows(page, 'h1', 'pay.ts');

    await page.keyboard.press('/');
    await page.keyboard.insertText('zzzzzzzz');
    await shows(page, '#search-note', 'No symbol matches');
    await page.keyboard.press('Escape');
    await page.locator('#results').waitFor({ state: 'hidden' });
  });

  test('shows a neighbourhood with its card, source and blast radius', async (t) => {
    const { page } = await visit(t, SHOP, PRICE_OF);
    await shows(page, '#card', 'The price with tax.');
    assert.deepEqual(await arrows(page), ['priceOf -> round', 'total -> priceOf']);
    assert.deepEqual(await sourceLines(page), SHOP['core/price.ts'].split('\n').slice(2, 6));
    assert.equal(await page.locator('.source div').first().getAttribute('data-line'), '3');

    await clickNode(page, 'round');
    await shows(page, 'h1', 'round');
    await page.goBack();
    await shows(page, 'h1', 'priceOf');
    await page.getByRole('link', { name: 'Blast radius' }).click();
    await page.locator('.site a', { hasText: 'checkout' }).click();
    await shows(page, 'h1', 'checkout');
    assert.equal(new URL(page.url()).hash, '#id=web/pay.ts%23checkout&tab=blast');
  });

  test('shows the possible users and the mentions of a symbol', async (t) => {
    const { page } = await visit(t, {
      'rack.py': 'class Rack:\n    def utilization(self): ...\n',
      'report.py': 'def report(rack):\n    return rack.utilization()\n',
      'rack.html': '{{ rack.utilization }}\n',
    }, '#id=rack.py%23Rack.utilization&tab=links');
    await shows(page, '#body h3', 'Possibly used by (1)');
    await shows(page, '#body .entry', 'report');
    await shows(page, '#body .note', '1 mention in text');
    await page.getByRole('link', { name: 'Details' }).click();
    await shows(page, '#body h3', 'possible callers (1)');
    await page.locator('.path', { hasText: 'rack.html' }).click();
    await shows(page, 'h1', 'rack.html');
  });

  test('links the files of a blast radius that is too wide to list', async (t) => {
    const users = Array.from({ length: 3000 }, (_, index) => `export const use${index} = () => round(1);\n`);
    const many = `import { round } from './core/money';\n${users.join('')}`;
    const { page } = await visit(t, { ...SHOP, 'many.ts': many }, '#id=core/money.ts&tab=blast');
    await shows(page, '#body h3', /^dependents \(\d+\) in 2 files/);
    await page.locator('.path', { hasText: 'many.ts ×' }).click();
    await shows(page, 'h1', 'many.ts');
  });

  test('shows all of a long source on request', async (t) => {
    const lines = Array.from({ length: 1200 }, (_, index) => `${index + 1}→ line number ${index} of the text`);
    const { page } = await visit(t, { 'long.txt': `${lines.join('\n')}\n` }, '#id=long.txt');
    await page.getByRole('button', { name: 'Show more' }).click();
    await page.locator('[data-line="1200"]').waitFor();
    assert.deepEqual(await sourceLines(page), lines);
  });

  test("counts an agent's tokens and not its own", async (t) => {
    const { page, url } = await visit(t, SHOP, PRICE_OF);
    await page.locator('.source').waitFor();
    const counted = async () => (await (await page.request.get(`${url}api/view/summary`)).json()).tokens_sent;
    assert.equal(await counted(), 0);
    const data = { targets: ['core/price.ts'], session_id: 'agent' };
    const read = () => page.request.post(`${url}api/tools/cs_read`, { data });
    await read();
    const sent = await counted();
    assert.ok(sent > 0);
    await page.locator('#sent').getByText(String(sent), { exact: true }).waitFor();
    await read();
    await page.locator('#saved').getByText(/^[1-9]/).waitFor();
  });

  test('follows edits, and says when the symbol or the server is gone', async (t) => {
    const { page, write, stop } = await visit(t, SHOP, PRICE_OF);
    await page.locator('.source').waitFor();
    write('web/quote.ts', "import { priceOf } from '../core/price';\nexport const quote = () => priceOf(1);\n");
    await drawn(page, ['priceOf', 'quote', 'round', 'total']);
    write('core/price.ts', SHOP['core/price.ts'].replace('1.2', '1.25'));
    await shows(page, '.source', '1.25');
    write('core/price.ts', 'export {};\n');
    await shows(page, '#message', 'is not in the index');
    write('core/price.ts', SHOP['core/price.ts']);
    await drawn(page, ['priceOf', 'quote', 'round', 'total']);
    await stop();
    await shows(page, '#live', 'Offline');
  });

  test('does not poll while hidden', async (t) => {
    const { page, write } = await visit(t, SHOP);
    await drawn(page, ['core/', 'web/']);
    // A headless tab is never hidden. The page has paused once it listens for the way back.
    await page.evaluate(() => new Promise((paused) => {
      const listen = document.addEventListener.bind(document);
      document.addEventListener = (/** @type {[string, any, any]} */ ...args) => paused(listen(...args));
      Object.defineProperty(document, 'hidden', { value: true, configurable: true });
    }));
    write('jobs/mail.ts', 'export function send() {}\n');
    await page.evaluate(() => {
      Object.defineProperty(document, 'hidden', { value: false });
      document.dispatchEvent(new Event('visibilitychange'));
    });
    await drawn(page, ['core/', 'jobs/', 'web/']);
  });

  test('explains an empty repository, and fills as files arrive', async (t) => {
    const { page, write } = await visit(t, {});
    await shows(page, '#message', 'No source files yet');
    write('main.py', 'def main():\n    pass\n');
    await drawn(page, ['main.py']);
    assert.equal(await page.isVisible('#message'), false);
  });

  test('keeps markup in names and source as text', async (t) => {
    const markup = '<img src=x onerror=alert(1)>';
    // Windows allows no angle brackets in a file's name.
    const file = process.platform === 'win32' ? '&lt;b&gt;.ts' : `${markup}.ts`;
    const code = ['export class Widget {', `  /** ${markup} */`, `  '${markup}'() { return draw('</div>${markup}'); }`, '}'];
    const lines = [...code, 'export function draw(html: string) {}'];
    const { page, url } = await visit(t, { [file]: `${lines.join('\n')}\n` });
    const showsAsText = async (/** @type {string} */ selector, text = markup) => {
      await shows(page, selector, text);
      assert.equal(await page.locator('img:not(.brand img)').count(), 0);
    };
    await showsAsText('.entry', file);
    await page.click('.entry');
    await showsAsText('#trail', file);
    await showsAsText('.source');
    assert.deepEqual(await sourceLines(page), lines);

    await page.fill('#query', 'onerror');
    await showsAsText('#hits span');
    await page.getByRole('option').first().click();
    await showsAsText('h1');
    await showsAsText('#card');
    await page.getByRole('link', { name: 'Links' }).click();
    await page.locator('.entry', { hasText: 'draw' }).click();
    await showsAsText('.entry');
    await page.getByRole('link', { name: 'Blast radius' }).click();
    await showsAsText('.site');
    await page.goto(`${url}#id=${encodeURIComponent(`${markup}!`)}`);
    await showsAsText('#message');
  });

  test('says which tool the policy denies, and shows the rest', async (t) => {
    const deny = ['cs_map', 'cs_search_symbols', 'cs_blast_radius', 'cs_index_status'];
    const { page, url } = await visit(t, { ...SHOP, 'contextsliver.json': JSON.stringify({ tools: { deny } }) });
    await shows(page, '#message', /Not allowed.*cs_map/);
    assert.equal(await page.textContent('#sent'), '–');
    await page.fill('#query', 'price');
    await shows(page, '#search-note', /Not allowed.*cs_search_symbols/);
    await page.goto(`${url}${PRICE_OF}&tab=blast`);
    await shows(page, '#body', /Not allowed.*cs_blast_radius/);
    await shows(page, '#card', 'The price with tax.');
  });

  test('asks for a reason before it shows source, when the policy does', async (t) => {
    const { page } = await visit(t, { ...SHOP, 'contextsliver.json': '{"require_reason": true}' }, PRICE_OF);
    await page.getByLabel('Reason').fill('checking the tax rate');
    assert.doesNotMatch(await page.innerText('#panel'), /net \* 1\.2/);
    await page.keyboard.press('Enter');
    await shows(page, '.source', 'net * 1.2');
  });
});

/** @typedef {import('playwright-core').Page} Page */

/**
 * @param {import('node:child_process').ChildProcessWithoutNullStreams} server
 * @returns {Promise<string>}
 */
function address(server) {
  return new Promise((resolve, reject) => {
    let log = '';
    server.stderr.on('data', (chunk) => {
      const [url] = /http:\/\/127\.0\.0\.1:\d+\//.exec((log += chunk)) ?? [];
      if (url) resolve(url);
    });
    server.on('close', () => reject(new Error(`the server ended: ${log}`)));
  });
}

/** @type {(page: Page, selector: string, text: string | RegExp) => Promise<void>} */
const shows = (page, selector, text) => page.locator(selector, { hasText: text }).first().waitFor();

/** @param {Page} page */
const sourceLines = (page) => page.locator('.source div').allTextContents();

/**
 * A canvas has no elements to look at, but Cytoscape leaves its instance on the container.
 * @param {Page} page
 * @returns {Promise<import('playwright-core').JSHandle<import('cytoscape').Core>>}
 */
function graph(page) {
  const find = () => /** @type {any} */ (document.getElementById('graph'))._cyreg?.cy;
  return /** @type {Promise<any>} */ (page.waitForFunction(find));
}

/**
 * Waits until the graph holds exactly these nodes.
 * @param {Page} page
 * @param {string[]} labels Sorted.
 */
async function drawn(page, labels) {
  await page.waitForFunction(
    ({ cy, wanted }) => cy.nodes('.group, .box').map((node) => node.data('label')).sort().join() === wanted,
    { cy: await graph(page), wanted: labels.join() },
  );
}

/** @param {Page} page */
async function arrows(page) {
  return (await graph(page)).evaluate((cy) =>
    cy.edges().map((edge) => `${edge.source().data('label')} -> ${edge.target().data('label')}`).sort(),
  );
}

/**
 * @param {Page} page
 * @param {string} label
 */
async function clickNode(page, label) {
  const position = await (await graph(page)).evaluate(
    (cy, wanted) => cy.nodes().filter((node) => node.data('label') === wanted)[0].renderedPosition(),
    label,
  );
  await page.click('#graph', { position });
}
