/** MCP over Streamable HTTP, or over the SSE transport that came before it. */

import { setTimeout as sleep } from 'node:timers/promises';
import { StreamableHTTPClientTransport as ModernTransport } from '@modelcontextprotocol/client';
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import { StreamableHTTPClientTransport, StreamableHTTPError } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { Failure, messageOf } from '../../base/errors.js';
import type { McpTarget, Program, Remote } from '../../spec/target.js';
import { isListening, startServer } from '../../system/servers.js';
import type { Connection, ConnectOptions } from './connection.js';
import { connectMcp } from './mcp.js';
import { bothRefused, type HostSide, type McpClient } from './mcp-client.js';
import { type HttpSettings, httpSettings, SessionEnded } from './mcp-fetch.js';
import { isServerError, openLegacy } from './mcp-legacy.js';
import { openModern } from './mcp-modern.js';
import { ServerWatch } from './mcp-watch.js';

/** By the specification, a server that speaks only SSE, or only revision 2026-07-28, answers `initialize` with one of these. */
const SPEAKS_OTHERWISE = [400, 404, 405];
/** An older server may never answer a method that it does not know. */
const DISCOVER_MS = 3000;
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

function statusOf(error: unknown): number {
  return (error instanceof StreamableHTTPError && error.code) || 0;
}

/** The SDK's own message leaves the status out. */
function withStatus(error: unknown): unknown {
  return statusOf(error) > 0 ? new Failure(`it answered ${statusOf(error)}. ${messageOf(error)}`) : error;
}

/** By the specification, a client starts a new session when the server has ended its own. */
async function inSessions(openSession: () => Promise<McpClient>, { note }: HostSide): Promise<McpClient> {
  let client = await openSession();
  const ask = <T>(request: () => Promise<T>): Promise<T> =>
    request()
      .catch(async (error: unknown) => {
        if (!(error instanceof SessionEnded)) throw error;
        note('protocol', 'The server ended the session with a 404, and toolmeter started a new one.');
        await client.close();
        client = await openSession();
        await client.listTools();
        return request();
      })
      .catch((error: unknown) => Promise.reject(withStatus(error)));
  return {
    ...client,
    listTools: () => ask(() => client.listTools()),
    callTool: (...given) => ask(() => client.callTool(...given)),
    library: {
      readResource: (...given) => ask(() => client.library.readResource(...given)),
      getPrompt: (...given) => ask(() => client.library.getPrompt(...given)),
      listResources: (...given) => ask(() => client.library.listResources(...given)),
      listPrompts: (...given) => ask(() => client.library.listPrompts(...given)),
    },
    close: () => client.close(),
  };
}

async function open(remote: Remote, settings: HttpSettings, side: HostSide): Promise<McpClient> {
  const address = new URL(remote.url);
  const overSse = (): Promise<McpClient> => openLegacy(new SSEClientTransport(address, settings), side);
  if (remote.sse) return overSse();
  const modern = (probeMs?: number): Promise<McpClient> =>
    openModern(new ModernTransport(address, settings), side, probeMs);
  const legacy = async (): Promise<McpClient> => {
    const transport = new StreamableHTTPClientTransport(address, settings);
    return endingSession(await openLegacy(transport, side), transport);
  };
  try {
    return await modern(DISCOVER_MS).catch(() => inSessions(legacy, side));
  } catch (error) {
    if (!SPEAKS_OTHERWISE.includes(statusOf(error)) && !isServerError(error)) throw withStatus(error);
    // A server that was only slow to start gets all the time now.
    return modern().catch((refusal: unknown) =>
      overSse().catch(() => Promise.reject(bothRefused(withStatus(error), refusal))),
    );
  }
}

export async function connectHttp(remote: Remote, target: McpTarget, options: ConnectOptions): Promise<Connection> {
  const watch = new ServerWatch();
  if (target.program) await start(target.program, new URL(remote.url), watch, options);
  return connectMcp(target, (side) => open(remote, httpSettings(remote, watch, options), side), watch, options);
}
