import { setImmediate as nextTurn } from 'node:timers/promises';
import pTimeout from 'p-timeout';

/** A signal that came during synchronous work waits for the event loop to poll, which it does between two turns. */
export async function hearSignals(): Promise<void> {
  await nextTurn();
  await nextTurn();
}

export async function stopIfAsked(signal: AbortSignal | undefined): Promise<void> {
  await hearSignals();
  signal?.throwIfAborted();
}

/** Stops waiting for work at a time limit, or on the signal. The work's processes end with their sandbox. */
export async function within<T>(limitMs: number, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  signal.throwIfAborted();
  const message = `the tool did not answer in ${Math.floor(limitMs / 1000)} s.`;
  return pTimeout(work(), { milliseconds: limitMs, signal, message });
}
