/** The scripted endpoint. It stands in for every provider, and answers the probe, on one socket file. */
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { exactJson } from '../../base/exact-json.js';
import { jsonIn, type JsonObject, objectIn } from '../../base/json.js';
import type { Move, WrittenAnswer } from '../../wire/answer.js';
import { type Api, API_NAMES, APIS } from '../../wire/api.js';
import type { Usage } from '../../wire/usage.js';

export interface Script {
  answer(api: Api, body: JsonObject): Promise<{ move: Move; usage: Usage }>;
  /** Some hosts ask the provider for the size of a long reply. */
  count(api: Api, body: JsonObject): number;
  probe(kind: string, body: JsonObject): unknown;
  fail(error: unknown): void;
}

const COUNT_PATHS: [RegExp, Api][] = [
  [/\/messages\/count_tokens$/, 'messages'],
  [/:countTokens$/, 'gemini'],
];

function sendJson(response: ServerResponse, body: unknown, status = 200): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(exactJson(body));
}

function sendEvents(response: ServerResponse, { events }: WrittenAnswer): void {
  const lines = events.map((event) => {
    if (typeof event === 'string') return `data: ${event}\n\n`;
    return `${typeof event.type === 'string' ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`;
  });
  response.writeHead(200, { 'content-type': 'text/event-stream' }).end(lines.join(''));
}

async function respond(request: IncomingMessage, response: ServerResponse, script: Script): Promise<void> {
  const [path = '', query = ''] = (request.url ?? '').split('?');
  const parsed = jsonIn((await buffer(request)).toString());
  const body = objectIn(parsed);
  if (path.startsWith('/probe/')) return sendJson(response, script.probe(path.slice('/probe/'.length), body));
  const [, counted] = COUNT_PATHS.find(([pattern]) => pattern.test(path)) ?? [];
  if (counted) {
    const tokens = script.count(counted, body);
    return sendJson(response, { input_tokens: tokens, totalTokens: tokens });
  }
  const api = API_NAMES.find((name) => request.method === 'POST' && APIS[name].PATH.test(path));
  if (!api) return sendJson(response, { error: { message: 'Not found' } }, 404);
  if (!parsed) throw new Error(`it sent a request that is not plain JSON to ${path}.`);
  const { move, usage } = await script.answer(api, body);
  const answer = APIS[api].writeAnswer(move, body, usage);
  if (body.stream === true || query.includes('alt=sse')) sendEvents(response, answer);
  else sendJson(response, answer.whole);
}

/** Returns the function that stops it. */
export async function serveScript(socket: string, script: Script): Promise<() => void> {
  const server = createServer(
    (request, response) => void respond(request, response, script).catch((error: unknown) => script.fail(error)),
  );
  // This status makes a host that prefers a WebSocket use HTTP at once.
  server.on('upgrade', (_, client) =>
    client.on('error', () => {}).end('HTTP/1.1 426 Upgrade Required\r\ncontent-length: 0\r\n\r\n'),
  );
  await once(server.listen(socket), 'listening');
  return () => server.close().closeAllConnections();
}
