/** Many tools report an error as an ordinary reply. That reply is short, so it would make the tool look cheap. */
import { jsonIn, objectIn } from '../../base/json.js';
import { uncoloured } from '../../base/pattern.js';
import { excerpt } from '../../base/text.js';
import { type Call, replyText, requestText } from '../../recording/call.js';
import type { ScenarioInfo, Trial } from '../../recording/format.js';

export const ERROR_WORDS = new RegExp(
  [
    String.raw`error\b|exception\b|traceback|\bfailed\b|could not|unable to|unauthori[sz]ed|forbidden|not found|denied`,
    'bad credentials|rate limit|timed out|unavailable|bad gateway|too many requests',
    String.raw`\b(ok|success): false|\b(status|code): [45]\d\d\b`,
  ].join('|'),
  'i',
);
/** An error is short. In a longer reply, such a word is more often data. */
export const MOST_ERROR_LINES = 8;
const MOST_ERROR_CHARACTERS = 2000;
const ERROR_START =
  /^\W*((\w*(error|exception)|fatal)( (code )?\d+| (\w+ing|in|while|from) [^:\n]{0,40})?:|traceback \(|(http )?[45]\d\d (unauthori[sz]ed|forbidden|not found|too many|bad |internal|service))/i;
/** A pipe hides a program's exit code, and leaves its complaint. */
const COMPLAINT = new RegExp(
  [
    String.raw`^[\w./-]+: (\w* ?error|fatal|cannot|can't|unknown|invalid|unrecognized)\b`,
    String.raw`^[\w./-]+: .*(no such file or directory|not found|permission denied|is not a \w+ command)`,
    String.raw`^npm (ERR!|error)|\n\w*Error\b.*\n +at .+:\d+:\d+`,
  ].join('|'),
  'i',
);
const NO_ERROR = /\b(0|no) (failed|error)\b|\b(failed|error)"?: ?(0|null|false|"")/gi;
/** These show what a page holds, and that may well be an error. */
const SHOWING_VERBS = ['snapshot', 'find', 'diff', 'console', 'network', 'guide'];

export interface ErrorReply {
  step: number;
  text: string;
}

function textOf(call: Call): string {
  return uncoloured((replyText(call) || (call.structured ?? '')).slice(0, MOST_ERROR_CHARACTERS + 1)).trim();
}

function isPlainError(text: string, { request }: Call): boolean {
  const { error, errors, ok, success, isError, status } = objectIn(jsonIn(text));
  const isFilled = (value: unknown): boolean => !!value && !/^(\[\]|\{\})$/.test(JSON.stringify(value));
  const hasErrors =
    Array.isArray(errors) && errors.some((each) => objectIn(each).message) && !/"data":\s*[[{]/.test(text);
  const saysSo = isFilled(error) || hasErrors || ok === false || success === false || isError === true;
  const words = text.replace(NO_ERROR, '');
  // It may have searched a log for errors.
  const isAskedFor = /error|exception|fatal/i.test(requestText(request));
  return saysSo || status === 'error' || COMPLAINT.test(words) || (!isAskedFor && ERROR_START.test(words));
}

function mentionsError(text: string): boolean {
  return text.split('\n').length <= MOST_ERROR_LINES && ERROR_WORDS.test(text.replace(NO_ERROR, ''));
}

/**
 * The first reply that reads as an error, in a step that nothing checks. A reply that only mentions one counts when
 * one of the `rivals`, which did the same task, said much more at that step and mentioned none.
 */
export function errorReplyIn({ calls }: Trial, { checked }: ScenarioInfo, rivals: Trial[]): ErrorReply | undefined {
  const isOutdone = ({ step, verb }: Call, text: string): boolean =>
    rivals.some((rival) => {
      const theirs = rival.calls.filter((call) => call.step === step && call.verb === verb).map(textOf);
      return theirs.join('').length > 2 * text.length && !theirs.some((each) => ERROR_WORDS.test(each));
    });
  const found = calls.find((call) => {
    // An error that the tool marks is one that the step asked for.
    if (call.isError || checked?.includes(call.step) || SHOWING_VERBS.includes(call.verb)) return false;
    const text = textOf(call);
    return (
      text.length <= MOST_ERROR_CHARACTERS &&
      (isPlainError(text, call) || (mentionsError(text) && isOutdone(call, text)))
    );
  });
  return found && { step: found.step, text: excerpt(textOf(found), 120) };
}
