/** Starts or reaches each server of a client's config, asks for its definitions, and ends it. No tool is called. */

import { ForeseenError, messageOf } from '../base/errors.js';
import type { ListedServer, Server, Unmeasured } from '../spec/client-config/server.js';
import type { McpTarget, Program } from '../spec/target.js';
import type { Context } from '../system/context.js';
import { Sandbox } from '../system/sandbox.js';
import { connect, timedCall } from './connection/connect.js';
import { type Connection, type ConnectOptions, DEFAULT_TIMEOUT_SECONDS, type Reply } from './connection/connection.js';

const AT_ONCE = 4;
const REASON_LENGTH = 2000;

type User = Pick<Context, 'env' | 'secrets' | 'signal'>;

async function inSandbox<T>(
  timeoutSeconds: number | undefined,
  user: User,
  work: (options: ConnectOptions) => Promise<T>,
): Promise<T> {
  const sandbox = new Sandbox();
  try {
    return await work({
      sandbox,
      timeoutMs: (timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS) * 1000,
      signal: user.signal,
      user,
    });
  } finally {
    await sandbox.dispose();
  }
}

/** Starts a server and ends it. What it listed can still be read from the connection. */
export function visit(target: McpTarget, timeoutSeconds: number | undefined, user: User): Promise<Connection> {
  return inSandbox(timeoutSeconds, user, async (options) => {
    const connection = await connect(target, options);
    await connection.close();
    return connection;
  });
}

/** What a CLI says of itself. */
export function helpOf({ words, env }: Program, timeoutSeconds: number | undefined, user: User): Promise<Reply> {
  return inSandbox(timeoutSeconds, user, async (options) => {
    const { send } = await connect({ transport: 'cli', env, skills: [] }, options);
    return timedCall(
      send,
      { type: 'shell', command: '', argv: [...words, '--help'] },
      { step: 0, verb: 'run' },
      options,
    );
  });
}

async function ask(server: Server, timeoutSeconds: number | undefined, user: User): Promise<ListedServer | Unmeasured> {
  const { name, config, notes, target, offers, masks } = server;
  try {
    const connection = await visit(target, timeoutSeconds ?? server.timeoutSeconds, user);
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
  user: User,
): Promise<(ListedServer | Unmeasured)[]> {
  const answers: (ListedServer | Unmeasured)[] = [];
  const queue = planned.entries();
  const work = async (): Promise<void> => {
    for (const [index, server] of queue)
      answers[index] = 'status' in server ? server : await ask(server, timeoutSeconds, user);
  };
  const lanes = Array.from({ length: AT_ONCE }, work);
  // Every server is ended before an error is passed on.
  await Promise.allSettled(lanes);
  user.signal.throwIfAborted();
  await Promise.all(lanes);
  return answers;
}
