/** Finds replies that changed as a broken tool's do, though the tool reported success. */
import { sum } from '../../base/lists.js';
import { counted, percent, whole } from '../../base/numbers.js';
import type { Cell } from '../cell.js';
import { ERROR_WORDS, MOST_ERROR_LINES } from '../count/error-reply.js';
import { exceeds, type Tolerance } from '../count/tolerance.js';
import type { Counts } from '../count/counts.js';
import { shortDiff } from '../count/text-diff.js';
import { type TextRecord, textsOf } from '../count/text-record.js';
import { cannot, type Remark } from './verdict.js';

/** A reply that loses more than this share of itself has more often broken than improved. */
export const LARGE_DROP = 0.5;
const EMPTY_VALUE = /(^|: )(\{\}|\[\]|null|"")$/;
const LONG_REPLY_TOKENS = 2000;

export interface CellPair {
  before: Counts;
  after: Counts;
  cell: Cell;
  tolerance: Tolerance;
}

/** One form of one step's reply, by part. */
type ReplyForm = Map<string, TextRecord>;

/** By step and form, as `2 text`. */
function formsOf({ steps }: Counts): Map<string, ReplyForm> {
  const forms = new Map<string, ReplyForm>();
  for (const [key, record] of Object.entries(steps)) {
    const [step, part = ''] = key.split(' ');
    const name = `${step} ${part === 'structured' ? part : 'text'}`;
    if (part !== 'request') forms.set(name, (forms.get(name) ?? new Map<string, TextRecord>()).set(part, record));
  }
  return forms;
}

const tokensOf = (form: ReplyForm): number => sum([...form.values()].map(({ tokens }) => tokens));
const linesOf = (form: ReplyForm): string[] => [...form.values()].flatMap(textsOf);

/** What is suspect about a form's change. `hasOther` says that the reply's other form is still there. */
function faultIn(
  before: ReplyForm,
  after: ReplyForm,
  { isChecked, hasOther, tolerance }: { isChecked: boolean; hasOther: boolean; tolerance: Tolerance },
): string | undefined {
  const was = tokensOf(before);
  const is = tokensOf(after);
  if (exceeds(is - was, was, tolerance)) return undefined;
  // Splitting a long reply into lines is slow, and an error that replaces one is never of its size.
  if (was > LONG_REPLY_TOKENS && !exceeds(was - is, was, tolerance)) return undefined;
  const lines = linesOf(after);
  const shrank = exceeds(was - is, was, tolerance);
  const isHollow = lines.every((line) => EMPTY_VALUE.test(line));
  // A check reads either form, so it does not notice that one of two is empty. Leaving one out is a choice.
  const isEmpty = hasOther ? after.size > 0 && isHollow && shrank : lines.length === 0 && is < was && !isChecked;
  if (isEmpty) return `is now empty, and had ${counted(was, 'token')}`;

  const added = [...after].flatMap(([part, record]) => shortDiff(before.get(part), record)).filter(isAddedLine);
  const error = added.find((line) => ERROR_WORDS.test(line));
  const isReplaced =
    lines.length <= MOST_ERROR_LINES &&
    added.length * 2 > lines.length &&
    !linesOf(before).some((line) => ERROR_WORDS.test(line));
  if (error && (isReplaced || (shrank && !isChecked))) return `now reads as an error (“${error.slice(2)}”)`;
  if (isChecked || !shrank || is >= was * (1 - LARGE_DROP)) return undefined;
  return `shrank by ${percent(1 - is / was)}, from ${whole(was)} to ${counted(is, 'token')}`;
}

function isAddedLine(line: string): boolean {
  return line.startsWith('+');
}

export function brokenReplies({ before, after, cell: { scenario }, tolerance }: CellPair): Remark[] {
  const now = formsOf(after);
  const byStep = new Map<number, Remark>();
  for (const [key, form] of formsOf(before)) {
    const step = Number.parseInt(key, 10);
    const isText = key.endsWith('text');
    const isChecked = !!scenario.checked?.includes(step - 1);
    const hasOther = now.has(`${step} ${isText ? 'structured' : 'text'}`);
    const fault = !byStep.has(step) && faultIn(form, now.get(key) ?? new Map(), { isChecked, hasOther, tolerance });
    if (!fault) continue;
    const subject = `The ${isText ? 'reply' : 'structured content'} at step ${step} (${scenario.steps[step - 1]})`;
    const advice = `Look at the reply in report.html.${isChecked ? '' : ' A "shows" on the step would check it.'}`;
    byStep.set(
      step,
      cannot(`${subject} ${fault}. ${isChecked ? '' : 'Nothing checks that step. '}${advice}`, 'accept'),
    );
  }
  return [...byStep.values()];
}
