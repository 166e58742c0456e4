import { readFileSync } from 'node:fs';

function pssKiB(pid: number): number {
  try {
    return Number(/^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'latin1'))?.[1] ?? 0);
  } catch {
    // The process has ended, or this system has no such file.
    return 0;
  }
}

/** PSS shares out each page among the processes that map it. Summed RSS would count a browser several times over. */
export function memoryMiB(pids: number[]): number | undefined {
  const kib = pids.reduce((total, pid) => total + pssKiB(pid), 0);
  return kib > 0 ? Math.round(kib / 1024) : undefined;
}
