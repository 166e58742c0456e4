import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Command } from 'commander';
import { UserError } from '../base/errors.js';
import { RECORDING_FILE } from '../recording/format.js';
import { loadConfig } from '../spec/config.js';
import { noteOtherRecording } from '../store/folder.js';
import { recordingFile } from '../store/read.js';
import { analyseStored } from '../store/runs.js';
import { shownPath } from '../system/text-files.js';
import type { CommandContext } from './context.js';
import { EXIT } from './exit-codes.js';
import { type Action, folder, withPricing } from './flags.js';
import type { PricingFlags } from './run/pricing.js';
import { printDigest, publishReport } from './run/record.js';
import { overridesOf } from './run/setup.js';

/** A run that has nothing to show does not replace the report of one that has. */
function refuseEmptyKilledRun(dir: string): void {
  const latest = recordingFile(dir);
  if (basename(latest) === RECORDING_FILE || !existsSync(join(dir, RECORDING_FILE))) return;
  throw new UserError(
    `${shownPath(latest)}: the folder's latest run was killed before any trial had finished. Remove this file to report on the earlier run.`,
  );
}

async function report(
  context: CommandContext,
  runs: string[],
  flags: PricingFlags & { out?: string },
): Promise<number> {
  const paths = runs.map((path) => resolve(context.cwd, path));
  const config = loadConfig(context.cwd, flags.config);
  const overrides = await overridesOf(config, context.signal);
  const choice = {
    models: flags.model,
    hosts: flags.host,
    overrides,
    runsPerDay: config.runsPerDay,
    session: config.session,
  };
  const run = await analyseStored(paths, choice, context);
  const own = paths.length === 1 ? paths.find((path) => statSync(path).isDirectory()) : undefined;
  const dir = resolve(context.cwd, flags.out ?? own ?? 'reports/merged');
  if (dir === own && run.cells.length === 0 && !run.crowd) refuseEmptyKilledRun(dir);
  publishReport(dir, run);
  if (!paths.some((path) => path === dir || dirname(path) === dir)) noteOtherRecording(dir, context.say);
  printDigest({ dir, run }, context);
  return EXIT.ok;
}

export const EXAMPLES = [
  'report reports/latest --model gpt-4.1 --host api',
  'report shard-1 shard-2 --out reports/all',
];

export function define(command: Command, action: Action): void {
  withPricing(command)
    .argument('<run-dir...>')
    .option('--out <dir>', "where to write (default: the run's own folder, or reports/merged)", folder)
    .action(action(report));
}
