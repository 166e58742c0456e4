/** Reads packages that are already installed. */
import { readFileSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { findUpwards } from './paths.js';

interface Manifest {
  name: string;
  version: string;
  dependencies?: Record<string, string>;
  optionalDependencies?: Record<string, string>;
  peerDependencies?: Record<string, string>;
}

function manifestAt(dir: string): Manifest {
  return JSON.parse(readFileSync(join(dir, 'package.json'), 'utf8')) as Manifest;
}

export function versionAt(dir: string): string {
  return manifestAt(dir).version;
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
