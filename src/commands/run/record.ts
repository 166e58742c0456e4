import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { MeasuredRun } from '../../analysis/measure.js';
import { UserError } from '../../base/errors.js';
import { type Header, RECORDING_FILE, type Trial } from '../../recording/format.js';
import { REPORT_FILES } from '../../report/files.js';
import { loadCatalog } from '../../spec/catalog/load.js';
import type { Secrets } from '../../spec/environment.js';
import type { Installer } from '../../system/packages.js';
import { shownPath } from '../../system/text-files.js';
import { RunFolder } from './folder.js';
import { measureStored, type PricingChoice, publishReport } from './stored.js';
import { RecordingWriter } from './write.js';

export interface Finished {
  dir: string;
  run: MeasuredRun;
}

/** Stores a trial, and returns it without its secrets. */
export type AddTrial = (trial: Trial, secrets?: Secrets) => Trial;

/** Refuses an unknown model or host before the run, and not after it. */
export function checkedPricing({ models = [], hosts = [], overrides }: PricingChoice): Header['pricing'] {
  loadCatalog(overrides).pairings(models, hosts);
  return { models, hosts, overrides };
}

/**
 * Records what `produce` adds, and writes the report. Stopped by the signal, it keeps the finished trials and marks the
 * report partial. Until it ends, the folder's earlier run is untouched.
 */
export async function record(
  out: string,
  header: Header,
  { say, signal }: Pick<Installer, 'say' | 'signal'>,
  produce: (add: AddTrial) => Promise<void>,
): Promise<Finished> {
  const folder = RunFolder.claim(out, REPORT_FILES, say);
  let finishedTrials = 0;
  try {
    const writer = new RecordingWriter(folder.unfinished, header);
    const partial = await produce((trial, secrets) => {
      const stored = writer.add(trial, secrets);
      finishedTrials++;
      return stored;
    }).then(
      () => false,
      (error: unknown) => {
        // A run that has nothing to show does not replace one that has.
        if (!signal.aborted || (finishedTrials === 0 && existsSync(join(folder.dir, RECORDING_FILE)))) throw error;
        return true;
      },
    );
    writer.end(partial);
    // Read back, so that this report is by construction the one that `toolmeter report` rebuilds.
    const run = await measureStored([folder.unfinished]);
    publishReport(folder.dir, run);
    folder.finish();
    return { dir: folder.dir, run };
  } catch (error) {
    if (!(error instanceof UserError) || finishedTrials === 0) throw error;
    throw new UserError(
      `${error.message} The finished trials are in ${shownPath(folder.unfinished)}, which "toolmeter report" reads.`,
    );
  } finally {
    folder.release({ keep: finishedTrials > 0 });
  }
}
