/** A person's sign-in. It comes before anything is measured, so that no time limit and no timer includes it. */
import { randomUUID } from 'node:crypto';
import { Failure, messageOf, UserError } from '../../../base/errors.js';
import { excerpt } from '../../../base/text.js';
import type { Remote } from '../../../spec/target.js';
import type { Context } from '../../../system/context.js';
import { within } from '../../../system/signals.js';
import { serve } from '../../sites/server.js';
import { type Access, accessFor } from './access.js';

const PROBE_MS = 10_000;
const PERSON_MS = 5 * 60_000;
const PLAIN_TEXT = { 'content-type': 'text/plain' };

/** The server's 401, if it gives one. Any other fault is left for the connection to report. */
async function challengeOf(
  { url, headers, sse }: Remote,
  token: string | undefined,
  signal: AbortSignal,
): Promise<Response | undefined> {
  const response = await fetch(url, {
    method: sse ? 'GET' : 'POST',
    headers: {
      ...headers,
      accept: 'application/json, text/event-stream',
      'content-type': 'application/json',
      ...(token && { authorization: `Bearer ${token}` }),
    },
    body: sse ? undefined : '{"jsonrpc":"2.0","id":0,"method":"ping"}',
    signal: AbortSignal.any([signal, AbortSignal.timeout(PROBE_MS)]),
  }).catch(() => undefined);
  await response?.body?.cancel();
  return response?.status === 401 ? response : undefined;
}

async function throughBrowser(
  access: Access,
  challenge: Response,
  host: string,
  { say, signal }: Context,
): Promise<void> {
  const state = randomUUID();
  let arrive: (back: URLSearchParams) => void;
  const arrived = new Promise<URLSearchParams>((resolve) => (arrive = resolve));
  const callback = await serve(({ url: { searchParams } }) => {
    // Any page that the user has open can send a request here.
    if (searchParams.get('state') !== state)
      return { status: 400, headers: PLAIN_TEXT, body: 'This is not the sign-in that toolmeter started.' };
    arrive(searchParams);
    return { headers: PLAIN_TEXT, body: 'You can close this page, and go back to the terminal.' };
  });
  try {
    const open = (address: URL): void => {
      say(`${host} asks you to sign in. Open this address in a browser on this machine:`);
      say(address.href);
    };
    const finish = await access.begin(challenge, { redirectUrl: `${callback.base}callback`, state, open }, signal);
    const back = await within(PERSON_MS, signal, () => arrived);
    if (!back.has('code'))
      throw new Failure(
        `the sign-in was refused: ${excerpt(back.get('error_description') ?? back.get('error') ?? '', 200)}`,
      );
    await finish(back);
  } finally {
    await callback.stop();
  }
}

/** Only for a command that has a terminal. It does nothing if the server asks for no sign-in, or takes the stored one. */
export async function signIn(remote: Remote, context: Context): Promise<void> {
  const { signal } = context;
  const access = remote.oauth ? undefined : accessFor(remote, context);
  const token = access?.token;
  const challenge = access && (await challengeOf(remote, token, signal));
  if (!access || !challenge || (await access.renew(challenge, token, signal).catch(() => false))) return;
  const { host } = new URL(remote.url);
  await throughBrowser(access, challenge, host, context).catch((error: unknown) => {
    signal.throwIfAborted();
    throw new UserError(`${host}: ${messageOf(error)}`);
  });
  context.say(`Signed in to ${host}.`);
}
