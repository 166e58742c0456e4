/** What is the same in every revision of MCP. Each revision's client is in a file of its own. */
import { isAbsolute, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Failure, isProgrammingError, messageOf } from '../../base/errors.js';
import { type JsonObject, objectIn } from '../../base/json.js';
import { excerpt } from '../../base/text.js';
import type { Note } from '../../recording/warning.js';
import type { McpTarget } from '../../spec/target.js';
import { isFolder } from '../../system/text-files.js';
import type { ConnectOptions } from './connection.js';
import type { Library } from './mcp-offers.js';

export const CLIENT_INFO = { name: 'toolmeter', version: '1' };
/** An SDK's own time limit has an error code that servers use too, so it is set out of reach. */
export const NO_SDK_TIMEOUT = { timeout: 2 ** 31 - 1 };
export const LATEST_REVISION = '2026-07-28';
export const MAX_TOOL_PAGES = 1000;

export interface McpClient {
  instructions: string;
  name?: string;
  version?: string;
  hasTools: boolean;
  /** The server says that its list of tools may change. */
  listMayChange: boolean;
  /** Every page of the list, unchecked. */
  listTools(): Promise<unknown[]>;
  callTool(params: { name: string; arguments: JsonObject }, signal: AbortSignal): Promise<unknown>;
  /** Both SDKs have these under the same names. */
  library: Library;
  /** Whether the server sent this error, which a host then shows to the model. */
  isServerError(error: unknown): boolean;
  close(): Promise<void>;
}

type Elicitation = NonNullable<McpTarget['elicitation']>;

/** How we answer a server. Like real hosts, we have roots and elicitation, and no sampling. */
export interface HostSide {
  answers: { roots(): { roots: { uri: string }[] }; elicit(params: JsonObject): Elicitation };
  onListChanged(): void;
  note: Note;
}

export const CAPABILITIES = { roots: {}, elicitation: {} };

/** A file server takes the roots in place of the folders on its command line, so those stay among them. */
function rootsOf({ program }: McpTarget, workDir: string): string[] {
  const words = program?.words ?? [];
  const isOptionValue = (index: number): boolean => /^-[^=]+$/.test(words[index - 1] ?? '');
  const values = words.filter((word, index) => index > 0 && !isOptionValue(index) && word);
  // The folder that it starts in is no root, since the server would then reach more than it was given.
  const named = values.flatMap((word) => (isAbsolute(word) ? word : program?.cwd ? resolve(program.cwd, word) : []));
  return [...new Set([...named.filter(isFolder), workDir])];
}

function withDefaults({ action, content }: Elicitation, { requestedSchema }: JsonObject): Elicitation {
  if (action !== 'accept') return { action };
  const fields = Object.entries(objectIn(objectIn(requestedSchema).properties));
  const defaults = fields.map(([name, field]) => [name, objectIn(field).default]);
  return {
    action,
    content: { ...Object.fromEntries(defaults.filter(([, value]) => value !== undefined)), ...content },
  };
}

export function answersFor(target: McpTarget, { sandbox }: ConnectOptions, note: Note): HostSide['answers'] {
  return {
    roots: () => ({ roots: rootsOf(target, sandbox.workDir).map((dir) => ({ uri: pathToFileURL(dir).href })) }),
    elicit(params) {
      if (target.elicitation) return withDefaults(target.elicitation, params);
      // Accepting could confirm something harmful that nobody asked for.
      const question = `The server asked its user “${excerpt(String(params.message), 120)}”`;
      note('input-declined', `${question}, and toolmeter declined. Set "elicitation" in the driver to answer.`);
      return { action: 'decline' };
    },
  };
}

/** For a server that took neither the earlier revisions nor the latest. */
export function bothRefused(legacy: unknown, modern: unknown): unknown {
  if (isProgrammingError(modern)) return modern;
  return new Failure(`${messageOf(legacy)} Revision ${LATEST_REVISION} failed too: ${excerpt(messageOf(modern), 300)}`);
}
