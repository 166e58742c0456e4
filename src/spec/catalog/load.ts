import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { parse } from 'yaml';
import { shippedPath } from '../../system/paths.js';
import { buildCatalog, type CatalogData, fittedFile, hostsFile, modelsFile } from './build.js';
import type { Catalog, CatalogOverrides } from './catalog.js';

function readShipped(name: string): unknown {
  return parse(readFileSync(shippedPath('catalog', name), 'utf8'));
}

/** The package does not export its manifest, which lies one folder above its entry point. */
function pricesVersion(): string {
  const entry = createRequire(import.meta.url).resolve('@pydantic/genai-prices');
  return (JSON.parse(readFileSync(join(dirname(entry), '..', 'package.json'), 'utf8')) as { version: string }).version;
}

let shipped: CatalogData | undefined;

export function shippedCatalogData(): CatalogData {
  shipped ??= {
    models: modelsFile.parse(readShipped('models.yaml')),
    hosts: hostsFile.parse(readShipped('hosts.yaml')),
    fitted: fittedFile.parse(readShipped('fitted.yaml')),
    pricesVersion: pricesVersion(),
  };
  return shipped;
}

export function loadCatalog(overrides?: CatalogOverrides): Catalog {
  return buildCatalog(shippedCatalogData(), overrides);
}

let harmless: string[] | undefined;

/** The global options of a CLI that a live model may always use. */
export function harmlessOptions(): string[] {
  return (harmless ??= (readShipped('live.yaml') as { harmlessOptions: string[] }).harmlessOptions);
}
