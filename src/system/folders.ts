/** Reads and copies folders, in which links may lead anywhere, also back to where they are. */
import { cpSync, realpathSync, statSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';

/** It is the same for every path that leads to one file or folder. */
export function identityOf(path: string): string {
  try {
    const { dev, ino } = statSync(path, { bigint: true });
    return `${dev}:${ino}`;
  } catch {
    return path;
  }
}

/** The paths, without those that lead to the same file as an earlier one. */
export function distinctFiles(paths: string[]): string[] {
  const byIdentity = new Map<string, string>();
  for (const path of paths) {
    const identity = identityOf(path);
    if (!byIdentity.has(identity)) byIdentity.set(identity, path);
  }
  return [...byIdentity.values()];
}

/** Enters each real folder once. The files that are reached through a link come after the others. */
export async function filesUnder(top: string, signal: AbortSignal): Promise<string[]> {
  const files: string[] = [];
  const links: string[] = [];
  const entered = new Set<string>();
  const enter = async (folder: string): Promise<void> => {
    signal.throwIfAborted();
    const identity = identityOf(folder);
    if (entered.has(identity)) return;
    entered.add(identity);
    const entries = await readdir(folder, { withFileTypes: true });
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) await enter(path);
      else if (entry.isSymbolicLink()) links.push(path);
      else if (entry.isFile()) files.push(path);
    }
  };
  await enter(top);
  // Entering a link may add more of them.
  for (const link of links) {
    const target = await stat(link).catch(() => undefined);
    if (target?.isDirectory()) await enter(link);
    else if (target?.isFile()) files.push(link);
  }
  return files;
}

/** Copies what each link leads to, unless that is a folder which is being copied around it. */
export function copyWithoutLinks(from: string, to: string): void {
  const isLoop = (path: string): boolean => {
    const target = realpathSync(path);
    for (let above = path; above.length > from.length; ) {
      above = dirname(above);
      if (`${realpathSync(above)}/`.startsWith(join(target, '/'))) return true;
    }
    return false;
  };
  cpSync(from, to, { recursive: true, dereference: true, filter: (path) => !isLoop(path) });
}
