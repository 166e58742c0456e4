import type { Command } from 'commander';
import { type ContentionOptions, crowdSource } from '../capture/agents/crowd/source.js';
import type { CommandContext } from './context.js';
import { EXIT } from './exit-codes.js';
import { type Action, DRIVER_FLAG, folder, positiveInteger, positiveNumber, repeatable } from './flags.js';
import { printDigest, recordRun } from './run/record.js';

type ContendFlags = Omit<ContentionOptions, 'agents'> & { agents?: number; out?: string };

async function contend(context: CommandContext, flags: ContendFlags): Promise<number> {
  const source = await crowdSource({ ...flags, agents: flags.agents ? [flags.agents] : undefined }, context);
  const finished = await recordRun(source, flags.out ?? 'reports/contention-latest', context);
  printDigest(finished, context);
  // An unsafe set-up is a finding, not a failure.
  return finished.run.crowd?.figures.results.some(({ status }) => status === 'failed') ? EXIT.failed : EXIT.ok;
}

export const EXAMPLES = ['contend --agents 4', 'contend --driver ./my-driver.yaml --out reports/mine'];

export function define(command: Command, action: Action): void {
  command
    .option('--agents <n>', 'how many agents (default: 1, 2, 4 and 8 in turn, with a chart)', positiveInteger)
    .option(...DRIVER_FLAG)
    .option('--setup <name>', 'only this set-up of the drivers; may be repeated', repeatable)
    .option('--rounds <n>', 'timed tasks for each agent (default: 5)', positiveInteger)
    .option('--timeout <seconds>', 'the limit on each call, for each agent (default: 30)', positiveNumber)
    .option('--out <dir>', "the run's folder (default: reports/contention-latest)", folder)
    .action(action(contend));
}
