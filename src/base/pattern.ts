/** Runs users' regular expressions. One can backtrack for hours on a short text, and no signal is heard meanwhile. */
import { stripVTControlCharacters } from 'node:util';
import { type Context, createContext, Script } from 'node:vm';
import { UserError } from './errors.js';
import { listed } from './numbers.js';

/** Far more than a linear pattern needs on a busy machine. */
const LIMIT = { baseMs: 3000, charactersPerMs: 200 };
const MOST_CHOICES = 6;

let runner: { script: Script; context: Context } | undefined;
const trusted = new Set<string>();

/** For simple patterns of our own. The limit starts a thread for each match, which costs more than the match. */
export function trustPatterns(patterns: (string | undefined)[]): void {
  for (const pattern of patterns) if (pattern) trusted.add(pattern);
}

/** With no repetition and few choices, a pattern does a bounded amount of work at each place in a text. */
function isBounded(pattern: string): boolean {
  return !/[*+{]|\\[1-9k]/.test(pattern) && pattern.split(/[?|]/).length <= MOST_CHOICES;
}

/** Runs work that matches these patterns against this text, and ends it at a time limit. */
export function limitMatching<T>(patterns: string[], text: string, work: () => T): T {
  if (patterns.every((pattern) => trusted.has(pattern) || isBounded(pattern))) return work();
  const { script, context } = (runner ??= { script: new Script('work()'), context: createContext() });
  const timeout = LIMIT.baseMs + Math.ceil(text.length / LIMIT.charactersPerMs);
  try {
    return script.runInContext(Object.assign(context, { work }), { timeout }) as T;
  } catch (error) {
    if ((error as { code?: string }).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    const which = `${patterns.length > 1 ? 'One of the patterns' : 'The pattern'} ${listed(patterns.map((each) => `/${each}/`))}`;
    throw new UserError(
      `${which} did not finish in ${Math.round(timeout / 1000)} s. Remove any repetition inside a repetition, such as (\\w+\\s?)+.`,
    );
  }
}

/** Without colour codes, which no pattern expects. */
export function uncoloured(text: string): string {
  return text.includes('\u001b') || text.includes('\u009b') ? stripVTControlCharacters(text) : text;
}

/** The first match in a reply. `^` and `$` match at each line. */
export function matchIn(text: string, pattern: string | undefined): RegExpExecArray | undefined {
  if (!pattern) return undefined;
  return limitMatching([pattern], text, () => new RegExp(pattern, 'm').exec(uncoloured(text)) ?? undefined);
}

export function matchesIn(text: string, pattern: string | undefined): RegExpExecArray[] {
  if (!pattern) return [];
  return limitMatching([pattern], text, () => [...uncoloured(text).matchAll(new RegExp(pattern, 'gm'))]);
}
