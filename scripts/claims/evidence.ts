/** The stored runs, as the claims read them. What is missing or did not pass yields a reason, never a figure. */

import { parse } from 'node:path';
import type { Cell } from '../../src/analysis/cell.js';
import type { Contention, MeasuredSetup } from '../../src/analysis/count/contention.js';
import type { MeasuredRun } from '../../src/analysis/measure.js';
import type { Call } from '../../src/recording/call.js';
import { isMeasured } from '../../src/recording/crowd.js';
import type { CallCost } from '../../src/recording/meter.js';
import { textOf, type ToolDefinition } from '../../src/wire/message.js';
import { CROWD, referenceTo, type Release, type RunName } from './runs.js';

/** The report calls the first "then", which as a property's name would make an object pass for a promise. */
export type Era = 'past' | 'now';

export class Unmeasured extends Error {}

export class Evidence {
  constructor(
    readonly runs: Partial<Record<RunName, MeasuredRun>>,
    readonly contention?: Contention,
  ) {}

  run(name: RunName): MeasuredRun {
    const run = this.runs[name];
    if (!run) throw new Unmeasured(`the run "${name}" has not been made.`);
    return run;
  }

  /** A cell that passed, or that the tool does not support. A failure may be ours, so it proves nothing. */
  settled(run: RunName, scenario: string, release: Release): Cell {
    const cell = this.run(run).cells.find(
      ({ scenario: { name }, driver, version }) =>
        name === scenario && driver.name === parse(release.driver).name && version === (release.version ?? version),
    );
    if (!cell) throw new Unmeasured(`the run "${run}" has no ${scenario} through ${referenceTo(release)}.`);
    if (cell.status !== 'passed' && cell.status !== 'unsupported') throw unmeasured(cell);
    return cell;
  }

  passed(run: RunName, scenario: string, release: Release): Cell {
    const cell = this.settled(run, scenario, release);
    if (cell.status !== 'passed') throw unmeasured(cell);
    return cell;
  }

  setup(name: string, release: Release): MeasuredSetup {
    if (!this.contention) throw new Unmeasured(`the run "${CROWD.name}" has not been made.`);
    const result = this.contention.results.find(({ setup, version }) => setup === name && version === release.version);
    const what = `${name} through ${referenceTo(release)}`;
    if (!result) throw new Unmeasured(`the run "${CROWD.name}" has no ${what}.`);
    if (!isMeasured(result)) throw new Unmeasured(`${what}, ${result.status}: ${result.reason}`);
    return result;
  }

  /** What went wrong in the measuring. A claim that does not hold is no such thing. */
  failures(): string[] {
    const cells = Object.values(this.runs).flatMap((run) => run.cells.filter(({ status }) => status === 'failed'));
    const setups = (this.contention?.results ?? []).flatMap((result) =>
      result.status === 'failed' ? [`${result.label}, failed: ${result.reason}`] : [],
    );
    return [...cells.map((cell) => unmeasured(cell).message), ...setups];
  }

  tools(release: Release): ToolDefinition[] {
    return this.passed('tool-lists', 'connect', release).trial.upfront.tools ?? [];
  }

  help(release: Release): string {
    return textOf(this.passed('help', 'help', release).trial.calls.flatMap(({ reply }) => reply));
  }
}

function unmeasured({ scenario, driver, status, trial }: Cell): Unmeasured {
  const what = status === 'not-measured' ? driver.label : `${scenario.name} through ${driver.label}, ${status}`;
  return new Unmeasured(`${what}: ${trial.reason}`);
}

export type CostedCall = Call & { cost: CallCost };

export function callsOf({ trial, costs }: Cell, verbs?: string[]): CostedCall[] {
  const calls = trial.calls.map((call, index) => ({ ...call, cost: costs[index] as CallCost }));
  return calls.filter(({ verb }) => !verbs || verbs.includes(verb));
}
