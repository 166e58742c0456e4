/** How to start or reach a tool, in values. Drivers and client configs both come down to this. */
import type { Request } from '../recording/call.js';
import type { Settings } from './driver/schema.js';

export interface Program {
  words: string[];
  /** The default is the sandbox's working directory. */
  cwd?: string;
  env: Record<string, string>;
}

export interface Remote {
  url: string;
  headers: Record<string, string>;
  /** The server uses the HTTP transport that came before Streamable HTTP. */
  sse?: boolean;
  oauth?: Settings['oauth'];
}

/** With both a program and a remote, the program is started, and then reached over HTTP. */
export interface McpTarget {
  transport: 'mcp';
  program?: Program;
  remote?: Remote;
  elicitation?: Settings['elicitation'];
  waitForTools?: boolean;
}

export interface CliTarget {
  transport: 'cli';
  env: Program['env'];
  /** The skill files, whose text is the CLI's up-front text. */
  skills: string[];
  /** What the program's name stands for in a line for the shell. */
  alias?: { name: string; words: string[] };
}

export type Target = McpTarget | CliTarget;

/** A request to send. For a CLI, `argv` is what really runs, which may differ from the line that an agent would type. Without it, a shell runs `line`, or else that line. */
export type Outgoing = Request & { argv?: string[]; line?: string; exitCodes?: number[]; caller?: Caller };

/** A real agent's shell, which has its own folder and streams for the command. */
export interface Caller {
  cwd: string;
  /** Files, since a daemon would keep a pipe open. */
  input: string;
  errors: string;
  onExit(output: string, exitCode: number): void;
}
