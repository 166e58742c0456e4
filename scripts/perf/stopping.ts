/** How soon a run that is cut off has left nothing behind, at moments spread over the whole of it. */
import { spawn } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { summarise } from '../../src/index.js';
import { processesUnder } from './leftovers.js';
import { BIN, type Ratio, seconds } from './ratio.js';

const LIMIT_MS = { SIGINT: 5000, SIGTERM: 5000, SIGKILL: 30_000 };
const MOMENTS = 12;
/** Its two trials start a server, a daemon, their browsers, and the harness's own browser for the saved state. */
const SCENARIO = 'login';
const TRIALS = 2;

interface Stop {
  signal: keyof typeof LIMIT_MS;
  afterMs: number;
}

async function expectTrialsKept(out: string, progress: string): Promise<void> {
  const finished = progress.match(/: passed/g)?.length ?? 0;
  if (finished === 0) return;
  const { partial, results } = await summarise(out);
  const kept = results.filter(({ status }) => status === 'passed').length;
  if (kept < finished || kept < results.length || (kept < TRIALS && !partial))
    throw new Error(
      `A stopped run holds ${kept} passed of ${results.length}, partial: ${partial}, after:\n${progress}`,
    );
}

/** The time from the signal, or without one from the start, until no process and no temporary file is left. */
async function timeToClear(stop?: Stop): Promise<number> {
  // A short name, since the harness passes over a long TMPDIR.
  const dir = mkdtempSync('/tmp/ts-');
  const temp = join(dir, 't');
  mkdirSync(temp);
  const harness = spawn(process.execPath, [BIN, 'bench', SCENARIO, '--rounds', '1', '--out', 'run'], {
    cwd: dir,
    env: { ...process.env, TMPDIR: temp },
    stdio: ['ignore', 'ignore', 'pipe'],
    detached: true,
  });
  const progress = text(harness.stderr);
  await sleep(stop?.afterMs ?? 0);
  // A terminal sends Ctrl-C to the whole process group.
  if (stop && harness.pid && harness.exitCode === null)
    process.kill(stop.signal === 'SIGINT' ? -harness.pid : harness.pid, stop.signal);
  const began = performance.now();
  while (processesUnder(dir).length + readdirSync(temp).length > 0) {
    if (stop && performance.now() - began > 2 * LIMIT_MS[stop.signal])
      throw new Error(`${stop.signal} after ${seconds(stop.afterMs)} left processes or files in ${dir}.`);
    await sleep(50);
  }
  const ms = performance.now() - began;
  await expectTrialsKept(join(dir, 'run'), await progress);
  rmSync(dir, { recursive: true });
  return ms;
}

export async function measureStopping(): Promise<Ratio[]> {
  if (!existsSync('/proc/self/cwd')) throw new Error('This group finds processes through /proc, so it needs Linux.');
  const wholeMs = await timeToClear();
  const ratios: Ratio[] = [];
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGKILL'] as const) {
    let slowest = 0;
    for (let moment = 0; moment < MOMENTS; moment++) {
      // Each signal has moments of its own, between those of the others.
      const afterMs = (wholeMs * (moment + (ratios.length + 1) / 4)) / MOMENTS;
      slowest = Math.max(slowest, await timeToClear({ signal, afterMs }));
    }
    ratios.push({
      name: `The slowest clean-up after ${signal} / ${LIMIT_MS[signal] / 1000} s`,
      ratio: slowest / LIMIT_MS[signal],
      atMost: 1,
      detail: `${seconds(slowest)}, over ${MOMENTS} moments`,
    });
  }
  return ratios;
}
