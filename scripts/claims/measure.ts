/** Makes the runs, each in a folder of its own, and reads them back. */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CONTENTION_FORMAT, type Contention } from '../../src/analysis/contention.js';
import { UserError } from '../../src/base/errors.js';
import { measureContention } from '../../src/capture/agents/crowd/source.js';
import { publish } from '../../src/commands/run/folder.js';
import { planBench } from '../../src/commands/run/options.js';
import { runBench } from '../../src/commands/run/replay.js';
import { measureStored } from '../../src/commands/run/stored.js';
import { RECORDING_FILE } from '../../src/recording/format.js';
import { CONTENTION_FILES, contentionFiles } from '../../src/report/contention.js';
import type { Installer } from '../../src/system/packages.js';
import { shownPath } from '../../src/system/text-files.js';
import { Evidence } from './evidence.js';
import { CLAIMS_DIR, CROWD, RUNS, type Run, type RunName, referenceTo } from './runs.js';

const CONTENTION_FILE = 'contention.json';
const BENCH_NAMES = Object.keys(RUNS) as RunName[];
export const RUN_NAMES = [...BENCH_NAMES, CROWD.name];

async function makeBench({ releases, ...options }: Run, out: string, installer: Installer): Promise<void> {
  const drivers = releases.map(referenceTo);
  // No toolmeter.yaml is read, so that everyone measures the same thing.
  const plan = await planBench({ ...options, drivers, out }, { dir: CLAIMS_DIR }, CLAIMS_DIR, installer);
  const { dir } = await runBench(plan, installer);
  installer.signal.throwIfAborted();
  if (dir !== out) throw new UserError(`Another run is using ${shownPath(out)}. Try again when it has ended.`);
}

async function makeContention(out: string, installer: Installer): Promise<void> {
  const { agents, rounds, setups, releases } = CROWD;
  const options = { agents: [agents], rounds, setups, drivers: releases.map(referenceTo), cwd: CLAIMS_DIR };
  const contention = await measureContention(options, installer);
  installer.signal.throwIfAborted();
  publish(out, contentionFiles(contention), CONTENTION_FILES);
}

export function makeRun(name: string, root: string, installer: Installer): Promise<void> {
  const bench = BENCH_NAMES.find((known) => known === name);
  return bench ? makeBench(RUNS[bench], join(root, name), installer) : makeContention(join(root, name), installer);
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
