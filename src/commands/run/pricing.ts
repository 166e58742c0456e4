import { type Terms, termsOf } from '../../analysis/price/terms.js';
import type { Header } from '../../recording/format.js';
import type { CatalogOverrides } from '../../spec/catalog/catalog.js';
import { loadCatalog } from '../../spec/catalog/load.js';
import type { Config } from '../../spec/config.js';
import type { PricingFlags } from '../flags.js';

export type PricingNames = Partial<Pick<Header['pricing'], 'models' | 'hosts'>>;

export interface RunPricing extends Required<PricingNames> {
  overrides?: CatalogOverrides;
}

/** The first of the choices that names a model or a host. With none, the catalog's defaults apply. */
export function choosePricing(
  overrides: CatalogOverrides | undefined,
  ...choices: (PricingNames | undefined)[]
): RunPricing {
  const { models = [], hosts = [] } = choices.find((names) => names?.models?.length || names?.hosts?.length) ?? {};
  return { models, hosts, overrides };
}

/** It throws for an unknown model or host, so calling it before a run refuses those at once. */
export function termsFor({ models, hosts, overrides }: RunPricing): Terms[] {
  const today = new Date();
  return loadCatalog(overrides)
    .pairings(models, hosts)
    .map((pairing) => termsOf(pairing, today));
}

/** By the flags, or else by toolmeter.yaml. */
export function pricingOf({ model: models, host: hosts }: PricingFlags, { overrides, bill }: Config): RunPricing {
  return choosePricing(overrides, { models, hosts }, bill);
}
