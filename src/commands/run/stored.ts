/** From stored recordings to figures and reports. No browser is needed. */
import { z } from 'zod';
import { type MeasuredRun, measure } from '../../analysis/measure.js';
import { mergeRecordings } from '../../recording/merge.js';
import { CHART_FILES, reportFiles } from '../../report/files.js';
import { type CatalogOverrides, catalogOverridesShape } from '../../spec/catalog/catalog.js';
import { loadCatalog } from '../../spec/catalog/load.js';
import { stopIfAsked } from '../../system/signals.js';
import { publish } from './folder.js';
import { readRecording } from './read.js';

/** What is left out stays as the run was first priced. */
export interface PricingChoice {
  models?: string[];
  hosts?: string[];
  overrides?: CatalogOverrides;
}

export async function measureStored(
  paths: string[],
  choice: PricingChoice = {},
  signal?: AbortSignal,
): Promise<MeasuredRun> {
  const recording = mergeRecordings(await Promise.all([...new Set(paths)].map(readRecording)));
  const recorded = recording.header.pricing;
  const { models = [], hosts = [] } = choice.models?.length || choice.hosts?.length ? choice : recorded;
  const earlier = z.object(catalogOverridesShape).optional().parse(recorded.overrides);
  const overrides = (earlier || choice.overrides) && {
    models: { ...earlier?.models, ...choice.overrides?.models },
    hosts: { ...earlier?.hosts, ...choice.overrides?.hosts },
  };
  recording.header.pricing = { models, hosts, overrides };
  return measure(recording, loadCatalog(overrides), { models, hosts }, () => stopIfAsked(signal));
}

export function publishReport(dir: string, run: MeasuredRun): void {
  publish(dir, reportFiles(run), CHART_FILES);
}
