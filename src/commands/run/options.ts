/** From what the user asked, and toolmeter.yaml, to a bench that can run. Bad input stops here, before any browser. */
import { resolve } from 'node:path';
import { UserError } from '../../base/errors.js';
import { refuseMissingPage } from '../../capture/sites/open.js';
import { POLICIES, type Policy } from '../../recording/format.js';
import type { Config } from '../../spec/config.js';
import { DEFAULT_DRIVERS, loadDrivers } from '../../spec/driver/load.js';
import { planCell } from '../../spec/driver/plan.js';
import { pageScenario, selectScenarios } from '../../spec/scenario/load.js';
import type { Scenario } from '../../spec/scenario/scenario.js';
import type { Installer } from '../../system/packages.js';
import { checkedPricing } from './record.js';
import type { Bench } from './replay.js';

const DEFAULT_ROUNDS = 3;

export interface BenchOptions {
  scenarios?: string[];
  drivers?: string[];
  tags?: string[];
  rounds?: number;
  observe?: Policy;
  jobs?: number;
  timeout?: number;
  out?: string;
  models?: string[];
  hosts?: string[];
  shard?: { index: number; count: number };
  page?: { url: string; state?: string; allow?: string[] };
}

/** Names from the command line are relative to the working directory, and those from the config to its folder. */
function chosen(
  given: string[] | undefined,
  configured: string[] | undefined,
  cwd: string,
  config: Config,
): [string[], string] {
  return given?.length ? [given, cwd] : [configured ?? [], config.dir];
}

function scenariosFor(options: BenchOptions, config: Config, cwd: string, env: NodeJS.ProcessEnv): Scenario[] {
  const { page, tags = [] } = options;
  if (page && (options.scenarios?.length || tags.length > 0))
    throw new UserError('--url takes the place of scenarios, so give one or the other.');
  if (page) return [pageScenario(page.url, { ...page, cwd })];
  const [references, dir] = chosen(options.scenarios, config.scenarios, cwd, config);
  return selectScenarios(references, tags, dir, env);
}

export async function planBench(
  options: BenchOptions,
  config: Config,
  cwd: string,
  installer: Installer,
): Promise<Bench> {
  const { rounds = config.rounds ?? DEFAULT_ROUNDS, observe = config.observe ?? 'needed', jobs = 1, shard } = options;
  if (![rounds, jobs].every((count) => Number.isInteger(count) && count > 0))
    throw new UserError('rounds and jobs must be whole numbers, 1 or more.');
  if (!POLICIES.includes(observe)) throw new UserError(`observe must be one of ${POLICIES.join(', ')}.`);
  const all = scenariosFor(options, config, cwd, installer.env);
  const { models, hosts } = options.models?.length || options.hosts?.length ? options : (config.bill ?? {});
  const pricing = checkedPricing({ models, hosts, overrides: config.overrides });
  const [references, dir] = chosen(options.drivers, config.drivers, cwd, config);
  const drivers = await loadDrivers(references.length > 0 ? references : DEFAULT_DRIVERS, dir, installer);
  if (
    references.length === 0 &&
    all.every((scenario) => drivers.every((driver) => 'unsupported' in planCell(scenario, driver)))
  ) {
    throw new UserError(
      `The default drivers (${DEFAULT_DRIVERS.join(', ')}) can do none of these scenarios. Name yours with --driver FILE.`,
    );
  }
  if (options.page && !options.page.state) await refuseMissingPage(options.page.url, installer.signal);
  return {
    scenarios: shard ? all.filter((_, index) => index % shard.count === shard.index - 1) : all,
    drivers,
    rounds,
    observe,
    jobs,
    timeoutSeconds: options.timeout,
    out: resolve(cwd, options.out ?? 'reports/latest'),
    pricing,
    shard: shard && { ...shard, of: all.map(({ name }) => name) },
  };
}
