// Asks the server once a second whether anything has changed, and shows whether it answers.

import { Failure, view } from './api.mjs';
import { byId, fill } from './dom.mjs';
import { compact } from './labels.mjs';

/** @import { Summary } from './views.d.mts' */

const POLL_MS = 1000;
/** An answer that takes longer than this is not called live. */
const PATIENCE_MS = 2000;

/** @param {number} milliseconds */
const pause = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

/**
 * Never ends.
 * @param {(summary: Summary | Failure) => void} tell
 */
export async function follow(tell) {
  for (;;) {
    while (document.hidden) {
      await new Promise((wake) => document.addEventListener('visibilitychange', wake, { once: true }));
    }
    const summary = await watched(view('summary'));
    if (summary instanceof Failure) {
      showState(summary.status ? 'Error' : 'Offline');
    } else {
      showState('Live');
      showCounts(summary);
    }
    tell(summary);
    await pause(POLL_MS);
  }
}

/**
 * While the answer is late, finds out whether the server is at work or has stopped.
 * @param {Promise<Summary | Failure>} request
 */
async function watched(request) {
  for (;;) {
    const answer = await Promise.race([request, pause(PATIENCE_MS)]);
    if (answer) return request;
    const progress = await view('progress', {}, AbortSignal.timeout(PATIENCE_MS));
    if (progress instanceof Failure) showState('Not answering');
    else if (progress.total) showState(`Indexing ${compact(progress.done)} of ${compact(progress.total)}`);
    else showState('Busy');
  }
}

/** @param {string} state */
function showState(state) {
  byId('live').dataset.state = state;
  fill(byId('live'), state, () => [state]);
}

/** @param {Summary} summary */
function showCounts({ files, tokens_sent, tokens_saved }) {
  for (const [id, count] of Object.entries({ files, sent: tokens_sent, saved: tokens_saved })) {
    fill(byId(id), count, () => [count === null ? '–' : count < 100_000 ? count.toLocaleString('en') : compact(count)]);
  }
}
