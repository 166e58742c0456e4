import { type Terms, termsOf } from '../../analysis/price/terms.js';
import { loadCatalog } from '../../spec/catalog/load.js';
import type { Config } from '../../spec/config.js';
import { choosePricing, type RunPricing } from '../../spec/pricing.js';

export interface PricingFlags {
  config?: string;
  model?: string[];
  host?: string[];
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
