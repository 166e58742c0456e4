/** A verdict for people, and for the machines of CI. */

import type { Cause, Finding, GateResult, GateWarning } from '../../analysis/gate/verdict.js';
import type { MeasuredRun } from '../../analysis/measure.js';
import { groupBy } from '../../base/lists.js';
import { counted, listed, signed, whole } from '../../base/numbers.js';
import { excerpt } from '../../base/text.js';
import { type Block, type Inline, list, table } from '../document.js';
import { toMarkdown } from '../render/markdown.js';
import { savingEntry } from './savings.js';

export const SHOWN_CAUSES = 5;
const SHOWN_MOVES = 15;
const NAMED_CELLS = 3;
const LONGEST_MESSAGE = 2000;
/** GitHub refuses a comment of over 65,536 characters. */
const LONGEST_COMMENT = 60_000;
const TITLES = { pass: 'passed', regression: 'regression', 'cannot-compare': 'cannot compare' };
const BADGE_COLOURS = { pass: 'brightgreen', regression: 'red', 'cannot-compare': 'yellow', error: 'lightgrey' };
const FIXED_COST = "Ids, times and paths have a fixed cost here, so a count may differ from the report's.";
const KINDS: Finding['kind'][] = ['regression', 'cannot-compare', 'improvement', 'note'];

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

export function findingList(findings: Finding[], most = Infinity): Block[] {
  const sorted = findings.toSorted((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
  const entries = sorted.slice(0, most).map((finding) => entryOf(cellName(finding), finding.message));
  return [...list(entries), ...omitted(findings.length - most, 'finding')];
}

/** A warning that applies to several cells is shown once. */
export function warningBlocks(warnings: GateWarning[], most = Infinity): Block[] {
  const entries = [...groupBy(warnings, ({ message }) => message)].map(([message, own]) =>
    entryOf(own.length > NAMED_CELLS ? counted(own.length, 'cell') : own.map(cellName).join('; '), message),
  );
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

function causeBlocks(causes: Cause[]): Block[] {
  const diffs = causes.slice(0, SHOWN_CAUSES).map(({ diff }) => diff.join('\n'));
  // A definition that grew is the same cause in every scenario, so its difference is shown once.
  const explained = diffs.flatMap((diff, index): Block[] => [
    { paragraph: causeText(causes[index] as Cause) },
    ...(diff && diffs.indexOf(diff) === index ? [{ listing: diff, language: 'diff' }] : []),
  ]);
  return titled('Causes, largest first', [...explained, ...omitted(causes.length - SHOWN_CAUSES, 'cause')]);
}

function savingBlocks({ savings = [] }: GateResult): Block[] {
  const entries = savings.map((saving) => [
    `${saving.driver}, ${saving.lossless ? 'lossless' : 'needs judgement'}, `,
    ...[savingEntry(saving)].flat(),
  ]);
  return titled('What would save tokens', list(entries));
}

function moveBlocks(moved: Cause[], heading: string): Block[] {
  const same = [...groupBy(moved, (move) => `${signed(move.tokens)} tokens: ${move.label}, ${placeText(move)}`)];
  const entries = same.slice(0, SHOWN_MOVES).map(([text, own]) => {
    const scenarios = own.map(({ scenario }) => scenario);
    return `${text}, in ${own.length > NAMED_CELLS ? counted(own.length, 'scenario') : listed(scenarios)}`;
  });
  return titled(heading, [...list(entries), ...omitted(same.length - SHOWN_MOVES, 'change')]);
}

/** When not all cells fit, those that changed are shown. */
function cellBlocks(cells: GateResult['cells'], most: number): Block[] {
  const change = ({ before = -Infinity, after = Infinity }: GateResult['cells'][number]): number =>
    Math.min(Math.abs(after - before), Number.MAX_VALUE);
  const shown = cells.length > most ? cells.toSorted((a, b) => change(b) - change(a)).slice(0, most) : cells;
  const rows = shown.map(({ scenario, driver, status, before, after }) => [
    scenario,
    driver,
    before === undefined ? '' : whole(before),
    after === undefined ? status : whole(after),
    before === undefined || after === undefined ? '' : signed(after - before),
  ]);
  return [
    ...table(['Scenario', 'Driver', 'Baseline', 'Now', 'Change'], rows, 2),
    ...omitted(cells.length - most, 'cell'),
    ...(cells.some(({ before }) => before) ? [{ paragraph: FIXED_COST }] : []),
  ];
}

function updateHint({ verdict, findings, causes }: GateResult): Block[] {
  const hasNews = findings.some(({ kind, scenario }) => kind === 'improvement' || (kind === 'note' && scenario));
  const isNeeded =
    verdict === 'pass' ? hasNews : causes.length > 0 || findings.some(({ kind }) => kind === 'cannot-compare');
  const reason = verdict === 'pass' ? 'To compare later runs with this one' : 'If the change is intended';
  return isNeeded ? [{ paragraph: [`${reason}, run the same gate command with `, { code: '--update' }, '.'] }] : [];
}

/** `most` limits the length of each list. */
export function verdictBlocks(result: GateResult, canUpdate: boolean, most = Infinity): Block[] {
  const { verdict, causes, findings, moved, warnings, cells } = result;
  return [
    { heading: `toolmeter gate: ${TITLES[verdict]}`, level: 2 },
    ...findingList(findings, most),
    ...causeBlocks(causes),
    ...savingBlocks(result),
    ...moveBlocks(moved, causes.length > 0 ? 'What else moved' : 'What moved'),
    ...warningBlocks(warnings, most),
    ...cellBlocks(cells, most),
    ...(canUpdate ? updateHint(result) : []),
  ];
}

/** The verdict as Markdown, with its lists cut until it fits in a pull-request comment. */
export function toComment(result: GateResult, canUpdate: boolean): string {
  for (let most = result.findings.length + result.warnings.length + result.cells.length; ; most >>= 1) {
    const comment = toMarkdown(verdictBlocks(result, canUpdate, most));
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
export function toBenchmarkJson({ cells }: MeasuredRun, warnings: GateWarning[]): string {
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
  return `${JSON.stringify(entries, null, 2)}\n`;
}

/** What the endpoint badge of shields.io reads. It gives the size of the definitions, which is the same in any task. */
export function toBadge(verdict: GateResult['verdict'] | 'error', cells: MeasuredRun['cells'] = []): string {
  const sizes = cells.filter(({ ranked }) => ranked).map(({ tokens }) => tokens.upfront);
  const range = [...new Set([Math.min(...sizes), Math.max(...sizes)])].map(whole).join(' to ');
  const outcome = verdict === 'pass' ? [] : [verdict === 'error' ? verdict : TITLES[verdict]];
  const message = [...(sizes.length > 0 ? [`${range} tokens up front`] : []), ...outcome].join(', ') || TITLES.pass;
  return `${JSON.stringify({ schemaVersion: 1, label: 'toolmeter', message, color: BADGE_COLOURS[verdict] })}\n`;
}
