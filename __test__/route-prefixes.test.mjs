// Routes that stand below a prefix only under some settings.

import { test } from 'node:test';

import { Repo, assertHas, assertLacks } from './support/repo.mjs';

test('a route that may also have a prefix from the settings is listed, and is not called unknown', async () => {
  const repo = new Repo({
    'main.go': `package main
import "net/http"
func list(w http.ResponseWriter, r *http.Request) {}
func serve(base string) {
	app := http.NewServeMux()
	app.HandleFunc("GET /feeds", list)
	if base == "" {
		http.Handle("/", app)
	} else {
		http.Handle(base+"/", http.StripPrefix(base, app))
	}
}
`,
  });
  const reply = await repo.text('cs_map', { show: 'routes' });
  assertHas(reply, 'GET /feeds list', '1 may also have a prefix made at run time');
  assertLacks(reply, 'path made at run time');
});
