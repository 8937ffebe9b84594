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
    what: 'a body, with its callers, tests, docs and cost',
    files: NEW_BODY,
    symbols: [LOGIN],
    says: [
      'changed AuthService.login',
      'src/http.ts:4',
      /tests.*\n.*test\/auth\.test\.ts/,
      'docs/guide.md',
      /\d+ tokens to read/,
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
    says: ['deleted TokenService.issue', 'src/auth.ts:14'],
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
  assertHas(text, /deleted TokenService/, 'src/auth.ts', 'test/auth.test.ts');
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
