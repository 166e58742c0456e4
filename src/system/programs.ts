import { resolve } from 'node:path';
import which from 'which';

/** The path of a program, given by its name or its path. */
export function findProgram(name: string, env: NodeJS.ProcessEnv): string | undefined {
  const found = which.sync(name, { path: env.PATH || '.', nothrow: true });
  return found ? resolve(found) : undefined;
}
