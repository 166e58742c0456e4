/** From an entry as written to a server that can be started, or the reason that it cannot. */

import { resolve } from 'node:path';
import { parseEnv } from 'node:util';
import { parse as splitWords } from 'shell-quote';
import { UserError } from '../../base/errors.js';
import { isObject, mapStrings, objectIn } from '../../base/json.js';
import { listed } from '../../base/numbers.js';
import { redact } from '../../base/secrets/command.js';
import { shellWord } from '../../base/shell-words.js';
import type { Upfront } from '../../recording/call.js';
import { findProgram } from '../../system/programs.js';
import { isFolder, readText } from '../../system/text-files.js';
import type { Environment } from '../environment.js';
import type { McpTarget, Program, Remote } from '../target.js';
import { readEntry, type ServerEntry } from './entry.js';
import { TURNED_OFF } from './formats.js';
import { type ClientConfig, isAddress } from './load.js';
import { type Masks, masksFor } from './secrets.js';
import { Variables } from './variables.js';

const MAX_ENV_FILE_BYTES = 2 ** 20;

export interface Unmeasured {
  name: string;
  /** The file that it is in, when a whole project is inspected. */
  config?: string;
  status: 'failed' | 'skipped';
  reason: string;
  notes: string[];
}

export interface Server extends Pick<Unmeasured, 'name' | 'config'> {
  /** The command or address as written, without its secrets. */
  shown: string;
  target: McpTarget;
  offers: (tool: string) => boolean;
  /** In a whole project: each config that has it, and which of its tools that one leaves on. */
  listings?: { config: string; offers: (tool: string) => boolean }[];
  /** The environment variables that its entry reads. */
  variables: string[];
  /** For a server that no config has named: a name, from the one that it gives itself. */
  rename?: (own: string | undefined) => string;
  alwaysLoad?: boolean;
  timeoutSeconds?: number;
  masks: Masks;
  notes: string[];
}

export type ListedServer = Server & { upfront: Upfront };

function present(values: Record<string, string | null | undefined>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(values).filter((pair): pair is [string, string] => typeof pair[1] === 'string'),
  );
}

function ownEnvironment(entry: ServerEntry, workspace: string, variables: Variables): NonNullable<ServerEntry['env']> {
  const file = entry.envFile ? parseEnv(readText(resolve(workspace, entry.envFile), MAX_ENV_FILE_BYTES)) : {};
  const passed = (entry.env_vars ?? []).map((name) => [name, variables.fromEnvironment(name)] as const);
  return { ...present({ ...Object.fromEntries(passed), ...file }), ...entry.env };
}

function programOf(
  { command = '', args = [], cwd: folder = '.' }: ServerEntry,
  env: Program['env'],
  dir: string,
): Program {
  const cwd = resolve(dir, folder);
  if (!isFolder(cwd)) throw new UserError('its "cwd" is not a folder.');
  const exists = (name: string): boolean =>
    !!findProgram(name.includes('/') ? resolve(cwd, name) : name, { PATH: env.PATH ?? process.env.PATH });
  // Cursor takes a whole command line as the command.
  const split = exists(command) ? [command] : splitWords(command, (name) => `$${name}`);
  const words = split.filter((word) => typeof word === 'string');
  if (words.length < split.length || !exists(words[0] ?? '')) {
    throw new UserError(`there is no program ${redact([command]).shown.join('')}. Install it, or give its full path.`);
  }
  return { words: [...words, ...args], cwd, env };
}

function remoteOf(entry: ServerEntry, variables: Variables): Remote {
  const { url = '', bearer_token_env_var: tokenVariable } = entry;
  if (!isAddress(url) || !URL.canParse(url))
    throw new UserError('its "url" must be a whole address, starting with http:// or https://.');
  const named = Object.entries(entry.env_http_headers ?? {}).map(
    ([key, name]) => [key, variables.expected(name)] as const,
  );
  const token = tokenVariable && variables.expected(tokenVariable);
  const headers = present({ ...entry.headers, ...entry.http_headers, ...Object.fromEntries(named) });
  if (token) headers.Authorization = `Bearer ${token}`;
  return { url, headers, sse: entry.type === 'sse' };
}

function reasonToSkip({ disabled, enabled, sandboxEnabled }: ServerEntry): string | undefined {
  if (disabled || enabled === false) return TURNED_OFF;
  return sandboxEnabled ? 'the config confines it to a sandbox, and toolmeter would start it without one.' : undefined;
}

function wordsOf({ command, args = [], url = '' }: ServerEntry): string[] {
  return command ? [command, ...args] : [url];
}

export function planServer(name: string, config: ClientConfig, { env, secrets }: Environment): Server | Unmeasured {
  const variables = new Variables(config, env);
  let masks: Masks | undefined;
  try {
    const asWritten = config.entries[name];
    const { entry: written, unread } = readEntry(
      isObject(asWritten) ? (config.variables?.(asWritten) ?? asWritten) : asWritten,
    );
    const skipped = reasonToSkip(written) ?? config.skips?.(name, objectIn(asWritten));
    if (skipped) return { name, status: 'skipped', reason: skipped, notes: [] };
    if (unread.length > 0) variables.notes.add(`toolmeter does not read ${listed(unread.map((key) => `"${key}"`))}.`);
    if (!written.command === !written.url) throw new UserError('it needs a "command" or a "url", and not both.');

    const entry = mapStrings(written, (text) => variables.fill(text));
    const own = entry.command ? ownEnvironment(entry, config.workspace, variables) : {};
    const remote = entry.command ? undefined : remoteOf(entry, variables);
    const given = [own, remote?.headers ?? {}, variables.taken].flatMap((values) => Object.entries(present(values)));
    masks = masksFor([...wordsOf(written), ...wordsOf(entry)], given, env);
    secrets.declare(...masks.certain);
    // The server's temporary files go to a folder that is removed afterwards.
    const inherited = config.literal ? {} : { ...env, TMPDIR: undefined };
    const { enabled_tools: enabled, disabled_tools: disabled } = entry;
    const program = remote ? undefined : programOf(entry, present({ ...inherited, ...own }), config.workspace);
    const words = redact(wordsOf(written)).shown.map(masks.name);
    return {
      name,
      shown: words.map((word) => (/\s|^$/.test(word) ? shellWord(word) : word)).join(' '),
      target: { transport: 'mcp', remote, program },
      offers: (tool) => (enabled?.includes(tool) ?? true) && !disabled?.includes(tool) && !config.hides?.(name, tool),
      variables: [...variables.asked],
      alwaysLoad: entry.alwaysLoad,
      timeoutSeconds: entry.startup_timeout_sec,
      masks,
      notes: [...variables.notes],
    };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { name, status: 'failed', reason: masks?.name(error.message) ?? error.message, notes: [...variables.notes] };
  }
}
