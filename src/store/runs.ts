/** From stored recordings to figures and reports. No browser is needed. */

import { analyse, type Analysis } from '../analysis/analyse.js';
import { measure, type MeasuredRun } from '../analysis/measure.js';
import { UserError } from '../base/errors.js';
import { Secrets } from '../base/secrets/secrets.js';
import type { Header } from '../recording/format.js';
import { type Merged, mergeRecordings } from '../recording/merge.js';
import type { Catalog } from '../spec/catalog/catalog.js';
import { catalogOverrides } from '../spec/catalog/catalog.js';
import { loadCatalog } from '../spec/catalog/load.js';
import { choosePricing, type RunPricing } from '../spec/pricing.js';
import type { Context } from '../system/context.js';
import { stopIfAsked } from '../system/signals.js';
import { shownPath } from '../system/text-files.js';
import { maskRecordings } from './masking.js';
import { readRecording } from './read.js';

/** What is left out stays as the run was first priced. */
export type PricingChoice = Partial<RunPricing> & Pick<Header['pricing'], 'runsPerDay' | 'session'>;

type Reading = Partial<Pick<Context, 'signal' | 'secrets'>>;

/** The runs as one, masked, with the catalog to price them by. */
async function openRuns(
  paths: string[],
  choice: PricingChoice,
  secrets = new Secrets(process.env),
): Promise<{ recording: Merged; catalog: Catalog }> {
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
  // A session takes the place of runsPerDay, so one from the recording must not hide what the user now gives.
  const { runsPerDay, session } = choice.runsPerDay || choice.session ? choice : recorded;
  recording.header.pricing = { ...pricing, shown: recorded.shown, runsPerDay, session };
  return { recording, catalog: loadCatalog(overrides) };
}

export function refuseContention({ header }: Pick<Merged, 'header'>, [path = '']: string[]): void {
  if (header.kind !== 'contend') return;
  throw new UserError(
    `${shownPath(path)} holds a run of contend, which has no cells. Only "toolmeter report" reads it.`,
  );
}

export async function analyseStored(
  paths: string[],
  choice: PricingChoice = {},
  { signal, secrets }: Reading = {},
): Promise<Analysis> {
  const { recording, catalog } = await openRuns(paths, choice, secrets);
  return analyse(recording, catalog, () => stopIfAsked(signal));
}

/** For the gate and others that need only the cells. */
export async function measureStored(
  paths: string[],
  choice: PricingChoice = {},
  { signal, secrets }: Reading = {},
): Promise<MeasuredRun> {
  const { recording, catalog } = await openRuns(paths, choice, secrets);
  refuseContention(recording, paths);
  return measure(recording, catalog, () => stopIfAsked(signal));
}
