// How PHP's symbols are named as targets, and what a change reaches in a Laravel application.

import { test } from 'node:test';

import { Repo, assertHas, assertLacks } from './support/repo.mjs';

const SHOP = {
  'app/Mail/Outbox.php': '<?php\nnamespace App\\Mail;\nclass Outbox {\n  public array $letters;\n  function send() {}\n}\n',
  'app/Old/Outbox.php': '<?php\nnamespace App\\Old;\nclass Outbox {\n  function send() {}\n}\n',
  'app/Orders.php':
    '<?php\nnamespace App;\nclass Orders {\n  function __construct(private Mail\\Outbox $outbox) {}\n  function place() { $this->outbox->send(); }\n}\n',
  'routes/web.php':
    "<?php\nuse Illuminate\\Support\\Facades\\Route;\nRoute::post('orders', [App\\Orders::class, 'place']);\n",
};

test('a blast radius passes a typed property to the route', async () => {
  const repo = new Repo(SHOP);
  const reach = (symbol_name) => repo.text('cs_blast_radius', { symbol_name });
  assertHas(await reach('App\\Mail\\Outbox::send'), 'Orders.place', 'POST /orders');
  assertLacks(await reach('\\App\\Old\\Outbox::send'), 'Orders.place');
});

for (const target of ['app/Mail/Outbox.php#Outbox.$letters', 'Outbox.$letters', 'Outbox->letters', '$letters']) {
  test(`${target} names the property`, async () => {
    assertHas(await new Repo(SHOP).text('cs_read', { targets: [target] }), 'public array $letters');
  });
}
