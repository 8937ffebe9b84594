// The graph page keeps to the repository's policy, and shows its text as text.

import assert from 'node:assert/strict';

import { PRICE_OF, SHOP, pageTest, shows, sourceLines } from './support/page.mjs';

pageTest('keeps markup in names and source as text', async (visit) => {
  const markup = '<img src=x onerror=alert(1)>';
  // Windows allows no angle brackets in a file's name.
  const file = process.platform === 'win32' ? '&lt;b&gt;.ts' : `${markup}.ts`;
  const code = ['export class Widget {', `  /** ${markup} */`, `  '${markup}'() { return draw('</div>${markup}'); }`, '}'];
  const lines = [...code, 'export function draw(html: string) {}'];
  const { page, url } = await visit({ [file]: `${lines.join('\n')}\n` });
  const showsAsText = async (selector, text = markup) => {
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
  await shows(page, 'h1', 'draw');
  await page.getByRole('link', { name: 'Links' }).click();
  await showsAsText('.entry');
  await page.getByRole('link', { name: 'Blast radius' }).click();
  await showsAsText('.site');
  await page.goto(`${url}#id=${encodeURIComponent(`${markup}!`)}`);
  await showsAsText('#message');
});

pageTest('says what the policy denies, and shows the rest', async (visit) => {
  const deny = ['cs_map', 'cs_search_symbols', 'cs_blast_radius', 'cs_index_status'];
  const { page, url } = await visit({ ...SHOP, 'contextsliver.json': JSON.stringify({ tools: { deny } }) });
  await shows(page, '#message', 'Not allowed');
  assert.equal(await page.textContent('#sent'), '–');
  await page.fill('#query', 'price');
  await shows(page, '#search-note', 'Not allowed');
  await page.goto(`${url}${PRICE_OF}&tab=blast`);
  await shows(page, '#body', 'Not allowed');
  await shows(page, '#card', 'The price with tax.');
});

pageTest('asks for a reason before it shows source, when the policy does', async (visit) => {
  const { page, url } = await visit({ ...SHOP, 'contextsliver.json': '{"require_reason": true}' }, PRICE_OF);
  await page.getByLabel('Reason').fill('checking the tax rate');
  assert.doesNotMatch(await page.innerText('#panel'), /net \* 1\.2/);
  for (const view of ['blast', 'source']) {
    const reply = await page.request.get(`${url}api/view/${view}?id=core/money.ts%23round`);
    assert.doesNotMatch(await reply.text(), /net \* 1\.2|Math/);
  }
  await page.keyboard.press('Enter');
  await shows(page, '.source', 'net * 1.2');
});

pageTest('refuses a view that a foreign page embeds, and a limit that is no number', async (visit) => {
  const { page, url } = await visit(SHOP);
  const status = async (query, headers) => (await page.request.get(`${url}api/view/overview${query}`, { headers })).status();
  assert.equal(await status('', { 'sec-fetch-site': 'cross-site' }), 403);
  assert.equal(await status('?limit=0'), 400);
  assert.equal(await status('?limit=1'), 200);
});
