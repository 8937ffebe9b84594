// The server's JSON API, and the shapes of its replies.

/**
 * @typedef {{name: string | null, revision: number, files: number | null, tokens_sent: number | null,
 *   tokens_saved: number | null}} Summary
 * @typedef {{id: string, kind: 'folder' | 'file' | 'community', files: number, tokens: number, is_test: boolean}} Group
 * @typedef {{total: number, nodes: Group[], links: {from: string, to: string, sites: number}[]}} Overview
 * @typedef {{id: string, title: string, kind: string, path: string, line: number, end_line: number}} Definition
 * @typedef {{total: number, nodes: {symbol: Definition, sites: number, edge: string}[]}} Side
 * @typedef {{imports: number, left_out: number, mentions: number, has_caveats: boolean}} Remainder
 * @typedef {{symbol: Definition, members: Definition[], dependents: Side, dependencies: Side, possible: Side,
 *   remainder: Remainder}} Neighbourhood
 * @typedef {{id: string, path: string, line: number, end_line: number}} Item
 * @typedef {{text: string, items?: Item[]}} Reply
 */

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

  get text() {
    return this.status === 403 ? `Not allowed: ${this.message}` : this.message;
  }
}

/** @returns {Promise<Summary | Failure>} */
export const summary = () => request('api/view/summary');

/**
 * @param {Record<string, string>} params
 * @returns {Promise<Overview | Failure>}
 */
export const overview = (params) => request(`api/view/overview?${new URLSearchParams(params)}`);

/**
 * @param {string} id
 * @returns {Promise<Neighbourhood | Failure>}
 */
export const neighbourhood = (id) => request(`api/view/neighbourhood?${new URLSearchParams({ id })}`);

/**
 * Calls a tool as a preview, which keeps the page out of the token counts that it shows.
 * @param {string} name
 * @param {object} args
 * @returns {Promise<Reply | Failure>}
 */
export async function tool(name, args) {
  const init = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(args) };
  const reply = await request(`api/tools/${name}?preview=1`, init);
  // The session line is for agents, and would make equal replies differ.
  return reply instanceof Failure ? reply : { text: reply.text.replace(/\nsession_id: .*$/, ''), items: reply.items };
}

/**
 * @param {string} url
 * @param {RequestInit} [init]
 * @returns {Promise<any>}
 */
async function request(url, init) {
  const response = await fetch(url, init).catch(() => null);
  if (!response) return new Failure(0, 'The server does not answer. Is it still running?');
  const body = await response.json().catch(() => null);
  if (response.ok && body) return body;
  return new Failure(response.status, body?.error ?? `The server's answer (${response.status}) could not be read.`);
}
