/** Fits all constants to a set of data, and builds the catalog that uses them. */
import { buildCatalog, type Fitted } from '../../src/spec/catalog/build.js';
import type { Catalog } from '../../src/spec/catalog/catalog.js';
import { loadCatalog, shippedCatalogData } from '../../src/spec/catalog/load.js';
import { modelled, type ReferenceData } from './data.js';
import { fitFramings } from './fit-framing.js';
import { fitTokenizers } from './fit-text.js';

export type Constants = Pick<Fitted, 'tokenizers' | 'framings'>;

export function catalogWith(constants: Partial<Constants>): Catalog {
  const data = shippedCatalogData();
  return buildCatalog({ ...data, fitted: { ...data.fitted, ...constants } });
}

/** Text comes first, since framing is what remains of a bill once its text is counted. */
export function fit({ requests, texts }: ReferenceData): Constants {
  const tokenizers = fitTokenizers(texts, modelled(requests, loadCatalog()));
  return { tokenizers, framings: fitFramings(modelled(requests, catalogWith({ tokenizers }))) };
}
