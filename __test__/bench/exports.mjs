// The share of a TypeScript corpus's exported top-level declarations, by the compiler's parser, that are symbols.
//   exports.mjs npm:effect@3.12.0 src
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import ts from 'typescript';
import { corpus } from './corpus.mjs';
import { Project, SLIVER } from './project.mjs';

const [spec, folder = '.'] = process.argv.slice(2);
const project = new Project();
fs.cpSync(path.join(corpus(spec), folder), project.root, { recursive: true });
const output = execFileSync(SLIVER[0], [...SLIVER.slice(1), 'export', '--root', project.root], { encoding: 'utf8', maxBuffer: 2 ** 29 });
const records = output.trim().split('\n').map((line) => JSON.parse(line));
const symbols = records.filter((record) => record.type === 'symbol');
const known = {};
for (const symbol of symbols) (known[symbol.id.split('~')[0]] ??= []).push(symbol);

let total = 0;
const missed = [];
for (const { path: file } of records.filter((record) => record.type === 'file' && record.language === 'typescript')) {
  const source = ts.createSourceFile(file, fs.readFileSync(project.path(file), 'utf8'), ts.ScriptTarget.Latest);
  const exported = source.statements.filter((statement) => statement.modifiers?.some(({ kind }) => kind === ts.SyntaxKind.ExportKeyword));
  for (const { name } of exported.flatMap((statement) => statement.declarationList?.declarations ?? [statement])) {
    if (!name?.text) continue;
    const line = source.getLineAndCharacterOfPosition(name.getStart(source)).line + 1;
    total++;
    if (!known[`${file}#${name.text}`]?.some((symbol) => symbol.line <= line && line <= symbol.end_line)) missed.push(`${file}:${line}`);
  }
}
console.log(JSON.stringify({ corpus: spec, exports: total, found: total - missed.length, missed: missed.slice(0, 10) }));
