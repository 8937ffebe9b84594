// The graph page by keyboard, in a narrow window, in the dark, and by the rules of axe-core.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import { createRequire } from 'node:module';

import { PRICE_OF, SHOP, graph, isInSight, list, pageTest, repeated, shows } from './support/page.mjs';
import { Repo } from './support/repo.mjs';

const AXE = fs.readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');
const NARROW = { viewport: { width: 500, height: 700 } };
const DEEP = 'packages/application/components/properties';
const CROWDED = {
  ...SHOP,
  ...Object.fromEntries(
    Array.from({ length: 60 }, (_, n) => [
      `${DEEP}/panel${n}.ts`,
      `import { round } from '../../../../core/money';\nexport function panel${n}() {\n${repeated(60, () => '  step();\n')}  round(1);\n}\n`,
    ]),
  ),
};
const USERS_OF_ROUND = '#id=core/money.ts%23round&tab=links';

const focused = (page) => page.evaluate(() => document.activeElement.textContent);

pageTest('keeps the focus through each step, and Back restores the place', async (visit) => {
  const { page, repo } = await visit(CROWDED, USERS_OF_ROUND);
  const users = list(page, 'Used by').getByRole('link');
  await page.getByRole('button', { name: 'Show more' }).press('Enter');
  await users.nth(60).waitFor();
  assert.equal(await focused(page), await users.nth(40).textContent());

  await users.nth(55).focus();
  const before = [await focused(page), await page.locator('#body').evaluate((body) => body.scrollTop)];
  assert.ok(before[1] > 0);
  await page.keyboard.press('Enter');
  await page.locator('.marked:focus').waitFor();
  await page.goBack();
  await users.nth(55).waitFor();
  assert.deepEqual([await focused(page), await page.locator('#body').evaluate((body) => body.scrollTop)], before);

  repo.write({ 'core/price.ts': null });
  await shows(page, 'h2', 'Used by (60)');
  assert.match(await focused(page), /^panel/);
  await page.getByRole('link', { name: 'Blast radius' }).press('Enter');
  await list(page, 'Imports').waitFor();
  assert.equal(await focused(page), 'Blast radius');
  await page.locator('#trail').getByRole('link', { name: 'core' }).press('Enter');
  await page.locator('h1:focus', { hasText: 'core' }).waitFor();
});

pageTest('can be read in a side panel', async (visit) => {
  const { page, url } = await visit(CROWDED, `#path=${DEEP}`, NARROW);
  const isReadable = async () => {
    const drawing = await (await graph(page)).evaluate((cy) => ({
      pixels: cy.zoom() * Math.min(...cy.nodes().map((node) => node.numericStyle('font-size'))),
      box: cy.nodes().renderedBoundingBox(),
    }));
    assert.ok(drawing.pixels >= 11, `labels of ${drawing.pixels} px`);
    assert.ok(drawing.box.x1 > -10 && drawing.box.x2 < 510, JSON.stringify(drawing.box));
    assert.ok(await page.locator('#trail a').evaluateAll((steps) => steps.every((step) => step.scrollWidth <= step.clientWidth)));
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 500);
  };
  await shows(page, 'h1', DEEP);
  await isReadable();
  const entry = list(page, 'Entries').getByRole('link').nth(35);
  await entry.scrollIntoViewIfNeeded();
  const scrolled = await page.evaluate(() => scrollY);
  await entry.click();
  await page.locator('.source').waitFor();
  assert.equal(await page.evaluate(() => scrollY), 0);
  await page.goBack();
  await entry.waitFor();
  assert.equal(await page.evaluate(() => scrollY), scrolled);

  await page.goto(url + USERS_OF_ROUND);
  await shows(page, 'h1', 'round');
  await isReadable();
  await list(page, 'Used by').getByRole('link').nth(30).click();
  await shows(page, '.marked', 'round(1)');
  assert.ok(await isInSight(page, '.marked'));
});

/** As WCAG 2 defines it, of two colours such as `rgb(1, 2, 3)`. */
function contrast(...colours) {
  const linear = (value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
  const [a, b] = colours.map((colour) => {
    const [red, green, blue] = colour.match(/\d+/g).map((value) => linear(value / 255));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  });
  return Math.max(a / b, b / a);
}

for (const colorScheme of ['light', 'dark']) {
  pageTest(`has clear arrows, and nothing that axe-core finds serious, in the ${colorScheme}`, async (visit) => {
    const repo = new Repo({
      ...SHOP,
      'app.py': 'from flask import Flask\napp = Flask(__name__)\n@app.get("/items")\ndef items(): ...\n',
      'web/cart.test.ts': "import { total } from './cart';\nit('adds', () => total());\n",
    });
    repo.commit().edit('web/cart.ts', 'function total', 'function sum').edit('core/money.ts', 'Math.round', 'Math.floor');
    const { page, url } = await visit(repo, `${PRICE_OF}&line=5`, { colorScheme });
    await page.locator('.marked').waitFor();
    const arrow = await (await graph(page)).evaluate((cy) => cy.edges()[0].style('line-color'));
    assert.ok(contrast(arrow, await page.locator('main').evaluate((main) => getComputedStyle(main).backgroundColor)) >= 3);

    await page.evaluate(AXE);
    const passesAxe = async () => {
      const { violations } = await page.evaluate(() => window.axe.run());
      const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
      assert.deepEqual(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`), [], page.url());
    };
    await passesAxe();
    const screens = {
      [`${PRICE_OF}&tab=blast`]: '.site',
      [`${PRICE_OF}&tab=links`]: '[aria-label="Used by"]',
      '#path=': '[aria-label=Entries]',
      '#view=routes': '.pair',
      '#view=change': '.cause',
      '#id=core/price.ts%23gone': '.source',
    };
    for (const [hash, selector] of Object.entries(screens)) {
      await page.goto(url + hash);
      await page.locator(selector).first().waitFor();
      await passesAxe();
    }
    await page.fill('#query', 'price');
    await page.getByRole('option').first().waitFor();
    await passesAxe();
  });
}
