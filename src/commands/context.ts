import { join } from 'node:path';
import { oneLine } from '../base/text.js';
import type { Policy } from '../recording/format.js';
import { toTerminal } from '../report/render/terminal.js';
import { digestBlocks } from '../report/report.js';
import type { Installer } from '../system/packages.js';
import { shownPath } from '../system/text-files.js';
import type { Io } from './io.js';
import type { BenchOptions } from './run/options.js';
import type { Finished } from './run/record.js';

export interface PricingFlags {
  config?: string;
  model?: string[];
  host?: string[];
}

export interface MatrixFlags extends PricingFlags {
  driver?: string[];
  tag?: string[];
  rounds?: number;
  observe?: Policy;
  jobs?: number;
  timeout?: number;
  out?: string;
}

export function installerFor({ env, signal, stderr }: Io): Installer {
  return { env, signal, say: (message) => stderr(`${oneLine(message)}\n`) };
}

export function benchOptions(scenarios: string[] | undefined, flags: MatrixFlags): BenchOptions {
  const { rounds, observe, jobs, timeout, out } = flags;
  return {
    scenarios,
    drivers: flags.driver,
    tags: flags.tag,
    models: flags.model,
    hosts: flags.host,
    rounds,
    observe,
    jobs,
    timeout,
    out,
  };
}

export function printDigest({ dir, run }: Finished, io: Io): void {
  io.stdout(`\n${toTerminal([...digestBlocks(run), { paragraph: `Report: ${shownPath(join(dir, 'report.md'))}` }])}`);
}
