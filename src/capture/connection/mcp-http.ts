/** MCP over Streamable HTTP, or over the SSE transport that came before it. */

import { setTimeout as sleep } from 'node:timers/promises';
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import { StreamableHTTPClientTransport, StreamableHTTPError } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { messageOf } from '../../base/errors.js';
import type { Program, Remote } from '../../spec/target.js';
import { isListening, startServer } from '../../system/servers.js';
import type { Connection, ConnectOptions } from './connection.js';
import { connectMcp, ServerWatch } from './mcp.js';

/** By the specification, an SSE server answers a Streamable HTTP request with one of these. */
const NOT_STREAMABLE = [400, 404, 405];
const NOT_SIGNED_IN = [401, 403];
const END_SESSION_MS = 1000;

async function start(
  { words, cwd, env }: Program,
  address: URL,
  watch: ServerWatch,
  options: ConnectOptions,
): Promise<void> {
  const { sandbox, timeoutMs, signal } = options;
  if (await isListening(address))
    throw new Error(`something already listens on ${address.host}. Stop it, or use {{port}} for a free port.`);
  const place = { cwd: cwd ?? sandbox.workDir, env: sandbox.environment(env) };
  const { exited } = await startServer(words, { ...place, address, timeoutMs, signal, output: watch.stderr });
  void exited.then(() => watch.fail(new Error('the server exited.')));
}

export async function connectHttp(
  { url, headers, sse }: Remote,
  program: Program | undefined,
  options: ConnectOptions,
): Promise<Connection> {
  const [address, watch, settings] = [new URL(url), new ServerWatch(options.timeoutMs), { requestInit: { headers } }];
  if (program) await start(program, address, watch, options);
  const overSse = (): Promise<Connection> => connectMcp(new SSEClientTransport(address, settings), watch, options);
  if (sse) return overSse();
  const transport = new StreamableHTTPClientTransport(address, settings);
  try {
    const connection = await connectMcp(transport, watch, options);
    const close = async (): Promise<void> => {
      // A server that we did not start keeps a session until it is told to end it.
      if (!program)
        await Promise.race([transport.terminateSession().catch(() => {}), sleep(END_SESSION_MS, 0, { ref: false })]);
      await connection.close();
    };
    return { ...connection, close };
  } catch (error) {
    const status = error instanceof Error && error.cause instanceof StreamableHTTPError && error.cause.code;
    if (!status) throw error;
    const advice = NOT_SIGNED_IN.includes(status)
      ? ' Give it a token in a header: toolmeter does not sign in by OAuth.'
      : '';
    const refusal = new Error(`it answered ${status}.${advice} ${messageOf(error)}`);
    if (!NOT_STREAMABLE.includes(status)) throw refusal;
    return overSse().catch(() => Promise.reject(refusal));
  }
}
