// A stand-in for an OpenAI-compatible server, on loopback.

import { once } from 'node:events';
import http from 'node:http';
import { json } from 'node:stream/consumers';

import { Repo, atEnd } from './repo.mjs';

/** Each row is one dimension of the vectors: the words of a row mean the same. */
const SYNONYMS = [/retry|attempt/i, /failover|primary/i, /invoice|bill/i, /colou?r|paint/i];
const vectorOf = (text) => [...SYNONYMS.map((words) => Number(words.test(text))), 0.1];

export const embeddingsOf = (texts) => ({ data: texts.map((text, index) => ({ index, embedding: vectorOf(text) })).toReversed() });
export const completionOf = (content, finish_reason = 'stop') => ({ choices: [{ message: { content }, finish_reason }] });

/**
 * `server.answer(request)` may give `{ status, headers, body }` in place of the usual reply, or a promise of that.
 * `server.requests` has each request's `url`, `headers` and `body`.
 */
export async function modelServer() {
  const listener = http.createServer(async (incoming, outgoing) => {
    const request = { url: incoming.url, headers: incoming.headers, body: await json(incoming) };
    server.requests.push(request);
    const usual = request.body.input ? embeddingsOf(request.body.input) : completionOf('Sends the payment twice.');
    const { status = 200, headers = {}, body = usual } = (await server.answer(request)) ?? {};
    outgoing.writeHead(status, headers).end(typeof body === 'string' ? body : JSON.stringify(body));
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  const server = {
    url: `http://127.0.0.1:${listener.address().port}/v1`,
    requests: [],
    answer: () => undefined,
    /** Answers the next requests so, and then as usual. */
    answerNext: (...replies) => void (server.answer = () => replies.shift()),
    /** All that was sent since the last call. */
    takeSent: () => JSON.stringify(server.requests.splice(0).map(({ body }) => body)),
    close: () => (listener.closeAllConnections(), listener.close()),
  };
  atEnd(server.close);
  return server;
}

export const settingsFile = (settings) => new Repo({ 'settings.json': JSON.stringify(settings) }).path('settings.json');

export const NEVER = new Promise(() => {});
