// The graph page: finding code, and following it from link to link.

import assert from 'node:assert/strict';

import { PRICE_OF, SHOP, arrows, clickNode, drawn, graph, hashOf, isInSight, list, pageTest, repeated, shows, sourceLines } from './support/page.mjs';

pageTest('shows folders and communities, and goes back and forward', async (visit) => {
  const { page } = await visit(SHOP);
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

for (const width of [1280, 500]) {
  pageTest(`draws for the room it has from the first frame, so that no node moves under a click, at ${width} px`, async (visit) => {
    const { page } = await visit(SHOP, '', { viewport: { width, height: 800 } });
    await page.addInitScript(() => {
      window.firstFrame = new Promise(function look(resolve) {
        const container = document.getElementById('graph');
        const cy = container?._cyreg?.cy;
        if (cy?.nodes().nonempty()) resolve({ drawnFor: cy.height(), room: container.clientHeight });
        else requestAnimationFrame(() => look(resolve));
      });
    });
    await page.reload();
    const { drawnFor, room } = await page.evaluate(() => window.firstFrame);
    assert.equal(drawnFor, room);
  });
}

pageTest('searches by keyboard alone', async (visit) => {
  const { page } = await visit(SHOP);
  await drawn(page, ['core/', 'web/']);
  await page.keyboard.press('/');
  await page.keyboard.insertText('price');
  await page.getByRole('option').nth(1).waitFor();
  const names = await page.locator('#hits span').allTextContents();
  assert.deepEqual([...names].sort(), ['price.ts', 'priceList', 'priceOf']);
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
  await shows(page, '#search-note', 'No symbol, route or file matches');
  await page.keyboard.press('Escape');
  await page.locator('#results').waitFor({ state: 'hidden' });
});

pageTest('draws an arrow to every package that is used', async (visit) => {
  const names = ['a', 'b', 'c', 'd', 'rare'];
  const files = Object.fromEntries(names.map((name) => [`${name}/index.ts`, `export function ${name}() {}\n`]));
  const uses = (name) => `import { ${name} } from '../${name}';\n${`${name}();\n`.repeat(name === 'rare' ? 1 : 5)}`;
  const { page } = await visit({ ...files, 'app/main.ts': names.map(uses).join('') });
  await shows(page, '.entry', /rare\/.*used by 1/);
  assert.ok((await arrows(page)).includes('app/ -> rare/'));
});

pageTest('shows a folder of one file as a community', async (visit) => {
  const { page } = await visit({ ...SHOP, 'tools/alone.ts': 'export const alone = 1;\n' }, '#path=tools&by=community');
  await page.locator('.entry', { hasText: 'alone.ts' }).click();
  await shows(page, '.entry[data-tone=file]', 'alone.ts');
});

pageTest('finds a member by its whole name, a printed place, and more than a dozen hits', async (visit) => {
  const { page } = await visit({
    'App.render.test.ts': 'export {};\n',
    'App/parts.ts': repeated(30, (n) => `export class Part${n} { render() {} }\n`),
    'other/x.ts': 'export function other() {}\n',
    'another/x.ts': '',
    'main.ts': 'export class App {\n  render() {\n    return 1;\n  }\n}\n',
  });
  await page.fill('#query', 'App.render');
  await shows(page, '#hits li:first-child', 'main.ts:2');
  await page.fill('#query', 'render');
  await page.getByRole('option', { name: 'More results' }).click();
  await page.getByRole('option').nth(30).waitFor();
  await page.fill('#query', 'x.ts:1');
  await shows(page, '#hits li', 'function · other/x.ts:1');
  await page.fill('#query', 'main.ts:3');
  await page.keyboard.press('Enter');
  await shows(page, '.marked', 'return 1');
  assert.equal(hashOf(page), '#id=main.ts%23App.render&line=3');
});

pageTest('shows a neighbourhood with its card and source', async (visit) => {
  const { page } = await visit(SHOP, PRICE_OF);
  await shows(page, '#card', 'The price with tax.');
  assert.deepEqual(await arrows(page), ['priceOf -> round', 'total -> priceOf']);
  assert.deepEqual(await sourceLines(page), SHOP['core/price.ts'].split('\n').slice(2, 6));
  await clickNode(page, 'round');
  await shows(page, 'h1', 'round');
});

pageTest('opens every use at its line, marked, and keeps that in the URL', async (visit) => {
  const long = `import { priceOf } from './core/price';\nexport function long() {\n${'  step();\n'.repeat(1500)}  priceOf(1);\n}\n`;
  const { page, url } = await visit({ ...SHOP, 'long.ts': long }, `${PRICE_OF}&tab=blast`);
  const isAtTheCall = async () => {
    await shows(page, '.marked', 'priceOf(1)');
    assert.ok(await isInSight(page, '.marked'));
    assert.equal(hashOf(page), '#id=long.ts%23long&line=1503');
  };
  await list(page, 'Uses').getByRole('link', { name: '1503 long' }).click();
  await isAtTheCall();
  await page.reload();
  await isAtTheCall();
  await page.goto(`${url}${PRICE_OF}&tab=links`);
  await list(page, 'Used by').getByRole('link', { name: 'long' }).click();
  await isAtTheCall();
  await page.goBack();
  await shows(page, 'h1', 'priceOf');
  await clickNode(page, 'long');
  await isAtTheCall();
  await page.goto(`${url}#id=long.ts:1503`);
  await isAtTheCall();
  await page.getByRole('button', { name: 'Show earlier lines' }).click();
  await page.locator('[data-line="2"]').waitFor();
});

pageTest('links the names in source, the members and the tests', async (visit) => {
  const { page } = await visit({
    'rack.py': 'class Rack:\n    def size(self):\n        return 1\n',
    'use.py': 'from rack import Rack as Shelf\n\ndef use():\n    return Shelf().size()\n',
    'tests/test_rack.py': 'from rack import Rack\n\ndef test_size():\n    assert Rack().size()\n',
  }, '#id=use.py%23use');
  await page.locator('.source .also').getByRole('link', { name: 'Rack' }).click();
  await shows(page, 'h1', 'classRack');
  await page.locator('.source').getByRole('link', { name: 'size' }).waitFor();
  await page.getByRole('link', { name: 'Links' }).click();
  await list(page, 'Members').getByRole('link', { name: 'Rack.size' }).click();
  await shows(page, 'h1', 'Rack.size');
  await page.getByRole('link', { name: 'Blast radius' }).click();
  await list(page, 'Tests').getByRole('link', { name: 'test_size' }).click();
  await page.locator('.source .text').getByRole('link', { name: 'size' }).click();
  await shows(page, 'h1', 'Rack.size');
});

pageTest('browses routes', async (visit) => {
  const routes = repeated(50, (n) => `@app.get("/items/${n}")\ndef item_${n}(): ...\n`);
  const { page } = await visit({ 'app.py': `from flask import Flask\napp = Flask(__name__)\n${routes}` });
  await page.getByRole('link', { name: 'Routes' }).click();
  await shows(page, 'h2', 'Routes (50)');
  await page.getByLabel('Filter the routes').fill('get /items/49');
  await page.keyboard.press('Enter');
  await drawn(page, ['GET /items/49', 'item_49']);
  await page.getByRole('link', { name: 'item_49' }).click();
  await shows(page, '.source', 'def item_49');
});

pageTest('goes on to the end of every list, with product code first', async (visit) => {
  const user = (name) => `import { round } from '../core/money';\nexport function ${name}() { round(1); round(2); }\n`;
  const tests = Array.from({ length: 60 }, (_, n) => [`many/a${n}.test.ts`, `${user(`probe${n}`)}// ${'long '.repeat(50)}\n`]);
  const { page, url } = await visit({ ...SHOP, ...Object.fromEntries(tests), 'many/z.ts': user('last') }, '#path=many');
  const goesOn = async (name, first, total) => {
    const entries = list(page, name).getByRole('link');
    assert.match(await entries.first().innerText(), first);
    assert.doesNotMatch(await page.innerText('body'), /budget|offset|cs_/);
    await list(page, name).getByRole('button', { name: 'Show more' }).click();
    await entries.nth(total - 1).waitFor();
  };
  await goesOn('Entries', /z\.ts/, 61);
  await page.goto(`${url}#id=core/money.ts%23round&tab=links`);
  await goesOn('Used by', /priceOf|last/, 62);
  await page.getByRole('link', { name: 'Blast radius' }).click();
  await goesOn('Uses in tests', /probe0/, 60);
});

pageTest('tells dispatch, rules and possible uses from sure calls', async (visit) => {
  const { page } = await visit({
    'rack.py': 'class Base:\n    def size(self): ...\nclass Rack(Base):\n    def size(self): ...\n',
    'use.py': 'from rack import Base, Rack\ndef sure(r: Rack): r.size()\ndef any_kind(b: Base): b.size()\ndef untyped(x): x.size()\n',
    'app.py': 'from flask import Flask\nfrom rack import Rack\napp = Flask(__name__)\napp.add_url_rule("/size", view_func=Rack.size)\n',
    'rack.html': '<p>\n{{ rack.size }}\n',
  }, '#id=rack.py%23Rack.size&tab=blast');
  await shows(page, '.site:has([data-tie=dispatch])', 'any_kind');
  await shows(page, '.site:has([data-tie=rule])', '/size');
  await shows(page, '.site:has([data-tie=possible])', 'untyped');
  await shows(page, '.site:not(:has(.badge))', 'sure');
  const looks = await (await graph(page)).evaluate((cy) =>
    cy.edges().map((edge) => [edge.data('tie'), `${edge.style('line-style')} ${edge.style('line-dash-pattern')}`]),
  );
  assert.equal(new Set(Object.values(Object.fromEntries(looks))).size, 4);
  await list(page, 'Files that mention its name').getByRole('link').first().click();
  await shows(page, '.marked', '{{ rack.size }}');
});
