/** Fewer tokens are a saving only if the same job was done, and all of it was counted. */
import { getOrAdd } from '../../base/lists.js';
import { counted, listed, percent, whole } from '../../base/numbers.js';
import type { Cell } from '../cell.js';
import { INSTRUCTIONS } from '../tokens/trial.js';
import { exceeds, type Tolerance } from '../tolerance.js';
import { warningsOf } from '../warnings.js';
import type { BaselineCell } from './baseline.js';
import type { Counts } from './counts.js';
import { UPFRONT } from './measures.js';
import { hasField, shortDiff } from './text-record.js';
import { cannot, type Remark, regression } from './verdict.js';

/** A reply that loses more than this share of itself has more often broken than improved. */
const LARGE_DROP = 0.5;
/** The size of audio or of an archive varies more than that of a text. */
const UNCOUNTED_TOLERANCE = { percent: 10, tokens: 0 };
const MOST_NAMED = 8;
const ERROR_WORDS =
  /error\b|exception\b|traceback|\bfailed\b|unauthori[sz]ed|forbidden|not found|denied|rate limit|timed out|unavailable|bad gateway|too many requests/i;
/** The codes of warnings that say that a part of the run was not done or not counted. */
const INCOMPLETE = new Set(
  'input-declined line-cut line-damaged line-too-long no-reply no-result-line unknown-block unknown-record'.split(' '),
);
const LOOK =
  'Look at the reply in report.html. If it is right, update the baseline; a "shows" on the step would check it.';

interface Comparison {
  before: BaselineCell;
  after: Counts;
  cell: Cell;
  tolerance: Tolerance;
}

function some(names: string[]): string {
  const more = names.length - MOST_NAMED;
  return listed([...names.slice(0, MOST_NAMED), ...(more > 0 ? [`${whole(more)} more`] : [])]);
}

function lostDefinitions({ before, after, cell }: Comparison): Remark[] {
  const now = new Map(Object.entries(UPFRONT.texts(after)));
  const earlier = Object.entries(UPFRONT.texts(before)).filter(([, { tokens }]) => tokens > 1);
  const gone = earlier.map(([name]) => name).filter((name) => !now.has(name));
  const isCalled = (name: string): boolean =>
    cell.trial.calls.some(({ request }) => request.type === 'tool' && request.name === name);
  const [called, others] = [gone.filter(isCalled), gone.filter((name) => !isCalled(name) && name !== INSTRUCTIONS)];
  const blank = earlier.flatMap(([name, record]) => {
    const current = now.get(name);
    return current && hasField(record, 'description') && !hasField(current, 'description') ? [name] : [];
  });
  return [
    called.length > 0 &&
      regression(`The scenario calls ${some(called)}, which the server no longer lists, so no model could.`),
    others.length > 0 && cannot(`The server no longer lists ${some(others)}, so its smaller size is not a saving.`),
    gone.includes(INSTRUCTIONS) && cannot('The instructions are now empty, which is not a saving.'),
    blank.length > 0 && cannot(`The description of ${some(blank)} is now empty, which is not a saving.`),
  ].filter((remark) => remark !== false);
}

/** The tokens of each step's reply, by step and form, as `2 text`, with the keys of its parts. */
function repliesOf({ steps }: Counts): Map<string, { tokens: number; keys: string[] }> {
  const replies = new Map<string, { tokens: number; keys: string[] }>();
  for (const [key, { tokens }] of Object.entries(steps)) {
    const [step, part] = key.split(' ');
    if (part === 'request') continue;
    const reply = getOrAdd(replies, `${step} ${part === 'structured' ? part : 'text'}`, () => ({
      tokens: 0,
      keys: [],
    }));
    reply.tokens += tokens;
    reply.keys.push(key);
  }
  return replies;
}

function suspectDrops({ before, after, cell, tolerance }: Comparison): Remark[] {
  const [{ scenario }, now] = [cell, repliesOf(after)];
  const byStep = new Map<number, Remark>();
  for (const [key, { tokens: was }] of repliesOf(before)) {
    const [step, form] = [Number.parseInt(key, 10), key.endsWith('text') ? 'reply' : 'structured content'];
    const { tokens: is = 0, keys = [] } = now.get(key) ?? {};
    if (is >= was || byStep.has(step) || scenario.checked?.includes(step - 1)) continue;
    const texts = keys.flatMap((each) => after.steps[each]?.lines ?? []);
    const isEmpty = texts.length === 0 && !now.has(`${step} ${form === 'reply' ? 'structured' : 'text'}`);
    if (!isEmpty && !exceeds(was - is, was, tolerance)) continue;
    const added = keys
      .flatMap((each) => shortDiff(before.steps[each], after.steps[each]))
      .filter((line) => line.startsWith('+'));
    const error = added.find((line) => ERROR_WORDS.test(line));
    const drop = `shrank by ${percent(1 - is / was)}, from ${whole(was)} to ${counted(is, 'token')}`;
    const what = isEmpty
      ? `is now empty, and had ${counted(was, 'token')}`
      : error
        ? `${drop}, and reads as an error (“${error.slice(2)}”)`
        : drop;
    if (isEmpty || error || is < was * (1 - LARGE_DROP))
      byStep.set(
        step,
        cannot(`The ${form} at step ${step} (${scenario.steps[step - 1]}) ${what}. Nothing checks that step. ${LOOK}`),
      );
  }
  return [...byStep.values()];
}

/** A real agent takes other steps each time, so only the whole can be compared. Nothing checks an imported run. */
function suspectRun({ before, after, cell }: Comparison): Remark[] {
  if (cell.agent?.run.live || after.taskTokens >= before.taskTokens * (1 - LARGE_DROP)) return [];
  return [cannot('The run is less than half its earlier size, and nothing checks that it did its task.')];
}

function uncounted({ before, after, cell, tolerance }: Comparison): Remark[] {
  const [was, is] = [before.uncountedBytes ?? 0, after.uncountedBytes ?? 0];
  const shrank = exceeds(before.taskTokens - after.taskTokens, before.taskTokens, tolerance);
  // Format 1 did not keep this size, so there only a drop in tokens shows that something has moved into it.
  if (exceeds(is - was, was, UNCOUNTED_TOLERANCE) && (!before.rules || shrank))
    return [cannot(`Its replies hold ${counted(is, 'byte')} that cannot be counted in tokens, up from ${whole(was)}.`)];
  const gap = shrank && warningsOf(cell).find(({ code }) => INCOMPLETE.has(code));
  return gap ? [cannot(`It has fewer tokens, but not all of it was done or counted. ${gap.message}`)] : [];
}

/** Why the cell's size cannot be taken at face value. It is empty when it can. */
export function checkEarned(comparison: Comparison): Remark[] {
  const drops = comparison.cell.agent ? suspectRun(comparison) : suspectDrops(comparison);
  return [...lostDefinitions(comparison), ...drops, ...uncounted(comparison)];
}
