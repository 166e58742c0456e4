/** A scenario's `volatile` patterns for the lines that changed, so that a user need not write them. */
import escapeRegExp from 'escape-string-regexp';
import { groupBy, largest } from '../../base/lists.js';
import type { Line } from '../count/lines.js';
import { lineChanges } from '../count/text-diff.js';
import type { TextRecord } from '../count/text-record.js';

const MOST_PATTERNS = 3;
const MOST_LINES = 50;
/** Enough to tell one kind of line from another, and few enough to fit every row. */
const ANCHOR_WORDS = 2;
const WILDCARD = /<folder>|<port>|…|\d/;
const JSON_STRING = String.raw`"(?:[^"\\]|\\.)*"`;

/** A diff shows a folder and a ref by stand-ins, and any white space as one space. */
function patternOfWords(words: string[]): string {
  const patterns = words.map((word) => (WILDCARD.test(word) ? String.raw`\S+` : escapeRegExp(word)));
  return patterns.join(String.raw`\s+`).replaceAll(String.raw`\x2d`, '-');
}

/** Some word is matched as it is, and not by a wildcard. */
function isTelling(words: string[]): boolean {
  return words.some((word) => /\p{L}/u.test(word) && !WILDCARD.test(word));
}

function wordsOf({ text, seen = text }: Line): string[] {
  return seen.split(' ');
}

function sharedStart(words: string[], others: string[]): string[] {
  const isSame = (word: string, other = ''): boolean => word.replace(/\d+/g, '0') === other.replace(/\d+/g, '0');
  const end = words.findIndex((word, index) => !isSame(word, others[index]));
  return words.slice(0, end < 0 ? words.length : end);
}

function fieldPattern(field: string, { text, seen = text }: Line): string | undefined {
  const [, name, list] = /([^.[\]*]+)((?:\[\])*)$/.exec(field) ?? [];
  const isNumber = /^-?[\d.]+$|^(true|false|null)$/.test(seen.slice(seen.indexOf(': ') + 2));
  const value = list ? String.raw`\[[^\]]*\]` : isNumber ? String.raw`[^,}\]\s]+` : JSON_STRING;
  return name && String.raw`"${escapeRegExp(name)}":\s*${value}`;
}

/** From the words that a line shares with its earlier self, or else from its label, or else from the line above. */
function linePattern(line: Line, earlier: Line[], above: Line | undefined): string | undefined {
  const words = wordsOf(line);
  const sizeOf = (other: Line): number => sharedStart(words, wordsOf(other)).length;
  const partner = largest(earlier, sizeOf);
  const others = partner ? wordsOf(partner) : [];
  const label = words.slice(0, words.findIndex((word) => word.endsWith(':')) + 1);
  const start = partner && sizeOf(partner) > 0 ? sharedStart(words, others) : label;
  const anchor = start.slice(-ANCHOR_WORDS);
  const [stop] = sharedStart(
    words.slice(start.length).toReversed(),
    others.slice(start.length).toReversed(),
  ).toReversed();
  const rest = stop ? String.raw`.*?\s${patternOfWords([stop])}` : '.*';
  if (isTelling(anchor)) return patternOfWords(anchor) + rest;
  const heading = above ? wordsOf(above).slice(-ANCHOR_WORDS) : [];
  return isTelling(heading) ? String.raw`(?<=${patternOfWords(heading)}\s*\n).*` : undefined;
}

/** Those for the most lines come first. */
export function volatilePatterns(before: TextRecord | undefined, after: TextRecord | undefined): string[] {
  const { added, removed, newFields } = lineChanges(before, after);
  const lines = after?.lines ?? [];
  const changed = [...added, ...newFields.flat()];
  const steadyAbove = (line: Line): Line | undefined => {
    const above = lines[lines.findIndex(({ text }) => text === line.text) - 1];
    return changed.some(({ text }) => text === above?.text) ? undefined : above;
  };
  const patterns = changed
    .slice(0, MOST_LINES)
    .flatMap(
      (line) =>
        (line.field
          ? fieldPattern(line.field, line)
          : linePattern(line, removed.slice(0, MOST_LINES), steadyAbove(line))) ?? [],
    );
  const ranked = [...groupBy(patterns, (pattern) => pattern)].sort(([, a], [, b]) => b.length - a.length);
  // A pattern that mostly matches lines which did not change would hide their growth.
  const texts = new Set(changed.map(({ text }) => text));
  const others = lines.filter(({ text, field }) => !field && !texts.has(text)).map(({ text, seen = text }) => seen);
  const isNarrow = ([pattern, own]: [string, string[]]): boolean =>
    (others.join('\n').match(new RegExp(pattern, 'gm'))?.length ?? 0) <=
    Math.max(own.length, changed.length - MOST_LINES);
  return ranked
    .filter(isNarrow)
    .slice(0, MOST_PATTERNS)
    .map(([pattern]) => pattern);
}

/** In YAML's single quotes, a backslash is only a backslash. */
export function volatileLine(patterns: string[]): string {
  return `volatile: [${[...new Set(patterns)].map((pattern) => `'${pattern.replaceAll("'", "''")}'`).join(', ')}]`;
}
