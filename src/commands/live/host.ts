/** `live --host`: the user's own host, what it is told to do, and the question before it spends anything. */
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { REFERENCE_METER } from '../../analysis/count/trial.js';
import { hasPrice, noPriceMessage, pricer } from '../../analysis/price/rates.js';
import { UserError } from '../../base/errors.js';
import { sum } from '../../base/lists.js';
import { counted, dollars, listed } from '../../base/numbers.js';
import { filled } from '../../base/text.js';
import { HostAgent, type HostSettings } from '../../capture/agents/host/agent.js';
import type { Limits, UsersHost } from '../../capture/agents/host/start.js';
import type { LiveAgents } from '../../capture/agents/live-source.js';
import { gatewayUrl, HEADER_VARIABLES } from '../../capture/agents/model/access.js';
import { inheritedSettings } from '../../capture/hosts/install.js';
import { hostStream } from '../../import/transcripts/host-stream.js';
import { KEEP_LIMITS } from '../../import/transcripts/kept-calls.js';
import type { Catalog } from '../../spec/catalog/catalog.js';
import { type Launch, liveLaunchOf } from '../../spec/catalog/launch.js';
import { isUnder } from '../../system/paths.js';
import { findProgram } from '../../system/programs.js';
import { agreed, type CommandContext } from '../context.js';
import type { Bench } from '../run/options.js';

const VERSION_TIMEOUT_MS = 30_000;

export interface HostChoice {
  host: string;
  model: string;
  baseUrl?: string;
}

export async function findHost(
  choice: HostChoice,
  catalog: Catalog,
  { env: given, signal }: CommandContext,
): Promise<UsersHost> {
  const all = liveLaunchOf(choice.host);
  const { live: launch, package: name, version: tested } = all;
  const model = catalog.model(choice.model);
  if (!hasPrice(model, new Date())) throw new UserError(noPriceMessage(model.id));
  const program = findProgram(launch.command, given);
  if (!program)
    throw new UserError(
      `There is no "${launch.command}" on the PATH. Install it, as with npm install -g ${name}@${tested}, and sign in.`,
    );
  const ownUrl = launch.baseUrlVariable && given[launch.baseUrlVariable];
  const baseUrl = choice.baseUrl ? gatewayUrl(choice.baseUrl, '--base-url').href : ownUrl || undefined;
  // Headers that were set for one gateway must not go to another.
  const env = Object.fromEntries(
    Object.entries(given).filter(([key]) => !choice.baseUrl || !HEADER_VARIABLES.includes(key)),
  );
  const options = {
    env,
    extendEnv: false,
    stdin: 'ignore',
    reject: false,
    timeout: VERSION_TIMEOUT_MS,
    cancelSignal: signal,
  } as const;
  const { stdout } = await execa(program, ['--version'], options);
  const [version = ''] = /\d+\.\d+\.\d+/.exec(stdout) ?? [];
  return {
    id: choice.host,
    launch,
    program,
    version,
    model,
    modelName: choice.model,
    baseUrl,
    env,
    ownSettings: ownSettings(all, env),
  };
}

/** toolmeter only looks whether each is there. */
function ownSettings(
  { live, machineSettings, ...launch }: Launch & { live: UsersHost['launch'] },
  env: NodeJS.ProcessEnv,
): string[] {
  const home = env.HOME ?? homedir();
  const folders = Object.entries(live.folders).map(([name, usual]) => [name, env[name] || join(home, usual)] as const);
  const paths = live.leaks.map((path) => filled(path, { home, ...Object.fromEntries(folders) }));
  const variables = Object.keys(env).filter((name) => new RegExp(live.leakingVariables).test(name));
  const present = [...paths, ...machineSettings, ...inheritedSettings(launch)].filter(existsSync);
  return [...present.map((path) => (isUnder(path, home) ? `~${path.slice(home.length)}` : path)), ...variables.sort()];
}

function limitsText({ launch }: UsersHost, { turns, seconds, usd }: Limits, trials: number): string[] {
  if (launch.limits !== 'calls')
    return [
      `Each trial stops at ${dollars(usd)}, ${counted(turns, 'turn')} or ${seconds} s.`,
      `It can cost at most ${dollars(trials * usd, 'rough')} at list prices, and one more request for each trial.`,
    ];
  return [
    `Each trial stops at ${counted(turns, 'call')} or ${seconds} s.`,
    'The limit in dollars cannot be enforced, since this host gives its usage only at the end. A trial that is stopped has no known cost.',
  ];
}

/** A bound for a host that is limited only in calls: each call is a request that reads a full context with no cache. */
function worstCaseText({ id, model }: UsersHost, { turns }: Limits, trials: number, catalog: Catalog): string {
  const { window } = catalog.pairing(id, model).host.context;
  const usd = pricer(model, new Date())({ input: window, cacheWrite: 0, cacheWrite1h: 0, cacheRead: 0, output: 0 });
  return `If every call sent a full window with no cache, the input would cost ${dollars(trials * (turns + 1) * usd, 'rough')}.`;
}

export async function confirmHost(
  host: UsersHost,
  { scenarios, drivers, rounds }: Bench,
  { limits, catalog, yes }: { limits: Limits; catalog: Catalog; yes?: boolean },
  context: CommandContext,
): Promise<void> {
  const launch = liveLaunchOf(host.id);
  const trials = rounds * drivers.length * scenarios.length;
  const { ownSettings: kept } = host;
  const isShared = scenarios.some(({ site, before }) => site?.kind === 'url' && !site.command && before.length === 0);
  const lines = [
    `This starts ${host.program} ${counted(trials, 'time')}, with your sign-in and ${host.modelName}: ${counted(rounds, 'trial')} of ${listed(scenarios.map(({ name }) => name))} with ${listed(drivers.map(({ label }) => label))}.`,
    ...limitsText(host, limits, trials),
    ...(host.launch.limits === 'calls' ? [worstCaseText(host, limits, trials, catalog)] : []),
    ...(host.version === launch.version
      ? []
      : [`toolmeter was tested with ${host.id} ${launch.version}, and yours is ${host.version || 'unknown'}.`]),
    ...(kept.length > 0
      ? [`These parts of your own set-up cannot be kept out, and are the same for every tool: ${listed(kept)}.`]
      : []),
    ...(isShared ? ['toolmeter does not start this site, so it cannot make it fresh. Reset it with "before".'] : []),
  ];
  for (const line of lines) context.say(line);
  if (!yes) await agreed(context);
}

export function hostAgents(
  host: UsersHost,
  limits: Limits,
  allowed: string[],
  catalog: Catalog,
  { signal }: CommandContext,
): LiveAgents {
  const reading = { catalog, signal, meter: REFERENCE_METER, limits: KEEP_LIMITS, dialects: [], model: host.modelName };
  const usdOf = pricer(host.model, new Date());
  const settings: HostSettings = {
    host,
    allowed,
    limits,
    newStream: (server, dialect) => hostStream(host.id, server, dialect, reading),
    spentUsd: ({ turns }) => sum(turns.map(({ usage }) => usdOf(usage))),
  };
  return { name: host.id, allowed, hasShell: true, newAgent: (task, flags) => new HostAgent(settings, task, flags) };
}
