/** From stored recordings to figures and reports. No browser is needed. */

import { type MeasuredRun, measure } from '../../analysis/measure.js';
import { UserError } from '../../base/errors.js';
import { Secrets } from '../../base/secrets/secrets.js';
import type { Header } from '../../recording/format.js';
import { mergeRecordings } from '../../recording/merge.js';
import { catalogOverrides } from '../../spec/catalog/catalog.js';
import { loadCatalog } from '../../spec/catalog/load.js';
import type { Context } from '../../system/context.js';
import { stopIfAsked } from '../../system/signals.js';
import { shownPath } from '../../system/text-files.js';
import { maskRecordings } from './masking.js';
import { choosePricing, type RunPricing } from './pricing.js';
import { readRecording } from './read.js';

/** What is left out stays as the run was first priced. */
export type PricingChoice = Partial<RunPricing> & Pick<Header['pricing'], 'runsPerDay'>;

export async function measureRecordings(
  paths: string[],
  choice: PricingChoice = {},
  { signal, secrets = new Secrets(process.env) }: Partial<Pick<Context, 'signal' | 'secrets'>> = {},
): Promise<MeasuredRun> {
  const stored = await Promise.all([...new Set(paths)].map(readRecording));
  const recording = mergeRecordings(maskRecordings(stored, secrets));
  const recorded = recording.header.pricing;
  const earlier = recorded.overrides ? catalogOverrides.parse(recorded.overrides) : undefined;
  const overrides = (earlier || choice.overrides) && {
    models: { ...earlier?.models, ...choice.overrides?.models },
    hosts: { ...earlier?.hosts, ...choice.overrides?.hosts },
    profiles: [...(earlier?.profiles ?? []), ...(choice.overrides?.profiles ?? [])],
    setup: choice.overrides?.setup ?? earlier?.setup,
  };
  const pricing = choosePricing(overrides, choice, recorded);
  recording.header.pricing = { ...pricing, runsPerDay: choice.runsPerDay ?? recorded.runsPerDay };
  return measure(recording, loadCatalog(overrides), pricing, () => stopIfAsked(signal));
}

/** For the gate and for summaries, which need cells. */
export async function measureStored(...args: Parameters<typeof measureRecordings>): Promise<MeasuredRun> {
  const run = await measureRecordings(...args);
  if (!run.contention) return run;
  throw new UserError(
    `${shownPath(args[0][0] ?? '')} holds a run of contend, which has no cells. Only "toolmeter report" reads it.`,
  );
}
