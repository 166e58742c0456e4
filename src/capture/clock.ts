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
