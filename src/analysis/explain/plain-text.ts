/** What would make replies in plain text smaller. Layout and colour can carry meaning, so none of it is lossless. */
import { uncoloured } from '../../base/pattern.js';
import type { Call } from '../../recording/call.js';
import { countTokens } from '../count/text.js';
import { callsIn, type Change, type Finder, inCalls, sourceOf, Tally, withSegments } from './change.js';
import { mayBeFileText } from './file-text.js';
import { jsonSpanIn } from './json-text.js';

const FEWEST_LINES = 3;
const SHORTEST_REPEATED = 20;
/** A line that only draws, as `+----+----+` does. */
const RULE = /^[\s|+:=\-\u2500-\u257f]*$/;
/** A branch of a tree, whose lines and spaces are its indentation. */
const BRANCH = /^[\s│|]*([├└][─┬]+|[+`|]--) \S/;
const UPRIGHT = /[|│┃║]/;
const PROGRESS = /\d%|\b\d+\/\d+\b|[\u2800-\u28ff█▉▊▌░▒▓]|\[[=#]+>? *\]/;
const PROGRESS_WORD = /progress|\b(?!pending)[a-z]{3,}ing\b|\bETA\b|[\u2800-\u28ff█░]|\[[=#]+>? *\]/i;

type LinesEdit = (lines: string[]) => string[];

function textFinder(edit: LinesEdit, kind: string, what: string, advice: string): Finder {
  return (evidence): Change[] => {
    const sources = new Tally();
    const edited = (call: Call): Call =>
      withSegments(call, evidence.syntax, ({ part, text }) => {
        if (part !== 'other' || isMostlyJson(text) || mayBeFileText(call)) return text;
        const shorter = edit(text.split('\n')).join('\n');
        if (shorter !== text) sources.add(sourceOf(call), countTokens(text) - countTokens(shorter));
        return shorter;
      });
    const known = new Map(callsIn(evidence).map((call) => [call, edited(call)]));
    const subject = `${what} in the replies of ${sources.text}`;
    const apply = inCalls((call) => known.get(call) ?? edited(call));
    return sources.text ? [{ kind, subject, advice, lossless: false, apply }] : [];
  };
}

function isMostlyJson(text: string): boolean {
  return /^\s*[[{].*[\]}]\s*\n\s*[[{]/.test(text) || (jsonSpanIn(text)?.json.length ?? 0) > text.length / 2;
}

/** What a terminal shows at the end: the last state of a line that was written over, and of a run of progress lines. */
function withoutProgress(lines: string[]): string[] {
  const last = lines.map((line) => line.slice(line.lastIndexOf('\r', line.length - 2) + 1));
  const shapes = last.map((line) =>
    PROGRESS.test(line) && PROGRESS_WORD.test(line) && !UPRIGHT.test(line.replace(/\|[█░▒▓▉▊▌ ]+\|/, ''))
      ? line.replace(/[^\p{L}]+/gu, ' ').replace(/\b[kKMG]i?B\b/g, '')
      : undefined,
  );
  return last.filter((_, index) => shapes[index] === undefined || shapes[index] !== shapes[index + 1]);
}

/** Rows of a table may be equal and still be data, so they stay. */
function withoutRepeats(lines: string[]): string[] {
  const counts = new Map<string, number>();
  for (const line of lines.filter((each) => each.trim().length >= SHORTEST_REPEATED && !/[|│\t]|^\s/.test(each)))
    if (!RULE.test(line) && line.includes(' ')) counts.set(line, (counts.get(line) ?? 0) + 1);
  const said = new Set<string>();
  return lines.flatMap((line) => {
    const count = counts.get(line) ?? 0;
    if (count < FEWEST_LINES) return line;
    if (said.has(line)) return [];
    said.add(line);
    return `${line} (${count} times)`;
  });
}

function withoutBorders(lines: string[]): string[] {
  if (lines.some((line) => BRANCH.test(line))) return lines;
  if (lines.filter((line) => UPRIGHT.test(line)).length < FEWEST_LINES) return lines;
  return lines
    .filter((line) => !(RULE.test(line) && /[=\-\u2500-\u257f]{2}/.test(line)))
    .map((line) => line.replace(/^\s*[|│┃║](.*)[|│┃║]\s*$/, '$1').replace(/[│┃║]/g, '|'));
}

/** Indentation stays, since it shows what belongs to what. Two spaces still part two columns. */
function withoutPadding(lines: string[]): string[] {
  if (lines.some((line) => BRANCH.test(line))) return lines;
  const isTable = lines.filter((line) => line.includes('|')).length >= FEWEST_LINES;
  return lines.map((line) => {
    const text = line.trim();
    if (isTable && line.includes('|'))
      return text
        .split('|')
        .map((cell) => cell.trim())
        .join('|');
    return text && line.slice(0, line.indexOf(text)) + text.replace(/ {3,}/g, '  ');
  });
}

export const OF_PLAIN_TEXT: Finder[] = [
  textFinder(
    (lines) => lines.map(uncoloured),
    'colour-codes',
    'Colour codes',
    'Print no colours when the output is not a terminal. Say in words whatever only a colour says.',
  ),
  textFinder(
    withoutProgress,
    'progress-lines',
    'Progress lines',
    'Print only the last state when the output is not a terminal.',
  ),
  textFinder(
    withoutRepeats,
    'repeated-lines',
    'Repeated lines',
    'Print such a line once, with its count, if its place does not matter.',
  ),
  textFinder(
    withoutBorders,
    'table-borders',
    'Table borders',
    'Draw no frame and no rules. Keep one | between two columns.',
  ),
  textFinder(
    withoutPadding,
    'padding',
    'Padding',
    'Do not line columns up. Put no space around a |, at most two between other columns, and none at the end of a line.',
  ),
];
