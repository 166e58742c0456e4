import {
  CONTENTION_FORMAT,
  type Contention,
  isMeasured,
  type SetupInfo,
  type SetupResult,
} from '../../../analysis/contention.js';
import { UserError } from '../../../base/errors.js';
import { mapStrings } from '../../../base/json.js';
import { counted } from '../../../base/numbers.js';
import { maskerFor } from '../../../base/secrets.js';
import { provenance } from '../../../commands/run/provenance.js';
import { chooseSetups, type Setup } from '../../../spec/driver/contention.js';
import { browserVersion, ensureBrowser } from '../../../system/browser.js';
import type { Installer } from '../../../system/packages.js';
import { type Conditions, runSetup } from './agent.js';
import { figuresOf } from './judge.js';

const DEFAULT_AGENTS = [1, 2, 4, 8];
const DEFAULT_ROUNDS = 5;
/** Each may have a browser of its own, so a slip of the finger must not take the machine down. */
const MOST_AGENTS = 64;

export interface ContentionOptions {
  /** Each number of agents to measure. The default is 1, 2, 4 and 8. */
  agents?: number[];
  /** Names of set-ups. The default is all that the drivers have. */
  setups?: string[];
  /** Shipped names, name@version or files. The default is every shipped driver that has set-ups. */
  drivers?: string[];
  /** Timed tasks for each agent. The default is 5. */
  rounds?: number;
  /** The limit on a call of one agent alone. It is multiplied by the number of agents. */
  timeoutSeconds?: number;
  /** What driver files are relative to. */
  cwd?: string;
}

export interface ContentionPlan extends Pick<Conditions, 'rounds' | 'timeoutSeconds'> {
  cells: { setup: Setup; agents: number }[];
}

async function measureSetup(setup: Setup, conditions: Conditions): Promise<SetupResult> {
  const { name, label, description, driver, lock = false } = setup;
  const { agents } = conditions;
  const info: SetupInfo = {
    setup: name,
    label,
    description,
    driver: driver.name,
    version: driver.version,
    lock,
    agents,
  };
  if (driver.absent) return { ...info, status: 'not-measured', reason: driver.absent };
  const observed = await runSetup(setup, conditions);
  const mask = maskerFor(driver.secrets);
  if ('reason' in observed) return { ...info, status: 'failed', reason: mask(observed.reason) };
  // Only now, with every clock stopped, is anything tokenized.
  return { ...info, status: 'measured', ...mapStrings(figuresOf(observed, driver.syntax), mask) };
}

function progressLine(result: SetupResult): string {
  const outcome = isMeasured(result)
    ? `${result.rightPages} of ${counted(result.tasks, 'page')} right`
    : result.status.replace('-', ' ');
  return `${result.label}, ${counted(result.agents, 'agent')}: ${outcome}`;
}

/** Checks what was asked, and finds the tools. Nothing is started yet. */
export async function planContention(options: ContentionOptions, installer: Installer): Promise<ContentionPlan> {
  const { agents: crowds = DEFAULT_AGENTS, rounds = DEFAULT_ROUNDS, timeoutSeconds, cwd = process.cwd() } = options;
  if (crowds.length === 0 || ![rounds, ...crowds].every((count) => Number.isInteger(count) && count > 0))
    throw new UserError('agents and rounds must be whole numbers, 1 or more.');
  if (crowds.some((agents) => agents > MOST_AGENTS))
    throw new UserError(`At most ${MOST_AGENTS} agents can be measured, since each may start a browser.`);
  const setups = await chooseSetups(options.drivers ?? [], options.setups ?? [], cwd, installer);
  return { cells: crowds.flatMap((agents) => setups.map((setup) => ({ setup, agents }))), rounds, timeoutSeconds };
}

export async function runContention(plan: ContentionPlan, installer: Installer): Promise<Contention> {
  const { cells, rounds, timeoutSeconds } = plan;
  const { signal, say } = installer;
  const browser = await ensureBrowser(installer);
  const origin = provenance(await browserVersion(browser));
  const results: SetupResult[] = [];
  try {
    for (const { setup, agents } of cells) {
      signal.throwIfAborted();
      const result = await measureSetup(setup, { agents, rounds, browser, timeoutSeconds, signal });
      results.push(result);
      say(`[${results.length}/${cells.length}] ${progressLine(result)}`);
    }
  } catch (error) {
    if (!signal.aborted || results.length === 0) throw error;
  }
  const partial = results.length < cells.length;
  return { generator: 'toolmeter', format: CONTENTION_FORMAT, ...origin, rounds, partial, results };
}

/**
 * Measures each chosen set-up with each number of agents, one at a time, and writes nothing. Stopped by the signal, it
 * returns what has finished, marked partial, or throws if nothing has.
 *
 * @example
 * const { results } = await measureContention({ agents: [4], setups: ['shared-connection', 'server-each'] }, installer);
 * results.filter(isMeasured).map(({ setup, wrongPages, tasks }) => `${setup}: ${wrongPages} of ${tasks}`);
 */
export async function measureContention(options: ContentionOptions, installer: Installer): Promise<Contention> {
  return runContention(await planContention(options, installer), installer);
}
