import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

const ROOT = dirname(findUpwards(dirname(fileURLToPath(import.meta.url)), 'package.json') ?? '');

/** A path inside the toolmeter package, whether it runs from `src` or `dist`. */
export function shippedPath(...parts: string[]): string {
  return join(ROOT, ...parts);
}

export function cachePath(...parts: string[]): string {
  const { TOOLMETER_CACHE, XDG_CACHE_HOME } = process.env;
  return resolve(TOOLMETER_CACHE || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'toolmeter'), ...parts);
}

/** With a leading `~/` as a shell reads it. */
export function withHome(path: string): string {
  return path.replace(/^~(?=\/)/, homedir);
}

/** Whether a path is the folder, or inside it. Both are absolute. */
export function isUnder(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder + sep);
}

/** A style sheet, a template or other data from the `assets` folder. */
export function readAsset(name: string): string {
  return readFileSync(shippedPath('assets', name), 'utf8');
}

/** The nearest `name` in this folder or one above it. */
export function findUpwards(dir: string, name: string): string | undefined {
  if (existsSync(join(dir, name))) return join(dir, name);
  return dirname(dir) === dir ? undefined : findUpwards(dirname(dir), name);
}

/** toolmeter's own package.json. */
export const MANIFEST = JSON.parse(readFileSync(shippedPath('package.json'), 'utf8')) as {
  version: string;
  files: string[];
  bundleDependencies: string[];
  engines: { node: string };
  dependencies: Record<string, string>;
  devDependencies: Record<string, string>;
};
