/** One running tool, behind one interface for MCP and the command line. */
import type { JsonObject } from '../../base/json.js';
import type { Call, Upfront } from '../../recording/call.js';
import type { Warning } from '../../recording/warning.js';
import type { Environment } from '../../spec/environment.js';
import type { Outgoing } from '../../spec/target.js';
import type { Sandbox } from '../../system/sandbox.js';
import type { Library } from './mcp-offers.js';
import type { ListedTool } from './mcp-shown.js';

/** No model could be sent a longer reply. */
export const MAX_REPLY_BYTES = 16 * 2 ** 20;
export const REPLY_TOO_LONG = `the reply is over the limit of ${MAX_REPLY_BYTES / 2 ** 20} MiB.`;
export const DEFAULT_TIMEOUT_SECONDS = 30;
/** A transport's own time limit comes first, because it knows more about the cause. */
export const LIMIT_SLACK_MS = 500;

export type Reply = Pick<Call, 'reply' | 'structured' | 'decoded' | 'isError'>;

export interface Offers {
  tools(): ListedTool[];
  resources(): Promise<{ uri: string }[]>;
  prompts(): ReturnType<Library['listPrompts']>;
  /** Calls a tool, and gives the server's answer as it came. */
  forward(name: string, args: JsonObject): Promise<{ result?: unknown; error?: unknown }>;
}

export interface Connection {
  /** It grows when a server adds tools. */
  upfront: Upfront;
  notes: Warning[];
  /** What an MCP server offers now. */
  offers?: Offers;
  /** The name and the version that a server gives for itself. */
  name?: string;
  version?: string;
  /** Throws when the tool hangs, dies or breaks its protocol. An error that the tool reports is a reply. */
  send: (request: Outgoing) => Promise<Reply>;
  /** The time of a first start that only showed which revision the server speaks. It is not the tool's start-up. */
  discardedMs?: number;
  /** The call by which an agent learns the tools of a server behind a bridge. */
  discovery?: Outgoing;
  /** What an agent asks in place of this request, when something stands in front of the tool. */
  rewrite?(request: Outgoing): Outgoing;
  // The next three are not timed.
  beforeCall?(request: Outgoing): Promise<void>;
  /** It may turn the call's reply into an error, as a host would. */
  afterCall?(call: Call): Promise<void>;
  /** Waits for definitions that may still be on their way. */
  awaitDefinitions?(): Promise<void>;
  /** Disconnects. The tool's processes end with the sandbox. */
  close(): Promise<void>;
}

export interface ConnectOptions {
  sandbox: Sandbox;
  /** The limit on starting, and on each call. */
  timeoutMs: number;
  signal: AbortSignal;
  /** What the agent's host sets for the commands in its shell. */
  shellVariables?: Record<string, string>;
  /** Where OAuth tokens are kept and masked. Without it, a 401 is final. */
  user?: Environment;
}
