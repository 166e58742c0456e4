import { setMaxListeners } from 'node:events';
import { UserError } from '../../../base/errors.js';
import { counted } from '../../../base/numbers.js';
import type { Trial } from '../../../recording/format.js';
import { type CrowdSetup, chooseSetups } from '../../../spec/driver/contention.js';
import { type Context, reportProgress } from '../../../system/context.js';
import { DEFAULT_TIMEOUT_SECONDS } from '../../connection/connection.js';
import { agentsSite } from '../../sites/crowd.js';
import { serve } from '../../sites/server.js';
import { bareScenario, type Capture, driverInfo, type Source } from '../../source.js';
import { runTrial, throwOwnFault } from '../../trial.js';
import { CrowdAgent, emptyCrowd } from './agent.js';

const DEFAULT_AGENTS = [1, 2, 4, 8];
const DEFAULT_ROUNDS = 5;
/** Each agent may have a browser of its own, so a typing mistake must not exhaust the machine. */
const MOST_AGENTS = 64;
/** This is one day. A timer that is set for weeks overflows, and fires at once. */
const LONGEST_LIMIT_SECONDS = 86_400;

/** The flags of `toolmeter contend`, with a list of sizes. */
export interface ContentionOptions {
  agents?: number[];
  setup?: string[];
  driver?: string[];
  rounds?: number;
  /** The limit on a call of one agent alone, in seconds. It is multiplied by the number of agents. */
  timeout?: number;
}

async function runCrowd(setup: CrowdSetup, agents: number, options: ContentionOptions, run: Capture): Promise<Trial> {
  const { driver, label } = setup;
  const { rounds = DEFAULT_ROUNDS, timeout = driver.settings.timeout ?? DEFAULT_TIMEOUT_SECONDS } = options;
  // A call may queue behind a call of every other agent, in the tool or for a core.
  const timeoutSeconds = Math.min(agents * timeout, LONGEST_LIMIT_SECONDS);
  const signal = AbortSignal.any([run.signal]);
  // Each call in progress listens to it.
  setMaxListeners(0, signal);
  const site = await serve(agentsSite);
  try {
    const agent = new CrowdAgent(setup, site, agents, rounds);
    const result = await runTrial(
      { driver, site, browser: run.browser, env: run.env, secrets: run.secrets, timeoutSeconds, signal },
      agent,
    );
    if (result.error) signal.throwIfAborted();
    throwOwnFault(result);
    return { crowd: emptyCrowd(setup, agents), ...result.trial, scenario: counted(agents, 'agent'), label };
  } finally {
    await site.stop();
  }
}

function progressText({ label, scenario, status, crowd }: Trial): string {
  const tasks = crowd?.tasks.filter(({ staggered }) => !staggered) ?? [];
  const right = `${tasks.filter(({ page }) => page === 'own').length} of ${counted(tasks.length, 'page')} right`;
  return `${label}, ${scenario}: ${status === 'passed' ? right : status.replace('-', ' ')}`;
}

/** Each chosen set-up with each number of agents, one at a time. Bad input is refused here, before anything starts. */
export async function crowdSource(options: ContentionOptions, context: Context): Promise<Source> {
  const { agents: sizes = DEFAULT_AGENTS, rounds = DEFAULT_ROUNDS } = options;
  if (sizes.some((agents) => agents > MOST_AGENTS))
    throw new UserError(`At most ${MOST_AGENTS} agents can be measured, since each may start a browser.`);
  const setups = await chooseSetups(options.driver ?? [], options.setup ?? [], context);
  const cells = sizes.flatMap((agents) => setups.map((setup) => ({ setup, agents })));
  const scenarios = sizes.map((agents) => bareScenario(counted(agents, 'agent')));
  const drivers = setups.map(({ driver, label }) => driverInfo({ ...driver, label }));
  const pricing = { models: [], hosts: [] };
  return {
    header: { kind: 'contend', observe: 'needed', rounds, timed: true, pricing, scenarios, drivers },
    needsBrowser: true,
    async capture(run) {
      reportProgress(run, 0, cells.length, 'starting');
      for (const [index, { setup, agents }] of cells.entries()) {
        run.signal.throwIfAborted();
        const trial = await runCrowd(setup, agents, options, run);
        run.add(trial);
        reportProgress(run, index + 1, cells.length, progressText(trial));
      }
    },
  };
}
