/** Reads packages that are already installed. */
import { readFileSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import satisfies from 'semver/functions/satisfies.js';
import { UserError } from '../base/errors.js';
import { jsonIn, objectIn, textIn } from '../base/json.js';
import { findUpwards } from './paths.js';
import { isFile } from './text-files.js';

interface Manifest {
  name: string;
  version: string;
  engines?: { node?: string };
  dependencies?: Record<string, string>;
  optionalDependencies?: Record<string, string>;
  peerDependencies?: Record<string, string>;
}

function manifestAt(dir: string): Manifest {
  const file = join(dir, 'package.json');
  const manifest = isFile(file) ? jsonIn(readFileSync(file, 'utf8')) : undefined;
  if (textIn(objectIn(manifest).version)) return manifest as Manifest;
  throw new UserError(
    `${file} is missing or damaged. Remove the package's folder from the cache, or install it again.`,
  );
}

export function versionAt(dir: string): string {
  return manifestAt(dir).version;
}

/** The releases of Node that the package says it needs, if this one is not among them. */
export function otherNodeFor(dir: string): string | undefined {
  const needed = manifestAt(dir).engines?.node ?? '*';
  return satisfies(process.version, needed) ? undefined : needed;
}

export function findPackage(dir: string, name: string): string | undefined {
  const manifest = findUpwards(dir, join('node_modules', name, 'package.json'));
  return manifest && realpathSync(dirname(manifest));
}

/** The package and all that it resolves to, as sorted name@version. */
export function packageTree(root: string): string[] {
  const dirs = new Set([root]);
  const tree = new Set<string>();
  for (const dir of dirs) {
    const { name, version, dependencies, optionalDependencies, peerDependencies } = manifestAt(dir);
    tree.add(`${name}@${version}`);
    for (const dependency of Object.keys({ ...dependencies, ...optionalDependencies, ...peerDependencies })) {
      dirs.add(findPackage(dir, dependency) ?? dir);
    }
  }
  return [...tree].sort();
}
