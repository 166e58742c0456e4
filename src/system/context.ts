/**
 * system: processes, files, packages and the browser. It assumes that any run may be stopped or killed at any moment,
 * so everything that it starts has an owner that ends it, and every file is replaced whole or not at all.
 */
import type { Secrets } from '../base/secrets/secrets.js';

/** What a piece of work may use of the process that asked for it. */
export interface Context {
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Aborted by Ctrl-C or SIGTERM. */
  signal: AbortSignal;
  /** Reports one line of progress. */
  say: (message: string) => void;
  /** Reports the start of a long run, with `done` at 0, and the end of each of its pieces. Short pieces would flood a log. */
  progress?: (done: number, total: number, message: string, where?: 'terminal only') => void;
  /** Whatever reads a secret declares it here. All output and every recording are searched and masked by it. */
  secrets: Secrets;
}

export function reportProgress({ progress, say }: Context, done: number, total: number, message: string): void {
  if (progress) progress(done, total, message);
  else if (done > 0) say(`[${done}/${total}] ${message}`);
}
