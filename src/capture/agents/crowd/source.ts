import { setMaxListeners } from 'node:events';
import { UserError } from '../../../base/errors.js';
import { counted } from '../../../base/numbers.js';
import type { Trial } from '../../../recording/format.js';
import { type CrowdSetup, chooseSetups } from '../../../spec/driver/contention.js';
import type { Context } from '../../../system/context.js';
import { DEFAULT_TIMEOUT_SECONDS } from '../../connection/connection.js';
import { agentsSite } from '../../sites/crowd.js';
import { serve } from '../../sites/server.js';
import { type Capture, driverInfo, type Source } from '../../source.js';
import { runTrial } from '../../trial.js';
import { CrowdAgent, emptyCrowd } from './agent.js';

const DEFAULT_AGENTS = [1, 2, 4, 8];
const DEFAULT_ROUNDS = 5;
/** Each agent may have a browser of its own, so a typing mistake must not exhaust the machine. */
const MOST_AGENTS = 64;
/** This is one day. A timer that is set for weeks overflows, and fires at once. */
const LONGEST_LIMIT_SECONDS = 86_400;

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
}

async function runCrowd(
  setup: CrowdSetup,
  agents: number,
  rounds: number,
  timeoutSeconds: number | undefined,
  run: Capture,
): Promise<Trial> {
  const { driver, label } = setup;
  // A call may queue behind a call of every other agent, in the tool or for a core.
  const seconds = Math.min(
    agents * (timeoutSeconds ?? driver.settings.timeout ?? DEFAULT_TIMEOUT_SECONDS),
    LONGEST_LIMIT_SECONDS,
  );
  const signal = AbortSignal.any([run.signal]);
  // Each call in progress listens to it.
  setMaxListeners(0, signal);
  const site = await serve(agentsSite);
  try {
    const agent = new CrowdAgent(setup, site, agents, rounds);
    const { trial, error } = await runTrial(
      { driver, site, browser: run.browser, timeoutSeconds: seconds, signal },
      agent,
    );
    if (error) signal.throwIfAborted();
    return { crowd: emptyCrowd(setup, agents), ...trial, scenario: counted(agents, 'agent'), label };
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
  const { agents: sizes = DEFAULT_AGENTS, rounds = DEFAULT_ROUNDS, timeoutSeconds } = options;
  if (sizes.some((agents) => agents > MOST_AGENTS))
    throw new UserError(`At most ${MOST_AGENTS} agents can be measured, since each may start a browser.`);
  const setups = await chooseSetups(options.drivers ?? [], options.setups ?? [], context);
  const cells = sizes.flatMap((agents) => setups.map((setup) => ({ setup, agents })));
  const scenarios = sizes.map((agents) => ({
    name: counted(agents, 'agent'),
    task: '',
    tags: [],
    steps: [],
    checks: [],
  }));
  const drivers = setups.map(({ driver, label }) => driverInfo({ ...driver, label }));
  return {
    header: {
      kind: 'contend',
      observe: 'needed',
      rounds,
      timed: true,
      pricing: { models: [], hosts: [] },
      scenarios,
      drivers,
    },
    needsBrowser: true,
    async capture(run) {
      for (const [index, { setup, agents }] of cells.entries()) {
        run.signal.throwIfAborted();
        const trial = await runCrowd(setup, agents, rounds, timeoutSeconds, run);
        run.add(trial);
        run.say(`[${index + 1}/${cells.length}] ${progressText(trial)}`);
      }
    },
  };
}
