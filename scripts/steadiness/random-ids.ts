/** A small reply full of random values, gated unchanged and with a little growth. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gate, type Run, run } from '../../src/index.js';
import { shippedPath } from '../../src/system/paths.js';

const RUNS = 50;

export async function gateRandomIds(scratch: string, growth: number): Promise<{ isMet: boolean; lines: string[] }> {
  const scenario = join(scratch, 'tickets.json');
  const driver = join(scratch, 'tracker.json');
  writeFileSync(scenario, JSON.stringify({ steps: [{ do: { verb: 'list' } }] }));
  const measure = (words: number, out: string): Promise<Run> => {
    const program = {
      command: '{{node}}',
      args: [shippedPath('scripts/steadiness/tickets.js')],
      env: { WORDS: String(words) },
    };
    writeFileSync(
      driver,
      JSON.stringify({ name: 'tracker', transport: 'cli', ...program, verbs: { list: { argv: [] } } }),
    );
    return run({
      scenarios: [scenario],
      drivers: [driver],
      rounds: 2,
      style: 'steps',
      jobs: 2,
      out: join(scratch, out),
    });
  };
  const sizeOf = ({ summary }: Run): number => summary.results[0]?.tokens.replies ?? 0;
  const sizes: number[] = [];
  let alarms = 0;
  let caught = 0;
  for (let index = 0; index < RUNS; index++) {
    // Each comparison has a baseline of its own, so that no lucky one helps them all.
    const baseline = await measure(0, 'tickets-before');
    const same = await measure(0, 'tickets-same');
    const grown = await measure(Math.floor(sizeOf(baseline) * growth), 'tickets-grown');
    sizes.push(sizeOf(same));
    if ((await gate(same, { baseline })).verdict !== 'pass') alarms++;
    if ((await gate(grown, { baseline })).verdict === 'regression') caught++;
  }
  const lines = [
    `A reply of ${Math.min(...sizes)} to ${Math.max(...sizes)} tokens with random ids: ${alarms} false alarms in ${RUNS} runs.`,
    `The same reply, ${growth * 100}% longer: caught ${caught} times in ${RUNS}.`,
  ];
  return { isMet: alarms === 0 && caught === RUNS, lines };
}
