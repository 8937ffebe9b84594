// The opening of cs_map: the stack, the entry points and the commands.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Repo, assertHas, assertLacks } from './support/repo.mjs';

const json = JSON.stringify;
const opening = async (files, args) => (await new Repo(files).text('cs_map', args)).split(/^\S+ \d+ files?, /m)[0];

const MONOREPO = {
  Makefile: 'VERSION := 1\n.PHONY: test\ntest: deps\n\t./ci\nrelease:\n\t./ship\n',
  'backend/pyproject.toml':
    '[project]\nkeywords = ["django"]\ndependencies = ["FastAPI[standard]>=0.1", "sqlmodel"]\n[tool.pytest.ini_options]\n',
  'backend/uv.lock': '',
  'backend/app/main.py': 'def serve():\n    return "a backend that is larger than its frontend"\n',
  'backend/tests/test_main.py': 'def test_serve(): ...\n',
  'web/package.json': json({ scripts: { build: 'vite build', test: 'vitest', ship: 'x' }, dependencies: { vue: '3' } }),
  'web/pnpm-lock.yaml': '',
  'web/index.html': '<script type="module" src="/src/start.ts"></script>\n',
  'web/src/start.ts': 'export const start = 1;\n',
  'examples/demo/package.json': json({ dependencies: { express: '4' } }),
  'examples/demo/index.js': 'export const demo = 1;\n',
};

test('each package of a monorepo has its stack, entry points and commands', async () => {
  const expected = [
    'in backend/ stack: Python, FastAPI, SQLModel',
    ' entry: backend/app/main.py',
    ' commands: uv run python -m pytest',
    'in web/ stack: TypeScript, Vue',
    ' entry: web/src/start.ts',
    ' commands: pnpm build, pnpm test',
    'in ./ commands: make test',
  ];
  assert.equal(await opening(MONOREPO), `${expected.join('\n')}\n`);
});

test('a path has an opening only if it is a package, and a later page has none', async () => {
  const web = await opening(MONOREPO, { path: 'web' });
  assertHas(web, 'pnpm build');
  assertLacks(web, 'FastAPI');
  assert.equal(await opening(MONOREPO, { path: 'web/src' }), '');
  assert.equal(await opening(MONOREPO, { offset: 1 }), '');
});

test('a workspace that is built from its root is one package', async () => {
  const text = await opening({
    'package.json': json({ workspaces: ['packages/*'], scripts: { build: 'turbo build', test: 'turbo test' } }),
    'packages/api/package.json': json({ main: 'dist/main.js', dependencies: { fastify: '5' } }),
    'packages/api/src/main.ts': 'export const api = "the server";\n',
    'packages/cli/package.json': json({ bin: { shop: './run.js' } }),
    'packages/cli/run.js': 'export const cli = 1;\n',
  });
  const entries = 'packages/api/src/main.ts, packages/cli/run.js';
  assert.equal(text, `stack: TypeScript, JavaScript, Fastify\nentry: ${entries}\ncommands: npm run build, npm test\n`);
});

for (const [name, files, expected] of [
  [
    'Django',
    {
      'requirements.txt': 'Django==5.0\n',
      'site/manage.py': 'import django\n',
      'site/config/wsgi.py': 'application = 1\n',
      'site/config/urls.py': 'urlpatterns = []\n',
      'site/shop/urls.py': 'urlpatterns = []\n',
      'site/shop/tests.py': 'class ShopTest(TestCase):\n    def test_a(self): ...\n',
    },
    ['Python, Django', 'site/manage.py, site/config/urls.py', 'cd site && python manage.py test'],
  ],
  [
    'Go',
    {
      'go.mod': 'module a\nrequire (\n github.com/go-chi/chi/v5 v5\n gorm.io/gorm v1 // indirect\n)\n',
      'cmd/feeds/feeds.go': 'package main\nfunc main() {}\n',
      'plugin/example/main.go': 'package main\nfunc main() {}\n',
    },
    ['stack: Go, chi\n', 'entry: cmd/feeds/feeds.go\n', 'go test ./...'],
  ],
  [
    'Rust',
    { 'Cargo.toml': '[dependencies]\naxum = "0.8"\n', 'build.rs': 'fn main() {}\n', 'src/main.rs': 'fn main() {}\n' },
    ['Rust, axum', 'entry: src/main.rs\n', 'cargo build, cargo test'],
  ],
  [
    'Java',
    {
      'pom.xml': '<groupId>org.springframework.boot</groupId>',
      mvnw: '',
      'src/main/java/App.java': 'class App { public static void main(String[] args) {} }\n',
    },
    ['Java, Spring Boot', 'src/main/java/App.java', './mvnw test'],
  ],
  [
    'a component named Main',
    { 'package.json': '{}', 'src/main.ts': 'export {};\n', 'src/bar/Main.tsx': 'export function Main() {}\n' },
    ['entry: src/main.ts\n'],
  ],
  ['a half-typed manifest', { 'package.json': '{"scripts": {', 'index.js': 'export {};\n' }, ['entry: index.js']],
]) {
  test(`the opening for ${name}`, async () => assertHas(await opening(files), ...expected));
}

test('a UI kit does not lead the tree, however much it is used', async () => {
  const files = { 'src/components/ui/button.ts': `export function Button() {\n${'  draw();\n'.repeat(50)}}\n` };
  for (const page of ['cart', 'orders', 'search']) {
    files[`src/pages/${page}.ts`] = `import { Button } from '../components/ui/button';\nexport const page = Button();\n`;
  }
  assertHas(await new Repo(files).text('cs_map'), /pages\/[^]*button\.ts/);
});
