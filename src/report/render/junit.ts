/** The gate's verdict as JUnit XML, with a test for each cell. */

import junit, { type Builder } from 'junit-report-builder';
import type { Finding, GateResult } from '../../analysis/gate/verdict.js';
import { oneLine, printable } from '../../base/text.js';
import { causeText, isAbout, SHOWN_CAUSES } from '../sections/gate.js';

const WHOLE_RUN = { scenario: 'run', driver: 'the run as a whole', status: 'passed' };

export function toJUnit({ causes, findings, moved, warnings, cells }: Omit<GateResult, 'verdict'>): string {
  // The package's types describe its CommonJS build, whose default export is nested one level deeper.
  const builder = (junit as unknown as Builder).newBuilder();
  const suite = builder.testSuite().name('toolmeter gate');
  for (const cell of [WHOLE_RUN, ...cells]) {
    const { scenario, driver, status } = cell;
    const isOwn = (remark: Pick<Finding, 'scenario' | 'driver'>): boolean =>
      cell === WHOLE_RUN ? !remark.scenario : isAbout(remark, scenario, driver);
    const changes = [...causes, ...moved].filter((change) => isOwn({ ...change, driver: change.label }));
    const own = findings.filter(isOwn);
    const lines = [
      ...[...own, ...warnings.filter(isOwn)].map(({ message }) => message),
      ...changes.slice(0, SHOWN_CAUSES).flatMap((change) => [causeText(change), ...change.diff]),
    ];
    // The library escapes only the first end of a CDATA section.
    const detail = printable(lines.join('\n')).replaceAll(']]>', ']] >');
    const [failure, error] = ['regression', 'cannot-compare'].map((wanted) => own.find(({ kind }) => kind === wanted));
    const test = suite.testCase().className(oneLine(scenario)).name(oneLine(driver));
    if (failure) test.failure(oneLine(failure.message)).stacktrace(detail);
    else if (error) test.error(oneLine(error.message), undefined, detail);
    else if (status !== 'passed') test.skipped().standardOutput(`${status}\n${detail}`);
    else if (detail) test.standardOutput(detail);
  }
  return `${builder.build()}\n`;
}

/** For a gate that ended without a verdict. */
export function errorJUnit(message: string): string {
  return toJUnit({ findings: [{ kind: 'cannot-compare', message }], causes: [], moved: [], warnings: [], cells: [] });
}
