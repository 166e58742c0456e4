import { Failure } from '../../base/errors.js';
import type { McpTarget } from '../../spec/target.js';
import type { Connection, ConnectOptions } from './connection.js';
import { connectMcp } from './mcp.js';
import { bothRefused, type HostSide, type McpClient } from './mcp-client.js';
import { isServerError, openLegacy } from './mcp-legacy.js';
import { ServerWatch } from './mcp-watch.js';
import { StdioTransport } from './stdio-transport.js';

const EXITED = 'the server exited.';

export function connectStdio(target: McpTarget, options: ConnectOptions): Promise<Connection> {
  const { sandbox } = options;
  const watch = new ServerWatch();
  const { words = [], cwd = sandbox.workDir, env = {} } = target.program ?? {};
  let isOpen = false;
  const start = (): StdioTransport => {
    const transport = new StdioTransport({ words, cwd, env: sandbox.environment(env) }, watch);
    // Until it is open, it is an SDK that ends a server, after a refusal that is the real cause.
    void transport.exit.then(() => isOpen && watch.fail(new Failure(EXITED)));
    return transport;
  };
  const open = async (side: HostSide): Promise<McpClient> => {
    const first = start();
    const client = await openLegacy(first, side).catch(async (refusal: unknown) => {
      if (!isServerError(refusal)) throw refusal;
      if (first.hasExited) throw new Failure(EXITED);
      // It must be gone before the next one starts, which may need the same files.
      await first.exit;
      const { openModern } = await import('./mcp-modern.js');
      return openModern(start(), side).catch((error: unknown) => Promise.reject(bothRefused(refusal, error)));
    });
    isOpen = true;
    return client;
  };
  return connectMcp(target, open, watch, options);
}
