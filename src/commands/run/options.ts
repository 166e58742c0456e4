/** From what the user asked, and toolmeter.yaml, to a bench that can run. Bad input stops here, before any browser. */

import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { UserError } from '../../base/errors.js';
import { replaySource } from '../../capture/agents/scripted/source.js';
import type { Matrix } from '../../capture/rounds.js';
import { refuseErrorPage } from '../../capture/sites/open.js';
import { POLICIES, type Policy, type Style, styleOf, STYLES } from '../../recording/format.js';
import type { Config } from '../../spec/config.js';
import { DEFAULT_DRIVERS, loadDrivers } from '../../spec/driver/load.js';
import { planCell } from '../../spec/driver/plan.js';
import { withFronts } from '../../spec/driver/through.js';
import { hostShownBy } from '../../spec/project-files/shown-host.js';
import { choosePricing } from '../../spec/pricing.js';
import { pageScenario, selectScenarios, shippedScenarioFiles } from '../../spec/scenario/load.js';
import type { Scenario } from '../../spec/scenario/scenario.js';
import type { Specifier } from '../../spec/specifier.js';
import type { Context } from '../../system/context.js';
import { signInForDrivers } from '../sign-in.js';
import { termsFor } from './pricing.js';
import { type Finished, recordRun } from './record.js';
import { overridesOf } from './setup.js';

const DEFAULT_ROUNDS = 3;
export const DEFAULT_OUT = 'reports/latest';

export type Bench = Matrix & { out: string };

export interface BenchOptions {
  scenarios?: Specifier[];
  drivers?: Specifier[];
  /** Bridges or commands. Each driver is measured as it is, and through each of these. */
  through?: string[];
  tags?: string[];
  rounds?: number;
  observe?: Policy;
  /** Only this style. By default, the rounds are in `steps`, and one more is in `fluent`. */
  style?: Style;
  jobs?: number;
  timeout?: number;
  out?: string;
  models?: string[];
  hosts?: string[];
  shard?: { index: number; count: number };
  page?: { url: string; state?: string; waitFor?: string; allow?: string[] };
}

/** Names from the command line are relative to the working directory, and those from the config to its folder. */
function chosen(
  given: Specifier[] | undefined,
  cwd: string,
  configured: string[] = [],
  dir = cwd,
): [Specifier[], string] {
  return given?.length ? [given, cwd] : [configured, dir];
}

function scenariosFor(options: BenchOptions, config: Config, context: Context): Scenario[] {
  const { cwd } = context;
  const { page, tags = [] } = options;
  if (page && (options.scenarios?.length || tags.length > 0))
    throw new UserError('--url takes the place of scenarios, so give one or the other.');
  context.secrets.findIn(page?.url);
  if (page) return [pageScenario(page.url, { ...page, cwd })];
  const [specifiers, dir] = chosen(options.scenarios, cwd, config.scenarios, config.dir);
  for (const name of specifiers) {
    if (typeof name === 'string' && shippedScenarioFiles().has(name) && existsSync(resolve(dir, name)))
      context.say(`"${name}" is the shipped scenario. For your own of that name, write ./${name}.`);
  }
  return selectScenarios(specifiers, tags, dir, context);
}

function policyOf({ observe, style }: BenchOptions, config: Config): Policy {
  if (observe && !POLICIES.includes(observe)) throw new UserError(`observe must be one of ${POLICIES.join(', ')}.`);
  if (style && !STYLES.includes(style)) throw new UserError(`style must be ${STYLES.join(' or ')}.`);
  if (observe && style && styleOf(observe) !== style)
    throw new UserError(`The policy "${observe}" is not of the style "${style}", so give only one of the two.`);
  const policy = observe ?? config.observe ?? 'needed';
  return !style || styleOf(policy) === style ? policy : style === 'fluent' ? style : 'needed';
}

export async function planBench(options: BenchOptions, config: Config, context: Context): Promise<Bench> {
  const { cwd } = context;
  const { rounds = config.rounds ?? DEFAULT_ROUNDS, jobs = 1, shard } = options;
  if (![rounds, jobs].every((count) => Number.isInteger(count) && count > 0))
    throw new UserError('rounds and jobs must be whole numbers, 1 or more.');
  const observe = policyOf(options, config);
  const all = scenariosFor(options, config, context);
  const pricing = choosePricing(await overridesOf(config, context.signal), options, config.bill);
  const hosts = termsFor(pricing)
    .map(({ host }) => host)
    .filter(({ shell }) => shell);
  const shells = new Map(hosts.map(({ id, shellVariables = {} }) => [id, { host: id, variables: shellVariables }]));
  const [specifiers, dir] = chosen(options.drivers, cwd, config.drivers, config.dir);
  const own = await loadDrivers(specifiers.length > 0 ? specifiers : DEFAULT_DRIVERS, dir, context);
  const drivers = await withFronts(own, options.through ?? [], context);
  if (
    specifiers.length === 0 &&
    all.every((scenario) => drivers.every((driver) => 'unsupported' in planCell(scenario, driver)))
  ) {
    throw new UserError(
      `The default drivers (${DEFAULT_DRIVERS.join(', ')}) can do none of these scenarios. Name yours with --driver FILE.`,
    );
  }
  if (options.page) await refuseErrorPage(options.page.url, !!options.page.state, context.signal);
  await signInForDrivers(own, context);
  return {
    scenarios: shard ? all.filter((_, index) => index % shard.count === shard.index - 1) : all,
    drivers,
    rounds,
    observe,
    alsoFluent: !options.style && observe !== 'fluent',
    timesOneCall: true,
    jobs,
    timeoutSeconds: options.timeout,
    // The order of the flags must not move a count.
    shells: [...shells.values()].sort((a, b) => a.host.localeCompare(b.host, 'en')),
    out: resolve(cwd, options.out ?? DEFAULT_OUT),
    pricing: { ...pricing, shown: hostShownBy(cwd), runsPerDay: config.runsPerDay, session: config.session },
    shard: shard && { ...shard, of: all.map(({ name }) => name) },
  };
}

export function runBench(bench: Bench, context: Context): Promise<Finished> {
  return recordRun(replaySource(bench), bench.out, context);
}
