import { type Command, Option } from 'commander';
import { costMeter } from '../../analysis/price/agents/cost-so-far.js';
import { hasPrice, noPriceMessage } from '../../analysis/price/rates.js';
import { UserError } from '../../base/errors.js';
import { didYouMean } from '../../base/nearest.js';
import { counted, dollars } from '../../base/numbers.js';
import { namedSecret } from '../../base/secrets/mask.js';
import type { Limits } from '../../capture/agents/host/start.js';
import { type LiveAgents, liveSource } from '../../capture/agents/live-source.js';
import { ModelAgent } from '../../capture/agents/model/agent.js';
import { accessFor, KEY_VARIABLES, PROVIDERS, type ProviderChoice } from '../../capture/agents/model/access.js';
import { isSwitch } from '../../capture/agents/model/guard.js';
import { connectProvider } from '../../capture/agents/model/provider.js';
import { liveLaunchOf } from '../../spec/catalog/launch.js';
import { loadCatalog } from '../../spec/catalog/load.js';
import { type Config, loadConfig } from '../../spec/config.js';
import { UnsetVariableError } from '../../spec/environment.js';
import type { CommandContext } from '../context.js';
import { EXIT } from '../exit-codes.js';
import { type Action, DRIVER_FLAG, folder, positiveInteger, positiveNumber, repeatable, withConfig } from '../flags.js';
import { type Bench, type BenchOptions, planBench } from '../run/options.js';
import { printDigest, recordRun } from '../run/record.js';

/** A shorter key is a stand-in such as `none`, and masking it would damage every page. */
const SHORTEST_REAL_KEY = 8;
const HOSTS = { native: 'api', 'prompt-loop': 'prompt-loop' };

/** A host's own prompt makes each turn cost more, and it takes turns to load a tool. */
const USUAL_LIMITS = { api: { turns: 20, usd: 0.5 }, host: { turns: 40, usd: 1 } };

