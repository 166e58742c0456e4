/** The requests of the SDKs' HTTP transports: with a token, with exact numbers, and with each refusal named. */
import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '../../base/errors.js';
import { withExactNumbers } from '../../base/exact-json.js';
import { excerpt } from '../../base/text.js';
import type { Remote } from '../../spec/target.js';
import type { ConnectOptions } from './connection.js';
import type { ServerWatch } from './mcp-watch.js';
import { accessFor } from './oauth/access.js';

const MOST_WAITS = 3;
const MAY_ASK_TO_WAIT = [429, 503];
/** Requests whose stream must end with their answer. */
const ANSWERED = /"method":"(tools\/|resources\/|prompts\/)/;
/** An answer, or the id of an event, from which the SDK takes the stream up again. */
const NOT_LOST = /"(result|error)"\s*:|^id:/m;

export interface HttpSettings {
  requestInit: RequestInit;
  fetch: typeof fetch;
}

export class SessionEnded extends Failure {}

function retryMs({ status, headers }: Response): number | undefined {
  const after = MAY_ASK_TO_WAIT.includes(status) ? headers.get('retry-after') : null;
  const ms = after === null ? NaN : /^\d+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now();
  return Number.isNaN(ms) ? undefined : Math.max(ms, 0);
}

function adviceOn(response: Response, { headers, oauth }: Remote): string | undefined {
  const wait = retryMs(response);
  if (wait !== undefined) return `It asks for a wait of ${Math.ceil(wait / 1000)} s. Try later, or with fewer rounds.`;
  if (response.status === 429) return 'It takes no more requests now. Try later, or with fewer rounds.';
  if (response.status === 403) return 'The token does not allow this.';
  if (response.status !== 401) return undefined;
  if (oauth || new Headers(headers).has('authorization')) return 'It did not accept the token.';
  return 'To sign in by OAuth, run this in a terminal. With no terminal, give it "oauth" client credentials, or a token in a header.';
}

/** The call would otherwise wait until its time limit. */
function watched(response: Response, onLost: () => void): Response {
  const decoder = new TextDecoder();
  let tail = '';
  let isAnswered = false;
  const body = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      if (!isAnswered) tail = tail.slice(-20) + decoder.decode(chunk, { stream: true });
      isAnswered ||= NOT_LOST.test(tail);
      controller.enqueue(chunk);
    },
    flush: () => (isAnswered ? undefined : onLost()),
  });
  return new Response(response.body?.pipeThrough(body), response);
}

export function httpSettings(
  remote: Remote,
  watch: ServerWatch,
  { user, timeoutMs, signal }: ConnectOptions,
): HttpSettings {
  const access = accessFor(remote, user);
  const { origin } = new URL(remote.url);

  const send = async (address: string | URL, init: RequestInit): Promise<Response> => {
    const isOwn = new URL(address).origin === origin;
    for (let waits = 0, isRenewed = false; ; ) {
      const headers = new Headers(init.headers);
      const token = isOwn ? access?.token : undefined;
      if (token) headers.set('authorization', `Bearer ${token}`);
      const response = await fetch(address, { ...init, headers });
      const wait = retryMs(response);
      // After a redirect, the 401 may be another server's, and so may its advice on where to send credentials.
      const isChallenge = response.status === 401 && new URL(response.url).origin === origin;
      if (isChallenge && !isRenewed && (await access?.renew(response, token, signal))) isRenewed = true;
      else if (wait !== undefined && wait < timeoutMs && waits++ < MOST_WAITS) {
        watch.note('rate-limited', 'The server asked toolmeter to wait and try again. The times include that wait.');
        await sleep(wait, undefined, { signal: init.signal ?? signal });
      } else return response;
      await response.body?.cancel();
    }
  };

  const own = async (address: string | URL | Request, init: RequestInit = {}): Promise<Response> => {
    const body = typeof init.body === 'string' ? withExactNumbers(init.body) : undefined;
    const response = await send(address as string | URL, { ...init, body });
    if (response.status === 404 && body && new Headers(init.headers).has('mcp-session-id'))
      throw new SessionEnded('it answered 404, so it has ended the session.');
    // Some servers answer a token that they have forgotten with 403 or 500.
    const isStale = access?.file && access.token && [403, 500].includes(response.status);
    const advice = isStale
      ? `It was sent the stored token. To sign in again, delete ${access.file}.`
      : adviceOn(response, remote);
    if (advice)
      throw new Failure(`it answered ${response.status}. ${advice} ${excerpt(await response.text(), 200)}`.trim());
    const isStream = response.ok && response.headers.get('content-type')?.includes('text/event-stream');
    return isStream && ANSWERED.test(body ?? '')
      ? watched(response, () =>
          watch.fail(new Failure('the server closed the stream of its reply, and sent no result.')),
        )
      : response;
  };
  return { requestInit: { headers: remote.headers }, fetch: own };
}
