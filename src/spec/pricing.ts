/** Which hosts and models a run is priced for. */
import type { Header } from '../recording/format.js';
import type { CatalogOverrides } from './catalog/catalog.js';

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
