import assert from 'node:assert/strict';
import { describe, test } from 'node:test';

import { Repo, assertHas, assertLacks } from './support/repo.mjs';
import { numbers } from './support/sample.mjs';

const lookAlike = (n) =>
  `export function step${n}(order: Order) {\n  if (!order.valid) throw new Error('wrong order');\n  return order.amount + ${n};\n}\n`;
const lookAlikes = Object.fromEntries(numbers(150).map((n) => [`src/m${n}.ts`, lookAlike(n)]));
const chores = (from) => numbers(200).map((n) => `  const slot${from + n} = shelve(crate, ${from + n});\n`);

const shop = new Repo({
  ...lookAlikes,
  'src/refund.ts': 'export function refundShipping(order: Order) {\n  return order.shipping * TWICE;\n}\n',
  'src/warehouse.ts': [
    'export function restock(crate: Crate) {\n',
    ...chores(0),
    '  if (crate.frozen) {\n    chill(crate);\n    throw new Error("thermostat reading is stale");\n  }\n',
    ...chores(200),
    '}\n',
  ].join(''),
  'src/coupon.ts': [
    'export function parseVoucher(code: string) {\n  return code.trim();\n}\n',
    'export function unrelated() {\n  return 1;\n}\n',
    'export function redeemVoucher(code: string) {\n  return expiredVoucher(code) ? null : code;\n}\n',
  ].join(''),
});

/** Every item that claims to be source is in the text, and every other has its range printed. */
function assertItemsAreShown(repo, { items, text }) {
  assert.ok(items.length > 0, text);
  for (const { path, line, end_line, level } of items) {
    const lines = repo.read(path).split('\n');
    assertHas(text, ...(level === 'source' ? lines.slice(line - 1, end_line) : [`${path}:${line}`]));
  }
}

describe('with no budget', () => {
  test('a task that names its function gets little more than that function', async () => {
    const reply = await shop.call('cs_task', { task: 'refundShipping gives the wrong amount for an order' });
    assertHas(reply.text, 'TWICE');
    assert.ok(reply.tokens < 400, reply.text);
    assertItemsAreShown(shop, reply);
  });

  test('when nothing stands out, a few places come with their lines, and a search is suggested', async () => {
    const reply = await shop.call('cs_task', { task: 'it is not valid' });
    assertHas(reply.text, 'Nothing stands out', '2→if (!order.valid)', 'cs_grep');
    assert.deepEqual(new Set(reply.items.map((item) => item.level)), new Set(['card']));
    assert.ok(reply.tokens < 250, reply.text);
    assertItemsAreShown(shop, reply);
  });

  test('a long function is folded to its signature and the part that matches', async () => {
    const reply = await shop.call('cs_task', { task: 'I get "thermostat reading is stale"' });
    assertHas(reply.text, 'function restock(', 'if (crate.frozen) {', 'chill(crate);', 'reading is stale');
    assertLacks(reply.text, 'slot100 ', 'slot300 ');
    assert.ok(reply.items[0].line <= 204 && reply.items[0].end_line >= 204, 'the best run is the first item');
    assertItemsAreShown(shop, reply);
  });

  test('the first place has its source, though its rivals are cheaper', async () => {
    const body = (count) => numbers(count).map((n) => `  tally(ledger, entry, ${n});\n`).join('');
    const settle = (n) => [`src/s${n}.ts`, `export function settle(entry) {\n${body(n % 2 ? 45 : 2)}}\n`];
    const repo = new Repo(Object.fromEntries(numbers(6).map(settle)));
    const { items, text } = await repo.call('cs_task', { task: 'settle does not tally the ledger' });
    assert.equal(items[0].level, 'source', text);
  });

  test('a long docstring is cut to its start', async () => {
    const prose = numbers(30).map((n) => `    Remark ${n}.\n`);
    const repo = new Repo({ 'sky.py': `def albedo(x):\n    """Reflected light.\n\n${prose.join('')}    """\n    return x / 2\n` });
    const reply = await repo.call('cs_task', { task: 'albedo is halved' });
    assertHas(reply.text, 'sky.py:1-35 albedo', 'Reflected light.', '…3-33', 'return x / 2');
    assertLacks(reply.text, 'Remark');
    assertItemsAreShown(repo, reply);
  });
});

