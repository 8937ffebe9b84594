// The manual's examples are run on the sample project. UPDATE_DOCS=1 writes their present output into it.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';

import { PACKAGE, Repo, assertHas } from './support/repo.mjs';

const read = (file) => fs.readFileSync(path.join(PACKAGE, file), 'utf8');
const words = (command) => [...command.matchAll(/'([^']*)'|\S+/g)].map(([word, quoted]) => quoted ?? word);

for (const file of ['README.md', 'docs/tools.md', 'docs/cli.md']) {
  test(`the exchanges in ${file} are real`, () => {
    const repo = new Repo().configure({ memories: true }).commit();
    repo.edit('src/tokens.ts', 'issue(email: string)', 'issue(email: string, minutes = 30)');
    let count = 0;
    const actual = read(file).replace(/^\$ npx contextsliver (.*)\n(?:(?!\$ |```).*\n)*/gm, (_, command) => {
      count++;
      return `$ npx contextsliver ${command}\n${repo.cli(...words(command))}`;
    });
    assert.ok(count > 0);
    if (process.env.UPDATE_DOCS) fs.writeFileSync(path.join(PACKAGE, file), actual);
    // A new session's id is random, and so is its cost.
    const comparable = (text) => text.replace(/^session_id: [a-z0-9]{5} · ~\d+ tokens$|^tokens: \d+/gm, '');
    assert.equal(comparable(read(file)), comparable(actual));
  });
}

test('docs/tools.md shows every tool with the arguments of the tool table', () => {
  const usages = new Repo().cli('tool', '--help').match(/cs_\w+\(.*\)/g);
  assert.equal(usages.length, 12);
  for (const usage of usages) assertHas(read('docs/tools.md'), `\`${usage}\``, `$ npx contextsliver tool ${usage.split('(')[0]}`);
});

test('docs/cli.md names every command and flag', () => {
  const repo = new Repo();
  const commands = [...repo.cli('--help').matchAll(/^ {2}([a-z]+) {2}/gm)].map(([, name]) => name).filter((name) => name !== 'help');
  assert.ok(commands.includes('init'));
  for (const command of commands) {
    assertHas(read('docs/cli.md'), `\`${command}`, ...repo.cli(command, '--help').match(/--[a-z-]+/g));
  }
});

test('the examples in docs/api.md print what they say', () => {
  const examples = [...read('docs/api.md').matchAll(/```(m?js|cjs)\n([^]*?)```/g)];
  assert.ok(examples.length > 1);
  for (const [, kind, code] of examples) {
    const script = `example.${kind === 'cjs' ? 'cjs' : 'mjs'}`;
    const repo = new Repo().configure({ exclude: [script] }).write({ [script]: code, 'node_modules/.keep': '' });
    fs.symlinkSync(PACKAGE, repo.path('node_modules/contextsliver'), 'junction');
    const printed = execFileSync(process.execPath, [script], { cwd: repo.root, encoding: 'utf8' });
    assert.deepEqual(printed.trimEnd().split('\n'), [...code.matchAll(/\/\/ → (.*)/g)].map(([, line]) => line));
  }
});

test('every link in the manual leads to a file', () => {
  const pages = ['README.md', 'CONTRIBUTING.md', ...fs.readdirSync(path.join(PACKAGE, 'docs')).filter((name) => name.endsWith('.md')).map((name) => `docs/${name}`)];
  for (const page of pages) {
    for (const [, target] of read(page).matchAll(/\]\((?!https?:)([^)#]+)[^)]*\)/g)) {
      assert.ok(fs.existsSync(path.join(PACKAGE, path.dirname(page), target)), `${page} links to ${target}`);
    }
  }
});