interface LiveFlags extends Partial<ProviderChoice> {
  host?: string;
  yes?: boolean;
  config?: string;
  calling: keyof typeof HOSTS;
  driver?: string[];
  trials: number;
  maxTurns?: number;
  maxSeconds: number;
  maxUsd?: number;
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

interface Prepared {
  bench: Bench;
  agents: LiveAgents;
  context: CommandContext;
}

function optionsOf(scenario: string, flags: LiveFlags, model: string, host: string): BenchOptions {
  const { driver: drivers, trials: rounds, timeout, out = 'reports/live' } = flags;
  return { scenarios: [scenario], drivers, rounds, timeout, out, models: [model], hosts: [host] };
}

function limitsOf({ maxTurns, maxSeconds, maxUsd, host }: LiveFlags): Limits {
  const usual = host ? USUAL_LIMITS.host : USUAL_LIMITS.api;
  return { turns: maxTurns ?? usual.turns, seconds: maxSeconds, usd: maxUsd ?? usual.usd };
}

async function inHost(
  context: CommandContext,
  scenario: string,
  flags: LiveFlags & { host: string },
  config: Config,
): Promise<Prepared> {
  if (flags.api || flags.calling !== 'native')
    throw new UserError('--api and --calling are for a bare loop, so --host takes neither.');
  const { confirmHost, findHost, hostAgents } = await import('./host.js');
  const catalog = loadCatalog(config.overrides);
  liveLaunchOf(flags.host);
  const configured = config.bill?.models?.find((id) => catalog.model(id).host === flags.host);
  const model = flags.model ?? configured ?? catalog.usualModel(flags.host);
  const host = await findHost({ ...flags, model }, catalog, context);
  // The run that `setup.from` names may be the very one that this replaces.
  const bench = await planBench(
    optionsOf(scenario, flags, host.model.id, host.id),
    { ...config, setupFrom: undefined },
    context,
  );
  const { allow: allowed = [], yes } = flags;
  refuseUnsuitable(bench, allowed);
  const limits = limitsOf(flags);
  await confirmHost(host, bench, { limits, catalog, yes }, context);
  return { bench, agents: hostAgents(host, limits, allowed, catalog, context), context };
}

async function onApi(given: CommandContext, scenario: string, flags: LiveFlags, config: Config): Promise<Prepared> {
  if (!flags.model) throw new UserError('Give --host for your own agent, or --model for a bare loop on the API.');
  const catalog = loadCatalog(config.overrides);
  const model = catalog.model(flags.model);
  const { host } = catalog.pairing(HOSTS[flags.calling], model);
  if (!hasPrice(model, new Date())) throw new UserError(`--max-usd needs a price. ${noPriceMessage(model.id)}`);
  const access = accessFor({ ...flags, model: flags.model }, model, given.env);
  const costs = costMeter({ model, host, api: access.api }, new Date());

  const isReal = access.key.length >= SHORTEST_REAL_KEY;
  if (isReal) given.secrets.declare(namedSecret(access.keyVariable, access.key));
  // No tool, site or installer gets the key, under any name.
  const env = Object.entries(given.env).filter(
    ([name, value]) => !KEY_VARIABLES.includes(name) && !(isReal && value?.includes(access.key)),
  );
  const context = { ...given, env: Object.fromEntries(env) };
  const bench = await planBench(optionsOf(scenario, flags, model.id, host.id), config, context).catch(
    (error: unknown) => {
      if (!(error instanceof UnsetVariableError) || given.env[error.variable] === undefined) throw error;
      throw new UserError(
        `A scenario or a driver asks for ${error.variable}, and live gives a model's key to neither.`,
      );
    },
  );
  const { allow: allowed = [] } = flags;
  refuseUnsuitable(bench, allowed);

  const limits = limitsOf(flags);
  const trials = bench.rounds * bench.drivers.length * bench.scenarios.length;
  context.say(
    `${counted(trials, 'trial')} of ${model.id} at ${access.host}, for at most about ${dollars(trials * limits.usd)}.`,
  );
  const settings = { model, host, access, provider: await connectProvider(access, context), allowed, limits, costs };
  const newAgent: LiveAgents['newAgent'] = (task, toolFlags) => new ModelAgent(settings, task, toolFlags);
  return { bench, agents: { name: access.host, allowed, hasShell: false, newAgent }, context };
}

async function live(given: CommandContext, scenario: string, flags: LiveFlags): Promise<number> {
  const config = loadConfig(given.cwd, flags.config);
  const { host } = flags;
  const { bench, agents, context } = await (host
    ? inHost(given, scenario, { ...flags, host }, config)
    : onApi(given, scenario, flags, config));
  const source = liveSource(bench, agents);
  const finished = await recordRun(source, bench.out, context);
  printDigest(finished, context);
  if (source.problem) throw new UserError(`The run ended early. ${source.problem}`);
  const played = finished.run.cells.filter(({ agent }) => agent);
  if (played.some(({ status }) => status === 'failed')) return EXIT.failed;
  return played.length > 0 && played.every(({ status }) => status === 'passed') ? EXIT.ok : EXIT.badInput;
}

export const EXAMPLES = [
  'live login --host claude-code',
  'live login --model claude-sonnet-4-6',
  'live login --model gpt-5.4-mini --calling prompt-loop --base-url http://localhost:4000/v1',
];

export function define(command: Command, action: Action): void {
  const api = new Option('--api <api>', "the API to speak; openai is Chat Completions (default: the model's own)");
  const calling = new Option('--calling <way>', 'how the model calls tools');
  withConfig(command)
    .argument('<scenario>', 'a shipped name or a file')
    .option('--host <name>', 'your own claude-code, codex or opencode, with your sign-in; this spends money')
    .option('--model <id>', "the provider's id for the model; without --host, a bare loop on its API")
    .option('--yes', 'with --host: start without asking')
    .option('--base-url <url>', "a gateway's address, in place of the provider's own")
    .addOption(api.choices(Object.keys(PROVIDERS)))
    .addOption(calling.choices(Object.keys(HOSTS)).default('native'))
    .option(...DRIVER_FLAG)
    .option('--trials <n>', 'trials for each driver', positiveInteger, 3)
    .option(
      '--max-turns <n>',
      'the limit on each trial, in requests to the model (default: 20; with --host, 40)',
      positiveInteger,
    )
    .option('--max-seconds <n>', 'the limit on each trial, in seconds', positiveNumber, 300)
    .option(
      '--max-usd <dollars>',
      'the limit on each trial, at list prices (default: 0.5; with --host, 1)',
      positiveNumber,
    )
    .option(
      '--allow <name>',
      'turn on a tool, command or option that reaches outside the page; may be repeated',
      repeatable,
    )
    .option('--timeout <seconds>', 'the limit on each call to the tool (default: 30)', positiveNumber)
    .option('--out <dir>', "the run's folder (default: reports/live)", folder)
    .addHelpText('after', '\nWithout --host, the key is read from ANTHROPIC_API_KEY or OPENAI_API_KEY.')
    .action(action(live));
}
