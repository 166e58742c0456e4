import { messageOf } from '../base/errors.js';
import type { Policy, Trial } from '../recording/format.js';
import { type Plan, planCell } from '../spec/driver/plan.js';
import type { Secrets } from '../spec/environment.js';
import { findProgram } from '../system/programs.js';
import { Agent } from './agents/scripted/agent.js';
import { type Lessons, Observer } from './agents/scripted/observer.js';
import { verify } from './checks/verify.js';
import { type Setting, Stage } from './stage.js';

const MAX_REHEARSALS = 4;

export interface Outcome {
  trial: Omit<Trial, 'round'>;
  secrets: Secrets;
}

export function untried(
  { scenario, driver }: Pick<Setting, 'scenario' | 'driver'>,
  status: Trial['status'],
  reason?: string,
): Outcome {
  const trial = {
    scenario: scenario.name,
    label: driver.label,
    status,
    reason,
    upfront: { instructions: '' },
    connectMs: 0,
    calls: [],
  };
  return { trial, secrets: { ...driver.secrets, ...scenario.secrets } };
}

function startFailure(cause: string, workDir: string): string {
  const hint = cause.includes(`${workDir}/`)
    ? " (it runs in the trial's own folder, so name your files through {{driverDir}})"
    : '';
  return `the tool did not start${hint}: ${cause}`;
}

/** Undefined for a rehearsal. */
async function attempt(setting: Setting, plan: Plan, policy: Policy, lessons: Lessons): Promise<Outcome | undefined> {
  const { scenario, site, signal } = setting;
  site?.log?.splice(0);
  const stage = new Stage(setting);
  let agent: Agent | undefined;
  try {
    let reason: string | undefined;
    try {
      const session = await stage.open(plan.flags);
      const observer = new Observer(session, policy, lessons, scenario.waitSeconds * 1000);
      agent = new Agent(session, observer, site);
      await agent.follow(scenario.steps, plan);
      if (observer.rehearsal) return undefined;
      await verify(scenario, { session, site, screenshots: agent.screenshots });
    } catch (error) {
      signal.throwIfAborted();
      reason = stage.session ? messageOf(error) : startFailure(messageOf(error), stage.sandbox.workDir);
    }
    const { trial } = untried(setting, reason ? 'failed' : 'passed', reason);
    const { connection, connectMs = 0, calls = [] } = stage.session ?? {};
    const { upfront = trial.upfront, version } = connection ?? {};
    const { flags, workarounds } = plan;
    return { trial: { ...trial, version, flags, workarounds, upfront, connectMs, calls }, secrets: stage.secrets() };
  } finally {
    await Promise.all([agent?.stop(), stage.close()]);
  }
}

/** One counted trial of a cell, after as many rehearsals as its late content takes. Throws only when stopped. */
export async function runTrial(setting: Setting, policy: Policy, lessons: Lessons): Promise<Outcome> {
  if (setting.driver.absent) return untried(setting, 'not-measured', setting.driver.absent);
  const plan = planCell(setting.scenario, setting.driver);
  if ('unsupported' in plan) return untried(setting, 'unsupported', plan.unsupported);
  const missing = plan.programs.find((program) => !findProgram(program, process.env));
  if (missing) return untried(setting, 'not-measured', `not measured: it needs ${missing}, which this machine lacks`);
  for (let rehearsals = 0; rehearsals <= MAX_REHEARSALS; rehearsals++) {
    const outcome = await attempt(setting, plan, policy, lessons);
    if (outcome) return outcome;
  }
  return untried(
    setting,
    'failed',
    `after ${MAX_REHEARSALS} rehearsals, no pause was long enough for the page's late content.`,
  );
}
