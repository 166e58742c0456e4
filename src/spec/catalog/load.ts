import { MANIFEST } from '../../system/paths.js';
import { buildCatalog, type CatalogData, fittedFile, hostsFile, modelsFile } from './build.js';
import type { Catalog, CatalogOverrides } from './catalog.js';
import type { Profile } from './profile.js';
import { readShipped } from './read.js';

let shipped: CatalogData | undefined;
let unchanged: Catalog | undefined;

export function shippedCatalogData(): CatalogData {
  shipped ??= {
    models: modelsFile.parse(readShipped('models.yaml')),
    hosts: hostsFile.parse(readShipped('hosts.yaml')),
    // A test checks these, which saves that time at every start.
    profiles: readShipped('profiles') as Profile[],
    fitted: fittedFile.parse(readShipped('fitted.yaml')),
    pricesVersion: MANIFEST.devDependencies['@pydantic/genai-prices'] ?? '',
  };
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