describe('with a budget', () => {
  test('it is used, and never passed', async () => {
    for (const budget of [300, 1000, 2000]) {
      const reply = await shop.call('cs_task', { task: 'it is not valid', budget });
      assert.ok(reply.tokens > budget * 0.7 && reply.tokens <= budget, `${reply.tokens} of ${budget}`);
      assertItemsAreShown(shop, reply);
    }
  });

  test('pieces of one file come in order under one head, while the items stay best first', async () => {
    const { items, text } = await shop.call('cs_task', { task: 'redeemVoucher takes an expired voucher', budget: 1000 });
    assert.equal(items[0].id, 'src/coupon.ts#redeemVoucher');
    assertHas(text, /^src\/coupon\.ts\n1→export function parseVoucher[^]*7→export function redeemVoucher/);
    assert.equal(text.split('src/coupon.ts\n').length, 2, text);
  });

  test('the runs of one fold come after the first item of every other function', async () => {
    const task = 'restock: "thermostat reading is stale" after redeemVoucher';
    const { items } = await shop.call('cs_task', { task, budget: 1000 });
    const ids = items.map((item) => item.id);
    const distinct = [...new Set(ids)];
    assert.ok(distinct.length < ids.length, 'the long function has several runs');
    assert.deepEqual(ids.slice(0, distinct.length), distinct);
  });

  test('what the conversation holds is not replaced by something else', async () => {
    const args = { task: 'it is not valid', budget: 1000 };
    const first = await shop.call('cs_task', args);
    const second = await shop.call('cs_task', { ...args, task: 'It is not valid.', session_id: first.session_id });
    assert.deepEqual(second.items.filter((item) => item.level === 'source'), []);
    assert.ok(second.tokens < first.tokens / 2, second.text);
  });

  test('an offset skips the best passages', async () => {
    const args = { task: 'redeemVoucher takes an expired voucher', budget: 1000 };
    const { items } = await shop.call('cs_task', args);
    assert.equal((await shop.call('cs_task', { ...args, offset: 1 })).items[0].id, items[1].id);
    assertHas(await shop.text('cs_task', { ...args, offset: 500 }), 'nothing at offset 500');
  });
});

describe('a task that asks for something like a sibling', () => {
  const files = {
    'app/models.py': 'class Site:\n    time_zone = Field()\n    city = Field()\n',
    'app/clock.py': 'from django.utils import timezone\ncapacity = 3\n',
    'web/site.ts': 'export function show(site) {\n  return site.getTimeZone();\n}\n',
    'templates/site.html': '<h1>Site</h1>\n<td class="time-zone">{{ zone }}</td>\n',
    'db/schema.cql': 'CREATE TABLE site (\n  TIME_ZONE text,\n  city text\n);\n',
    'locale/de.po': 'msgid "time_zone"\n',
    'locale/fr.po': 'msgid "time_zone"\n',
  };
  const sites = new Repo(files);

  test('lists each file that has it in any spelling, and counts translations', async () => {
    const reply = await sites.call('cs_task', { task: 'Add a floor_count field to Site, like time_zone' });
    assertHas(reply.text, 'app/models.py:2 Site', 'web/site.ts:2 show', 'templates/site.html:2 <td', '2 translations');
    assertHas(reply.text, 'db/schema.cql:2 TIME_ZONE text');
    assertLacks(reply.text, 'clock.py', 'fr.po');
    assert.deepEqual([reply.items[0].path, reply.items[0].level], ['app/models.py', 'source']);
    assertItemsAreShown(sites, reply);
  });

  test('takes a plain word only if the project defines it, and only as a whole word', async () => {
    const text = await sites.text('cs_task', { task: 'Add a country to Site, next to the city' });
    assertHas(text, 'db/schema.cql:3');
    assertLacks(text, 'clock.py');
    assertLacks(await sites.text('cs_task', { task: 'Add a country to Site, like text' }), 'any spelling');
  });

  test('shows no line without a reason, where the policy asks for one', async () => {
    const guarded = new Repo(files).configure({ require_reason: true });
    const text = await guarded.text('cs_task', { task: 'Add floors, like time_zone' });
    assertHas(text, 'db/schema.cql:2');
    assertLacks(text, 'TIME_ZONE text');
  });
});
