/** Tries a driver as a run would, when that takes no install. */

import valid from 'semver/functions/valid.js';
import { UserError } from '../../base/errors.js';
import { counted, listed } from '../../base/numbers.js';
import { excerpt } from '../../base/text.js';
import { takeSteps } from '../../capture/agents/scripted/agent.js';
import { expectRequest } from '../../capture/checks/requests.js';
import { serve } from '../../capture/sites/server.js';
import { shop } from '../../capture/sites/shop/routes.js';
import type { Agent } from '../../capture/trial-context.js';
import { runTrial, throwOwnFault } from '../../capture/trial.js';
import { allVariants, callsOf, type Driver, variantsOf } from '../../spec/driver/driver.js';
import { type DriverSource, prepareDriver, readDriver, settingsAt } from '../../spec/driver/load.js';
import { plainStep } from '../../spec/scenario/build.js';
import { maskedError } from '../../store/exit.js';
import type { Context } from '../../system/context.js';
import { presentPackage } from '../../system/packages.js';
import { cachePath } from '../../system/paths.js';
import { findProgram } from '../../system/programs.js';
import type { Diagnosis } from './machine.js';

type DriverCheck = Omit<Diagnosis, 'subject'>;

/** Starts the tool. With a site, it also opens a page, and asks the server whether the request arrived. */
const TRY_TOOL: Agent = {
  async act(context) {
    const { site } = context.setup;
    await takeSteps(site ? [plainStep('goto', { url: '/login' }, 'opening a page')] : [], context);
    if (site) await expectRequest('GET /login', site.log ?? [], context.signal);
  },
};

function awaitedInstall({ layers, version, specifier }: DriverSource, env: NodeJS.ProcessEnv): DriverCheck | undefined {
  const { name, checkout, with: beside = {} } = settingsAt(layers, version).package ?? {};
  if (!name || !version || (checkout && env[checkout])) return undefined;
  // Any other inexact version is a mistake, which preparing the driver reports.
  if (version !== 'latest' && (!valid(version) || presentPackage(name, version, beside))) return undefined;
  const state = version === 'latest' ? 'is looked up on each run' : 'is not installed yet';
  const other = checkout ? ` If npm cannot supply it, set ${checkout} to a checkout of it.` : '';
  return {
    state: 'note',
    detail: `${name}@${version} ${state}.`,
    remedy: `toolmeter bench --driver ${specifier} installs it into the cache.${other}`,
  };
}

/** A CLI starts nothing until its first call, so its programs are looked for. */
function missingPrograms({ settings }: Driver, env: NodeJS.ProcessEnv): { needed: string[]; optional: string[] } {
  const variants = allVariants(settings);
  const calls = variants.flatMap(callsOf);
  const missing = (names: (string | undefined)[]): string[] =>
    [...new Set(names)].flatMap((name) => (name && !name.includes('{{') && !findProgram(name, env) ? [name] : []));
  const optional = missing(variants.flatMap(({ programs = [] }) => programs));
  const commands = [settings, ...calls].map(({ command }) => command);
  return { needed: missing(commands).filter((name) => !optional.includes(name)), optional };
}

function remedyFor({ packageDir }: Driver): string {
  if (!packageDir) return 'Check the command or address in the driver file, and try it by hand.';
  const cache = cachePath('packages');
  const fix = packageDir.startsWith(cache) ? `delete ${cache}` : `install ${packageDir} again`;
  return `Check the driver file. If the package is damaged, ${fix}.`;
}

async function tryDriver(driver: Driver, browser: string | undefined, context: Context): Promise<DriverCheck> {
  const { needed, optional } = missingPrograms(driver, { ...context.env, ...driver.settings.env });
  if (needed.length > 0) {
    const remedy = 'Install it, or correct "command" in the driver file.';
    return { state: 'broken', detail: `There is no program ${listed(needed)}.`, remedy };
  }
  const browses = variantsOf(driver, 'goto').length > 0;
  if (browses && !browser) return { state: 'note', detail: 'It was not tried, because there is no working browser.' };
  const site = browses ? await serve(shop) : undefined;
  try {
    const result = await runTrial({ driver, site, browser, signal: context.signal }, TRY_TOOL);
    context.signal.throwIfAborted();
    throwOwnFault(result);
    const { trial } = result;
    if (trial.status !== 'passed') {
      const remedy = remedyFor(driver);
      return { state: 'broken', detail: excerpt(maskedError(trial.reason ?? '', context.secrets), 600), remedy };
    }
    const { tools } = trial.upfront;
    const did = browses ? 'opened a page' : tools ? `listed ${counted(tools.length, 'tool')}` : 'has its programs';
    const detail = `${driver.version ?? 'It'} ${did}.`;
    if (optional.length === 0) return { state: 'ok', detail };
    return { state: 'note', detail, remedy: `Some of its verbs need ${listed(optional)} on the PATH.` };
  } finally {
    await site?.stop();
  }
}

export async function checkDriver(
  specifier: string,
  dir: string,
  browser: string | undefined,
  context: Context,
): Promise<Diagnosis> {
  try {
    const source = readDriver(specifier, dir, context);
    const result =
      awaitedInstall(source, context.env) ?? (await tryDriver(await prepareDriver(source, context), browser, context));
    return { subject: specifier, ...result };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { subject: specifier, state: 'broken', detail: error.message };
  }
}
