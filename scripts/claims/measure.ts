/** Makes the runs, each in a folder of its own, and reads them back. */

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CONTENTION_FORMAT, type Contention } from '../../src/analysis/count/contention.js';
import { UserError } from '../../src/base/errors.js';
import { crowdSource } from '../../src/capture/agents/crowd/source.js';
import { replaySource } from '../../src/capture/agents/scripted/source.js';
import type { Source } from '../../src/capture/source.js';
import { planBench } from '../../src/commands/run/options.js';
import { recordRun } from '../../src/commands/run/record.js';
import { measureStored } from '../../src/store/runs.js';
import { RECORDING_FILE } from '../../src/recording/format.js';
import type { Context } from '../../src/system/context.js';
import { shownPath } from '../../src/system/text-files.js';
import { Evidence } from './evidence.js';
import { CROWD, RUNS, type Run, type RunName, referenceTo } from './runs.js';

const CONTENTION_FILE = 'contention.json';
const BENCH_NAMES = Object.keys(RUNS) as RunName[];
export const RUN_NAMES = [...BENCH_NAMES, CROWD.name];

/** No toolmeter.yaml is read, so that everyone measures the same thing. */
async function sourceOf(name: string, context: Context): Promise<Source> {
  const bench = BENCH_NAMES.find((known) => known === name);
  if (!bench) {
    const { agents, rounds, setups, releases } = CROWD;
    return crowdSource({ agents: [agents], rounds, setup: setups, driver: releases.map(referenceTo) }, context);
  }
  const { releases, drivers = [], ...options }: Run = RUNS[bench];
  return replaySource(
    await planBench(
      { ...options, style: 'steps', drivers: [...releases.map(referenceTo), ...drivers] },
      { dir: context.cwd },
      context,
    ),
  );
}

export async function makeRun(name: string, root: string, context: Context): Promise<void> {
  const out = join(root, name);
  const { dir } = await recordRun(await sourceOf(name, context), out, context);
  context.signal.throwIfAborted();
  if (dir !== out) throw new UserError(`Another run is using ${shownPath(out)}. Try again when it has ended.`);
}

function readContention(file: string): Contention {
  const text = readFileSync(file, 'utf8');
  try {
    const contention = JSON.parse(text) as Contention;
    if (contention.format === CONTENTION_FORMAT) return contention;
  } catch {
    // The remedy is the same as for another format.
  }
  throw new UserError(`${shownPath(file)} is damaged, or in another format. Run again with --only ${CROWD.name}.`);
}

export async function readEvidence(root: string): Promise<Evidence> {
  const runs: Evidence['runs'] = {};
  for (const name of BENCH_NAMES) {
    if (existsSync(join(root, name, RECORDING_FILE))) runs[name] = await measureStored([join(root, name)]);
  }
  const file = join(root, CROWD.name, CONTENTION_FILE);
  const contention = existsSync(file) ? readContention(file) : undefined;
  if (!contention && Object.keys(runs).length === 0)
    throw new UserError(`${shownPath(root)} holds no run. Leave out --stored.`);
  return new Evidence(runs, contention);
}
