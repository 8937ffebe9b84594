// Renames seeded symbols in published packages, and asks the compiler about the result.
//   score.mjs [PACKAGE]... [--seed 1] [--count 100] [--only patches|leftovers] [--verbose]
// patches: each symbol is renamed by cs_rename's patch, which should add no error.
// leftovers: only its definition is renamed, and cs_delta should name the lines at which the compiler then reports the name.
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { corpus } from '../corpus.mjs';
import { Project, SLIVER } from '../project.mjs';
import { COMPILERS } from './compilers.mjs';
import { scoreLeftovers } from './leftovers.mjs';
import { scorePatches } from './patches.mjs';

const BAZEL = 'deb:bazel-bootstrap-source@4.2.3+ds-9';
const GO_SOURCES = 'usr/share/gocode/src/github.com';
const PACKAGES = {
  rxjs: { language: 'typescript', spec: 'npm:rxjs@7.8.1', root: 'src' },
  click: { language: 'python', spec: 'pypi:click@8.1.7' },
  goldmark: { language: 'go', spec: 'deb:golang-github-yuin-goldmark-dev@1.5.4-1', root: `${GO_SOURCES}/yuin/goldmark` },
  starlark: { language: 'java', spec: BAZEL, root: 'usr/src/bazel-bootstrap/src/main/java/net' },
  'regex-syntax': { language: 'rust', spec: 'crate:regex-syntax@0.8.5' },
};
// These are run only by name, to see whether what was learnt on the others carries over.
const FURTHER_PACKAGES = {
  jinja2: { language: 'python', spec: 'pypi:jinja2@3.1.4' },
  toml: { language: 'go', spec: 'deb:golang-github-burntsushi-toml-dev@1.2.0-2', root: `${GO_SOURCES}/BurntSushi/toml` },
  'aws-auth': { language: 'java', spec: BAZEL, root: 'usr/src/bazel-bootstrap/third_party/aws-sdk-auth-lite/src/main/java' },
  lua: { language: 'c', spec: 'crate:lua-src@547.0.0', root: 'lua-5.4.7' },
  serilog: { language: 'csharp', spec: 'git:serilog/serilog@60935b4d7abad71cf6157b45a10f5c3c65ead527', root: 'src/Serilog' },
  semver: { language: 'rust', spec: 'crate:semver@1.0.23' },
};
const UNNAMED_KINDS = ['file', 'heading', 'route', 'constructor'];

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { seed: { type: 'string', default: '1' }, count: { type: 'string', default: '100' }, only: { type: 'string' }, verbose: { type: 'boolean' } },
});

// Symbols of different names, in an order that depends on the seed alone.
function draw(symbols, language) {
  let state = Number(options.seed);
  const random = () => (state = (state * 48271) % 2147483647);
  const hasOwnName = ({ kind, name }) => !UNNAMED_KINDS.includes(kind) && /^[A-Za-z_]\w*$/.test(name) && !/^(__\w+__|_|default|anonymous)$/.test(name);
  const isProduct = ({ id }) => !/(^|\/)(tests?|benches)\/|_test\.go#|#tests\b/.test(id);
  // The headers of C are indexed as C++.
  const isOfLanguage = (symbol) => symbol.language === language || (language === 'c' && symbol.path.endsWith('.h'));
  const eligible = symbols.filter((symbol) => isOfLanguage(symbol) && hasOwnName(symbol) && isProduct(symbol));
  const shuffled = eligible.map((symbol) => ({ symbol, key: random() })).sort((a, b) => a.key - b.key);
  const byName = new Map();
  for (const { symbol } of shuffled) if (!byName.has(symbol.name)) byName.set(symbol.name, symbol);
  return [...byName.values()].slice(0, Number(options.count));
}

async function exportedSymbols(project) {
  const { code, stdout, stderr } = await project.run([...SLIVER, 'export', '--root', project.root]);
  if (code !== 0) throw new Error(`export failed: ${stderr}`);
  const records = stdout.trim().split('\n').map((line) => JSON.parse(line));
  const languages = new Map(records.filter(({ type }) => type === 'file').map((file) => [file.path, file.language]));
  return records.filter(({ type }) => type === 'symbol').map((symbol) => ({ ...symbol, language: languages.get(symbol.path) }));
}

for (const name of positionals.length > 0 ? positionals : Object.keys(PACKAGES)) {
  const known = { ...PACKAGES, ...FURTHER_PACKAGES };
  if (!known[name]) throw new Error(`there is no package named ${name}; they are ${Object.keys(known).join(', ')}`);
  const { language, spec, root = '.' } = known[name];
  const project = new Project();
  fs.cpSync(path.join(corpus(spec), root), project.root, { recursive: true });
  const compile = () => COMPILERS[language](project.root, project.scratch);
  // A compiler may write a lock file, so this comes before the commit.
  const baseline = new Set(compile().map(({ file, line, message }) => `${file}:${line} ${message}`));
  project.commit();
  const symbols = draw(await exportedSymbols(project), language);
  const suffix = 'Zq';
  const plain = (text) => text.replaceAll(suffix, '');
  const trial = {
    project,
    server: await project.serveCold(),
    newName: (symbol) => symbol.name + suffix,
    newErrors: () => compile().filter(({ file, line, message }) => !baseline.has(plain(`${file}:${line} ${message}`))),
    restore: () => [['checkout', '-q', '.'], ['clean', '-fdq']].forEach((args) => project.git(...args)),
    note: (text) => options.verbose && console.log(text),
  };
  trial.note(`${name} has ${baseline.size} errors as published`);
  if (options.only !== 'leftovers') console.log(`${name} patches: ${await scorePatches(trial, symbols)}`);
  if (options.only !== 'patches') console.log(`${name} leftovers: ${await scoreLeftovers(trial, symbols, language)}`);
  project.dispose();
}
