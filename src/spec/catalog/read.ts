import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { shippedPath } from '../../system/paths.js';

/** scripts/bundle.js replaces this file with the parsed data, because parsing it is a tenth of a short run. */
export function readShipped(name: string): unknown {
  return parse(readFileSync(shippedPath('catalog', name), 'utf8'));
}
