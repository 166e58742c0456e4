/** A verdict for people, and for the machines of CI. */

import type { Cause, Finding, GateResult, GateWarning, Remedy } from '../../analysis/gate/verdict.js';
import type { MeasuredRun } from '../../analysis/measure.js';
import { groupBy, sum } from '../../base/lists.js';
import { counted, listed, signed, whole } from '../../base/numbers.js';
import { excerpt } from '../../base/text.js';
import { type Block, type Inline, list, table } from '../document.js';
import { toMarkdown } from '../render/markdown.js';
import { MONTH_COLUMNS, monthCells } from './ranking.js';
import { savingEntry } from './savings.js';

export const SHOWN_CAUSES = 5;
const SHOWN_MOVES = 15;
const NAMED_CELLS = 3;
const LONGEST_MESSAGE = 2000;
/** GitHub refuses a comment of over 65,536 characters. */
const LONGEST_COMMENT = 60_000;
const TITLES = { pass: 'passed', regression: 'regression', 'cannot-compare': 'cannot compare' };
const BADGE_COLOURS = { pass: 'brightgreen', regression: 'red', 'cannot-compare': 'yellow', error: 'lightgrey' };
const NOISE = 'Noise is what random values, relative times and volatile text did to the count. The gate sets it aside.';
const REMEDIES: Record<Exclude<Remedy, 'accept'>, string> = {
  repair: 'Repair the tool, or change the scenario to fit it. The report.html of the run shows every call.',
  limit: 'To allow more than a limit does, raise it under "gate" in toolmeter.yaml.',
  rules: 'Correct the rule, the scenario or the driver that is named, so that it checks something.',
  rerun: 'Make the whole run again.',
};
const KINDS: Finding['kind'][] = ['regression', 'cannot-compare', 'improvement', 'note'];

/** How a deliberate change gets through: by the flag `--accept`, by `--update`, by an update of all cells, or by one once the rest is right. */
export type Acceptance = 'accept' | 'update' | 'update-all' | 'update-later';

type Remarked = Pick<Finding, 'scenario' | 'driver' | 'message'>;

function cellName({ scenario, driver }: Remarked): string {
  return [scenario, driver].filter(Boolean).join(', ');
}

function omitted(count: number, noun: string): Block[] {
  return count > 0 ? [{ paragraph: `--json lists ${counted(count, `more ${noun}`)}.` }] : [];
}

function titled(heading: string, blocks: Block[]): Block[] {
  return blocks.length > 0 ? [{ heading, level: 3 }, ...blocks] : [];
}

function entryOf(who: string, message: string): Inline {
  const text = excerpt(message, LONGEST_MESSAGE);
  return who ? [{ strong: `${who}:` }, ` ${text}`] : text;
}

/** What applies to several cells is said once. */
function entriesOf(remarks: (Remarked & { kind?: string })[]): Inline[] {
  return [...groupBy(remarks, ({ kind, message }) => kind + message).values()].map((own) =>
    entryOf(
      own.length > NAMED_CELLS ? counted(own.length, 'cell') : own.map(cellName).join('; '),
      own[0]?.message ?? '',
    ),
  );
}

export function findingList(findings: Finding[], most = Infinity): Block[] {
  const entries = entriesOf(findings.toSorted((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind)));
  return [...list(entries.slice(0, most)), ...omitted(entries.length - most, 'finding')];
}

export function warningBlocks(warnings: GateWarning[], most = Infinity): Block[] {
  const entries = entriesOf(warnings);
  return titled('Warnings', [...list(entries.slice(0, most)), ...omitted(entries.length - most, 'warning')]);
}

function placeText({ step, part, subject }: Cause): string {
  if (step === 0) return `${part === 'upfront' ? 'up-front text' : 'output schema'}, ${subject}`;
  const names: Record<string, string> = { request: 'the request', structured: "the reply's structured content" };
  return `step ${step} (${subject}), ${names[part] ?? `the reply's part "${part}"`}`;
}

export function causeText(cause: Cause): string {
  return `${signed(cause.tokens)} tokens: ${cause.scenario}, ${cause.label}, ${placeText(cause)}`;
}

