import { chmodSync, statSync } from 'node:fs';
import { resolve, sep } from 'node:path';
import which from 'which';

/** The path of a program, given by its name or its path. */
export function findProgram(name: string, env: NodeJS.ProcessEnv): string | undefined {
  const found = which.sync(name, { path: env.PATH || '.', nothrow: true });
  return found ? resolve(found) : undefined;
}

/** Packages are installed without their scripts, and some use a script to make their own program executable. */
export function allowToRun(file: string, packageDir: string | undefined): void {
  const mode = packageDir && file.startsWith(packageDir + sep) && statSync(file, { throwIfNoEntry: false })?.mode;
  if (mode && !(mode & 0o100)) chmodSync(file, mode | 0o111);
}
