/** A verdict for people, and for the machines of CI. */
import type { Block, Inline } from '../document.js';
import { counted, signed, whole } from '../../base/numbers.js';
import { escapeXml, oneLine } from '../../base/text.js';
import { taskTokens } from '../../analysis/cell.js';
import type { MeasuredRun } from '../../analysis/measure.js';
import type { Cause, Finding, GateResult } from '../../analysis/gate/verdict.js';

const SHOWN_CAUSES = 5;
const TITLES = { pass: 'passed', regression: 'regression', 'cannot-compare': 'cannot compare' };
const KINDS: Finding['kind'][] = ['regression', 'cannot-compare', 'improvement', 'note'];

export function findingList(findings: Finding[]): Block[] {
  const sorted = findings.toSorted((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
  const list = sorted.map(({ scenario, driver, message }): Inline => {
    return scenario ? [{ strong: `${[scenario, driver].filter(Boolean).join(', ')}:` }, ` ${message}`] : message;
  });
  return list.length > 0 ? [{ list }] : [];
}

function causeText({ scenario, driver, step, part, tokens, subject }: Cause): string {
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
    ? 'To hold later runs to this one'
    : causes.length > 0 || verdict === 'cannot-compare'
      ? 'If the change is meant'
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
    ...(rows.length > 0
      ? [{ table: { head: ['Scenario', 'Driver', 'Baseline', 'Now', 'Change'], rows, textColumns: 2 } }]
      : []),
    ...(hint && canUpdate
      ? [{ paragraph: [`${hint}, run the same gate command with `, { code: '--update' }, '.'] }]
      : []),
  ];
}

export function toJUnit({ causes, findings, cells }: GateResult): string {
  const tests = [
    {
      scenario: 'run',
      driver: 'the run as a whole',
      status: 'passed',
      own: findings.filter(({ scenario }) => !scenario),
    },
    ...cells.map((cell) => ({
      ...cell,
      own: findings.filter(
        ({ scenario, driver = cell.driver }) => scenario === cell.scenario && driver === cell.driver,
      ),
    })),
  ].map(({ scenario, driver, status, own }) => {
    const worst = KINDS.slice(0, 2)
      .map((kind) => own.find((finding) => finding.kind === kind))
      .find(Boolean);
    const tag = worst ? (worst.kind === 'regression' ? 'failure' : 'error') : status === 'passed' ? '' : 'skipped';
    const ownCauses = causes
      .filter((cause) => cause.scenario === scenario && driver.split(/[@#]/)[0] === cause.driver)
      .slice(0, SHOWN_CAUSES);
    const detail = [
      ...own.map(({ message }) => message),
      ...ownCauses.flatMap((cause) => [causeText(cause), ...cause.diff]),
    ].join('\n');
    const body =
      tag && `<${tag} message="${escapeXml(oneLine(worst?.message ?? status))}">${escapeXml(detail)}</${tag}>`;
    return {
      tag,
      xml: `    <testcase classname="${escapeXml(oneLine(scenario))}" name="${escapeXml(oneLine(driver))}">${body}</testcase>`,
    };
  });
  const count = (tag: string): number => tests.filter((test) => test.tag === tag).length;
  const counts = `tests="${tests.length}" failures="${count('failure')}" errors="${count('error')}" skipped="${count('skipped')}"`;
  const suite = [`  <testsuite name="toolmeter gate" ${counts}>`, ...tests.map(({ xml }) => xml), '  </testsuite>'];
  return ['<?xml version="1.0" encoding="UTF-8"?>', '<testsuites>', ...suite, '</testsuites>', ''].join('\n');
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