/** The places of each change, with the largest change first. */
function byChange(causes: Cause[]): [Cause, ...Cause[]][] {
  const groups = groupBy(
    causes.toSorted((a, b) => a.change - b.change),
    ({ change }) => String(change),
  );
  return [...groups.values()] as [Cause, ...Cause[]][];
}

function some(names: string[], noun: string): string {
  const distinct = [...new Set(names)];
  return distinct.length > NAMED_CELLS ? counted(distinct.length, noun) : listed(distinct);
}

function changeText(places: [Cause, ...Cause[]]): string {
  const [most] = places;
  if (places.length === 1) return causeText(most);
  const scenarios = some(
    places.map(({ scenario }) => scenario),
    'scenario',
  );
  const drivers = some(
    places.map(({ label }) => label),
    'driver',
  );
  const total = `${signed(sum(places.map(({ tokens }) => tokens)))} tokens in ${places.length} places`;
  return `${total}, in ${scenarios}, through ${drivers}. The largest is ${causeText(most)}`;
}

function causeBlocks(causes: Cause[]): Block[] {
  const changes = byChange(causes);
  const explained = changes.slice(0, SHOWN_CAUSES).flatMap((places): Block[] => {
    const [{ diff, volatile }] = places;
    const ifNoise = 'If that text changes by itself, put this line in the scenario: ';
    return [
      { paragraph: changeText(places) },
      ...(diff.length > 0 ? [{ listing: diff.join('\n'), language: 'diff' }] : []),
      ...(volatile ? [{ paragraph: [ifNoise, { code: volatile }] }] : []),
    ];
  });
  return titled('Causes, largest first', [...explained, ...omitted(changes.length - SHOWN_CAUSES, 'cause')]);
}

function savingBlocks({ savings = [] }: GateResult): Block[] {
  const entries = savings.map((saving) => [
    `${saving.driver}, ${saving.lossless ? 'lossless' : 'needs judgement'}, `,
    ...[savingEntry(saving)].flat(),
  ]);
  return titled('What would save tokens', list(entries));
}

function moveBlocks(moved: Cause[], heading: string): Block[] {
  const same = byChange(moved);
  const entries = same.slice(0, SHOWN_MOVES).map(changeText);
  return titled(heading, [...list(entries), ...omitted(same.length - SHOWN_MOVES, 'change')]);
}

/** When not all cells fit, those that changed are shown. */
function cellBlocks(cells: GateResult['cells'], most: number, names = ['Scenario', 'Driver']): Block[] {
  const change = ({ before = -Infinity, after = Infinity }: GateResult['cells'][number]): number =>
    Math.min(Math.abs(after - before), Number.MAX_VALUE);
  const shown = cells.length > most ? cells.toSorted((a, b) => change(b) - change(a)).slice(0, most) : cells;
  const hasNoise = shown.some(({ noise }) => noise);
  const rows = shown.map(({ scenario, driver, status, before, after, noise = 0 }) => [
    scenario,
    driver,
    before === undefined ? '' : whole(before),
    after === undefined ? status : whole(after),
    before === undefined || after === undefined ? '' : signed(after - before),
    ...(hasNoise ? [noise ? signed(noise) : ''] : []),
  ]);
  return [
    ...table([...names, 'Baseline', 'Now', 'Change', ...(hasNoise ? ['Of that, noise'] : [])], rows, 2),
    ...omitted(cells.length - most, 'cell'),
    ...(hasNoise ? [{ paragraph: NOISE }] : []),
  ];
}

function sentBlocks({ sent }: GateResult): Block[] {
  if (!sent) return [];
  return [
    {
      paragraph:
        'Those are the tokens as they are written. After its limits, and with deferred tools, each host sends this:',
    },
    ...table(
      ['Model and host', ...MONTH_COLUMNS],
      sent.map((each) => [each.name, ...monthCells(each)]),
      1,
    ),
  ];
}

function acceptanceText(acceptance: Acceptance): Inline {
  const start = `If the change is intended, ${acceptance === 'update-later' ? 'put the rest right, and then ' : ''}run the same gate command with `;
  return acceptance === 'accept'
    ? [start, { code: '--accept' }, '. On a pull request, add the label ', { code: 'tokens-accepted' }, '.']
    : [
        start,
        { code: '--update' },
        `${acceptance === 'update-all' ? ' and without --driver, --scenario or --tag' : ''}, and commit the baseline.`,
      ];
}

