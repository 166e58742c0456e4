/** What a verdict does not cover. */
import { counted } from '../../base/numbers.js';
import { isFetch } from '../../recording/call.js';
import { warnIf } from '../../recording/warning.js';
import type { Cell } from '../cell.js';
import type { BaselineCell } from './baseline.js';
import { wasRun } from './coverage.js';
import type { GateWarning } from './verdict.js';

function unlistedTools({ trial: { agent, calls, upfront } }: Cell): string[] {
  const called = calls.flatMap(({ request, isError }) =>
    request.type === 'tool' && !isError && !agent && !isFetch(request.name) ? [request.name] : [],
  );
  return [...new Set(called)].filter((name) => !upfront.tools?.some((tool) => tool.name === name));
}

export function cellWarnings(cell: Cell): GateWarning[] {
  const { scenario, driver, status, trial } = cell;
  return [
    // The gate holds the rounds to its own tolerance, and says so in a finding.
    ...cell.warnings.filter(({ code }) => code !== 'unstable'),
    ...unlistedTools(cell).map((name) => ({
      code: 'protocol',
      message: `The server does not list ${name}, so no model could call it.`,
    })),
    ...warnIf(
      !wasRun(cell),
      'not-run',
      `It was not checked${status === 'unsupported' ? ', since the driver cannot do it' : ''}: ${trial.reason}`,
    ),
  ].map((warning) => ({ scenario: scenario.name, driver: driver.label, ...warning }));
}

export function leftOutWarning(cells: BaselineCell[]): GateWarning[] {
  return warnIf(cells.length, 'left-out', `The flags leave out ${counted(cells.length, 'cell')} of the baseline.`);
}
