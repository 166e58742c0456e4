/** The one way to start a run: claim a folder, record a source's trials there, and write the report. */

import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Analysis } from '../../analysis/analyse.js';
import { explanationOf, UserError } from '../../base/errors.js';
import type { Capture, Source } from '../../capture/source.js';
import { type Header, RECORDING_FILE } from '../../recording/format.js';
import { reportFileNames, reportFiles } from '../../report/files.js';
import { digestBlocks } from '../../report/report.js';
import { browserVersion, ensureBrowser } from '../../system/browser.js';
import type { Context } from '../../system/context.js';
import { readAsset } from '../../system/paths.js';
import { shownPath } from '../../system/text-files.js';
import type { CommandContext } from '../context.js';
import { publish, RunFolder } from '../../store/folder.js';
import { originOf } from './origin.js';
import { analyseStored } from '../../store/runs.js';
import { maskAgain, RecordingWriter } from '../../store/write.js';

export interface Finished {
  dir: string;
  run: Analysis;
}

async function headerOf({ header }: Source, browser: string | undefined): Promise<Header> {
  // The kind comes first, where a run's folder looks for it.
  const { kind, ...rest } = header;
  return { kind, ...originOf(browser && (await browserVersion(browser))), ...rest };
}

export function publishReport(dir: string, run: Analysis): void {
  publish(dir, reportFiles(run, readAsset('report.css')), reportFileNames(run.header));
}

export function printDigest({ dir, run }: Finished, { show }: CommandContext): void {
  show([
    ...digestBlocks(run),
    ...(run.crowd ? [] : [{ paragraph: `To share, or to try other hosts: ${shownPath(join(dir, 'report.html'))}` }]),
    // Scripts read this line, so it stays last and keeps its form.
    { paragraph: `Report: ${shownPath(join(dir, 'report.md'))}` },
  ]);
}

/** When it is stopped, it keeps the finished trials and marks the report partial. Until it ends, the earlier run stays. */
export async function recordRun(source: Source, out: string, context: Context): Promise<Finished> {
  const browser = source.needsBrowser ? await ensureBrowser(context) : undefined;
  const header = await headerOf(source, browser);
  const folder = RunFolder.claim(resolve(context.cwd, out), reportFileNames(header), context.say);
  let finishedTrials = 0;
  try {
    const writer = new RecordingWriter(folder.unfinished, header, context.secrets);
    const add: Capture['add'] = (trial, secrets) => {
      writer.add(trial, secrets);
      finishedTrials++;
    };
    const partial = await source.capture({ ...context, browser, add }).then(
      () => false,
      (error: unknown) => {
        // A run that has nothing to show does not replace one that has.
        const wouldReplace = finishedTrials === 0 && existsSync(join(folder.dir, RECORDING_FILE));
        if (!context.signal.aborted || wouldReplace) throw error;
        return true;
      },
    );
    writer.end(partial);
    if (writer.hasLateSecret) await maskAgain(folder.unfinished, context.secrets);
    // The report is built from the file, so it is the same as the one that `toolmeter report` rebuilds.
    const run = await analyseStored([folder.unfinished], {}, { secrets: context.secrets });
    publishReport(folder.dir, run);
    if (header.kind === 'contend') folder.keepOtherKind(context.say);
    folder.finish();
    return { dir: folder.dir, run };
  } catch (error) {
    if (finishedTrials === 0) throw error;
    throw new UserError(
      `${explanationOf(error)} The finished trials are in ${shownPath(folder.unfinished)}, which "toolmeter report" reads.`,
      { cause: error },
    );
  } finally {
    folder.release({ keep: finishedTrials > 0 });
  }
}
