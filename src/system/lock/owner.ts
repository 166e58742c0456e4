/**
 * The default owner of a lock. The parent process is a poor choice: npx puts processes of its own in between, and most
 * agents start a new shell for each command. So the owner is the nearest ancestor that outlasts the command.
 */

import { spawnSync } from 'node:child_process';
import { hostname } from 'node:os';
import { HAS_PROC, readProc } from '../processes.js';

export const OWNER_VARIABLE = 'TOOLMETER_LOCK_OWNER';

const SHELL = /^(\S*\/)?-?(a|ba|da|k|z|fi)?sh( |$)/;
const ONE_COMMAND = /^\S+( -\S+| pipefail)*? (-[a-z]*c[a-z]*( |$)|\/dev\/fd\/)/;
const LAUNCHER = /^((\S*\/)?node )?(\S*\/)?(npm|npx|pnpm|pnpx|yarn|bunx|timeout|time|xargs|sudo)(-cli)?(\.c?js)?( |$)/;

export interface Ancestor {
  pid: number;
  commandLine: string;
}

function describe(pid: number): { parent: number; commandLine: string } | undefined {
  if (!HAS_PROC) {
    const { stdout } = spawnSync('ps', ['-ww', '-o', 'ppid=,command=', '-p', String(pid)], { encoding: 'utf8' });
    const [, parent, commandLine = ''] = /^\s*(\d+) +(.*)/.exec(stdout ?? '') ?? [];
    return parent ? { parent: Number(parent), commandLine } : undefined;
  }
  const parent = /^PPid:\s*(\d+)/m.exec(readProc(pid, 'status'))?.[1];
  return parent
    ? { parent: Number(parent), commandLine: readProc(pid, 'cmdline').replaceAll('\0', ' ').trim() }
    : undefined;
}

function ancestorsFrom(pid: number): Ancestor[] {
  const found = pid > 0 ? describe(pid) : undefined;
  return [{ pid, commandLine: found?.commandLine ?? '' }, ...(found?.parent ? ancestorsFrom(found.parent) : [])];
}

/** The first of the ancestors, nearest first, that is no launcher, one-command shell or subshell. */
export function lastingAncestor(ancestors: Ancestor[]): Ancestor | undefined {
  const lasts = ({ commandLine }: Ancestor, index: number): boolean => {
    if (!SHELL.test(commandLine)) return !LAUNCHER.test(commandLine);
    return !ONE_COMMAND.test(commandLine) && commandLine !== ancestors[index + 1]?.commandLine;
  };
  return ancestors.find(lasts) ?? ancestors.at(-1);
}

export function defaultOwner(): string {
  return `process ${lastingAncestor(ancestorsFrom(process.ppid))?.pid} on ${hostname()}`;
}
