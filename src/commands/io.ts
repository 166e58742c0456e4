/** What a command may touch of its process, so that tests can hand it a fake. */
export interface Io {
  /** Results. */
  stdout: (text: string) => void;
  /** Progress and errors. */
  stderr: (text: string) => void;
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Aborted by Ctrl-C or SIGTERM. */
  signal: AbortSignal;
}

export const EXIT = { ok: 0, failed: 1, badInput: 2, cannotCompare: 3 } as const;
