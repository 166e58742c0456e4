/** Runs a command in the foreground, with this process's streams, signals and exit code. */

import { type ChildProcess, spawn } from 'node:child_process';
import { constants } from 'node:os';
import { isatty } from 'node:tty';
import { codeOf } from '../../base/errors.js';
import type { Context } from '../context.js';

const PASSED_ON = ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP', 'SIGUSR2'] as const;
/** A terminal sends these to the command itself, and many commands take a second one as "quit at once". */
const FROM_KEYBOARD: string[] = ['SIGINT', 'SIGQUIT'];
/** These are the exit codes that a shell uses. */
const EXIT_CANNOT_RUN = 126;
const EXIT_NOT_FOUND = 127;
const EXIT_SIGNAL_BASE = 128;

/**
 * Sets this process's own handlers aside until the function that it returns is called. They would exit on a second
 * Ctrl-C, with the command still running, and put their exit code in place of the command's.
 */
function divertSignals(handler: (name: NodeJS.Signals) => void): () => void {
  const earlier = PASSED_ON.map((name) => ({ name, listeners: process.listeners(name) }));
  for (const { name, listeners } of earlier) {
    process.on(name, handler);
    for (const listener of listeners) process.off(name, listener);
  }
  return () => {
    for (const { name, listeners } of earlier) {
      for (const listener of listeners) process.on(name, listener);
      process.off(name, handler);
    }
  };
}

/** Resolves to the exit code, and only once the command has ended. */
export async function runCommand([program = '', ...args]: string[], context: Context): Promise<number> {
  const { cwd, env, signal, say } = context;
  const notStarted = (error: unknown): number => {
    const missing = codeOf(error) === 'ENOENT';
    say(`${program}: ${missing ? 'there is no such command' : `it cannot be run (${codeOf(error)})`}.`);
    return missing ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
  };
  let child: ChildProcess;
  try {
    child = spawn(program, args, { cwd, env, stdio: 'inherit' });
  } catch (error) {
    // Node throws some failures to start, and emits the others.
    return notStarted(error);
  }
  const stop = (): void => void child.kill('SIGTERM');
  const restoreSignals = divertSignals((name) => {
    if (!(FROM_KEYBOARD.includes(name) && isatty(0))) child.kill(name);
  });
  signal.addEventListener('abort', stop);
  try {
    return await new Promise<number>((resolve) => {
      child.once('exit', (code, killer) =>
        resolve(killer ? EXIT_SIGNAL_BASE + constants.signals[killer] : (code ?? 0)),
      );
      child.on('error', (error) => {
        // With a pid, it is only a signal that could not be sent.
        if (child.pid === undefined) resolve(notStarted(error));
      });
    });
  } finally {
    signal.removeEventListener('abort', stop);
    restoreSignals();
  }
}
