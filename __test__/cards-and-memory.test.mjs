import assert from 'node:assert/strict';
import { describe, test } from 'node:test';

import { Repo, assertHas, assertLacks } from './support/repo.mjs';
import { LOGIN, LOGIN_BODY, SAMPLE } from './support/sample.mjs';

const card = (repo, target, args) => repo.call('cs_read', { targets: [target], level: 'card', ...args });

describe('a card', () => {
  const repo = new Repo({
    ...SAMPLE,
    'src/publish.ts': `import { execSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';

export async function publish(name: string) {
  writeFileSync(name, 'report');
  execSync('lp');
  await fetch(name);
}
`,
    'jobs/archive.py': `import sqlite3

runs = 0


def archive(path):
    global runs
    assert path.endswith(".db")
    runs += 1
    return sqlite3.connect(path)
`,
    'jobs/test_report.py': 'from .report import total_cents\n\n\ndef test_total():\n    assert total_cents([]) == 0\n',
  });

  for (const [target, known, unknown] of [
    [
      'login',
      [
        'method',
        'src/auth.ts:9-15',
        'Trades a password for a token.',
        /throws Error.*!user/,
        'TokenService.issue',
        'fan-in 2',
        'fan-out 2',
        'internal',
      ],
      [LOGIN_BODY, 'effects', 'churn'],
    ],
    ['publish', ['files', 'network', 'processes', 'entry'], ['throws', 'database']],
    ['archive', ['path.endswith(".db")', 'database', 'global'], ['network']],
    ['sign', ['leaf'], ['throws', 'effects']],
    ['test_total', [/^ +test\b/m], []],
  ]) {
    test(`says what is known of ${target}, and no more`, async () => {
      const { text, tokens } = await card(repo, target);
      assertHas(text, ...known);
      assertLacks(text, ...unknown);
      assert.ok(tokens <= 130, `${tokens} tokens`);
    });
  }

  test('counts the commits that changed its file', async () => {
    const busy = new Repo()
      .commit()
      .edit('src/auth.ts', 'Wrong', 'Bad')
      .commit()
      .edit('src/auth.ts', 'Bad', 'No')
      .commit();
    assertHas((await card(busy, 'login')).text, /churn 3|3 commits/);
  });

  test('costs one line while its ETag is current', async () => {
    const edited = new Repo();
    const [, if_none_match] = /etag (\w+)/i.exec((await card(edited, 'login')).text);
    edited.edit('src/auth.ts', 'import', '// Moved down.\nimport');
    assert.match(
      (await card(edited, 'login', { if_none_match })).text,
      /^src\/auth\.ts:10-16 unchanged\nsession_id.*$/,
    );
    edited.edit('src/auth.ts', 'Wrong', 'Bad');
    const { text } = await card(edited, 'login', { if_none_match });
    assertHas(text, 'Trades a password');
    assertLacks(text, if_none_match);
  });
});

describe('a memory', () => {
  const NOTE = 'Compare in constant time.';
  const list = (repo, args) => repo.tool('cs_memory', { action: 'list', ...args }).text;

  function withNote() {
    const repo = new Repo().configure({ memories: true });
    repo.tool('cs_memory', { action: 'add', text: NOTE, targets: ['login'] });
    return repo;
  }

  test('is refused until it is turned on', async () => {
    await assert.rejects(new Repo().call('cs_memory', { action: 'list' }), { code: 'DENIED', message: /"memories"/ });
  });

  test('appears with its target, once in a conversation', async () => {
    const repo = withNote();
    for (const [tool, args] of [
      ['cs_get_context', { symbol_name: 'login' }],
      ['cs_read', { targets: ['src/auth.ts'] }],
      ['cs_task', { task: 'wrong password' }],
    ]) {
      const { text, session_id } = await repo.call(tool, args);
      assertHas(text, NOTE);
      assertLacks(await repo.text('cs_read', { targets: ['login'], session_id }), NOTE);
    }
    assertLacks(await repo.text('cs_get_context', { symbol_name: 'sign' }), NOTE);
    assertLacks(await repo.configure({}).text('cs_get_context', { symbol_name: 'login' }), NOTE);
  });

  test('is flagged when its code changes or goes, but not when it moves', () => {
    const repo = withNote();
    assertLacks(list(repo.edit('src/auth.ts', 'import', '// Moved down.\nimport')), 'changed', 'gone');
    assertHas(list(repo.edit('src/auth.ts', 'Wrong', 'Bad')), NOTE, 'changed');
    assertHas(list(repo.write({ 'src/auth.ts': null })), NOTE, 'gone');
  });

  test('is listed by target, and forgotten by id', () => {
    const repo = withNote();
    repo.tool('cs_memory', { action: 'add', text: 'Cents, not euros.', targets: ['jobs/report.py'] });
    assertLacks(list(repo, { targets: ['total_cents'] }), NOTE);
    repo.tool('cs_memory', { action: 'forget', id: 1 });
    assertHas(list(repo), 'Cents, not euros.');
    assertLacks(list(repo), NOTE);
  });

  test('is not kept without a text and a target that exists', async () => {
    const repo = new Repo().configure({ memories: true });
    await assert.rejects(repo.call('cs_memory', { action: 'add', targets: ['login'] }), /text/);
    await assert.rejects(repo.call('cs_memory', { action: 'add', text: NOTE }), /targets/);
    assertHas(await repo.text('cs_memory', { action: 'add', text: NOTE, targets: ['sign', 'logn'] }), 'login');
    assert.deepEqual(JSON.parse(repo.cli('memories', 'export')), []);
  });

  test('outlives a rebuild and an uninstall, until --purge', () => {
    const repo = withNote();
    for (const command of [['reindex', '--force'], ['uninstall']]) {
      repo.cli(...command);
      assertHas(list(repo), LOGIN, NOTE);
    }
    repo.cli('uninstall', '--purge');
    assert.ok(!repo.has('.sliver'));
  });

  test('is exported, and imported once, all or none', () => {
    const exported = withNote().cli('memories', 'export');
    const damaged = JSON.stringify([...JSON.parse(exported), { text: 7 }]);
    const clone = new Repo({ ...SAMPLE, 'notes.json': exported, 'damaged.json': damaged }).configure({
      memories: true,
    });
    assert.equal(clone.run(['memories', 'import', 'damaged.json']).status, 64);
    assertHas(clone.cli('memories', 'import', 'notes.json'), '1 new');
    assertHas(clone.cli('memories', 'import', 'notes.json'), '0 new');
    assert.equal(clone.cli('memories', 'export'), exported);
    assertLacks(list(clone), 'changed');
  });
});

test('a string that a Python function returns is not its doc', () => {
  const repo = new Repo({ 'a.py': 'def name():\n    return "returned"\ndef told():\n    "Documented."\n' });
  const { text } = repo.tool('cs_read', { targets: ['a.py'], level: 'skeleton' });
  assert.ok(text.includes('Documented.') && !text.includes('returned'), text);
});
