import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

/** A path inside the toolmeter package, whether it runs from `src` or `dist`. */
export function shippedPath(...parts: string[]): string {
  return join(fileURLToPath(new URL('../..', import.meta.url)), ...parts);
}

export function cachePath(...parts: string[]): string {
  const { TOOLMETER_CACHE, XDG_CACHE_HOME } = process.env;
  return resolve(TOOLMETER_CACHE || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'toolmeter'), ...parts);
}
