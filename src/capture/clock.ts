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

/** Nine samples are the fewest whose interval for the median leaves out the slowest one. */
export const SAMPLING = { iterations: 9, time: 0, warmupIterations: 1, warmupTime: 0 };

/** Repeats a piece of work after one run to warm up, and gives the milliseconds of each run. */
export async function sampled(work: () => Promise<unknown>): Promise<number[]> {
  const bench = new Bench({ ...SAMPLING, retainSamples: true, throws: true });
  const result = (await bench.add('call', work, { async: true }).run())[0]?.result;
  if (result?.state !== 'completed') throw new Error('the timer did not finish.');
  return (result.latency.samples ?? []).map((ms) => Math.round(ms * 100) / 100);
}
