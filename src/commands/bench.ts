import { UserError } from '../base/errors.js';
import { toTerminal } from '../report/render/terminal.js';
import { adviceBlocks } from '../report/sections/advice.js';
import { loadConfig } from '../spec/config.js';
import { shownPath } from '../system/text-files.js';
import { benchOptions, installerFor, type MatrixFlags, printDigest } from './context.js';
import { EXIT, type Io } from './io.js';
import { type BenchOptions, planBench } from './run/options.js';
import { runBench } from './run/replay.js';
import { tune } from './run/tune.js';

export interface BenchFlags extends MatrixFlags, Pick<BenchOptions, 'shard'> {
  url?: string;
  state?: string;
  allowHost?: string[];
  tune?: boolean;
}

export async function bench(scenarios: string[], flags: BenchFlags, io: Io): Promise<number> {
  const { url, state, allowHost: allow, shard } = flags;
  if (!url && (state || allow))
    throw new UserError('--state and --allow-host go with --url. A scenario file has loadState and site.allow.');
  const installer = installerFor(io);
  const options = { ...benchOptions(scenarios, flags), shard, page: url ? { url, state, allow } : undefined };
  // Tuning asks only about tokens, which one round gives.
  if (flags.tune) options.rounds ??= 1;
  const plan = await planBench(options, loadConfig(io.cwd, flags.config), io.cwd, installer);
  const finished = flags.tune ? await tune(plan, installer) : { ...(await runBench(plan, installer)), advice: [] };
  if (finished.advice.length > 0)
    io.stdout(
      `\n${toTerminal([...adviceBlocks(finished.advice), { paragraph: `Every setting's figures are in ${shownPath(finished.dir)}.` }])}`,
    );
  else printDigest(finished, io);
  // A setting that breaks a scenario is a finding of the tuning, not a failure.
  const asked = finished.run.cells.filter((cell) => plan.drivers.some(({ label }) => label === cell.driver.label));
  return asked.some(({ status }) => status === 'failed') ? EXIT.failed : EXIT.ok;
}
