/** Puts values into a line for a shell, so that none of them can become its syntax. */
import { shellWord } from './shell-words.js';

/** After these, quotes follow other rules, or a value would be read a second time. */
const OTHER_RULES = /^(`|<<|\$[{'"[]|\$?\(\(|\[\[)/;

type Quote = '' | "'" | '"';

/** The quote that is open at the end of a line's start. Undefined where no quoting is known to be safe. */
function quoteAfter(start: string): Quote | undefined {
  let quote: Quote = '';
  for (let at = 0; at < start.length; at++) {
    const char = start[at] as string;
    if (quote === "'") quote = char === "'" ? '' : quote;
    else if (char === '\\' || char === '$') {
      const rest = start.slice(at, at + 3);
      const isOdd = quote === '"' ? /^\$[({[]/.test(rest) : OTHER_RULES.test(rest);
      if (rest.length === 1 || isOdd) return undefined;
      if (char === '\\') at++;
    } else if (char === '`' || (!quote && OTHER_RULES.test(start.slice(at, at + 2)))) return undefined;
    // bash reads the index of an array as arithmetic.
    else if (!quote && char === '[' && /\w/.test(start[at - 1] ?? '') && !start.includes(']', at)) return undefined;
    else if (char === '"') quote = quote ? '' : '"';
    else if (!quote && char === "'") quote = "'";
    else if (!quote && char === '#' && /^[\s;&|()<>]?$/.test(start[at - 1] ?? '')) {
      at = start.indexOf('\n', at);
      if (at < 0) return undefined;
    }
  }
  return quote;
}

export function isUnquoted(start: string): boolean {
  return quoteAfter(start) === '';
}

const QUOTED: Record<Quote, (value: string) => string> = {
  '': shellWord,
  "'": (value) => value.replaceAll("'", String.raw`'\''`),
  '"': (value) => value.replace(/["$`\\]/g, '\\$&'),
};

export const UNSAFE_PLACE =
  'cannot be quoted safely after a backquote, a here-document, a comment, the [ of an array, or a $ that starts more than a name. Put it earlier in the line, or use a script.';

/** `value` as it must be written after `start`. A list is several words. Undefined where that cannot be done safely. */
export function quotedAfter(start: string, value: string | string[]): string | undefined {
  const quote = quoteAfter(start);
  return quote === undefined ? undefined : [value].flat().map(QUOTED[quote]).join(' ');
}
