/** What a trial needs to know of a host's stream. `import` has the readers, and `commands` hands one over. */
import type { AgentRun, Turn } from '../../../recording/agent-run.js';
import type { Call } from '../../../recording/call.js';

export interface StreamState {
  readonly turns: readonly Turn[];
  /** Why the host says that the run failed. */
  readonly failure: string | undefined;
  /** It is set while the model has not given its last answer. */
  readonly unfinished: string | undefined;
  /** The provider's last error, after which the host tried again. */
  readonly retried: string | undefined;
  /** The model's last words. */
  readonly answer: string | undefined;
}

export interface HostStream {
  add(record: unknown): void;
  state: StreamState;
  finish(): { agent: AgentRun; calls: Call[] };
}
