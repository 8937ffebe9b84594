// The target `package#name`: a dependency's declaration, and the repository's uses of it.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';

import { POSIX_ONLY, Repo, assertHas, assertLacks, scratch } from './support/repo.mjs';

const json = JSON.stringify;
const SITE = 'api/.venv/lib/python3.12/site-packages';
const SOURCES = {
  'package.json': '{}',
  'a.ts': "import { pick } from 'box';\nexport function choose() {\n  return pick(1);\n}\n",
  'a.test.ts': "import { choose } from './a';\nchoose();\n",
  'other.ts': "import { pick } from 'crate';\nexport const unrelated = pick(2);\n",
  'web/package.json': '{}',
  'web/b.ts': "import { own } from 'box';\nown();\n",
  'api/pyproject.toml': '',
  'api/a.py': 'from sack import draw\ndef deal():\n    draw(1)\n',
  'api/b.py': 'import sack.core\ndef shuffle():\n    sack.core.draw(2)\n',
};
const INSTALLED = {
  'node_modules/box/package.json': json({
    exports: { '.': { import: { types: './dist/index.d.ts' } }, './parts/*': './dist/parts/*.js' },
  }),
  'node_modules/box/dist/index.d.ts': "export * from './loop.js';\nexport { take as pick } from './take.js';\n",
  'node_modules/box/dist/loop.d.ts': "export * from './index.js';\n",
  'node_modules/box/dist/take.d.ts': '/** Takes one. */\nexport declare function take<T>(item: T): T;\n',
  'node_modules/box/dist/parts/lid.d.ts': 'export declare const lid: 7;\n',
  'node_modules/@shop/cart/index.d.ts':
    'declare class Base {\n  /** Empties it. */\n  clear(): void;\n}\nexport declare class Cart extends Base {}\n',
  'node_modules/plain/index.js': 'exports.tidy = function (untyped) {};\n',
  'node_modules/typed/index.js': 'exports.hook = function (compiled) {};\n',
  'node_modules/@types/typed/index.d.ts': 'export = Lib;\ndeclare namespace Lib {\n  function hook(typed: 1): void;\n}\n',
  'node_modules/@types/node/fs.d.ts': 'declare module "fs" {\n  export function open(flags: string): void;\n}\n',
  'web/node_modules/box/index.d.ts': 'export declare function own(nested: true): void;\n',
  'api/.venv/pyvenv.cfg': '',
  [`${SITE}/sack/__init__.py`]: 'from .core import *\n_shared = Sack()\nshake = _shared.shake\n',
  [`${SITE}/sack/core.py`]: `def draw(count):\n    """!!! note\n        See the guide.\n\n    Draws some."""\n${'    step()\n'.repeat(400)}class Sack:\n    def shake(self, hard): ...\n`,
};
const repo = new Repo({ ...SOURCES, ...INSTALLED });
const context = (target, of = repo) => of.text('cs_get_context', { symbol_name: target });

describe('the declaration is found', () => {
  for (const [how, target, ...expected] of [
    ['through exports and a renaming re-export', 'box#pick', 'Takes one.', 'take<T>(item: T)', 'dist/take.d.ts:2'],
    ['through a pattern in exports', 'box/parts/lid#lid', 'lid: 7'],
    ['for an inherited method in a scoped package', '@shop/cart#Cart.clear', 'Empties it.', 'clear(): void'],
    ['in a package without types', 'plain#tidy', 'untyped'],
    ['in @types before the code', 'typed#hook', 'typed: 1'],
    ["among Node's own modules", 'node:fs#open', 'flags: string'],
    ['in the version that its user has', 'box#own', 'nested: true'],
    ['through a star import', 'sack#draw', 'def draw(count)', 'Draws some.'],
    ['in a submodule', 'sack.core#Sack.shake', 'def shake(self, hard)'],
    ['behind a variable', 'sack#shake', 'def shake(self, hard)'],
  ]) {
    test(how, async () => assertHas(await context(target), ...expected));
  }
});

test('the uses are those of that package, under any of its paths', async () => {
  const text = await context('box#pick');
  assertHas(text, 'a.ts:3 choose');
  assertLacks(text, 'unrelated');
  assertHas(await context('sack#draw'), 'api/a.py:3 deal', 'api/b.py:3 shuffle');
  assertHas(await repo.text('cs_blast_radius', { symbol_name: 'box#pick' }), 'Takes one.', 'choose', 'a.test.ts');
});

test('the uses are given when nothing is installed', async () => {
  assertHas(await context('box#pick', new Repo(SOURCES)), 'not installed', 'a.ts:3 choose');
});

test('a use through an imported value is possible, but only where its package is used', async () => {
  const bare = new Repo({
    'form.ts': "import { z } from 'zod';\nexport const name = z.string();\n",
    'other.ts': 'export const unrelated = (x) => x.string();\n',
  });
  for (const target of ['zod#string', 'zod#z.string']) {
    const text = await context(target, bare);
    assertHas(text, 'possible uses (1)', 'form.ts:2');
    assertLacks(text, 'unrelated');
  }
  assertHas(await context('z.string', bare), 'zod#z.string');
});

