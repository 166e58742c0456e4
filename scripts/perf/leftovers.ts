import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { isAlive } from '../../src/system/processes.js';

/** Processes that work in the folder or name it, and so are found independently of how the harness finds them. */
export function processesUnder(dir: string): string[] {
  return readdirSync('/proc').filter((pid) => {
    try {
      const traces = [readlinkSync(`/proc/${pid}/cwd`), readFileSync(`/proc/${pid}/cmdline`, 'latin1')];
      return traces.some((trace) => trace.includes(dir)) && isAlive(Number(pid));
    } catch {
      return false;
    }
  });
}
