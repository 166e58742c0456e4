/** A loopback server that keeps a log, so that a check can ask what really arrived. */
import { once } from 'node:events';
import { createServer, type OutgoingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export interface SiteRequest {
  method: string;
  url: URL;
  body: string;
  cookies: string[];
}

export interface SiteResponse {
  status?: number;
  headers?: OutgoingHttpHeaders;
  body?: string | Buffer;
}

export type Handler = (request: SiteRequest) => SiteResponse | Promise<SiteResponse>;

export interface Site {
  /** What paths are resolved against. */
  base: string;
  /** Absent for a server that is not ours. */
  log?: SiteRequest[];
  stop(): Promise<void>;
}

export async function serve(handler: Handler): Promise<Required<Site>> {
  const log: SiteRequest[] = [];
  const server = createServer((incoming, outgoing) => {
    const answer = async (): Promise<SiteResponse> => {
      const { method = 'GET', url = '/', headers } = incoming;
      const request = {
        method,
        url: new URL(origin + url),
        body: await text(incoming),
        cookies: headers.cookie?.split(/; */) ?? [],
      };
      log.push(request);
      return handler(request);
    };
    void answer()
      .catch((): SiteResponse => ({ status: 400, body: 'Bad request' }))
      .then(({ status = 200, headers, body }) =>
        outgoing.writeHead(status, { 'cache-control': 'no-store', ...headers }).end(body),
      );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    base: `${origin}/`,
    log,
    async stop() {
      server.closeAllConnections();
      await new Promise((done) => server.close(done));
    },
  };
}
