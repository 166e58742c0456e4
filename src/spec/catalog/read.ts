import { readdirSync, readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { shippedPath } from '../../system/paths.js';

/** A file's data, or a list of that of a folder's files. */
export function readShipped(name: string): unknown {
  const path = shippedPath('catalog', name);
  if (name.endsWith('.yaml')) return parse(readFileSync(path, 'utf8'));
  return readdirSync(path)
    .sort()
    .map((file) => readShipped(`${name}/${file}`));
}
