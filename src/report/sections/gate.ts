/** A verdict for people, and for the machines of CI. */

import { taskTokens } from '../../analysis/cell.js';
import type { Cause, Finding, GateResult } from '../../analysis/gate/verdict.js';
import type { MeasuredRun } from '../../analysis/measure.js';
import { counted, signed, whole } from '../../base/numbers.js';
import { type Block, type Inline, list, table } from '../document.js';

export const SHOWN_CAUSES = 5;
const TITLES = { pass: 'passed', regression: 'regression', 'cannot-compare': 'cannot compare' };
const KINDS: Finding['kind'][] = ['regression', 'cannot-compare', 'improvement', 'note'];

export function findingList(findings: Finding[]): Block[] {
  const sorted = findings.toSorted((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
  const entries = sorted.map(({ scenario, driver, message }): Inline => {
    return scenario ? [{ strong: `${[scenario, driver].filter(Boolean).join(', ')}:` }, ` ${message}`] : message;
  });
  return list(entries);
}

export function causeText({ scenario, driver, step, part, tokens, subject }: Cause): string {
  const place =
    step === 0
      ? `up-front text, ${subject}`
      : `step ${step} (${subject}), ${part === 'request' ? 'the request' : `the reply's part "${part}"`}`;
  return `${signed(tokens)} tokens: ${scenario}, ${driver}, ${place}`;
}

export function verdictBlocks(
  { verdict, causes, findings, cells }: GateResult,
  { canUpdate }: { canUpdate: boolean },
): Block[] {
  const rows = cells.map(({ scenario, driver, status, before, after }) => [
    scenario,
    driver,
    before === undefined ? '' : whole(before),
    after === undefined ? status : whole(after),
    before === undefined || after === undefined ? '' : signed(after - before),
  ]);
  const worthUpdating =
    verdict === 'pass' &&
    findings.some(({ kind, scenario }) => kind === 'improvement' || (kind === 'note' && scenario));
  const hint = worthUpdating
    ? 'To compare later runs with this one'
    : causes.length > 0 || verdict === 'cannot-compare'
      ? 'If the change is intended'
      : '';
  const diffs = causes.slice(0, SHOWN_CAUSES).map(({ diff }) => diff.join('\n'));
  // A definition that grew is the same cause in every scenario, so its difference is shown once.
  const explained = diffs.flatMap((diff, index): Block[] => [
    { paragraph: causeText(causes[index] as Cause) },
    ...(diff && diffs.indexOf(diff) === index ? [{ listing: diff, language: 'diff' }] : []),
  ]);
  return [
    { heading: `toolmeter gate: ${TITLES[verdict]}`, level: 2 },
    ...findingList(findings),
    ...(causes.length > 0 ? [{ heading: 'Causes, largest first', level: 3 as const }, ...explained] : []),
    ...(causes.length > SHOWN_CAUSES
      ? [{ paragraph: `--json lists ${counted(causes.length - SHOWN_CAUSES, 'smaller cause')} too.` }]
      : []),
    ...table(['Scenario', 'Driver', 'Baseline', 'Now', 'Change'], rows, 2),
    ...(hint && canUpdate
      ? [{ paragraph: [`${hint}, run the same gate command with `, { code: '--update' }, '.'] }]
      : []),
  ];
}

/** What github-action-benchmark reads as `customSmallerIsBetter`. */
export function toBenchmarkJson({ cells }: MeasuredRun): string {
  const entries = cells
    .filter(({ ranked }) => ranked)
    .flatMap(({ scenario, driver, version, tokens }) => {
      const [name, extra] = [`${scenario.name} / ${driver.label}`, `version ${version}`];
      return [
        { name: `${name} / total`, unit: 'tokens', value: tokens.total, extra },
        { name: `${name} / less up-front`, unit: 'tokens', value: taskTokens(tokens), extra },
      ];
    });
  return `${JSON.stringify(entries, null, 2)}\n`;
}
