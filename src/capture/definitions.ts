/** Starts or reaches each server of a client's config, asks for its definitions, and ends it. No tool is called. */

import { ForeseenError, messageOf } from '../base/errors.js';
import type { ListedServer, Server, Unmeasured } from '../spec/client-config/server.js';
import type { McpTarget } from '../spec/target.js';
import { Sandbox } from '../system/sandbox.js';
import { connect } from './connection/connect.js';
import { type Connection, DEFAULT_TIMEOUT_SECONDS } from './connection/connection.js';

const AT_ONCE = 4;
const REASON_LENGTH = 2000;

/** Starts a server and ends it. What it listed can still be read from the connection. */
export async function visit(
  target: McpTarget,
  timeoutSeconds: number | undefined,
  signal: AbortSignal,
): Promise<Connection> {
  const sandbox = new Sandbox();
  try {
    const timeoutMs = (timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS) * 1000;
    const connection = await connect(target, { sandbox, timeoutMs, signal });
    await connection.close();
    return connection;
  } finally {
    await sandbox.dispose();
  }
}

async function ask(
  server: Server,
  timeoutSeconds: number | undefined,
  signal: AbortSignal,
): Promise<ListedServer | Unmeasured> {
  const { name, config, notes, target, offers, masks } = server;
  try {
    const connection = await visit(target, timeoutSeconds ?? server.timeoutSeconds, signal);
    const tools = connection.upfront.tools?.filter((tool) => offers(tool.name));
    const said = connection.notes.map(({ message }) => masks.message(message));
    return {
      ...server,
      name: server.rename?.(connection.name) ?? name,
      upfront: { ...connection.upfront, tools, alwaysLoad: server.alwaysLoad },
      notes: [...notes, ...said],
    };
  } catch (error) {
    if (!(error instanceof ForeseenError)) throw error;
    return { name, config, status: 'failed', reason: masks.message(messageOf(error)).slice(0, REASON_LENGTH), notes };
  }
}

export async function listDefinitions(
  planned: (Server | Unmeasured)[],
  timeoutSeconds: number | undefined,
  signal: AbortSignal,
): Promise<(ListedServer | Unmeasured)[]> {
  const answers: (ListedServer | Unmeasured)[] = [];
  const queue = planned.entries();
  const work = async (): Promise<void> => {
    for (const [index, server] of queue)
      answers[index] = 'status' in server ? server : await ask(server, timeoutSeconds, signal);
  };
  const lanes = Array.from({ length: AT_ONCE }, work);
  // Every server is ended before an error is passed on.
  await Promise.allSettled(lanes);
  signal.throwIfAborted();
  await Promise.all(lanes);
  return answers;
}
