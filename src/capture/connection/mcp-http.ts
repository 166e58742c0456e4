/** MCP over Streamable HTTP, or over the SSE transport that came before it. */

import { setTimeout as sleep } from 'node:timers/promises';
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import { StreamableHTTPClientTransport, StreamableHTTPError } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { Failure, messageOf } from '../../base/errors.js';
import type { McpTarget, Program, Remote } from '../../spec/target.js';
import { isListening, startServer } from '../../system/servers.js';
import type { Connection, ConnectOptions } from './connection.js';
import { connectMcp } from './mcp.js';
import { bothRefused, type HostSide, httpSettings, type McpClient } from './mcp-client.js';
import { isServerError, openLegacy } from './mcp-legacy.js';
import { ServerWatch } from './mcp-watch.js';

/** By the specification, a server that speaks only SSE, or only revision 2026-07-28, answers `initialize` with one of these. */
const SPEAKS_OTHERWISE = [400, 404, 405];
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
    throw new Failure(`something already listens on ${address.host}. Stop it, or use {{port}} for a free port.`);
  const place = { cwd: cwd ?? sandbox.workDir, env: sandbox.environment(env) };
  const { exited } = await startServer(words, { ...place, address, timeoutMs, signal, output: watch.stderr });
  void exited.then(() => watch.fail(new Failure('the server exited.')));
}

/** A server that we did not start keeps a session until it is told to end it. */
function endingSession(client: McpClient, transport: StreamableHTTPClientTransport): McpClient {
  const close = async (): Promise<void> => {
    await Promise.race([transport.terminateSession().catch(() => {}), sleep(END_SESSION_MS, 0, { ref: false })]);
    await client.close();
  };
  return { ...client, close };
}

async function open(remote: Remote, side: HostSide): Promise<McpClient> {
  const address = new URL(remote.url);
  const settings = httpSettings(remote);
  const overSse = (): Promise<McpClient> => openLegacy(new SSEClientTransport(address, settings), side);
  if (remote.sse) return overSse();
  const transport = new StreamableHTTPClientTransport(address, settings);
  try {
    return endingSession(await openLegacy(transport, side), transport);
  } catch (error) {
    const status = (error instanceof StreamableHTTPError && error.code) || 0;
    const advice = NOT_SIGNED_IN.includes(status)
      ? ' Give it a token in a header: toolmeter does not sign in by OAuth.'
      : '';
    const refusal = status > 0 ? new Failure(`it answered ${status}.${advice} ${messageOf(error)}`) : error;
    if (!SPEAKS_OTHERWISE.includes(status) && !isServerError(error)) throw refusal;
    const { modernHttp, openModern } = await import('./mcp-modern.js');
    return openModern(modernHttp(remote), side).catch((modern: unknown) =>
      overSse().catch(() => Promise.reject(bothRefused(refusal, modern))),
    );
  }
}

export async function connectHttp(remote: Remote, target: McpTarget, options: ConnectOptions): Promise<Connection> {
  const watch = new ServerWatch();
  if (target.program) await start(target.program, new URL(remote.url), watch, options);
  return connectMcp(target, (side) => open(remote, side), watch, options);
}
