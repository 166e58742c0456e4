/** What the harness itself costs: against a bare script, and as its input grows. */

import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { median } from 'simple-statistics';
import { pairedDifference } from '../../src/analysis/count/latency.js';
import type { Summary } from '../../src/analysis/summary.js';
import { sum } from '../../src/base/lists.js';
import { SAMPLING } from '../../src/capture/clock.js';
import { serve } from '../../src/capture/sites/server.js';
import { shop } from '../../src/capture/sites/shop/routes.js';
import { DEFAULT_SCENARIOS } from '../../src/spec/scenario/load.js';
import { browserFlags, ensureBrowser } from '../../src/system/browser.js';
import { shippedPath } from '../../src/system/paths.js';
import { BIN, type Ratio, seconds } from './ratio.js';

const PAIRED_ROUNDS = 10;

const scratch = mkdtempSync(join(tmpdir(), 'toolmeter-perf-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

function node(args: string[]): Promise<{ stdout: string; durationMs: number }> {
  return execa(process.execPath, args, { cwd: scratch, env: { USAGE_FILE: join(scratch, 'usage.json') } });
}

async function bench(args: string[], nodeArgs: string[] = []): Promise<{ ms: number; results: Summary['results'] }> {
  const { durationMs } = await node([...nodeArgs, BIN, 'bench', '--rounds=1', '--style=steps', '--out=run', ...args]);
  const { results } = JSON.parse(readFileSync(join(scratch, 'run/summary.json'), 'utf8')) as Summary;
  // One call is sampled once in a run, so that is no part of a round.
  const oneCall = sum(results.map(({ warmCallMs }) => warmCallMs?.median ?? 0));
  return { ms: durationMs - oneCall * (SAMPLING.iterations + SAMPLING.warmupIterations), results };
}

export async function measureOverhead(): Promise<Ratio[]> {
  const browser = await ensureBrowser({ env: process.env, say: console.error, signal: new AbortController().signal });
  const site = await serve(shop);
  const bare = (): ReturnType<typeof node> =>
    node([
      shippedPath('scripts/perf/bare.js'),
      site.base,
      browser,
      JSON.stringify(browserFlags(['127.0.0.1'])),
      ...DEFAULT_SCENARIOS,
    ]);
  const rounds: { ours: Awaited<ReturnType<typeof bench>>; theirs: Awaited<ReturnType<typeof node>> }[] = [];
  for (let round = 0; round < PAIRED_ROUNDS; round++) {
    console.error(`Paired round ${round + 1} of ${PAIRED_ROUNDS}`);
    rounds.push(
      round % 2 ? { theirs: await bare(), ours: await bench([]) } : { ours: await bench([]), theirs: await bare() },
    );
  }
  await site.stop();
  const ourMs = median(rounds.map(({ ours }) => ours.ms));
  const theirMs = median(rounds.map(({ theirs }) => theirs.durationMs));
  const bareMs = (account: string): number[] =>
    rounds.map(({ theirs }) => (JSON.parse(theirs.stdout) as Record<string, number>)[account] ?? NaN);
  const latencies = [...new Set(rounds[0]?.ours.results.map(({ label }) => label))].map((label): Ratio => {
    const reported = rounds.map(({ ours }) =>
      sum(ours.results.filter((result) => result.label === label).map(({ latencyMs }) => latencyMs.median ?? 0)),
    );
    const seen = bareMs(label);
    const [low, high] = pairedDifference(reported, seen).interval ?? [0, 0];
    const detail = `${Math.round(low)} to ${Math.round(high)} ms (95%), on ${Math.round(median(seen))} ms`;
    // How far the interval is from holding 0, so that exactly 1 means no clear difference.
    return {
      name: `Reported latency of ${label} / the bare script's, at the interval's nearest`,
      ratio: 1 + Math.max(low, -high, 0) / median(seen),
      atMost: 1,
      detail,
    };
  });

  const parallel = await bench(['--jobs', '2']);
  const totals = [...rounds.map(({ ours }) => ours), parallel].map(({ results }) =>
    results.map(({ tokens }) => tokens.total),
  );
  const spreads = parallel.results.map(
    (_, cell) => Math.max(...totals.map((run) => run[cell] ?? 0)) / Math.min(...totals.map((run) => run[cell] ?? 0)),
  );
  return [
    {
      name: 'One round of the default set / the bare script',
      ratio: median(rounds.map(({ ours, theirs }) => ours.ms / theirs.durationMs)),
      atMost: 1.1,
      detail: `${seconds(ourMs)} against ${seconds(theirMs)}, of which closing is ${seconds(median(bareMs('closing')))}`,
    },
    ...latencies,
    {
      name: '--jobs 2 / --jobs 1',
      ratio: parallel.ms / ourMs,
      atMost: 1,
      detail: `${seconds(parallel.ms)} against ${seconds(ourMs)}`,
    },
    {
      name: "A cell's highest count / its lowest, --jobs 2 included",
      ratio: Math.max(...spreads),
      atMost: 1.005,
      detail: `${totals.length} runs`,
    },
  ];
}

async function ownUsage(steps: object[]): Promise<{ ms: number; mib: number }> {
  const site = { dir: '.' };
  writeFileSync(join(scratch, 'growth.json'), JSON.stringify({ site, timeout: 600, steps }));
  await bench(['growth.json', '--driver', 'playwright-mcp'], ['--import', shippedPath('scripts/perf/own-usage.js')]);
  return JSON.parse(readFileSync(join(scratch, 'usage.json'), 'utf8')) as { ms: number; mib: number };
}

export async function measureGrowth(): Promise<Ratio[]> {
  // Two columns, since the tool itself gives up on 10,000 rows of eight.
  const page = (count: number): object => {
    const table = Array.from(
      { length: count },
      (_, row) => `<tr><td>Order ${row + 1}</td><td>${row % 97} kg</td></tr>`,
    );
    writeFileSync(join(scratch, 'page.html'), `<input aria-label="Search"><table>${table.join('')}</table>`);
    return { goto: '/page.html' };
  };
  const rows = (count: number): object[] => [page(count), { see: `Order ${count}` }];
  const step = (index: number): object =>
    index % 2 ? { fill: { role: 'textbox', name: 'Search', value: `Order ${index}` } } : { snapshot: {} };
  const steps = (count: number): object[] => [
    page(10),
    ...Array.from({ length: count - 1 }, (_, index) => step(index)),
  ];
  const ratios: Ratio[] = [];
  for (const [what, scenarioOf, size] of [
    ['10,000 rows / 1,000', rows, 1000],
    ['1,000 steps / 100', steps, 100],
  ] as const) {
    const small = await ownUsage(scenarioOf(size));
    const large = await ownUsage(scenarioOf(10 * size));
    ratios.push(
      {
        name: `${what}: the harness's own CPU time`,
        ratio: large.ms / small.ms,
        atMost: 12,
        detail: `${seconds(large.ms)} against ${seconds(small.ms)}`,
      },
      {
        name: `${what}: its peak memory`,
        ratio: large.mib / small.mib,
        atMost: 12,
        detail: `${Math.round(large.mib)} MiB against ${Math.round(small.mib)} MiB`,
      },
    );
  }
  return ratios;
}
