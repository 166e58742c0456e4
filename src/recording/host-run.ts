/** What passes between us and a real host while it runs. The requests hold the host's own prompt, so none is stored. */
import type { Api } from '../wire/api.js';
import type { Prompt, ToolCall } from '../wire/message.js';
import type { Call, Conversation } from './call.js';

/** The only program that a host is asked to run for a recorded command. It prints the reply that is due. */
export const PROBE_PROGRAM = 'toolmeter-cli';

export interface HostRequest {
  api: Api;
  prompt: Prompt;
  /** What could not be read, and so is not counted. */
  notes: string[];
}

export interface HostRun {
  first: HostRequest;
  /** The folder that the host works in. */
  folder: string;
  /** The number of requests that the host made for itself, such as for a title. */
  sideRequests(): number;
  /** Answers the latest request with a call, whose reply is that of `recorded`. It resolves with the next request. */
  make(written: ToolCall, recorded?: Call): Promise<HostRequest>;
  /** Answers with last words, and resolves with the host's home folder once the host has ended. */
  finish(): Promise<string>;
}

export type Subject = Omit<Conversation, 'calls'>;

/** Starts a fresh host with a task and a tool, and ends it when `use` is done. */
export type RunHost = <Result>(subject: Subject, use: (run: HostRun) => Result | Promise<Result>) => Promise<Result>;
