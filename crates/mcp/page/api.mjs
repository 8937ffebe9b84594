// Asks the server for its views.

/** @import { Views } from './views.d.mts' */

/** A value and not an exception, because a refusal is drawn like any other answer. */
export class Failure {
  /**
   * @param {number} status The HTTP status, or 0 when no answer came.
   * @param {string} message
   */
  constructor(status, message) {
    this.status = status;
    this.message = message;
  }

  get isTransient() {
    return this.status === 0 || this.status >= 500;
  }

  get needsReason() {
    return this.status === 403 && this.message.includes('require_reason');
  }

  /** The server's own words name the tool that is denied, which means nothing to a person here. */
  get text() {
    return this.status === 403 ? "Not allowed by this repository's settings, in contextsliver.json." : this.message;
  }
}

/**
 * @template {keyof Views} Name
 * @param {Name} name
 * @param {Record<string, string | number | undefined>} [params] Those that are empty are left out.
 * @param {AbortSignal} [signal]
 * @returns {Promise<Views[Name] | Failure>}
 */
export async function view(name, params = {}, signal) {
  const query = new URLSearchParams();
  for (const [key, value] of Object.entries(params)) {
    if (value) query.set(key, String(value));
  }
  const response = await fetch(`api/view/${name}?${query}`, { signal }).catch(() => null);
  if (!response) return new Failure(0, 'The server does not answer. Is it still running?');
  const body = await response.json().catch(() => null);
  if (response.ok && body) return body;
  return new Failure(response.status, body?.error ?? `The server's answer (${response.status}) could not be read.`);
}
