import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '../../base/errors.js';
import { valueAt } from '../../base/json.js';
import type { McpTarget } from '../../spec/target.js';
import { timed } from '../clock.js';
import type { Connection, ConnectOptions } from './connection.js';
import { connectMcp } from './mcp.js';
import {
  bothRefused,
  CAPABILITIES,
  CLIENT_INFO,
  type HostSide,
  LATEST_REVISION,
  type McpClient,
} from './mcp-client.js';
import { isServerError, openLegacy } from './mcp-legacy.js';
import { ServerWatch } from './mcp-watch.js';
import { StdioTransport } from './stdio-transport.js';

const EXITED = 'the server exited.';

const NUDGE_MS = 1000;
/** How long the answer to `server/discover` may come after the one to `initialize`. */
const LATE_MS = 200;
const ENVELOPE = {
  'io.modelcontextprotocol/protocolVersion': LATEST_REVISION,
  'io.modelcontextprotocol/clientInfo': CLIENT_INFO,
  'io.modelcontextprotocol/clientCapabilities': CAPABILITIES,
};

/**
 * Hosts ask for the latest revision first. `initialize` follows at once, so an older server starts only once, and one
 * that ignores the question is waited for only briefly. Without a client in the result, the server has been ended.
 */
async function probe(transport: StdioTransport, side: HostSide): Promise<McpClient | 'latest' | 'broken'> {
  const discovered = transport.ask('server/discover', { _meta: ENVELOPE });
  // A server that an unknown method has broken may notice that only when its next line comes.
  const nudge = setInterval(() => void transport.ask('ping'), NUDGE_MS).unref();
  void transport.exit.then(() => clearInterval(nudge));
  void discovered.then(() => clearInterval(nudge));
  const client = await openLegacy(transport, side).catch(() => undefined);
  clearInterval(nudge);
  const answer = await Promise.race([discovered, transport.exit, sleep(LATE_MS, undefined, { ref: false })]);
  const isLatest = [valueAt(answer, ['result', 'supportedVersions'])].flat().includes(LATEST_REVISION);
  if (client && !isLatest) return client;
  // It must be gone before the next one starts, which may need the same files.
  await transport.close();
  return isLatest ? 'latest' : 'broken';
}

export async function connectStdio(target: McpTarget, options: ConnectOptions): Promise<Connection> {
  const { sandbox } = options;
  const watch = new ServerWatch();
  const { words = [], cwd = sandbox.workDir, env = {} } = target.program ?? {};
  let isOpen = false;
  let discardedMs = 0;
  const start = (): StdioTransport => {
    const transport = new StdioTransport({ words, cwd, env: sandbox.environment(env) }, watch);
    // Until it is open, it is an SDK that ends a server, after a refusal that is the real cause.
    void transport.exit.then(() => isOpen && watch.fail(new Failure(EXITED)));
    return transport;
  };
  const modern = async (side: HostSide): Promise<McpClient> =>
    (await import('./mcp-modern.js')).openModern(start(), side);
  const unprobed = (side: HostSide): Promise<McpClient> => {
    const transport = start();
    return openLegacy(transport, side).catch(async (refusal: unknown) => {
      if (!isServerError(refusal)) throw refusal;
      if (transport.hasExited) throw new Failure(EXITED);
      await transport.exit;
      return modern(side).catch((error: unknown) => Promise.reject(bothRefused(refusal, error)));
    });
  };
  const open = async (side: HostSide): Promise<McpClient> => {
    const { value: found, ms } = await timed(() => probe(start(), side));
    if (typeof found === 'string') {
      discardedMs = ms;
      // The trial may be over, and nothing would then end a new process.
      watch.throwIfOver();
      watch.stderr.clear();
    }
    const client = typeof found === 'string' ? await (found === 'latest' ? modern : unprobed)(side) : found;
    isOpen = true;
    return client;
  };
  const connection = await connectMcp(target, open, watch, options);
  return { ...connection, discardedMs };
}
