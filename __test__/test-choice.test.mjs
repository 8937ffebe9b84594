// Which tests cs_blast_radius and cs_delta choose, and the commands that run them.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { describe, test } from 'node:test';

import { POSIX_ONLY, Repo, assertHas, assertLacks } from './support/repo.mjs';

const json = JSON.stringify;
const testsIn = (text) => text.slice(text.search(/^tests\b/m)).split(/^(?:dependencies|no dep|session_id)/m)[0];
const tests = async (files, symbol_name, args) =>
  testsIn(await new Repo(files).text('cs_blast_radius', { symbol_name, ...args }));

describe('the choice', () => {
  const SHOP = {
    'shop.py': 'def price(): ...\ndef total():\n    price()\ndef bill():\n    total()\ndef pay():\n    bill()\ndef idle(): ...\n',
    'tests/test_far.py': 'from shop import pay\ndef test_pay():\n    pay()\ndef test_other(): ...\n',
    'tests/test_near.py': 'from shop import total\ndef helper():\n    total()\ndef test_sum():\n    helper()\n',
  };

  test('goes past max_depth and through helpers, the nearest first', async () => {
    const command = 'python -m pytest tests/test_near.py::test_sum tests/test_far.py::test_pay';
    assert.equal(await tests(SHOP, 'price'), `tests (2)\n  ${command}\n`);
  });

  test('says when it finds none', async () => {
    assert.equal(await tests(SHOP, 'idle'), 'tests: none found\n');
  });

  test('is cut to a few files, and a budget gives the rest', async () => {
    const files = { 'shop.py': 'def price(): ...\n' };
    for (let n = 0; n < 9; n++) files[`test_${n}.py`] = 'from shop import price\ndef test_it():\n    price()\n';
    assertHas(await tests(files, 'price'), 'tests (9)', '4 less likely files');
    assertHas(await tests(files, 'price', { budget: 2000 }), 'test_8.py');
  });

  test('takes the class of a set-up, and the subclasses of an abstract test', async () => {
    const text = await tests(
      {
        'shop.py': 'def price(): ...\n',
        'test_a.py': [
          'import unittest\nfrom shop import price',
          'class CartTest(unittest.TestCase):\n    def setUp(self):\n        price()\n    def test_a(self): ...',
          'class TestMixin:\n    def test_b(self):\n        price()',
          'class GiftTest(TestMixin, unittest.TestCase): ...\n',
        ].join('\n'),
      },
      'price',
    );
    assertHas(text, 'python -m unittest test_a.CartTest test_a.GiftTest #');
  });

  test('guesses by the names of a folder and a class, and says so', async () => {
    const cases = 'class SiteTestCase(Base):\n    def test_site_view_set(self): ...\nclass SiteGroupTestCase(Base):\n    model = 2\n';
    const text = await tests(
      {
        'manage.py': 'import django\n',
        'dcim/views.py': 'class SiteView: ...\n',
        'dcim/api/views.py': 'class SiteViewSet: ...\n',
        'dcim/tests/test_views.py': cases,
        'dcim/tests/test_api.py': cases,
      },
      'SiteViewSet',
    );
    assertHas(text, 'a guess', 'python manage.py test dcim.tests.test_api.SiteTestCase # dcim/tests/test_api.py');
    assertLacks(text, 'test_views', 'SiteGroup');
  });

  test('guesses by a name on an unknown value, but not by a common word alone', async () => {
    const files = {
      'shop.py': 'class Cart:\n    def clean(self): ...\n    def add_gift(self): ...\n',
      'test_misc.py': 'def test_one(thing):\n    thing.clean()\ndef test_two(thing):\n    thing.add_gift()\n',
    };
    assertHas(await tests(files, 'add_gift'), 'a guess', 'test_misc.py::test_two');
    assert.equal(await tests(files, 'clean'), 'tests: none found\n');
  });

  test('goes through a dependency of some routes, and through a fixture that requests one', async () => {
    const repo = new Repo({
      'app.py': [
        'from fastapi import Depends, FastAPI\napp = FastAPI()\ndef current_user():\n    return 1',
        "@app.get('/me')\ndef me(user = Depends(current_user)): ...",
        "@app.get('/health')\ndef health(): ...\n",
      ].join('\n'),
      'tests/conftest.py': "import pytest\n@pytest.fixture\ndef profile(client):\n    return client.get('/me')\n",
      'tests/test_api.py': [
        "def test_me(client):\n    client.get('/me')",
        "def test_health(client):\n    client.get('/health')",
        'def test_name(profile): ...\n',
      ].join('\n'),
    }).commit();
    const text = testsIn(await repo.edit('app.py', 'return 1', 'return 2').text('cs_delta'));
    assert.equal(text, 'tests (1)\n  python -m pytest tests/test_api.py::test_me tests/test_api.py::test_name\n');
  });

  test('follows a new field to the tests of its class, and runs a changed test', async () => {
    const repo = new Repo({
      'models.py': 'class Base:\n    title: str\nclass Item(Base): ...\n',
      'test_crud.py': 'from models import Item\ndef test_create():\n    Item()\n',
      'test_misc.py': 'def test_one():\n    assert 1\ndef test_two(): ...\n',
    }).commit();
    repo.edit('models.py', 'title: str', 'title: str\n    due: int').edit('test_misc.py', 'assert 1', 'assert 2');
    const text = testsIn(await repo.text('cs_delta'));
    assertHas(text, 'test_crud.py::test_create', 'test_misc.py::test_one');
    assertLacks(text, 'test_two');
  });

  test('never selects a class that is only named like a test', async () => {
    const text = await tests(
      {
        'shop.py': 'class Price: ...\n',
        'test_a.py': [
          'from shop import Price',
          'class TestPrice(Price): ...\ndef test_one():\n    TestPrice()',
          'def test_two():\n    class TestLocal(Price): ...\n',
        ].join('\n'),
      },
      'Price',
    );
    assert.equal(text, 'tests (1)\n  python -m pytest test_a.py::test_one test_a.py::test_two\n');
  });

  test('never offers a helper as a test', async () => {
    const text = await tests(
      {
        'shop.ts': 'export function price() {}\n',
        'tests/render.ts': "import { price } from '../shop';\nprice();\n",
        'tests/cart.test.ts': "import './render';\n",
      },
      'price',
    );
    assert.equal(text, 'tests (1)\n  tests/cart.test.ts\n');
  });
});

