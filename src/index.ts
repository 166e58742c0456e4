/** The library API. It reads no toolmeter.yaml, and paths are relative to the working directory. */

import { resolve } from 'node:path';
import * as z from 'zod';
import { judge } from './analysis/gate/judge.js';
import type { GateResult } from './analysis/gate/verdict.js';
import type { Summary } from './analysis/summary.js';
import { UserError } from './base/errors.js';
import { Secrets } from './base/secrets/secrets.js';
import { contextFor } from './commands/context.js';
import { type BenchOptions, planBench, runBench } from './commands/run/options.js';
import type { WrittenDriver } from './spec/driver/schema.js';
import { needsNoBaseline, type Rules, rulesSchema } from './spec/gate-rules.js';
import type { WrittenScenario } from './spec/scenario/schema.js';
import type { Specifier } from './spec/specifier.js';
import { readBaseline } from './store/baseline-file.js';
import { maskingErrors } from './store/exit.js';
import { analyseStored, measureStored, refuseContention } from './store/runs.js';
import { refuseWindows } from './system/platform.js';

export type { Result } from './analysis/summary.js';
export type { GateResult, Rules, Summary };

export interface RunOptions extends Omit<BenchOptions, 'shard' | 'page' | 'scenarios' | 'drivers'> {
  /** Shipped names, paths, or objects with the keys of a scenario file. */
  scenarios?: (string | WrittenScenario)[];
  /** Shipped names, paths, or objects with the keys of a driver file. */
  drivers?: (string | WrittenDriver)[];
  /** Stops the run, which then keeps its finished trials. */
  signal?: AbortSignal;
  onProgress?: (line: string) => void;
}

export interface Run {
  /** The folder with the recording and the report. */
  dir: string;
  summary: Summary;
}

/** A run, a run's folder, or several to merge. */
export type Runs = Run | string | (Run | string)[];

const names = z.array(z.string()).nullish();
const files = z
  .array(z.union([z.string(), z.looseObject({})], 'Give a shipped name, the path of a file, or an object.'))
  .nullish();
const optionsSchema = z.object({
  scenarios: files,
  drivers: files,
  through: z.array(z.string()).optional(),
  tags: names,
  models: names,
  hosts: names,
  out: z.string().min(1).nullish(),
});

function folders(runs: Runs): string[] {
  return [runs].flat().map((each) => resolve(typeof each === 'string' ? each : each.dir));
}

/** An object is read as a file in the working directory, named after its place in the list. */
function specifiers(kind: string, given: (string | object)[] | undefined): Specifier[] | undefined {
  return given?.map((data, index) =>
    typeof data === 'string' ? data : { file: resolve(`${kind}-${index + 1}`), data },
  );
}

/** Replays scenarios through drivers, as `toolmeter bench` does. A cell that fails is in the summary; bad input throws. */
export async function run(options: RunOptions = {}): Promise<Run> {
  refuseWindows();
  const { error } = optionsSchema.safeParse(options);
  if (error) throw new UserError(`run() cannot take these options:\n${z.prettifyError(error)}`);
  const { signal = new AbortController().signal, onProgress } = options;
  const stderr = (line: string): void => onProgress?.(line.trimEnd());
  const context = contextFor({ cwd: process.cwd(), env: process.env, signal, stdout: stderr, stderr });
  return maskingErrors(context.secrets, async () => {
    const scenarios = specifiers('scenario', options.scenarios);
    const drivers = specifiers('driver', options.drivers);
    const finished = await runBench(
      await planBench({ ...options, scenarios, drivers }, { dir: context.cwd }, context),
      context,
    );
    return { dir: finished.dir, summary: finished.run.summary };
  });
}

/** The summary of a stored run, priced again if models or hosts are given. It writes nothing. */
export async function summarise(runs: Runs, pricing: { models?: string[]; hosts?: string[] } = {}): Promise<Summary> {
  const secrets = new Secrets(process.env);
  return maskingErrors(secrets, async () => {
    const analysis = await analyseStored(folders(runs), pricing, { secrets });
    refuseContention(analysis, folders(runs));
    return analysis.summary;
  });
}

/** Judges a run by a baseline, by fixed limits, or by both. The rules are those of `gate` in toolmeter.yaml. */
export async function gate(
  runs: Runs,
  { baseline, ...given }: Rules & { baseline?: Run | string },
): Promise<GateResult> {
  const { data: rules, error } = rulesSchema.safeParse(given);
  if (error) throw new UserError(z.prettifyError(error));
  if (!baseline && !needsNoBaseline(rules)) throw new UserError('gate() needs a baseline, a budget or a latency rule.');
  const [path] = baseline ? folders(baseline) : [];
  const secrets = new Secrets(process.env);
  return maskingErrors(secrets, async () => {
    const measured = await measureStored(folders(runs), {}, { secrets });
    return judge(measured, path ? await readBaseline(path, secrets) : undefined, rules);
  });
}
