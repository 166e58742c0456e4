import { pricer } from '../analysis/billing/prices.js';
import { UserError } from '../base/errors.js';
import { didYouMean } from '../base/nearest.js';
import { counted, dollars } from '../base/numbers.js';
import { connect, endpointFor, KEY_VARIABLES, type Wanted } from '../capture/agents/model/access.js';
import { isSwitch } from '../capture/agents/model/guard.js';
import { runLive } from '../capture/agents/model/source.js';
import { providerId } from '../spec/catalog/catalog.js';
import { loadCatalog } from '../spec/catalog/load.js';
import { loadConfig } from '../spec/config.js';
import { installerFor, printDigest } from './context.js';
import { EXIT, type Io } from './io.js';
import { planBench } from './run/options.js';
import type { Bench } from './run/replay.js';

/** A shorter key is a stand-in such as `none`, and masking it would riddle every page. */
const SHORTEST_REAL_KEY = 8;
const HOSTS = { native: 'api', 'prompt-loop': 'prompt-loop' };

export interface LiveFlags extends Wanted {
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

function refuseUnplayable({ scenarios, drivers }: Bench, allowed: string[]): void {
  for (const { name, task, checks } of scenarios) {
    if (!task.trim()) throw new UserError(`${name}: the scenario has no "task" to hand to the model.`);
    if (checks.length === 0)
      throw new UserError(
        `${name}: the scenario has no "verify" checks, so nothing could tell whether the model succeeded.`,
      );
  }
  const reference = drivers.find(({ settings }) => settings.reference);
  if (reference) throw new UserError(`${reference.label} is a floor for latency, and no tool for a model.`);
  const unknown = allowed.find((name) => !drivers.some((driver) => isSwitch(driver, name)));
  const known = drivers.flatMap(({ settings }) => settings.outsidePage ?? []);
  if (unknown) throw new UserError(`--allow: no driver here turns off "${unknown}".${didYouMean(unknown, known)}`);
}

export async function live(scenario: string, flags: LiveFlags, io: Io): Promise<number> {
  const config = loadConfig(io.cwd, flags.config);
  const catalog = loadCatalog(config.overrides);
  const model = catalog.knownModel(flags.model) ?? catalog.model(providerId(flags.model));
  const host = catalog.host(HOSTS[flags.calling]);
  const price = pricer(model, new Date());
  const endpoint = endpointFor(flags, model, io.env);
  const isReal = endpoint.key.length >= SHORTEST_REAL_KEY;
  // No tool, site or installer gets the key, under any name.
  const env = Object.entries(io.env).filter(
    ([name, value]) => !KEY_VARIABLES.includes(name) && !(isReal && value?.includes(endpoint.key)),
  );
  const installer = installerFor({ ...io, env: Object.fromEntries(env) });
  const { driver: drivers, trials: rounds, timeout, out = 'reports/live', allow: allowed = [] } = flags;
  const options = { scenarios: [scenario], drivers, rounds, timeout, out, models: [model.id], hosts: [host.id] };
  const bench = await planBench(options, config, io.cwd, installer).catch((error: unknown) => {
    const withheld = Object.keys(io.env).find(
      (name) => !(name in installer.env) && error instanceof UserError && error.message.includes(`variable ${name} is`),
    );
    throw withheld
      ? new UserError(`A scenario or a driver asks for ${withheld}, and live gives a model's key to neither.`)
      : error;
  });
  refuseUnplayable(bench, allowed);

  const limits = { turns: flags.maxTurns, seconds: flags.maxSeconds, usd: flags.maxUsd };
  const trials = rounds * bench.drivers.length * bench.scenarios.length;
  installer.say(
    `${counted(trials, 'trial')} of ${model.id} at ${endpoint.host}, for at most about ${dollars(trials * limits.usd)}.`,
  );
  const api = endpoint.api === 'anthropic' ? 'messages' : 'chat';
  const finished = await runLive(
    {
      ...bench,
      player: { model, host, api, price, limits, provider: await connect(endpoint) },
      endpoint: endpoint.host,
      allowed,
      secrets: isReal ? { [endpoint.keyVariable]: endpoint.key } : {},
    },
    installer,
  );
  printDigest(finished, io);
  if (finished.problem) throw new UserError(`The run ended early. ${finished.problem}`);
  const played = finished.run.cells.filter(({ agent }) => agent);
  if (played.some(({ status }) => status === 'failed')) return EXIT.failed;
  return played.length > 0 && played.every(({ status }) => status === 'passed') ? EXIT.ok : EXIT.badInput;
}
