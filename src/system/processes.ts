/**
 * Finds and ends the processes that a sandbox started. Tools leave daemons in process groups of their own, with no
 * pid file, so each process is known by a random mark in its environment or arguments, or by a marked ancestor.
 */

import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { sum } from '../base/lists.js';

export const MARK_VARIABLE = 'TOOLMETER_OWNER';
const GRACE_MS = 1000;
const GIVE_UP_MS = 3000;
const SEARCH_EVERY_MS = 200;
export const HAS_PROC = existsSync('/proc/self/stat');

interface ProcessEntry {
  pid: number;
  parent: number;
  /** With the pid, tells a process from a later one that has the same number. */
  started: string;
  marked: boolean;
}

/** Empty when the process has ended, or this system has no such file. Node reads UTF-8 several times faster. */
export function readProc(pid: number | string, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return '';
  }
}

/** The fields of /proc/PID/stat from the state on; none when the process is gone or a zombie. */
function liveStat(pid: number | string): string[] | undefined {
  const stat = readProc(pid, 'stat');
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return stat && fields[0] !== 'Z' ? fields : undefined;
}

function listProcesses(needle: string): ProcessEntry[] {
  if (HAS_PROC) {
    // A process that is older than this one cannot have the mark, and reading its environment is slow.
    const since = Number(liveStat('self')?.[19] ?? 0);
    return readdirSync('/proc').flatMap((name) => {
      const stat = /^\d+$/.test(name) && liveStat(name);
      if (!stat || Number(stat[19]) < since) return [];
      const marked = readProc(name, 'environ').includes(needle) || readProc(name, 'cmdline').includes(needle);
      return [{ pid: Number(name), parent: Number(stat[1]), started: stat[19] ?? '', marked }];
    });
  }
  const table = execFileSync('ps', ['-axEww', '-o', 'pid=,ppid=,state=,lstart=,command='], { maxBuffer: 2 ** 28 });
  return [...table.toString().matchAll(/^\s*(\d+)\s+(\d+)\s+[^Z\s]\S*\s+(.{24})(.*)$/gm)].map(
    ([, pid, parent, started = '', rest = '']) => ({
      pid: Number(pid),
      parent: Number(parent),
      started,
      marked: rest.includes(needle),
    }),
  );
}

/** `known` remembers descendants, which can no longer be traced to the mark once their parent dies. */
export function markedProcesses(mark: string, known = new Map<number, string>()): number[] {
  const all = listProcesses(`${MARK_VARIABLE}=${mark}`).filter(({ pid }) => pid !== process.pid);
  const ours = new Set(all.filter(({ pid, started, marked }) => marked || known.get(pid) === started));
  for (const owner of ours) {
    known.set(owner.pid, owner.started);
    for (const entry of all) if (entry.parent === owner.pid) ours.add(entry);
  }
  return [...ours].map(({ pid }) => pid);
}

export function isAlive(pid: number): boolean {
  if (HAS_PROC) return liveStat(pid) !== undefined;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** Asks them to end, and kills those that have not within `graceMs`. */
export async function endMarkedProcesses(mark: string, graceMs = GRACE_MS): Promise<void> {
  const known = new Map<number, string>();
  const asked = new Set<number>();
  const began = Date.now();
  for (let pids = markedProcesses(mark, known); pids.length > 0; pids = markedProcesses(mark, known)) {
    const waited = Date.now() - began;
    if (waited > graceMs + GIVE_UP_MS) return;
    for (const pid of pids.filter((pid) => waited >= graceMs || !asked.has(pid))) {
      asked.add(pid);
      try {
        process.kill(pid, waited >= graceMs ? 'SIGKILL' : 'SIGTERM');
      } catch {
        // It ended between the search and the signal.
      }
    }
    // A search reads every process of the machine, and would take the CPU that these need in order to end.
    const searchAgain = Date.now() + SEARCH_EVERY_MS;
    while (pids.some(isAlive) && Date.now() < searchAgain) await sleep(5);
  }
}

/** PSS divides each page among the processes that map it. Summed RSS would count a browser several times. */
export function memoryMiB(pids: number[]): number | undefined {
  const kib = sum(pids.map((pid) => Number(/^Pss:\s+(\d+)/m.exec(readProc(pid, 'smaps_rollup'))?.[1] ?? 0)));
  return kib > 0 ? Math.round(kib / 1024) : undefined;
}
