import type { Command } from 'commander';
import { UserError } from '../base/errors.js';
import { adviceBlocks } from '../report/sections/advice.js';
import { loadConfig } from '../spec/config.js';
import { shownPath } from '../system/text-files.js';
import { type CommandContext, EXIT } from './context.js';
import { type Action, benchOptions, type MatrixFlags, repeatable, shard, withMatrix } from './flags.js';
import { type BenchOptions, planBench, runBench } from './run/options.js';
import { printDigest } from './run/record.js';
import { tune } from './run/tune.js';

interface BenchFlags extends MatrixFlags, Pick<BenchOptions, 'shard'> {
  url?: string;
  state?: string;
  allowHost?: string[];
  tune?: boolean;
}

async function bench(context: CommandContext, scenarios: string[], flags: BenchFlags): Promise<number> {
  const { url, state, allowHost: allow, shard } = flags;
  if (!url && (state || allow))
    throw new UserError('--state and --allow-host go with --url. A scenario file has loadState and site.allow.');
  const options = { ...benchOptions(scenarios, flags), shard, page: url ? { url, state, allow } : undefined };
  // Tuning asks only about tokens, which one round gives.
  if (flags.tune) options.rounds ??= 1;
  const plan = await planBench(options, loadConfig(context.cwd, flags.config), context);
  const finished = flags.tune ? await tune(plan, context) : { ...(await runBench(plan, context)), advice: [] };
  if (finished.advice.length > 0)
    context.show([
      ...adviceBlocks(finished.advice),
      { paragraph: `Every setting's figures are in ${shownPath(finished.dir)}.` },
    ]);
  else printDigest(finished, context);
  // A setting that breaks a scenario is a finding of the tuning, not a failure.
  const asked = finished.run.cells.filter((cell) => plan.drivers.some(({ label }) => label === cell.driver.label));
  return asked.some(({ status }) => status === 'failed') ? EXIT.failed : EXIT.ok;
}

export const EXAMPLES = [
  'bench',
  'bench login --driver playwright-mcp@0.0.68 --driver playwright-mcp',
  'bench --tag work --jobs 2',
  'bench --url http://localhost:3000/',
];

export function define(command: Command, action: Action): void {
  withMatrix(command)
    .argument('[scenario...]', 'shipped names, files or folders (default: the four core scenarios)')
    .option('--shard <i/n>', 'run only this share of the scenarios', shard)
    .option('--url <url>', 'open and read one page, with no scenario file')
    .option('--state <file>', 'with --url: a saved Playwright state to sign in with')
    .option('--allow-host <host>', 'with --url: a further host that the page may reach; may be repeated', repeatable)
    .option('--tune', "try each driver's listed settings, and print the cheapest that passes")
    .action(action(bench));
}
