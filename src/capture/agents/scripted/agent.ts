/** The scripted agent: the same for every driver. */

import { Failure } from '../../../base/errors.js';
import type { Policy, Trial } from '../../../recording/format.js';
import { type Plan, planCell } from '../../../spec/driver/plan.js';
import type { Step } from '../../../spec/scenario/scenario.js';
import type { Agent, TrialContext } from '../../trial-context.js';
import { StepFollower } from './follower.js';
import { Observer, type Pauses, Rehearsal } from './observer.js';
import { PageWait } from './page-wait.js';
import { warmTimes } from './warm.js';

export function scriptedAgent(steps: Step[], plan: Plan, policy: Policy, pauses: Pauses, waitMs: number): Agent {
  let page: PageWait | undefined;
  let warmMs: Trial['warmMs'];
  return {
    async act(context) {
      const session = await context.startTool(plan.flags);
      session.turns.areShared = policy === 'fluent';
      page = new PageWait(context, waitMs);
      const observer = new Observer(session, page, policy, pauses, waitMs);
      const follower = new StepFollower(steps, plan, session, observer, page, context);
      try {
        await follower.follow();
      } finally {
        await follower.stop();
      }
      if (observer.rehearsal) throw new Rehearsal();
      const { scenario, timesOneCall } = context.setup;
      if (scenario && timesOneCall) warmMs = await warmTimes(session, scenario);
    },
    evidence: () => ({ flags: plan.flags, workarounds: plan.workarounds, pages: page?.pages, warmMs }),
  };
}

/** Starts the tool, and takes a few steps that are not measured. */
export async function takeSteps(steps: Step[], context: TrialContext, waitMs = 0): Promise<void> {
  const { driver, site } = context.setup;
  const plan = planCell({ steps, site }, driver);
  if ('unsupported' in plan) throw new Failure(plan.unsupported);
  try {
    await scriptedAgent(steps, plan, 'needed', new Map(), waitMs).act(context);
  } catch (error) {
    if (!(error instanceof Rehearsal)) throw error;
  }
}
