import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';

/** With `isBusy`, a thread spins on every core while the work runs. */
export async function underLoad<T>(isBusy: boolean, work: () => Promise<T>): Promise<T> {
  const length = isBusy ? availableParallelism() : 0;
  const spinners = Array.from({ length }, () => new Worker('for (;;);', { eval: true }));
  try {
    return await work();
  } finally {
    await Promise.all(spinners.map((spinner) => spinner.terminate()));
  }
}
