// Shows what the URL names, and shows it again whenever the index changes.

import { Failure } from './api.mjs';
import { changeScreen } from './change-screen.mjs';
import { byId, focusKey } from './dom.mjs';
import { follow } from './live.mjs';
import { overviewScreen } from './overview-screen.mjs';
import { currentRoute } from './route.mjs';
import { routesScreen } from './routes-screen.mjs';
import { emptyScreen, present } from './screen.mjs';
import { startSearch } from './search.mjs';
import { symbolScreen } from './symbol-screen.mjs';
import { arrive, currentVisit, savePosition } from './visit.mjs';

/** @import { Route } from './route.mjs' */
/** @import { Summary } from './views.d.mts' */

/** The last view stays this long under a new URL, so that a quick answer does not flicker. */
const GRACE_MS = 400;
/** A commit alters the change without altering the index, so that view is asked for by the clock too. */
const CHANGE_POLL_MS = 2000;
/** The wait is at least this many times what the answer took, which leaves the server to the agents. */
const CHANGE_POLL_FACTOR = 10;

let repository = 'repository';
/** @type {number | undefined} The revision on show. Forgetting it makes the next poll draw again. */
let revision;
let changeDue = 0;
/** Counts requests, so that a slow answer cannot replace a newer one. */
let turn = 0;
let isLoading = false;
let visit = currentVisit();
/** @type {{focus?: string} | undefined} Set from a step in the history until its view is shown. */
let arrival = location.hash ? {} : undefined;

startSearch();
window.addEventListener('hashchange', navigate);
// A list that is made longer, or a reason that is given, asks for this.
window.addEventListener('refresh', show);
follow(onSummary);

function navigate() {
  if (!arrival) savePosition(visit);
  visit = currentVisit();
  arrival = { focus: focusKey() ?? arrival?.focus };
  show();
}

/** @param {Summary | Failure} summary */
function onSummary(summary) {
  if (summary instanceof Failure) {
    // What is drawn stays useful while the server is away, but its own complaint has to be read.
    if (summary.status || !turn) byId('message').textContent = summary.message;
    revision = undefined;
    return;
  }
  repository = summary.name ?? repository;
  const isChangeDue = currentRoute().view === 'change' && performance.now() > changeDue;
  if (isLoading || (summary.revision === revision && !isChangeDue)) return;
  revision = summary.revision;
  show();
}

async function show() {
  const mine = ++turn;
  const started = performance.now();
  const grace = setTimeout(() => mine === turn && arrival && showWaiting(), GRACE_MS);
  isLoading = true;
  try {
    const screen = await load(currentRoute());
    if (mine !== turn) return;
    if (screen.shouldRetry) revision = undefined;
    present(screen, currentRoute(), repository);
    if (arrival) arrive(visit, arrival.focus);
    arrival = undefined;
    changeDue = performance.now() + Math.max(CHANGE_POLL_MS, CHANGE_POLL_FACTOR * (performance.now() - started));
  } finally {
    clearTimeout(grace);
    if (mine === turn) isLoading = false;
  }
}

function showWaiting() {
  present(emptyScreen([], 'Loading', 'Waiting for the server…'), currentRoute(), repository);
}

/** @param {Route} route */
function load(route) {
  if (route.id) return symbolScreen(route.id, route);
  if (route.view === 'routes') return routesScreen(route);
  if (route.view === 'change') return changeScreen(route);
  return overviewScreen(route, repository);
}
