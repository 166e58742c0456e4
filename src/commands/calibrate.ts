import { join, resolve } from 'node:path';
import type { Command } from 'commander';
import { stringify } from 'yaml';
import type { MeasuredRun } from '../analysis/measure.js';
import { playCell, type Played } from '../analysis/price/calibration/comparison.js';
import { measureProfile } from '../analysis/price/calibration/profile.js';
import { promptTokens } from '../analysis/price/prompt.js';
import { termsOf } from '../analysis/price/terms.js';
import { UserError } from '../base/errors.js';
import { counted, listed, whole } from '../base/numbers.js';
import { type InstalledHost, installHost } from '../capture/hosts/install.js';
import { hostRunner } from '../capture/hosts/session.js';
import type { RunHost } from '../recording/host-run.js';
import { comparisonBlocks } from '../report/sections/calibration.js';
import type { Pairing } from '../spec/catalog/catalog.js';
import { launchOf } from '../spec/catalog/launch.js';
import { loadCatalog } from '../spec/catalog/load.js';
import type { Model } from '../spec/catalog/model.js';
import { type Profile, profileFileName, profileSchema } from '../spec/catalog/profile.js';
import { loadConfig } from '../spec/config.js';
import { writeAtomically } from '../system/files.js';
import { shownPath } from '../system/text-files.js';
import type { CommandContext } from './context.js';
import { EXIT } from './exit-codes.js';
import { type Action, folder, positiveNumber, withConfig } from './flags.js';
import { measureStored } from '../store/runs.js';

interface CalibrateFlags {
  model?: string;
  config?: string;
  out: string;
  timeout: number;
  json?: boolean;
}

const PROFILE_HEADER = '# Written by `toolmeter calibrate`. docs/hosts.md explains the fields.\n';

async function writeProfile(
  host: InstalledHost,
  model: Model,
  run: RunHost,
  dir: string,
  context: CommandContext,
): Promise<Profile> {
  const measured = await measureProfile(host, model, run, context.say);
  const profile = profileSchema.parse({ ...measured, date: new Date().toISOString().slice(0, 10) });
  const { fields, sideRequests } = profile;
  const file = join(resolve(context.cwd, dir), profileFileName(profile));
  writeAtomically({ [file]: PROFILE_HEADER + stringify(profile, { lineWidth: 0 }) });
  context.say(`${host.host} ${host.version} with ${model.id} starts at ${whole(fields.systemPromptTokens)} tokens.`);
  if (sideRequests > 0)
    context.say(`It also makes ${counted(sideRequests, 'request')} for itself, which no bill includes.`);
  context.say(`Wrote ${shownPath(file)}. To bill by it, list it under "profiles" in toolmeter.yaml.`);
  return profile;
}

async function compare(
  { cells, at }: MeasuredRun,
  pairing: Pairing,
  run: RunHost,
  context: CommandContext,
  asJson = false,
): Promise<void> {
  const terms = termsOf(pairing, at);
  const played: Played[] = [];
  const skipped: string[] = [];
  for (const cell of cells) {
    const name = `${cell.scenario.name}, ${cell.driver.label}`;
    const result = await playCell(cell, terms, run);
    if (typeof result === 'string') skipped.push(`${name} was not played: ${result}.`);
    else played.push(...result);
    if (typeof result !== 'string') context.say(`Played ${name}.`);
  }
  if (played.length === 0) throw new UserError(['The run has nothing to play.', ...skipped].join('\n'));
  if (asJson) context.printJson({ played, skipped });
  else context.show(comparisonBlocks(played, terms, skipped));
}

async function calibrate(
  context: CommandContext,
  named: string,
  runDir: string | undefined,
  flags: CalibrateFlags,
): Promise<number> {
  const [name = '', version] = named.split(/(?<=.)@/);
  const launch = launchOf(name);
  const { overrides } = loadConfig(context.cwd, flags.config);
  const catalog = loadCatalog(overrides);
  const model = catalog.model(catalog.model(flags.model ?? catalog.usualModel(name)).catalogId);
  const providers = Object.keys(launch.providers);
  if (!providers.includes(model.provider))
    throw new UserError(
      `${name} is set up here for models of ${listed(providers)}, and ${model.id} is one of ${model.provider}.`,
    );
  const stored = runDir
    ? await measureStored([resolve(context.cwd, runDir)], { models: [model.id], hosts: ['api'], overrides }, context)
    : undefined;

  const host = await installHost(launch, version ?? launch.version, context);
  if (!host.isolation)
    context.say(
      'This system cannot give the host a network of its own, so only its settings and a dead proxy keep it offline.',
    );
  const run = hostRunner({
    host,
    model,
    timeoutMs: flags.timeout * 1000,
    signal: context.signal,
    count: (api, prompt) => Math.round(promptTokens(prompt, { model, api })),
  });
  const known = stored && catalog.pairing(name, model).host;
  const isMeasured = known && !known.guess && known.measured?.version === host.version;
  const fresh = isMeasured ? [] : [await writeProfile(host, model, run, flags.out, context)];
  if (!stored) {
    if (flags.json) context.printJson(fresh[0]);
    return EXIT.ok;
  }
  const profiles = [...(overrides?.profiles ?? []), ...fresh];
  await compare(stored, loadCatalog({ ...overrides, profiles }).pairing(name, model), run, context, flags.json);
  return EXIT.ok;
}

export const EXAMPLES = ['calibrate codex --model gpt-5.5', 'calibrate opencode@latest', 'calibrate pi reports/latest'];

export function define(command: Command, action: Action): void {
  withConfig(command)
    .argument('<host>', 'a name or name@version; it is installed from npm into the cache')
    .argument('[run-dir]', "play this run through the host, and compare each request's size with the bill")
    .option('--model <id>', "the model that the host is told to use (default: the host's usual one)")
    .option('--out <dir>', 'where to write the profile', folder, 'profiles')
    .option('--timeout <seconds>', 'how long the host may take to send each request', positiveNumber, 120)
    .option('--json', 'print the profile, or the comparison, as JSON')
    .action(action(calibrate));
}
