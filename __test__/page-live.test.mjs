// The graph page while the repository, the agents and the server change under it.

import assert from 'node:assert/strict';

import { PRICE_OF, SHOP, arrows, drawn, hashOf, list, pageTest, repeated, shows } from './support/page.mjs';
import { POSIX_ONLY, Repo } from './support/repo.mjs';

const WITH_NAMESAKE = 'export function save(n: number) {\n  return n + 1;\n}\n\nexport class Store {\n  save() {}\n}\n';
const SAVE = '#id=store.ts%23save';

pageTest('follows edits, and says when the server is gone', async (visit) => {
  const { page, repo, stop } = await visit(SHOP, `${PRICE_OF}&line=5`);
  await shows(page, '.marked', 'round(net');
  repo.write({ 'web/quote.ts': "import { priceOf } from '../core/price';\nexport const quote = () => priceOf(1);\n" });
  await drawn(page, ['priceOf', 'quote', 'round', 'total']);
  repo.edit('core/price.ts', '  return round', '  log();\n  return round');
  await shows(page, '.marked[data-line="6"]', 'round(net');
  assert.equal(hashOf(page), `${PRICE_OF}&line=6`);
  await stop();
  await shows(page, '#live', 'Offline');
});

pageTest('follows a rename, and never passes off a namesake', async (visit) => {
  const { page, repo } = await visit({ 'store.ts': WITH_NAMESAKE }, SAVE);
  await shows(page, '.source', 'n + 1');
  repo.edit('store.ts', 'function save', 'function keep');
  await shows(page, '#notice', 'save was renamed to keep');
  assert.equal(await page.textContent('h1'), 'functionkeep');
  assert.equal(hashOf(page), '#id=store.ts%23keep');

  repo.edit('store.ts', 'keep(n: number)', 'hold(n: number, m: number)');
  await shows(page, '#notice', 'may have been renamed');
  await page.locator('#notice').getByRole('link', { name: 'hold' }).click();
  await shows(page, 'h1', 'hold');
});

pageTest('says that a symbol is half typed, deleted or moved, and keeps the way to its file', async (visit) => {
  const { page, repo } = await visit({ 'store.ts': WITH_NAMESAKE, 'other.ts': '' }, SAVE);
  await shows(page, '.source', 'n + 1');
  repo.edit('store.ts', 'export function save(n: number) {', 'export function (n: {');
  await shows(page, '#notice', /save cannot be read for now.*syntax error/);
  await shows(page, '.source', 'export function (n: {');
  repo.write({ 'store.ts': WITH_NAMESAKE });
  await shows(page, 'h1', 'functionsave');
  assert.equal(await page.isVisible('#notice'), false);

  const [save, store] = WITH_NAMESAKE.split('\n\n');
  repo.write({ 'store.ts': store });
  await shows(page, '#notice', 'save was deleted from store.ts');
  await shows(page, '#trail a', 'store.ts');
  assert.equal(hashOf(page), SAVE);
  repo.write({ 'other.ts': save });
  await shows(page, '#notice', 'The same code is in other.ts');
  repo.write({ 'other.ts': null, 'store.ts': null });
  await shows(page, '#notice', 'store.ts was deleted');
  await page.getByRole('link', { name: 'Open the repository' }).waitFor();
});

pageTest('does not call a frozen server live, nor show the old symbol under the new URL', async (visit) => {
  const { page, server } = await visit(SHOP, PRICE_OF);
  await shows(page, '#live', 'Live');
  await shows(page, 'h1', 'priceOf');
  server.kill('SIGSTOP');
  await page.locator('.source').getByRole('link', { name: 'round' }).click();
  await shows(page, '#live', 'Not answering');
  await shows(page, '#message', 'Waiting for the server');
  assert.doesNotMatch(await page.innerText('body'), /priceOf/);
  await drawn(page, []);
  server.kill('SIGCONT');
  await shows(page, 'h1', 'round');
  await shows(page, '#live', 'Live');
}, POSIX_ONLY);

pageTest('shows the present change as it is made, until it is committed', async (visit) => {
  const { page, repo } = await visit(new Repo(SHOP).commit());
  await page.getByRole('link', { name: 'Change' }).click();
  await shows(page, '#notice', 'No indexed code differs');
  repo.edit('core/money.ts', 'Math.round', 'Math.floor');
  await shows(page, '.change ins', 'Math.floor');
  await shows(page, '#notice', 'Nothing broken');
  assert.deepEqual(await arrows(page), ['priceOf -> round']);

  repo.edit('web/cart.ts', 'function total', 'function sum');
  await shows(page, '.cause', 'total is now sum');
  assert.ok((await arrows(page)).includes('checkout -> sum'));
  await list(page, 'Broken').getByRole('link', { name: 'checkout' }).click();
  await shows(page, '.marked', 'return total()');
  await page.goBack();
  await shows(page, '#notice', '2 lines broken');
  repo.commit();
  await shows(page, '#notice', 'No indexed code differs');
  await page.getByLabel('Compare with').fill('HEAD~1');
  await page.keyboard.press('Enter');
  await shows(page, '#notice', 'between HEAD~1');
});

pageTest('says why there is no change to show without git', async (visit) => {
  const { page } = await visit(SHOP, '#view=change');
  await shows(page, '#message', 'git');
});

pageTest("counts an agent's tokens and not its own, and saves no more than a read cost", async (visit) => {
  const indented = `def deep():\n${repeated(300, (n) => `${' '.repeat(40)}step(${n})\n`)}`;
  const { page, url } = await visit({ ...SHOP, 'deep.py': indented }, PRICE_OF);
  await page.locator('.source').waitFor();
  const summary = async () => (await page.request.get(`${url}api/view/summary`)).json();
  assert.equal((await summary()).tokens_sent, 0);
  const read = async (more) => (await page.request.post(`${url}api/tools/cs_read`, { data: { targets: ['deep.py'], level: 'source', ...more } })).json();
  const { session_id } = await read({ budget: 20_000 });
  const tokens = (await summary()).tokens_sent;
  await shows(page, '#sent', tokens.toLocaleString('en'));
  await read({ session_id, budget: 20_000 });
  const saved = (await summary()).tokens_saved;
  assert.ok(saved <= tokens && saved > 0.8 * tokens, `${saved} of ${tokens}`);
  await shows(page, '#saved', saved.toLocaleString('en'));
  await read({ session_id, budget: 200 });
  assert.ok((await summary()).tokens_saved <= saved + 200);
});

pageTest('does not poll while hidden', async (visit) => {
  const { page, repo } = await visit(SHOP);
  await drawn(page, ['core/', 'web/']);
  // A headless tab is never hidden. The page has paused once it listens for the way back.
  await page.evaluate(() => new Promise((paused) => {
    const listen = document.addEventListener.bind(document);
    document.addEventListener = (...args) => paused(listen(...args));
    Object.defineProperty(document, 'hidden', { value: true, configurable: true });
  }));
  repo.write({ 'jobs/mail.ts': 'export function send() {}\n' });
  await page.evaluate(() => {
    Object.defineProperty(document, 'hidden', { value: false });
    document.dispatchEvent(new Event('visibilitychange'));
  });
  await drawn(page, ['core/', 'jobs/', 'web/']);
});

pageTest('explains an empty repository, and fills as files arrive', async (visit) => {
  const { page, repo } = await visit({});
  await shows(page, '#message', 'No source files yet');
  repo.write({ 'main.py': 'def main():\n    pass\n' });
  await drawn(page, ['main.py']);
  assert.equal(await page.isVisible('#message'), false);
});
