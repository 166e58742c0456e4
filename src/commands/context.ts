/** Commands get this and never the streams, so no output can skip masking. */

import { UserError } from '../base/errors.js';
import { Secrets } from '../base/secrets/secrets.js';
import { oneLine, withoutCiCommands } from '../base/text.js';
import type { Stdio } from '../capture/proxy/relay.js';
import type { Block } from '../report/document.js';
import { toTerminal } from '../report/render/terminal.js';
import { maskedOutput } from '../store/exit.js';
import type { Context } from '../system/context.js';
import { Progress } from './progress.js';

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
  /** The width of the terminal that stderr goes to. It is absent when it goes to none. */
  columns?: () => number;
  /** The streams themselves, for the proxy, which must change no byte. */
  stdio?: () => Stdio;
  /** Rejects with an error that nothing caught. */
  crash?: Promise<never>;
  /** Puts a question to the person at the terminal. It is absent when there is none. */
  ask?: (question: string) => Promise<string>;
}

export interface CommandContext extends Context, Pick<Io, 'ask'> {
  stdio: () => Stdio;
  /** A text or some data without its secrets, for a file that is neither a recording nor a draft. */
  masked: <T>(value: T) => T;
  print: (text: string) => void;
  /** Prints blocks, after an empty line. */
  show: (blocks: Block[]) => void;
  /** Prints one line of JSON. */
  printJson: (value: unknown) => void;
}

/** Throws unless the person at the terminal says yes. */
export async function agreed({ ask }: CommandContext): Promise<void> {
  if (!ask) throw new UserError('Nothing was started, since there is no terminal to ask at. Add --yes to go on.');
  if (!/^y(es)?$/i.test((await ask('Go on? [y/N] ')).trim())) throw new UserError('Nothing was started.');
}

export function contextFor(io: Io): CommandContext {
  const { cwd, env, signal, stdio, ask } = io;
  const progress = new Progress(io.stderr, io.columns);
  const after = (write: Io['stdout']) => (text: string) => {
    progress.clear();
    write(text);
  };
  const stdout = after(io.stdout);
  const stderr = after(io.stderr);
  const secrets = new Secrets(env);
  const masked = <T>(value: T): T => maskedOutput(value, secrets);
  const safe = (text: string): string => withoutCiCommands(masked(text));
  const line = (message: string): string => withoutCiCommands(oneLine(masked(message)));
  return {
    masked,
    cwd,
    env,
    signal,
    secrets,
    ask,
    stdio: stdio ?? (() => ({ input: process.stdin, output: process.stdout })),
    say: (message) => stderr(`${line(message)}\n`),
    progress: (done, total, message, where) =>
      where && !io.columns ? undefined : progress.update(done, total, line(message)),
    print: (text) => stdout(safe(text)),
    show: (blocks) => stdout(safe(`\n${toTerminal(masked(blocks))}`)),
    // An escape keeps the value as it is, and no CI runner takes it for a command.
    printJson: (value) => stdout(`${JSON.stringify(masked(value)).replace(/##(?=\w*\[)/g, '#\\u0023')}\n`),
  };
}
