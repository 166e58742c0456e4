import { lazy } from '../../base/lists.js';
import type { Call } from '../../recording/call.js';
import type { Outgoing, Target } from '../../spec/target.js';
import { within } from '../../system/signals.js';
import { timed } from '../clock.js';
import { type Connection, type ConnectOptions, LIMIT_SLACK_MS } from './connection.js';

/** Why a call was made. */
export type Purpose = Pick<Call, 'step' | 'verb' | 'startup' | 'pauseMs'>;

/** Loads the transport's code before the clock starts. */
async function connectorFor(target: Target): Promise<(options: ConnectOptions) => Promise<Connection>> {
  if (target.transport === 'cli') return (await import('./cli.js')).connectCli.bind(null, target);
  if (target.remote) return (await import('./mcp-http.js')).connectHttp.bind(null, target.remote, target);
  return (await import('./mcp-stdio.js')).connectStdio.bind(null, target);
}

/** An agent has its shell beside a server, and may search a file that the server wrote. */
function withShell({ send }: Connection, options: ConnectOptions): Pick<Connection, 'send'> {
  const shell = lazy(async () =>
    (await import('./cli.js')).connectCli({ transport: 'cli', env: {}, skills: [] }, options),
  );
  return { send: async (request) => (request.type === 'shell' ? (await shell()).send(request) : send(request)) };
}

/** Starts or reaches a tool. `connectMs` is the time that this took, with the listing of its tools. */
export async function connect(target: Target, options: ConnectOptions): Promise<Connection & { connectMs: number }> {
  const open = await connectorFor(target);
  options.signal.throwIfAborted();
  const { value, ms } = await timed(() => options.sandbox.start(() => open(options)));
  await value.awaitDefinitions?.();
  return {
    ...value,
    ...(target.transport !== 'cli' && withShell(value, options)),
    connectMs: ms - (value.discardedMs ?? 0),
  };
}

/** Sends one request within the time limit, and returns it as it is recorded. */
export async function timedCall(
  send: Connection['send'],
  outgoing: Outgoing,
  purpose: Purpose,
  { timeoutMs, signal }: ConnectOptions,
): Promise<Call> {
  const { value, ms } = await within(timeoutMs + LIMIT_SLACK_MS, signal, () => timed(() => send(outgoing)));
  const { argv: _argv, line: _line, exitCodes: _exitCodes, caller: _caller, ...request } = outgoing;
  return { ...purpose, request, ...value, ms };
}
