// Routes in replies: as targets, on their handlers, in paths, in a blast radius and in the map.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { numbers } from './support/sample.mjs';
import { Repo, assertHas, assertLacks, ids } from './support/repo.mjs';

const SHOP = {
  'shop/__init__.py': '',
  'shop/main.py': `from fastapi import FastAPI
from shop import carts
app = FastAPI()
app.include_router(carts.router, prefix="/v2")
`,
  'shop/db.py': 'def store(cart): ...\ndef keep(cart):\n    store(cart)\ndef unreached(): ...\n',
  'shop/carts.py': `import os
from fastapi import APIRouter, Depends
from shop.db import keep
router = APIRouter(prefix="/carts")
def signed_in(): ...
@router.put("/{cart_id}")
def replace_cart(cart_id: int, user=Depends(signed_in)):
    keep(cart_id)
@router.get("/{cart_id}")
def show_cart(cart_id: int): ...
@router.get("/mine")
def show_mine(): ...
@router.get(os.environ["HOOK"])
def hook(): ...
`,
  'web/cart.ts': "export function saveCart(id: number) {\n  return fetch(`/v2/carts/${id}`, { method: 'PUT' });\n}\n",
};
const PUT = 'PUT /v2/carts/{cart_id}';

const context = (repo, symbol_name) => repo.text('cs_get_context', { symbol_name });

test('a request leads to its route, its handler and those who make it', async () => {
  const repo = new Repo(SHOP);
  for (const request of ['PUT /v2/carts/7', 'put /v2/carts/:id', 'PUT http://localhost:8000/v2/carts/7?dry=1', 'PUT /carts/7', `shop/carts.py#${PUT}`]) {
    const text = await context(repo, request);
    assertHas(text, `route ${PUT}`, 'keep(cart_id)', 'requested by (1)', 'saveCart');
    assertLacks(text, 'show_cart');
  }
  assertHas(await context(repo, 'GET /v2/carts/mine'), 'show_mine');
  assertHas(await context(repo, '/v2/carts/7'), '2 meanings', 'replace_cart', 'show_cart');
  const read = await repo.call('cs_read', { targets: ['PUT /v2/carts/7'] });
  assert.deepEqual(ids(read.items), ['shop/carts.py#replace_cart']);
  assertHas(await repo.text('cs_search_symbols', { query: 'PUT /v2/carts/7' }), PUT);
});

test('a request without a route names the other methods, or the routes that are not known', async () => {
  const repo = new Repo(SHOP);
  assertHas(await context(repo, 'DELETE /v2/carts/7'), 'No route takes', PUT);
  assertHas(await context(repo, 'GET /v3/orders'), 'No known route', 'the 1 whose paths are made at run time');
});

test('a handler names its route, and an edge names its rule', async () => {
  const repo = new Repo(SHOP);
  assertHas(await context(repo, 'replace_cart'), `route: ${PUT}`);
  assertHas(await repo.text('cs_read', { targets: ['replace_cart'], level: 'card' }), `route: ${PUT}`);
  assertHas(await context(repo, 'signed_in'), 'replace_cart (via Depends)');
});

test('a blast radius has the routes that reach a symbol from any depth, and a path runs through them', async () => {
  const repo = new Repo(SHOP);
  assertHas(await repo.text('cs_blast_radius', { symbol_name: 'store' }), `routes (1): ${PUT}`);
  assertLacks(await repo.text('cs_blast_radius', { symbol_name: 'unreached' }), 'routes');
  const path = await repo.text('cs_blast_radius', { symbol_name: 'saveCart', to: 'store' });
  assertHas(path, `requests ${PUT}`, 'runs replace_cart', 'calls store');
});

test('a new prefix in one file renames the routes of another, and breaks its requests', async () => {
  const repo = new Repo(SHOP);
  assertHas(await context(repo, 'saveCart'), PUT);
  repo.edit('shop/main.py', '/v2', '/v3');
  assertHas(await context(repo, 'replace_cart'), 'route: PUT /v3/carts/{cart_id}');
  assertLacks(await context(repo, 'saveCart'), 'carts/{cart_id}');
});

test('the map lists routes, filters them, and counts those that are made at run time', async () => {
  const repo = new Repo(SHOP);
  const all = await repo.text('cs_map', { show: 'routes' });
  assertHas(all, '3 routes', `${PUT} replace_cart`, 'path made at run time (1): shop/carts.py:14');
  const filtered = await repo.text('cs_map', { show: 'routes', query: 'get mine' });
  assertHas(filtered, '1 route\n', 'show_mine');
  assertHas(await new Repo().text('cs_map', { show: 'routes' }), 'No routes');
});

test('very many routes come as counts by prefix, and page without a gap', async () => {
  const route = (n) => `@app.get("/${n % 2 ? 'odd' : 'even'}/thing${n}")\ndef thing${n}(): ...\n`;
  const repo = new Repo({ 'main.py': `from fastapi import FastAPI\napp = FastAPI()\n${numbers(300).map(route).join('')}` });
  assertHas(await repo.text('cs_map', { show: 'routes' }), '/even ×150, /odd ×150');
  const listed = [];
  for (let offset = 0; offset !== undefined; ) {
    const reply = await repo.call('cs_map', { show: 'routes', query: '/odd', budget: 600, offset });
    listed.push(...ids(reply.items));
    const next = reply.text.match(/offset=(\d+)/);
    offset = next ? Number(next[1]) : undefined;
  }
  assert.equal(listed.length, 150);
  assert.equal(new Set(listed).size, 150);
});

test('the export has routes as symbols that call their handlers, and names the rule of an edge', () => {
  const repo = new Repo(SHOP);
  const id = `shop/carts.py#${PUT}`;
  const route = repo.exported('symbol').find((symbol) => symbol.id === id);
  assert.deepEqual([route.kind, route.name], ['route', PUT]);
  const edges = repo.exported('edge').filter((edge) => edge.from === id || edge.to === id);
  assert.deepEqual(
    edges.map(({ kind, to, rule, confidence }) => [kind, to, rule, confidence]),
    [
      ['calls', 'shop/carts.py#replace_cart', 'route', 0.7],
      ['references', id, 'request', 0.7],
    ],
  );
});
