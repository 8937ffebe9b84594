import assert from 'node:assert/strict';
import { test } from 'node:test';

import { ENCODINGS, Repo, assertHas, assertLacks, ids } from './support/repo.mjs';
import { LOGIN, SAMPLE } from './support/sample.mjs';

const changed = (file, old, replacement) => ({ [file]: SAMPLE[file].replace(old, replacement) });
const [TOTAL, REPORT] = SAMPLE['jobs/report.py'].split('\n\n\n');
const NEW_BODY = changed('src/auth.ts', 'Wrong password', 'Bad password');
const NEW_SIGNATURE = changed('src/users.ts', 'find(email: string)', 'find(email: string, tenant: number)');

for (const { what, files, symbols, says = [] } of [
  { what: 'nothing in a clean tree', files: {}, symbols: [] },
  {
    what: 'a body, with its callers, lines, tests and docs',
    files: NEW_BODY,
    symbols: [LOGIN],
    says: [
      'changed AuthService.login',
      'src/http.ts:4',
      /tests.*\n.*test\/auth\.test\.ts/,
      'docs/guide.md',
      /-→.*Wrong password.*\n\d+→ +throw.*Bad password/,
      'nothing broken',
    ],
  },
  {
    what: 'a signature, as it was and is',
    files: NEW_SIGNATURE,
    symbols: ['src/users.ts#UserRepository.find'],
    says: ['signature', 'find(email: string):', 'tenant: number', 'src/auth.ts:10'],
  },
  {
    what: 'an untracked file',
    files: { 'src/audit.ts': 'export function audit() {}\n' },
    symbols: ['src/audit.ts#audit'],
    says: ['added audit'],
  },
  {
    what: 'a deleted function, with who still calls it',
    files: { 'jobs/report.py': REPORT },
    symbols: ['jobs/report.py#total_cents'],
    says: ['deleted total_cents', 'jobs/report.py:2 monthly_report'],
  },
  {
    what: 'a deleted method, with who still calls it',
    files: changed('src/tokens.ts', / {2}issue.*\n.*\n.*\n/, ''),
    symbols: ['src/tokens.ts#TokenService.issue'],
    says: ['deleted TokenService.issue', 'src/auth.ts:14 AuthService.login'],
  },
  {
    what: 'a function moved to another file',
    files: { 'jobs/report.py': REPORT, 'jobs/money.py': `${TOTAL}\n` },
    symbols: ['jobs/money.py#total_cents'],
    says: [/moved total_cents.*jobs\/report\.py/],
  },
  {
    what: 'the riskiest change first',
    files: { 'a.ts': 'export function first() {}\n', ...NEW_BODY, ...NEW_SIGNATURE },
    symbols: ['src/users.ts#UserRepository.find', LOGIN, 'a.ts#first'],
  },
  { what: 'no symbol for new line ends', files: { 'src/auth.ts': ENCODINGS.CRLF(SAMPLE['src/auth.ts']) }, symbols: [] },
  { what: 'no symbol that only moved down', files: changed('src/auth.ts', 'import', '// Note.\nimport'), symbols: [] },
  { what: 'a file without symbols', files: changed('settings.yaml', '30', '60'), symbols: [], says: ['settings.yaml'] },
]) {
  test(`reports ${what}`, async () => {
    const { items, text } = await new Repo().commit().write(files).call('cs_delta');
    assert.deepEqual(
      ids(items).filter((id) => id.includes('#')),
      symbols,
      text,
    );
    assertHas(text, ...says);
  });
}

test('reports the callers of a deleted file', async () => {
  const text = await new Repo().commit().write({ 'src/tokens.ts': null }).text('cs_delta');
  assertHas(text, 'src/tokens.ts is deleted', /deleted .*TokenService with src\/tokens.ts/, 'src/auth.ts', 'test/auth.test.ts');
});

test('a large edit is counted, and a signature is compared whole', async () => {
  const params = Array.from({ length: 60 }, (_, index) => `parameter${index}: string`).join(', ');
  const file = (last) => ({ 'a.ts': `export function f(${params}, last = ${last}) {}\n` });
  const text = await new Repo(file('before')).commit().write(file('after')).text('cs_delta');
  assertHas(text, 'signature of f a.ts:1 +1 -1', /was: ….*last = before/, /now: ….*last = after/);
});

