import { setImmediate as nextTurn } from 'node:timers/promises';
import pTimeout from 'p-timeout';
import { Failure } from '../base/errors.js';

/** Lets the handlers run for a signal that came during synchronous work. That takes two turns of the event loop. */
async function runSignalHandlers(): Promise<void> {
  await nextTurn();
  await nextTurn();
}

export async function stopIfAsked(signal: AbortSignal | undefined): Promise<void> {
  await runSignalHandlers();
  signal?.throwIfAborted();
}

/** Stops waiting for work at a time limit, or on the signal. The work's processes end with their sandbox. */
export async function within<T>(limitMs: number, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  signal.throwIfAborted();
  const message = `the tool did not answer in ${limitMs < 1000 ? limitMs / 1000 : Math.floor(limitMs / 1000)} s.`;
  return pTimeout(work(), { milliseconds: limitMs, signal, message: new Failure(message) });
}
