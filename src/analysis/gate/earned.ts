/** Fewer tokens are a saving only if the same job was done, and all of it was counted. */
import { counted, listedUpTo, whole } from '../../base/numbers.js';
import { INSTRUCTIONS } from '../../recording/call.js';
import { UPFRONT } from '../count/measures.js';
import { hasField, hasLostField, type TextRecord } from '../count/text-record.js';
import { exceeds } from '../count/tolerance.js';
import { brokenReplies, type CellPair, LARGE_DROP } from './broken-replies.js';
import { cannot, regression, type Remark } from './verdict.js';

/** The size of audio or of an archive varies more than that of a text. */
const UNCOUNTED_TOLERANCE = { percent: 10, tokens: 0 };
const MOST_NAMED = 8;
/** The codes of warnings that say that a part of the run was not done or not counted. */
const INCOMPLETE = new Set(
  'input-declined page-unsettled line-cut line-damaged line-too-long no-reply no-result-line unknown-block unknown-record'.split(
    ' ',
  ),
);
/** Keys of a schema that are no parameter. */
const SCHEMA_KEYS = '$schema title description properties required additionalProperties'.split(' ');

function doubted(message: string): Remark {
  return cannot(message, 'accept');
}

function some(names: string[]): string {
  return listedUpTo(MOST_NAMED, names);
}

export function lostDefinitions({ before, after, cell }: CellPair): Remark[] {
  const now = new Map(Object.entries(UPFRONT.texts(after)));
  const earlier = Object.entries(UPFRONT.texts(before)).filter(([, { tokens }]) => tokens > 1);
  const gone = earlier.map(([name]) => name).filter((name) => !now.has(name));
  const isCalled = (name: string): boolean =>
    cell.trial.calls.some(({ request }) => request.type === 'tool' && request.name === name);
  const called = gone.filter(isCalled);
  const others = gone.filter((name) => !isCalled(name) && name !== INSTRUCTIONS);
  const having = (isLost: (was: TextRecord, is: TextRecord) => boolean): string[] =>
    earlier.flatMap(([name, record]) => (now.has(name) && isLost(record, now.get(name) as TextRecord) ? [name] : []));
  const blank = having((was, is) => hasField(was, 'description') && !hasField(is, 'description'));
  const bare = having(
    (was, is) =>
      is.tokens < was.tokens &&
      !is.lines?.some(({ field }) => field?.startsWith('input_schema.properties.')) &&
      hasLostField(was, is, ['description', ...SCHEMA_KEYS.map((key) => `input_schema.${key}`)]),
  );
  return [
    called.length > 0 &&
      regression(`The scenario calls ${some(called)}, which the server no longer lists, so no model could.`, 'repair'),
    others.length > 0 && doubted(`The server no longer lists ${some(others)}, so its smaller size is not a saving.`),
    gone.includes(INSTRUCTIONS) && doubted('The instructions are now empty, which is not a saving.'),
    blank.length > 0 && doubted(`The description of ${some(blank)} is now empty, which is not a saving.`),
    bare.length > 0 && doubted(`There are no parameters left in ${some(bare)}, which is not a saving.`),
  ].filter((remark) => remark !== false);
}

/** A real agent takes other steps each time, so only the whole can be compared. Nothing checks an imported run. */
function suspectRun({ before, after, cell }: CellPair): Remark[] {
  if (cell.agent?.run.live || after.taskTokens >= before.taskTokens * (1 - LARGE_DROP)) return [];
  return [doubted('The run is less than half its earlier size, and nothing checks that it did its task.')];
}

function uncounted({ before, after, cell, tolerance }: CellPair): Remark[] {
  const was = before.uncountedBytes ?? 0;
  const is = after.uncountedBytes ?? 0;
  const shrank = exceeds(before.taskTokens - after.taskTokens, before.taskTokens, tolerance);
  if (exceeds(is - was, was, UNCOUNTED_TOLERANCE))
    return [
      doubted(`Its replies hold ${counted(is, 'byte')} that cannot be counted in tokens, up from ${whole(was)}.`),
    ];
  const gap = shrank && cell.warnings.find(({ code }) => INCOMPLETE.has(code));
  return gap ? [doubted(`It has fewer tokens, but not all of it was done or counted. ${gap.message}`)] : [];
}

/** Why the cell's size cannot be taken at face value. It is empty when it can. */
export function checkEarned(comparison: CellPair): Remark[] {
  const drops = comparison.cell.agent ? suspectRun(comparison) : brokenReplies(comparison);
  return [...lostDefinitions(comparison), ...drops, ...uncounted(comparison)];
}
