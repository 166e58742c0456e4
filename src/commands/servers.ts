/** The servers that `inspect` and `explain` start: those of a client's config, of a command, or of the whole project. */
import { relative, resolve } from 'node:path';
import type { Command } from 'commander';
import { UserError } from '../base/errors.js';
import { counted } from '../base/numbers.js';
import { listDefinitions } from '../capture/definitions.js';
import { serverName } from '../import/drafts/driver.js';
import {
  type ClientConfig,
  commandConfig,
  isAddress,
  NoServersError,
  readClientConfig,
} from '../spec/client-config/load.js';
import { type ListedServer, planServer, type Server, type Unmeasured } from '../spec/client-config/server.js';
import type { ReadOptions } from '../spec/project-files/folders.js';
import { projectConfigs } from '../spec/project-files/project.js';
import { isFile } from '../system/text-files.js';
import { agreed, type CommandContext } from './context.js';
import { signInTo } from './sign-in.js';

export type PlannedServer = Server | Unmeasured;

/** Whether the words are an address, or came after `--`. A config may come there too, as any file may. */
export function isCommand(words: string[], { parent }: Command): boolean {
  if (words.length === 1 && isAddress(words[0])) return true;
  const isConfig = words.length === 1 && /\.(jsonc?|toml|ya?ml|code-workspace)$/i.test(words[0] ?? '');
  // Commander has no typed way to the arguments as they were given.
  const hasDashes = (parent as unknown as { rawArgs: string[] }).rawArgs.includes('--');
  if (words.length > 1 && !hasDashes) throw new UserError("Give one path, or put -- before a server's command.");
  return hasDashes && words.length > 0 && !isConfig;
}

function plan(config: ClientConfig, context: CommandContext): PlannedServer[] {
  return Object.keys(config.entries).map((name) => planServer(name, config, context));
}

export function commandServer(words: string[], context: CommandContext): PlannedServer[] {
  const planned = plan(commandConfig(serverName(undefined, words), words, context.cwd), context);
  return planned.map((server) =>
    'target' in server ? { ...server, rename: (own) => serverName(own, words) } : server,
  );
}

export function configServers(file: string, context: CommandContext): PlannedServer[] {
  const path = resolve(context.cwd, file);
  if (/\s/.test(file) && !isFile(path))
    throw new UserError(`There is no such file. For a server's command, write it after --, without quotes.`);
  return plan(readClientConfig(path, context.cwd), context);
}

function serversIn(file: string, context: CommandContext, options?: ReadOptions): PlannedServer[] {
  try {
    return plan(readClientConfig(file, context.cwd, options?.isLeftOut), context);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const name = relative(context.cwd, file);
    return error instanceof NoServersError ? [] : [{ name, status: 'failed', reason: error.message, notes: [] }];
  }
}

/** Projects often have one server in the configs of several clients, and it is counted once. */
export function projectServers(context: CommandContext, options?: ReadOptions): PlannedServer[] {
  const all: PlannedServer[] = [];
  for (const file of projectConfigs(context.cwd, options)) {
    const path = relative(context.cwd, file);
    const earlier = all.filter((server) => 'target' in server);
    for (const server of serversIn(file, context, options)) {
      const twin =
        'target' in server && earlier.find(({ name, shown }) => name === server.name && shown === server.shown);
      if (twin) {
        const { offers } = twin;
        twin.offers = (tool) => offers(tool) || server.offers(tool);
        twin.listings?.push({ config: path, offers: server.offers });
        twin.notes.push(`It is in ${path} too, and is counted once in each host.`);
      } else
        all.push({
          ...server,
          config: path,
          ...('target' in server && { listings: [{ config: path, offers: server.offers }] }),
        });
    }
  }
  return all;
}

/** A project's configs came with its files, and the user has not named them. So nothing is started unasked. */
export async function confirm(planned: PlannedServer[], context: CommandContext): Promise<void> {
  const servers = planned.filter((server) => 'target' in server);
  if (servers.length === 0) return;
  context.say(`This would start or connect to ${counted(servers.length, 'server')}, as you:`);
  for (const { name, config, shown } of servers) context.say(`  ${name} (${config}): ${shown}`);
  await agreed(context);
}

export async function startServers(
  planned: PlannedServer[],
  timeoutSeconds: number | undefined,
  context: CommandContext,
): Promise<(ListedServer | Unmeasured)[]> {
  for (const { name, target, shown } of planned.filter((server) => 'target' in server))
    context.say(`${target.remote ? 'Connecting to' : 'Starting'} ${name}: ${shown}`);
  for (const [index, server] of planned.entries()) {
    if (!('target' in server)) continue;
    // One refused sign-in spares the other servers.
    await signInTo([server.target], context).catch((error: unknown) => {
      if (!(error instanceof UserError)) throw error;
      const { name, config, notes, masks } = server;
      planned[index] = { name, config, notes, status: 'failed', reason: masks.message(error.message) };
    });
  }
  const answers = await listDefinitions(planned, timeoutSeconds, context);
  // Output may quote only a part of a definition, which would no longer show what it is.
  context.secrets.findIn(answers.map((answer) => 'upfront' in answer && answer.upfront));
  return answers;
}
