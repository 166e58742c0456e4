/** Tries a driver as a run would, when that takes no install. */

import { valid } from 'semver';
import { UserError } from '../../base/errors.js';
import { counted, listed } from '../../base/numbers.js';
import { maskerFor } from '../../base/secrets.js';
import { excerpt } from '../../base/text.js';
import { Sites } from '../../capture/sites/open.js';
import { runTrial } from '../../capture/trial.js';
import { type Driver, variantsOf } from '../../spec/driver/driver.js';
import { type DriverSource, prepareDriver, readDriver, settingsAt } from '../../spec/driver/load.js';
import { buildScenario } from '../../spec/scenario/build.js';
import type { WrittenScenario } from '../../spec/scenario/schema.js';
import { type Installer, presentPackage } from '../../system/packages.js';
import { cachePath } from '../../system/paths.js';
import { findProgram } from '../../system/programs.js';
import type { Finding } from './finding.js';

type Result = Omit<Finding, 'subject'>;

const OPEN_A_PAGE: WrittenScenario = {
  site: 'shop',
  steps: [{ goto: '/login' }],
  verify: [{ requested: 'GET /login' }],
};
const START_ONLY: WrittenScenario = { steps: [] };

function awaitedInstall({ layers, version, reference }: DriverSource, env: NodeJS.ProcessEnv): Result | undefined {
  const { name, checkout, with: beside = {} } = settingsAt(layers, version).package ?? {};
  if (!name || !version || (checkout && env[checkout])) return undefined;
  // Any other inexact version is a mistake, which preparing the driver reports.
  if (version !== 'latest' && (!valid(version) || presentPackage(name, version, beside))) return undefined;
  const state = version === 'latest' ? 'is looked up on each run' : 'is not installed yet';
  const other = checkout ? ` If npm cannot supply it, set ${checkout} to a checkout of it.` : '';
  return {
    state: 'note',
    detail: `${name}@${version} ${state}.`,
    remedy: `toolmeter bench --driver ${reference} installs it into the cache.${other}`,
  };
}

/** A CLI starts nothing until its first call, so its programs are looked for. */
function missingPrograms({ settings }: Driver, env: NodeJS.ProcessEnv): { needed: string[]; optional: string[] } {
  const variants = Object.values(settings.verbs ?? {}).flat();
  const calls = variants.flatMap((variant) => variant.calls ?? [variant]);
  const missing = (names: (string | undefined)[]): string[] =>
    [...new Set(names)].flatMap((name) => (name && !name.includes('{{') && !findProgram(name, env) ? [name] : []));
  const optional = missing(variants.flatMap(({ programs = [] }) => programs));
  const commands = [settings, ...calls].map(({ command }) => command);
  return { needed: missing(commands).filter((name) => !optional.includes(name)), optional };
}

function remedyFor({ packageDir }: Driver): string {
  if (!packageDir) return 'Check the command or address in the driver file, and try it by hand.';
  const cache = cachePath('packages');
  const mend = packageDir.startsWith(cache) ? `delete ${cache}` : `install ${packageDir} again`;
  return `Check the driver file. If the package is damaged, ${mend}.`;
}

async function tryDriver(driver: Driver, browser: string | undefined, installer: Installer): Promise<Result> {
  const { needed, optional } = missingPrograms(driver, { ...installer.env, ...driver.settings.env });
  if (needed.length > 0) {
    const remedy = 'Install it, or correct "command" in the driver file.';
    return { state: 'broken', detail: `There is no program ${listed(needed)}.`, remedy };
  }
  const browses = variantsOf(driver, 'goto').length > 0;
  if (browses && !browser) return { state: 'note', detail: 'It was not tried, for want of a working browser.' };
  const written = browses ? OPEN_A_PAGE : START_ONLY;
  const origin = { name: 'doctor', dir: '/', place: () => 'opening a page', error: () => new Error('a defect') };
  const scenario = buildScenario(written, written, {}, origin);
  const sites = new Sites(installer);
  try {
    const site = scenario.site && (await sites.open(scenario.site));
    const { trial } = await runTrial(
      { scenario, driver, site, browser, signal: installer.signal },
      'needed',
      new Map(),
    );
    if (trial.status !== 'passed') {
      const remedy = remedyFor(driver);
      return { state: 'broken', detail: excerpt(maskerFor(driver.secrets)(trial.reason ?? ''), 600), remedy };
    }
    const { tools } = trial.upfront;
    const did = browses ? 'opened a page' : tools ? `listed ${counted(tools.length, 'tool')}` : 'has its programs';
    const detail = `${driver.version ?? 'It'} ${did}.`;
    if (optional.length === 0) return { state: 'ok', detail };
    return { state: 'note', detail, remedy: `Some of its verbs need ${listed(optional)} on the PATH.` };
  } finally {
    await sites.stop();
  }
}

export async function checkDriver(
  reference: string,
  dir: string,
  browser: string | undefined,
  installer: Installer,
): Promise<Finding> {
  try {
    const source = readDriver(reference, dir, installer.env);
    const result =
      awaitedInstall(source, installer.env) ??
      (await tryDriver(await prepareDriver(source, installer), browser, installer));
    const mask = maskerFor(Object.assign({}, ...source.layers.map(({ secrets }) => secrets)) as Driver['secrets']);
    return { subject: reference, ...result, detail: mask(result.detail) };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { subject: reference, state: 'broken', detail: error.message };
  }
}
