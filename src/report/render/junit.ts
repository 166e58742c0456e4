/** The gate's verdict as JUnit XML, with a test for each cell. */

import junit, { type Builder } from 'junit-report-builder';
import type { Finding, GateResult } from '../../analysis/gate/verdict.js';
import { oneLine, printable } from '../../base/text.js';
import { causeText, SHOWN_CAUSES } from '../sections/gate.js';

export function toJUnit({ causes, findings, cells }: GateResult): string {
  // The package's types describe its CommonJS build, whose default export is nested one level deeper.
  const builder = (junit as unknown as Builder).newBuilder();
  const suite = builder.testSuite().name('toolmeter gate');
  const addTest = ({ scenario, driver, status }: GateResult['cells'][number], own: Finding[]): void => {
    const ownCauses = causes
      .filter((cause) => cause.scenario === scenario && driver.split(/[@#]/)[0] === cause.driver)
      .slice(0, SHOWN_CAUSES);
    const lines = [
      ...own.map(({ message }) => message),
      ...ownCauses.flatMap((cause) => [causeText(cause), ...cause.diff]),
    ];
    // The library escapes only the first end of a CDATA section.
    const detail = printable(lines.join('\n')).replaceAll(']]>', ']] >');
    const [failure, error] = ['regression', 'cannot-compare'].map((wanted) => own.find(({ kind }) => kind === wanted));
    const test = suite.testCase().className(oneLine(scenario)).name(oneLine(driver));
    if (failure) test.failure(oneLine(failure.message)).stacktrace(detail);
    else if (error) test.error(oneLine(error.message), undefined, detail);
    else if (status !== 'passed') test.skipped().standardOutput(`${status}\n${detail}`);
  };
  const aboutTheRun = findings.filter(({ scenario }) => !scenario);
  addTest({ scenario: 'run', driver: 'the run as a whole', status: 'passed' }, aboutTheRun);
  for (const cell of cells) {
    const own = findings.filter(
      ({ scenario, driver = cell.driver }) => scenario === cell.scenario && driver === cell.driver,
    );
    addTest(cell, own);
  }
  return `${builder.build()}\n`;
}
