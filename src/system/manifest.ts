import { readFileSync } from 'node:fs';
import { shippedPath } from './paths.js';

/** toolmeter's own package.json. */
export const MANIFEST = JSON.parse(readFileSync(shippedPath('package.json'), 'utf8')) as {
  version: string;
  engines: { node: string };
  devDependencies: Record<string, string>;
};
