import { join, resolve } from 'node:path';
import { planContention, runContention } from '../capture/agents/crowd/source.js';
import { CONTENTION_FILES, contentionDigest, contentionFiles } from '../report/contention.js';
import { toTerminal } from '../report/render/terminal.js';
import { shownPath } from '../system/text-files.js';
import { installerFor } from './context.js';
import { EXIT, type Io } from './io.js';
import { noteOtherRecording, publish, RunFolder } from './run/folder.js';

export interface ContendFlags {
  agents?: number;
  driver?: string[];
  setup?: string[];
  rounds?: number;
  timeout?: number;
  out?: string;
}

export async function contend(flags: ContendFlags, io: Io): Promise<number> {
  const { agents, driver: drivers, setup: setups, rounds, timeout: timeoutSeconds } = flags;
  const options = { agents: agents ? [agents] : undefined, drivers, setups, rounds, timeoutSeconds, cwd: io.cwd };
  const installer = installerFor(io);
  const plan = await planContention(options, installer);
  const folder = RunFolder.claim(
    resolve(io.cwd, flags.out ?? 'reports/contention-latest'),
    CONTENTION_FILES,
    installer.say,
  );
  try {
    const run = await runContention(plan, installer);
    // First, so that a disk that has filled up meanwhile does not cost the figures.
    io.stdout(`\n${toTerminal(contentionDigest(run))}`);
    publish(folder.dir, contentionFiles(run), CONTENTION_FILES);
    noteOtherRecording(folder.dir, installer.say);
    io.stdout(`\n${toTerminal([{ paragraph: `Report: ${shownPath(join(folder.dir, 'report.md'))}` }])}`);
    // An unsafe set-up is a finding, not a failure.
    return run.results.some(({ status }) => status === 'failed') ? EXIT.failed : EXIT.ok;
  } finally {
    folder.release({ keep: false });
  }
}
