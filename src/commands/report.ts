import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { UserError } from '../base/errors.js';
import { RECORDING_FILE } from '../recording/format.js';
import { loadConfig } from '../spec/config.js';
import { shownPath } from '../system/text-files.js';
import { installerFor, type PricingFlags, printDigest } from './context.js';
import { EXIT, type Io } from './io.js';
import { noteOtherRecording } from './run/folder.js';
import { recordingFile } from './run/read.js';
import { measureStored, publishReport } from './run/stored.js';

/** A run that has nothing to show does not replace the report of one that has. */
function refuseEmptyKilledRun(dir: string): void {
  const latest = recordingFile(dir);
  if (basename(latest) === RECORDING_FILE || !existsSync(join(dir, RECORDING_FILE))) return;
  throw new UserError(
    `${shownPath(latest)}: the folder's latest run was killed before any trial had finished. Remove this file to report on the earlier run.`,
  );
}

export async function report(runs: string[], flags: PricingFlags & { out?: string }, io: Io): Promise<number> {
  const paths = runs.map((path) => resolve(io.cwd, path));
  const { overrides } = loadConfig(io.cwd, flags.config);
  const run = await measureStored(paths, { models: flags.model, hosts: flags.host, overrides }, io.signal);
  const own = paths.length === 1 ? paths.find((path) => statSync(path).isDirectory()) : undefined;
  const dir = resolve(io.cwd, flags.out ?? own ?? 'reports/merged');
  if (dir === own && run.cells.length === 0) refuseEmptyKilledRun(dir);
  publishReport(dir, run);
  if (!paths.some((path) => path === dir || dirname(path) === dir)) noteOtherRecording(dir, installerFor(io).say);
  printDigest({ dir, run }, io);
  return EXIT.ok;
}
