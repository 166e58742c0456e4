import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Trial } from '../../src/recording/format.js';
import { textOf } from '../../src/wire/message.js';
import { cleanUps } from './clean-ups.js';

type Route = string | ((response: ServerResponse, request: IncomingMessage) => unknown);

/** A site of the user's own. A text is answered as HTML, and a function answers for itself, or never. */
export async function ownSite(routes: Record<string, Route>) {
  const server = createServer((request, response) => {
    const route = routes[new URL(request.url!, 'http://site').pathname] ?? '';
    response.setHeader('content-type', 'text/html; charset=utf-8');
    if (typeof route === 'string') response.end(route);
    else route(response, request);
  });
  cleanUps.push(() => server.close().closeAllConnections());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { server, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/` };
}

export const after = (ms: number, body: string) => (response: ServerResponse) =>
  setTimeout(() => response.end(body), ms);

/** The text of the last snapshot that the agent read. */
export function lastLook({ calls }: Trial) {
  return textOf(calls.findLast(({ verb }) => verb === 'snapshot')?.reply ?? []);
}
