import { MANIFEST } from '../../system/paths.js';
import { buildCatalog, type CatalogData } from './build.js';
import type { Catalog, CatalogOverrides } from './catalog.js';
import { readShipped } from './read.js';

let shipped: CatalogData | undefined;
let unchanged: Catalog | undefined;

export function shippedCatalogData(): CatalogData {
  // A test checks this data against its schemas, which saves that time at every start.
  shipped ??= {
    models: readShipped('models.yaml'),
    hosts: readShipped('hosts.yaml'),
    profiles: readShipped('profiles'),
    fitted: readShipped('fitted.yaml'),
    forecast: readShipped('forecast.yaml'),
    prices: readShipped('prices.yaml'),
    pricesVersion: MANIFEST.dependencies['@pydantic/genai-prices'] ?? '',
  } as CatalogData;
  return shipped;
}

export function loadCatalog(overrides?: CatalogOverrides): Catalog {
  if (overrides) return buildCatalog(shippedCatalogData(), overrides);
  return (unchanged ??= buildCatalog(shippedCatalogData()));
}

let harmless: string[] | undefined;

/** The global options of a CLI that a live model may always use. */
export function harmlessOptions(): string[] {
  return (harmless ??= (readShipped('live.yaml') as { harmlessOptions: string[] }).harmlessOptions);
}
