import type { Path } from '../../base/json.js';
import type { ElementTarget } from '../../recording/reply/target.js';
import type { WrittenBefore, WrittenCheck } from './schema.js';
import type { SiteSpec } from './site.js';
import type { SavedState } from './state.js';
import type { Effect } from './steps.js';

/** What a `call` step asks of an MCP server. */
export interface DirectCall {
  kind: 'tool' | 'resource' | 'prompt';
  /** A resource's name is its URI. */
  name: string;
  fails: boolean;
}

export interface Step {
  verb: string;
  /** A `do`, `call` or `run` step, whose meaning only the tool knows. */
  custom: boolean;
  direct?: DirectCall;
  /** What a `run` step gives to the shell. */
  line?: { command: string; fails: boolean };
  /** The values that the driver's call must carry. */
  args: Record<string, unknown>;
  /** Elements to find on the page, by the placeholder that takes each one's ref. */
  targets: Record<string, ElementTarget>;
  effect: Effect;
  shows?: string;
  keep?: Record<string, string | { field: string }>;
  /** The agent must see the picture. */
  view?: boolean;
  /** The agent must read all of the page, whatever its policy. */
  wholePage?: boolean;
  batch?: Step[];
  /** Where the step is written, as `file:line`. */
  place: string;
}

export type Check = WrittenCheck & { place: string };

/** Where a scenario came from. */
export interface Origin {
  name: string;
  file?: string;
  /** What input paths are relative to. */
  dir: string;
  place(path: Path): string;
  error(path: Path, message: string): Error;
}

export interface Scenario {
  name: string;
  task: string;
  tags: string[];
  size?: number;
  site?: SiteSpec;
  /** The site's name in a report. */
  application?: string;
  file?: string;
  /** The scenario's folder, in which its commands run. */
  dir: string;
  state?: SavedState;
  stateFile?: string;
  before: (WrittenBefore & { place: string })[];
  fixtures?: string;
  /** Files to copy into each trial's folder: the name there, and where it comes from. */
  inputs: Record<string, string>;
  timeoutSeconds?: number;
  waitSeconds: number;
  volatile?: string[];
  steps: Step[];
  checks: Check[];
  /** The steps and checks as written, before `${NAME}` is filled in: what the gate holds constant. */
  outline: { steps: string[]; checks: string[] };
}
