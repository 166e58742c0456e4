import { messageOf, UserError } from '../../base/errors.js';
import { counted } from '../../base/numbers.js';
import { maskerFor } from '../../base/secrets.js';
import { type Matrix, runRounds } from '../../capture/rounds.js';
import { Sites } from '../../capture/sites/open.js';
import type { DriverInfo, Header, ScenarioInfo, Trial } from '../../recording/format.js';
import type { Secrets } from '../../spec/environment.js';
import type { Scenario } from '../../spec/scenario/scenario.js';
import { browserVersion, ensureBrowser } from '../../system/browser.js';
import type { Installer } from '../../system/packages.js';
import { provenance } from './provenance.js';
import { type Finished, record } from './record.js';

export interface Bench
  extends Pick<Matrix, 'scenarios' | 'drivers' | 'rounds' | 'observe' | 'jobs' | 'timeoutSeconds'> {
  out: string;
  pricing: Header['pricing'];
  shard?: Header['shard'];
}

export function scenarioInfo({ name, task, tags, size, outline }: Scenario): ScenarioInfo {
  return { name, task, tags, size, ...outline };
}

export function driverInfo({
  name,
  label,
  version,
  settings,
  observe,
  tree,
  syntax,
}: Matrix['drivers'][number]): DriverInfo {
  return { name, label, version, transport: settings.transport, reference: settings.reference, observe, tree, syntax };
}

/** Starts every site now, so that one that cannot start stops the run before it has begun. */
export async function openSites(scenarios: Scenario[], sites: Sites): Promise<void> {
  for (const { name, site, secrets } of scenarios) {
    try {
      if (site) await sites.open(site);
    } catch (error) {
      throw error instanceof UserError ? new UserError(`${name}: ${maskerFor(secrets)(messageOf(error))}`) : error;
    }
  }
}

function progressLine(
  { scenario, label, round, status, calls }: Trial,
  rounds: number,
  done: number,
  all: number,
): string {
  const count = `${String(done).padStart(String(all).length)}/${all}`;
  return `[${count}] round ${round + 1} of ${rounds}: ${scenario}, ${label}: ${status}${status === 'passed' ? ` (${counted(calls.length, 'call')})` : ''}`;
}

/** Replays the matrix, and writes its recording and report. */
export async function runBench(bench: Bench, installer: Installer): Promise<Finished> {
  const { scenarios, drivers, rounds, observe, pricing, shard } = bench;
  const browser = scenarios.some(({ site }) => site) ? await ensureBrowser(installer) : undefined;
  const header: Header = {
    kind: 'replay',
    ...provenance(browser && (await browserVersion(browser))),
    observe,
    rounds,
    timed: bench.jobs === 1,
    shard,
    pricing,
    scenarios: scenarios.map(scenarioInfo),
    drivers: drivers.map(driverInfo),
  };
  // One scenario's page may show what another one typed.
  const everySecret = Object.assign({}, ...[...drivers, ...scenarios].map(({ secrets }) => secrets)) as Secrets;
  return record(bench.out, header, installer, async (add) => {
    const sites = new Sites(installer);
    let [done, all] = [0, scenarios.length * drivers.length * rounds];
    try {
      await openSites(scenarios, sites);
      await runRounds({
        ...bench,
        browser,
        sites,
        signal: installer.signal,
        onTrial(trial, secrets) {
          add(trial, { ...everySecret, ...secrets });
          if (trial.status !== 'passed') all -= rounds - trial.round - 1;
          installer.say(progressLine(trial, rounds, ++done, Math.max(all, done)));
        },
      });
    } finally {
      await sites.stop();
    }
  });
}
