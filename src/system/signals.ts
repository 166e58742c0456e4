import { setImmediate as nextTurn } from 'node:timers/promises';

/** A signal that came during synchronous work waits for the event loop to poll, which it does between two turns. */
export async function hearSignals(): Promise<void> {
  await nextTurn();
  await nextTurn();
}

export async function stopIfAsked(signal: AbortSignal | undefined): Promise<void> {
  await hearSignals();
  signal?.throwIfAborted();
}
