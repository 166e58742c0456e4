import { type Command, Option } from 'commander';
import { costMeter } from '../analysis/price/agents/cost-so-far.js';
import { hasPrice, noPriceMessage } from '../analysis/price/rates.js';
import { UserError } from '../base/errors.js';
import { didYouMean } from '../base/nearest.js';
import { counted, dollars } from '../base/numbers.js';
import { namedSecret } from '../base/secrets/mask.js';
import { accessFor, KEY_VARIABLES, PROVIDERS, type ProviderChoice } from '../capture/agents/model/access.js';
import { isSwitch } from '../capture/agents/model/guard.js';
import { connectProvider } from '../capture/agents/model/provider.js';
import { liveSource } from '../capture/agents/model/source.js';
import { loadCatalog } from '../spec/catalog/load.js';
import { loadConfig } from '../spec/config.js';
import { UnsetVariableError } from '../spec/environment.js';
import type { CommandContext } from './context.js';
import { EXIT } from './exit-codes.js';
import { type Action, DRIVER_FLAG, folder, positiveInteger, positiveNumber, repeatable, withConfig } from './flags.js';
import { type Bench, planBench } from './run/options.js';
import { printDigest, recordRun } from './run/record.js';

/** A shorter key is a stand-in such as `none`, and masking it would damage every page. */
const SHORTEST_REAL_KEY = 8;
const HOSTS = { native: 'api', 'prompt-loop': 'prompt-loop' };

interface LiveFlags extends ProviderChoice {
  config?: string;
  calling: keyof typeof HOSTS;
  driver?: string[];
  trials: number;
  maxTurns: number;
  maxSeconds: number;
  maxUsd: number;
  allow?: string[];
  timeout?: number;
  out?: string;
}

function refuseUnsuitable({ scenarios, drivers }: Bench, allowed: string[]): void {
  for (const { name, task, checks } of scenarios) {
    if (!task.trim()) throw new UserError(`${name}: the scenario has no "task" to hand to the model.`);
    if (checks.length === 0)
      throw new UserError(
        `${name}: the scenario has no "verify" checks, so nothing could tell whether the model succeeded.`,
      );
  }
  const floor = drivers.find(({ settings }) => settings.reference);
  if (floor) throw new UserError(`${floor.label} is a floor for latency, and a model cannot use it.`);
  const unknown = allowed.find((name) => !drivers.some((driver) => isSwitch(driver, name)));
  const known = drivers.flatMap(({ settings }) => settings.outsidePage ?? []);
  if (unknown) throw new UserError(`--allow: no driver here turns off "${unknown}".${didYouMean(unknown, known)}`);
}

async function live(given: CommandContext, scenario: string, flags: LiveFlags): Promise<number> {
  const config = loadConfig(given.cwd, flags.config);
  const catalog = loadCatalog(config.overrides);
  const model = catalog.model(flags.model);
  const { host } = catalog.pairing(HOSTS[flags.calling], model);
  if (!hasPrice(model, new Date())) throw new UserError(`--max-usd needs a price. ${noPriceMessage(model.id)}`);
  const access = accessFor(flags, model, given.env);
  const costs = costMeter({ model, host, api: access.api }, new Date());

  const isReal = access.key.length >= SHORTEST_REAL_KEY;
  if (isReal) given.secrets.declare(namedSecret(access.keyVariable, access.key));
  // No tool, site or installer gets the key, under any name.
  const env = Object.entries(given.env).filter(
    ([name, value]) => !KEY_VARIABLES.includes(name) && !(isReal && value?.includes(access.key)),
  );
  const context = { ...given, env: Object.fromEntries(env) };
  const { driver: drivers, trials: rounds, timeout, out = 'reports/live', allow: allowed = [] } = flags;
  const options = { scenarios: [scenario], drivers, rounds, timeout, out, models: [model.id], hosts: [host.id] };
  const bench = await planBench(options, config, context).catch((error: unknown) => {
    if (!(error instanceof UnsetVariableError) || given.env[error.variable] === undefined) throw error;
    throw new UserError(`A scenario or a driver asks for ${error.variable}, and live gives a model's key to neither.`);
  });
  refuseUnsuitable(bench, allowed);

  const limits = { turns: flags.maxTurns, seconds: flags.maxSeconds, usd: flags.maxUsd };
  const trials = rounds * bench.drivers.length * bench.scenarios.length;
  context.say(
    `${counted(trials, 'trial')} of ${model.id} at ${access.host}, for at most about ${dollars(trials * limits.usd)}.`,
  );
  const provider = await connectProvider(access, context);
  const source = liveSource(bench, { model, host, access, provider, allowed, limits, costs });
  const finished = await recordRun(source, bench.out, context);
  printDigest(finished, context);
  if (source.problem) throw new UserError(`The run ended early. ${source.problem}`);
  const played = finished.run.cells.filter(({ agent }) => agent);
  if (played.some(({ status }) => status === 'failed')) return EXIT.failed;
  return played.length > 0 && played.every(({ status }) => status === 'passed') ? EXIT.ok : EXIT.badInput;
}

export const EXAMPLES = [
  'live login --model claude-sonnet-4-6',
  'live login --model gpt-5.4-mini --calling prompt-loop --base-url http://localhost:4000/v1',
];

export function define(command: Command, action: Action): void {
  const api = new Option('--api <api>', "the API to speak; openai is Chat Completions (default: the model's own)");
  const calling = new Option('--calling <way>', 'how the model calls tools');
  withConfig(command)
    .argument('<scenario>', 'a shipped name or a file')
    .requiredOption('--model <id>', "the provider's id for the model; this spends money")
    .option('--base-url <url>', "a gateway's address, in place of the provider's own")
    .addOption(api.choices(Object.keys(PROVIDERS)))
    .addOption(calling.choices(Object.keys(HOSTS)).default('native'))
    .option(...DRIVER_FLAG)
    .option('--trials <n>', 'trials for each driver', positiveInteger, 3)
    .option('--max-turns <n>', 'the limit on each trial, in requests to the model', positiveInteger, 20)
    .option('--max-seconds <n>', 'the limit on each trial, in seconds', positiveNumber, 300)
    .option('--max-usd <dollars>', 'the limit on each trial, at list prices', positiveNumber, 0.5)
    .option(
      '--allow <name>',
      'turn on a tool, command or option that reaches outside the page; may be repeated',
      repeatable,
    )
    .option('--timeout <seconds>', 'the limit on each call to the tool (default: 30)', positiveNumber)
    .option('--out <dir>', "the run's folder (default: reports/live)", folder)
    .addHelpText('after', '\nThe key is read from ANTHROPIC_API_KEY or OPENAI_API_KEY.')
    .action(action(live));
}