test('a function that is renamed and edited is one change, and a new indentation is told', async () => {
  const body = ['total = sum(row.price for row in rows)', 'tax = total * rate', 'log.info(total, tax, currency)'];
  const file = (name, lines) => ({ 'a.py': `def ${name}(rows, rate):\n${lines.map((line) => `    ${line}\n`).join('')}` });
  const repo = new Repo(file('add_up', body)).commit().write(file('sum_rows', [...body.slice(0, 2), 'if tax:', `    ${body[2]}`]));
  assertHas(await repo.text('cs_delta'), '1 change', 'renamed add_up to sum_rows', '1 line indented anew', '4→    if tax:');
});

test('a new field reaches the users and the tests of its class', async () => {
  const repo = new Repo({
    'item.py': 'class Item:\n    title: str\n',
    'shop.py': 'from item import Item\ndef stock():\n    return Item(title="a")\n',
    'tests/test_shop.py': 'from shop import stock\ndef test_stock():\n    stock()\n',
  });
  repo.commit().edit('item.py', 'str\n', 'str\n    price: int\n');
  assertHas(await repo.text('cs_delta'), '3→    price: int', 'Item is used by: shop.py:3 stock', 'test_shop.py');
});

test('the lines of an edit go through the ledger', async () => {
  const line = `return 'a marker, in a line that costs more to send again than to name, by a good many tokens in all';`;
  const repo = new Repo({ 'a.ts': 'export function f() {\n  return 1;\n}\n' }).commit().edit('a.ts', 'return 1;', line);
  const first = await repo.call('cs_delta');
  assertHas(first.text, line);
  const second = await repo.call('cs_delta', { session_id: first.session_id, base: 'HEAD' });
  assertHas(second.text, 'changed f', 'already_in_context');
  assertLacks(second.text, line);

  const { session_id } = await repo.call('cs_read', { targets: ['f'], level: 'source' });
  const afterRead = await repo.text('cs_delta', { session_id });
  assertHas(afterRead, '-→return 1;');
  assertLacks(afterRead, line);
});

test('no line is shown where source needs a reason', async () => {
  const text = await new Repo().configure({ require_reason: true }).commit().write(NEW_BODY).text('cs_delta');
  assertHas(text, 'changed AuthService.login');
  assertLacks(text, 'Bad password');
});

test('compares two commits, or one with the working tree, staged or not', async () => {
  const repo = new Repo().commit().write(NEW_BODY).commit().write(NEW_SIGNATURE);
  repo.git('add', '--all');
  const delta = async (args) => ids((await repo.call('cs_delta', args)).items);
  assert.deepEqual(await delta({}), ['src/users.ts#UserRepository.find']);
  assert.deepEqual(await delta({ base: 'HEAD~1', head: 'main' }), [LOGIN]);
  assert.deepEqual(await delta({ base: 'HEAD~1' }), ['src/users.ts#UserRepository.find', LOGIN]);
});

test('keeps to a root that is a folder of the repository, whatever its files are called', async () => {
  const file = 'grüße und mehr.ts';
  const whole = new Repo({ ...SAMPLE, [`src/${file}`]: 'export const greet = () => 1;\n' }).commit();
  whole.edit(`src/${file}`, '1', '2').write({ 'jobs/report.py': REPORT });
  assert.deepEqual(ids((await new Repo({}, whole.path('src')).call('cs_delta')).items), [`${file}#greet`]);
});

test('shows nothing of a secret or an excluded file from history', async () => {
  const repo = new Repo({ ...SAMPLE, '.env': 'KEY=hunter2\n', 'private/keys.ts': "export const key = 'hunter2';\n" });
  repo.configure({ exclude: ['private'] }).commit();
  repo.edit('.env', '2', '3').edit('private/keys.ts', 'hunter2', 'hunter3').commit().write({ private: null });
  for (const args of [{}, { base: 'HEAD~1' }, { base: 'HEAD~1', head: 'HEAD' }]) {
    assertLacks(await repo.text('cs_delta', args), 'hunter', 'keys.ts');
  }
});

test('says clearly why it cannot compare', () => {
  const [unborn, committed] = [new Repo(), new Repo().commit()];
  unborn.git('init');
  for (const [repo, args, message] of [
    [new Repo(), {}, /not (in )?a git repository|needs a git repository/i],
    [unborn, {}, /no commit.*yet/i],
    [committed, { base: 'nope' }, /"nope"/],
    [committed, { head: 'nope' }, /"nope"/],
    [committed, { base: '--output=written' }, /"--output=written"/],
  ]) {
    const { stdout, stderr } = repo.run(['tool', 'cs_delta', JSON.stringify(args)]);
    assert.match(stdout + stderr, message);
  }
  assert.ok(!committed.has('written'));
});