test('a member is found by any path to its class, and only in its language', async () => {
  const orm = new Repo({
    'a.py': 'from sqlalchemy.orm import Session\ndef load(db: Session):\n    db.get(1)\n',
    'b.py': 'def untyped(db):\n    db.get(1)\n',
    'c.ts': 'export const unrelated = (x) => x.get();\n',
    '.venv/pyvenv.cfg': '',
    '.venv/Lib/site-packages/sqlalchemy/__init__.py': '',
    '.venv/Lib/site-packages/sqlalchemy/orm.py': 'class Session:\n    def get(self, ident): ...\n',
  });
  for (const target of ['sqlalchemy.orm#Session.get', 'sqlalchemy#Session.get']) {
    const text = await context(target, orm);
    assertHas(text, 'ident', /used by \(1\)\n.*load/, /possible uses \(1\)\n.*untyped/);
  }
  assertHas(await context('sqlalchemy.Session#get', orm), 'ident', 'load');
  assertHas(await context('sqlalchemy#orm', orm), 'the module', 'sqlalchemy#orm.NAME');
});

test('a miss says what is missing, and a bare name points to the form', async () => {
  assertHas(await context('box#absent'), 'no declaration found');
  assertHas(await context('absent#pick'), 'No symbol');
  assertHas(await context('pick'), 'box#pick', 'crate#pick');
  assertHas(await context('node_modules/box/dist/take.d.ts:2'), 'package#name');
});

test('cs_read gives long source in pages, and once in a session', async () => {
  const read = (args) => repo.call('cs_read', { targets: ['sack#draw'], level: 'source', ...args });
  const first = await read({ budget: 300 });
  const offset = Number(/offset=(\d+)/.exec(first.text)[1]);
  const steps = (reply) => reply.text.split('step()').length - 1;
  const rest = await read({ offset });
  assert.equal(steps(first) + steps(rest), 400);
  assertHas((await read({ offset, session_id: rest.session_id })).text, 'already_in_context');
});

test('installed packages stay out of search and the export', async () => {
  await context('box#pick');
  assertLacks(await repo.text('cs_grep', { pattern: 'Takes one|Draws some' }), 'take.d.ts', 'core.py');
  assertLacks(repo.cli('export'), 'node_modules', 'site-packages');
});

test('source needs a reason where the policy asks for one', async () => {
  const strict = new Repo({ ...SOURCES, ...INSTALLED }).configure({ require_reason: true });
  const text = await strict.text('cs_read', { targets: ['sack#draw'] });
  assertHas(text, 'def draw(count)');
  assertLacks(text, 'step()');
});

test("pnpm's links are followed, and no way leads out of the installed packages", POSIX_ONLY, async () => {
  const hidden = 'export declare function far(hidden: 1): void;\n';
  const store = 'node_modules/.pnpm/linked@1/node_modules';
  const outside = new Repo({ 'node_modules/far/index.d.ts': hidden, 'far.d.ts': hidden });
  const linked = new Repo(
    {
      '.gitignore': 'private/\n',
      'private/index.d.ts': hidden,
      [`${store}/linked/index.d.ts`]: "export * from 'inner';\n",
      [`${store}/inner/index.d.ts`]: 'export declare function deep(reached: 1): void;\n',
      'node_modules/climbs/index.d.ts': "export * from '../../private';\nexport * from '../../../far';\n",
      'node_modules/points/package.json': json({ types: '../../private/index.d.ts' }),
      'node_modules/huge/index.d.ts': hidden + ' '.repeat(5_000_000),
    },
    path.join(outside.root, 'app'),
  );
  fs.symlinkSync(linked.path(`${store}/linked`), linked.path('node_modules/linked'));
  fs.symlinkSync(linked.path('private'), linked.path('node_modules/ignored'));
  fs.symlinkSync(outside.path('node_modules/far'), linked.path('node_modules/elsewhere'));
  const environment = new Repo({ 'pyvenv.cfg': '', 'lib/python3/site-packages/away.py': 'def far(hidden): ...\n' }, scratch());
  fs.symlinkSync(environment.root, linked.path('.venv'));

  assertHas(await context('linked#deep', linked), 'reached: 1');
  for (const name of ['climbs', 'points', 'huge', 'ignored', 'elsewhere', 'far', 'away', 'climbs/../../private']) {
    assertLacks(await context(`${name}#far`, linked), 'hidden');
  }
});

test('a member that a class inherits from a library has the uses on that class', async () => {
  const spring = new Repo({
    'Stores.java': [
      'import org.springframework.data.jpa.repository.JpaRepository;',
      'interface Owners extends JpaRepository<String, Long> {}',
      'interface Vets extends JpaRepository<String, Long> {}',
    ].join('\n'),
    'Desk.java': 'class Desk {\n  void admit(Owners owners) { owners.save("a"); }\n  void hire(Vets vets) { vets.save("b"); }\n}\n',
  });
  const reply = await context('Owners.save', spring);
  assertHas(reply, 'Owners.save: inherited from a library');
  assertHas(reply, 'Desk.admit');
  assertLacks(reply, 'Desk.hire');
  assertHas(await context('Owners.shave', spring), 'No symbol');
});
