import type { Command } from 'commander';
import { UserError } from '../base/errors.js';
import { loadConfig } from '../spec/config.js';
import type { CommandContext } from './context.js';
import { EXIT } from './exit-codes.js';
import { type Action, benchOptions, type MatrixFlags, repeatable, shard, withMatrix } from './flags.js';
import { stateKeeper } from './run/keep-state.js';
import { type BenchOptions, planBench, runBench } from './run/options.js';
import { printDigest } from './run/record.js';
import { tune } from './run/tune.js';

interface BenchFlags extends MatrixFlags, Pick<BenchOptions, 'shard' | 'through'> {
  url?: string;
  state?: string;
  waitFor?: string;
  keepState?: string;
  allowHost?: string[];
  tune?: boolean;
}

async function bench(context: CommandContext, scenarios: string[], flags: BenchFlags): Promise<number> {
  const { url, state, waitFor, allowHost: allow, shard, through } = flags;
  if (through && flags.tune) throw new UserError('--tune and --through ask different questions, so give only one.');
  if (!url && (state || allow || waitFor))
    throw new UserError(
      '--state, --wait-for and --allow-host go with --url. A scenario file has state, see and site.allow.',
    );
  const options = {
    ...benchOptions(scenarios, flags),
    shard,
    through,
    page: url ? { url, state, waitFor, allow } : undefined,
  };
  // Tuning asks only about tokens, which one round gives.
  if (flags.tune) options.rounds ??= 1;
  const plan = await planBench(options, loadConfig(context.cwd, flags.config), context);
  const keeper = flags.keepState === undefined ? undefined : stateKeeper(flags.keepState, plan, context);
  if (flags.tune) Object.assign(plan, { alsoFluent: false, timesOneCall: false });
  plan.onState = keeper?.offer;
  const finished = await (flags.tune ? tune : runBench)(plan, context);
  printDigest(finished, context);
  // A setting that breaks a scenario is a finding of the tuning, not a failure.
  const asked = finished.run.cells.filter((cell) => plan.drivers.some(({ label }) => label === cell.driver.label));
  const isStateMissing = keeper?.write() === false;
  return isStateMissing || asked.some(({ status }) => status === 'failed') ? EXIT.failed : EXIT.ok;
}

export const EXAMPLES = [
  'bench',
  'bench login --driver playwright-mcp@0.0.68 --driver playwright-mcp',
  'bench --driver drivers/db.yaml --through mcporter',
  'bench --tag work --jobs 2',
  'bench --url http://localhost:3000/',
];

export function define(command: Command, action: Action): void {
  withMatrix(command)
    .argument('[scenario...]', 'shipped names, files or folders (default: the four core scenarios)')
    .option('--shard <i/n>', 'run only this share of the scenarios', shard)
    .option('--url <url>', 'open and read one page, with no scenario file')
    .option('--state <file>', 'with --url: a saved Playwright state to sign in with')
    .option('--wait-for <text>', 'with --url: read the page only once it shows this text')
    .option('--allow-host <host>', 'with --url: a further host that the page may reach; may be repeated', repeatable)
    .option('--keep-state <file>', "keep the state that the scenario's saveState step saves")
    .option(
      '--through <command>',
      'also measure each driver through mcporter, a stdio proxy, a prefix or "| filter"; may be repeated',
      repeatable,
    )
    .option('--tune', "try each driver's listed settings, and name those with the lowest forecast")
    .action(action(bench));
}
