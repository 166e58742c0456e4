import { Bench } from 'tinybench';

/** Times one piece of work. tinybench cannot interleave tasks, so each call is a benchmark of one iteration. */
export async function timed<T>(work: () => Promise<T>): Promise<{ value: T; ms: number }> {
  let outcome: { value: T } | undefined;
  const bench = new Bench({ iterations: 1, time: 0, warmup: false, throws: true });
  bench.add('call', async () => void (outcome = { value: await work() }), { async: true });
  const result = (await bench.run())[0]?.result;
  if (!outcome || result?.state !== 'completed') throw new Error('the timer did not finish.');
  return { value: outcome.value, ms: Math.round(result.latency.mean * 100) / 100 };
}

/** Gives up on work at a time limit, or when the run is stopped. The work's processes end with their sandbox. */
export async function within<T>(limitMs: number, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  signal.throwIfAborted();
  let giveUp: (error: Error) => void = () => {};
  const stop = (): void => giveUp(new Error('the run was stopped.'));
  const timer = setTimeout(
    () => giveUp(new Error(`the tool did not answer in ${Math.floor(limitMs / 1000)} s.`)),
    limitMs,
  );
  signal.addEventListener('abort', stop);
  try {
    return await Promise.race([work(), new Promise<never>((_, reject) => (giveUp = reject))]);
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', stop);
  }
}