describe('the command', () => {
  const script = (manifest, file, more = {}, head = '') => ({
    'web/package.json': json(manifest),
    'web/shop.ts': 'export function price() {}\n',
    [`web/test/${file}`]: `${head}import { price } from '../shop';\nit('x', () => price());\n`,
    ...more,
  });
  const kotlin = (sourceSet) => ({
    'src/main/kotlin/Shop.kt': 'fun price() {}\n',
    [`src/${sourceSet}/kotlin/Carts.kt`]: 'class CartTest {\n  @Test fun `sums up`() = price()\n  @Test fun other() {}\n}\n',
  });
  const java = (folder) => ({
    [`${folder}src/main/java/Shop.java`]: 'class Shop { static void price() {} }\n',
    [`${folder}src/test/java/CartTest.java`]: 'class CartTest {\n  @Test void sums() { Shop.price(); }\n}\n',
  });
  const nest = { scripts: { test: 'jest', 'test:e2e': 'TZ=UTC jest --coverage --config ./test/e2e.json' } };
  const minitest = {
    'lib/shop.rb': 'def price; end\n',
    'test/shop_test.rb': 'class ShopTest < Minitest::Test\n  def test_sum\n    price\n  end\n  def test_other; end\nend\n',
  };
  for (const [runner, files, expected] of [
    [
      'Vitest',
      script({ scripts: { test: 'vitest' } }, 'a.test.ts', { 'pnpm-lock.yaml': '' }),
      '(cd web && pnpm exec vitest run test/a.test.ts)',
    ],
    ['Jest', script(nest, '[id].test.ts'), String.raw`(cd web && npx jest 'test/\[id\].test.ts') # web/test/[id].test.ts`],
    ['Jest with a config', script(nest, 'a.e2e-spec.ts'), '(cd web && TZ=UTC npx jest --config ./test/e2e.json test/a.e2e-spec.ts)'],
    [
      'Mocha',
      script({ scripts: { test: 'tsc && mocha -r tsx "test/**"' } }, 'a.ts'),
      '(cd web && npx mocha -r tsx test/a.ts)',
    ],
    ['node --test', script({}, 'a.test.ts', {}, "import { it } from 'node:test';\n"), '(cd web && node --test test/a.test.ts)'],
    [
      'Playwright',
      script({ scripts: { test: 'vitest' } }, 'a.spec.ts', { 'web/playwright.config.ts': "x({ testDir: './test' });" }),
      '(cd web && npx playwright test test/a.spec.ts)',
    ],
    ['a script of its own', script({ scripts: { test: './check' } }, 'a.ts'), '(cd web && npm test) # web/test/a.ts'],
    [
      'pytest with Django',
      {
        'api/manage.py': 'import django\n',
        'api/requirements.txt': 'pytest-django\n',
        'api/shop.py': 'def price(): ...\n',
        'api/test_a.py': 'from shop import price\nclass TestCart:\n    def test_sum(self):\n        price()\n',
      },
      '(cd api && python -m pytest test_a.py::TestCart::test_sum)',
    ],
    [
      'Go',
      {
        'go.mod': 'module a\n',
        'shop/shop.go': 'package shop\nfunc price() {}\n',
        'shop/a_test.go': 'package shop\nfunc TestA(t *T) { price() }\nfunc TestB(t *T) { price() }\nfunc TestC(t *T) {}\n',
      },
      "go test ./shop '-run=^(TestA|TestB)$' # shop/a_test.go",
    ],
    [
      'Cargo',
      {
        'core/Cargo.toml': '[package]\nname = "core"\n',
        'core/src/lib.rs': 'mod shop;\n',
        'core/src/shop.rs': 'fn price() {}\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn sums() { super::price(); }\n}\n',
      },
      '(cd core && cargo test --lib -- shop::tests::sums) # core/src/shop.rs',
    ],
    ...[
      ['PHPUnit', { 'phpunit.xml': '' }, "vendor/bin/phpunit '--filter=/\\b(CartTest::testSums)\\b/' # tests/CartTest.php"],
      ['PHPUnit without settings', {}, "vendor/bin/phpunit tests/CartTest.php '--filter=/\\b(CartTest::testSums)\\b/'"],
    ].map(([runner, settings, expected]) => [
      runner,
      {
        ...settings,
        'composer.json': json({ 'require-dev': { 'phpunit/phpunit': '^10' } }),
        'shop.php': '<?php\nfunction price() {}\n',
        'tests/CartTest.php':
          '<?php\nclass CartTest extends TestCase {\n  function testSums() { price(); }\n  function testOther() {}\n}\n',
      },
      expected,
    ]),
    [
      'RSpec',
      { Gemfile: '', 'lib/shop.rb': 'def price; end\n', 'spec/shop_spec.rb': 'describe "a" do\n  it { price }\nend\n' },
      'bundle exec rspec spec/shop_spec.rb',
    ],
    ['minitest', { Gemfile: '', ...minitest }, "bundle exec ruby -Ilib -Itest test/shop_test.rb '--name=/^(test_sum)$/'"],
    ['Rails', { Gemfile: '', 'bin/rails': '', ...minitest }, 'bin/rails test test/shop_test.rb:2'],
    ['no known runner', { 'lib.rs': 'fn price() {}\n#[test]\nfn sums() { price(); }\n' }, 'lib.rs#sums'],
    ['Maven', { 'pom.xml': '', mvnw: '', ...java('') }, "./mvnw test '-Dtest=CartTest#sums' # src/test/java/CartTest.java"],
    [
      'Gradle',
      { 'settings.gradle': '', gradlew: '', 'app/build.gradle': '', ...java('app/') },
      './gradlew -p app test --tests CartTest.sums # app/src/test/java/CartTest.java',
    ],
    [
      'Gradle, in Kotlin',
      { 'build.gradle.kts': '', ...kotlin('test') },
      "gradle :test --tests 'CartTest.sums up' # src/test/kotlin/Carts.kt",
    ],
    [
      'Kotlin Multiplatform',
      { 'build.gradle.kts': '', ...kotlin('commonTest') },
      "gradle :jvmTest --tests 'CartTest.sums up' # src/commonTest/kotlin/Carts.kt",
    ],
    [
      'Android',
      { 'build.gradle.kts': 'android {\n}\n', ...kotlin('test') },
      "gradle :testDebugUnitTest --tests 'CartTest.sums up' # src/test/kotlin/Carts.kt",
    ],
    [
      'dotnet',
      {
        'src/Shop.cs': 'namespace Shop { class Cart { public static void price() {} } }\n',
        'checks/Shop.Tests.csproj': '<Project />\n',
        'checks/CartTests.cs': 'namespace Shop { class CartTests { [Fact] void Sums() => Cart.price(); [Fact] void Other() {} } }\n',
      },
      '(cd checks && dotnet test --filter=CartTests.Sums) # checks/CartTests.cs',
    ],
    [
      'dotnet, where a test runs in the class that inherits it',
      {
        'src/Shop.cs': 'class Cart { public static void price() {} }\n',
        'Shop.Tests/Shop.Tests.csproj': '<Project />\n',
        'Shop.Tests/Stores.cs': 'abstract class AnyStore {\n  [Fact] void Sums() => Cart.price();\n}\nclass OnDisk : AnyStore {}\n',
      },
      '(cd Shop.Tests && dotnet test --filter=OnDisk) # Shop.Tests/Stores.cs',
    ],
  ]) {
    test(`for ${runner}`, async () => assert.equal(await tests(files, 'price'), `tests (1)\n  ${expected}\n`));
  }

  test('runs, whatever the files are called', POSIX_ONLY, async () => {
    const repo = new Repo({
      "it's $HOME/package.json": '{}',
      "it's $HOME/shop.mjs": 'export function price() {}\n',
      "it's $HOME/a; exit 3.test.mjs":
        "import { test } from 'node:test';\nimport { price } from './shop.mjs';\ntest('it has run', () => price());\n",
    });
    const command = testsIn(await repo.text('cs_blast_radius', { symbol_name: 'price' })).split('\n')[1];
    const env = { PATH: process.env.PATH };
    assertHas(execFileSync('sh', ['-c', command], { cwd: repo.root, env, encoding: 'utf8' }), 'it has run');
  });
});
