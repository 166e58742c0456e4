/** The library API. It reads no toolmeter.yaml, and paths are relative to the working directory. */

import { resolve } from 'node:path';
import * as z from 'zod';
import { judge } from './analysis/gate/judge.js';
import type { GateResult } from './analysis/gate/verdict.js';
import { type Summary, summaryOf } from './analysis/summary.js';
import { UserError } from './base/errors.js';
import { contextFor, maskingErrors } from './commands/context.js';
import { readBaseline } from './commands/gate/baseline-file.js';
import { type BenchOptions, planBench, runBench } from './commands/run/options.js';
import { measureStored } from './commands/run/stored.js';
import { needsNoBaseline, type Rules, rulesSchema } from './spec/gate-rules.js';

export type { Result } from './analysis/summary.js';
export type { GateResult, Rules, Summary };

export interface RunOptions extends Omit<BenchOptions, 'shard' | 'page'> {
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

const names = z.array(z.string('Give a shipped name, or the path of a file.')).nullish();
const optionsSchema = z.object({
  scenarios: names,
  drivers: names,
  tags: names,
  models: names,
  hosts: names,
  out: z.string().min(1).nullish(),
});

function folders(runs: Runs): string[] {
  return [runs].flat().map((each) => resolve(typeof each === 'string' ? each : each.dir));
}

/** Replays scenarios through drivers, as `toolmeter bench` does. A cell that fails is in the summary; bad input throws. */
export async function run(options: RunOptions = {}): Promise<Run> {
  const { error } = optionsSchema.safeParse(options);
  if (error) throw new UserError(`run() cannot take these options:\n${z.prettifyError(error)}`);
  const { signal = new AbortController().signal, onProgress } = options;
  const stderr = (line: string): void => onProgress?.(line.trimEnd());
  const context = contextFor({ cwd: process.cwd(), env: process.env, signal, stdout: stderr, stderr });
  return maskingErrors(context, async () => {
    const finished = await runBench(await planBench(options, { dir: context.cwd }, context), context);
    return { dir: finished.dir, summary: summaryOf(finished.run) };
  });
}

/** The summary of a stored run, priced again if models or hosts are given. It writes nothing. */
export async function summarise(runs: Runs, pricing: { models?: string[]; hosts?: string[] } = {}): Promise<Summary> {
  return summaryOf(await measureStored(folders(runs), pricing));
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
  return judge(await measureStored(folders(runs)), path ? await readBaseline(path) : undefined, rules);
}