function wayForward({ verdict, findings }: GateResult, acceptance: Acceptance): Block[] {
  const remedies = new Set(findings.flatMap(({ remedy }) => remedy ?? []));
  const hasNews = findings.some(({ kind, scenario }) => kind === 'improvement' || (kind === 'note' && scenario));
  if (verdict === 'pass' && hasNews && acceptance === 'update')
    return [
      {
        paragraph: ['To compare later runs with this one, run the same gate command with ', { code: '--update' }, '.'],
      },
    ];
  return [...remedies].map((remedy) => ({
    paragraph: remedy === 'accept' ? acceptanceText(acceptance) : REMEDIES[remedy],
  }));
}

/** `most` limits the length of each list. */
export function verdictBlocks(result: GateResult, acceptance: Acceptance, most = Infinity): Block[] {
  const { verdict, causes, findings, moved, warnings, cells } = result;
  return [
    { heading: `toolmeter gate: ${TITLES[verdict]}`, level: 2 },
    ...findingList(findings, most),
    ...causeBlocks(causes),
    ...savingBlocks(result),
    ...moveBlocks(moved, causes.length > 0 ? 'What else moved' : 'What moved'),
    ...warningBlocks(warnings, most),
    ...cellBlocks(cells, most, result.sent && ['Of', 'Host']),
    ...sentBlocks(result),
    ...wayForward(result, acceptance),
  ];
}

/** The verdict as Markdown, with its lists cut until it fits in a pull-request comment. */
export function toComment(result: GateResult, acceptance: Acceptance): string {
  for (let most = result.findings.length + result.warnings.length + result.cells.length; ; most >>= 1) {
    const comment = toMarkdown(verdictBlocks(result, acceptance, most));
    if (comment.length <= LONGEST_COMMENT || most === 0) return comment;
  }
}

export function errorComment(message: string): string {
  return toMarkdown([
    { heading: 'toolmeter gate: error', level: 2 },
    { listing: message.slice(0, LONGEST_MESSAGE), language: 'text' },
  ]);
}

export function isAbout(remark: Pick<Finding, 'scenario' | 'driver'>, scenario: string, driver: string): boolean {
  return remark.scenario === scenario && (remark.driver ?? driver) === driver;
}

/** What github-action-benchmark reads as `customSmallerIsBetter`. */
export function toBenchmarkJson(
  cells: MeasuredRun['cells'],
  { warnings, sent = [] }: Pick<GateResult, 'warnings' | 'sent'>,
): string {
  const ofProject = sent.map(({ name, tokens }) => ({
    name: `project / ${name} / total`,
    unit: 'tokens',
    value: tokens,
  }));
  const entries = cells
    .filter(({ ranked }) => ranked)
    .flatMap(({ scenario, driver, version, tokens, taskTokens }) => {
      const own = warnings.filter((warning) => isAbout(warning, scenario.name, driver.label));
      const name = `${scenario.name} / ${driver.label}`;
      const extra = [`version ${version}`, ...own.map(({ message }) => message)].join('\n');
      return [
        { name: `${name} / total`, unit: 'tokens', value: tokens.total, extra },
        { name: `${name} / less up-front`, unit: 'tokens', value: taskTokens, extra },
      ];
    });
  return `${JSON.stringify([...entries, ...ofProject], null, 2)}\n`;
}

/** What the endpoint badge of shields.io reads. It gives the size of the definitions, which is the same in any task. */
export function toBadge(
  verdict: GateResult['verdict'] | 'error',
  cells: MeasuredRun['cells'] = [],
  sent?: GateResult['sent'],
): string {
  const sizes =
    sent?.map(({ tokens }) => tokens) ?? cells.filter(({ ranked }) => ranked).map(({ tokens }) => tokens.upfront);
  const range = [...new Set([Math.min(...sizes), Math.max(...sizes)])].map(whole).join(' to ');
  const outcome = verdict === 'pass' ? [] : [verdict === 'error' ? verdict : TITLES[verdict]];
  const message = [...(sizes.length > 0 ? [`${range} tokens up front`] : []), ...outcome].join(', ') || TITLES.pass;
  return `${JSON.stringify({ schemaVersion: 1, label: 'toolmeter', message, color: BADGE_COLOURS[verdict] })}\n`;
}
