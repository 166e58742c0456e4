/** A replay: the scripted agent takes each scenario's steps through each driver. */

import { counted } from '../../../base/numbers.js';
import type { Policy, Trial } from '../../../recording/format.js';
import { planCell } from '../../../spec/driver/plan.js';
import { findProgram } from '../../../system/programs.js';
import { type CellSetup, type Matrix, matrixSource } from '../../rounds.js';
import type { Source } from '../../source.js';
import { resultWith, runTrial, type TrialResult } from '../../trial.js';
import { Rehearsal, scriptedAgent } from './agent.js';
import type { Pauses } from './observer.js';

const MAX_REHEARSALS = 4;

/** One counted trial of a cell, after as many rehearsals as its late content takes. It throws only when stopped. */
export async function replay(setup: CellSetup, policy: Policy, pauses: Pauses): Promise<TrialResult> {
  const { scenario, driver, signal } = setup;
  if (driver.absent) return resultWith(setup, 'not-measured', driver.absent);
  const plan = planCell(scenario, driver);
  if ('unsupported' in plan) return resultWith(setup, 'unsupported', plan.unsupported);
  const missing = plan.programs.find((program) => !findProgram(program, process.env));
  if (missing) return resultWith(setup, 'not-measured', `not measured: it needs ${missing}, which this machine lacks`);

  for (let rehearsals = 0; rehearsals <= MAX_REHEARSALS; rehearsals++) {
    const agent = scriptedAgent(scenario.steps, plan, policy, pauses, scenario.waitSeconds * 1000);
    const result = await runTrial(setup, agent);
    if (result.error) signal.throwIfAborted();
    if (!(result.error instanceof Rehearsal)) return result;
  }
  const reason = `after ${MAX_REHEARSALS} rehearsals, no pause was long enough for the page's late content.`;
  return resultWith(setup, 'failed', reason);
}

export function replaySource(matrix: Matrix): Source {
  const { scenarios, drivers, rounds } = matrix;
  let [done, planned] = [0, scenarios.length * drivers.length * rounds];
  const progress = ({ scenario, label, status, calls }: Trial, round: number): string => {
    if (status !== 'passed') planned -= rounds - round - 1;
    const all = String(Math.max(planned, ++done));
    const detail = status === 'passed' ? ` (${counted(calls.length, 'call')})` : '';
    return `[${String(done).padStart(all.length)}/${all}] round ${round + 1} of ${rounds}: ${scenario}, ${label}: ${status}${detail}`;
  };
  return matrixSource('replay', matrix, (run) => {
    const pauses: Pauses = new Map();
    // Once a cell has not passed, more rounds would show nothing new.
    let isOver = false;
    return async (setup, round) => {
      const result = !isOver && (await replay(setup, setup.driver.observe ?? matrix.observe, pauses));
      if (!result || isOver) return;
      isOver = result.trial.status !== 'passed';
      run.add({ ...result.trial, round }, result.secrets);
      run.say(progress(result.trial, round));
    };
  });
}
