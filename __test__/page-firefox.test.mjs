// The graph page's main path in Firefox. Playwright drives only a Firefox of its own, so Puppeteer does this.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import puppeteer from 'puppeteer-core';

import { SHOP, findBrowser } from './support/page.mjs';
import { Repo } from './support/repo.mjs';
import { serveHttp } from './support/servers.mjs';

const executablePath = findBrowser('FIREFOX', ['firefox-esr', 'firefox']);
const NO_BROWSER = 'Firefox was not found: put it on PATH, or set FIREFOX to its executable';

test('from a search to a call, back, and on to the present change', { skip: !executablePath && !process.env.CI && NO_BROWSER }, async (t) => {
  assert.ok(executablePath, NO_BROWSER);
  const repo = new Repo(SHOP).commit();
  const url = await serveHttp(repo);
  const browser = await puppeteer.launch({ browser: 'firefox', executablePath, defaultViewport: { width: 1280, height: 800 }, timeout: 120_000 });
  t.after(() => browser.close());
  const page = await browser.newPage();
  const problems = [];
  page.on('pageerror', (error) => problems.push(error.message));
  const shows = (selector, text) =>
    page.waitForFunction((where, what) => document.querySelector(where)?.textContent.includes(what), {}, selector, text);

  await page.goto(url.href);
  await shows('#body', 'core/');
  await page.keyboard.press('/');
  await page.keyboard.type('priceOf');
  await page.keyboard.press('Enter');
  await shows('.source', 'net * 1.2');
  assert.equal(await page.evaluate(() => document.getElementById('graph')._cyreg.cy.edges().length), 2);
  await page.click('[data-key="tab blast"]');
  await shows('.site', 'total');
  await page.click('.site');
  await shows('.marked', 'priceOf(10)');
  await page.evaluate(() => history.back());
  await shows('.site:focus', 'total');

  await page.click('#to-change');
  repo.edit('core/price.ts', 'function priceOf', 'function costOf');
  await shows('.cause', 'priceOf is now costOf');
  assert.deepEqual(problems, []);
});
