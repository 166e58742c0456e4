/** A compact record of a text, which is enough to show later what changed in it. */

import { createHash } from 'node:crypto';
import { diffArrays } from 'diff/lib/diff/array.js';
import * as z from 'zod';
import { groupBy } from '../../base/lists.js';
import { counted } from '../../base/numbers.js';
import { excerpt } from '../../base/text.js';
import { type Line, LONGEST_LINE } from './lines.js';

const LONGEST_KEPT = 400;
const MOST_HASHES = 200;
const MOST_FIELDS = 1000;
const HASH_LENGTH = 4;
const SHOWN_LINES = 8;
/** Anything that could be a part of a path, in any spelling. */
const FOLDER_NAME = /(\/|%2F|\\)[\p{L}\p{N}_. -]+\1/iu;

export const storedTextSchema = z.object({
  tokens: z.number(),
  /** A short text is kept as its lines. */
  text: z.array(z.string()).optional(),
  /** A long one is kept as hashes of its lines: the lowest, which is an unbiased sample. */
  lineHashes: z.string().optional(),
  /** For JSON, the hash of every field's path. */
  fieldHashes: z.string().optional(),
});

/** As it is stored, or with all its `lines` when it comes from a run. */
export type TextRecord = z.infer<typeof storedTextSchema> & { lines?: Line[] };

function hashOf(line: string): string {
  return createHash('sha1').update(line).digest('base64url').slice(0, HASH_LENGTH);
}

function hashesOf(texts: string[]): string[] {
  return [...new Set([...new Set(texts)].map(hashOf))].sort();
}

function splitHashes(hashes: string): string[] {
  return hashes.match(new RegExp(`.{${HASH_LENGTH}}`, 'g')) ?? [];
}

export function textsOf({ lines, text = [] }: TextRecord): string[] {
  return lines?.map((line) => line.text) ?? text;
}

function fieldHashesOf({ lines, fieldHashes }: TextRecord): string[] | undefined {
  const hashes = lines ? hashesOf(lines.flatMap(({ field }) => field ?? [])) : splitHashes(fieldHashes ?? '');
  return hashes.length > 0 && hashes.length <= MOST_FIELDS ? hashes : undefined;
}

export function hasField(record: TextRecord, field: string): boolean {
  return fieldHashesOf(record)?.includes(hashOf(field)) ?? false;
}

/** Whether `before` has a field that `after` lacks, other than these. */
export function hasLostField(before: TextRecord, after: TextRecord, others: string[]): boolean {
  const remaining = new Set([...(fieldHashesOf(after) ?? []), ...others.map(hashOf)]);
  return fieldHashesOf(before)?.some((hash) => !remaining.has(hash)) ?? false;
}

export function compactText(record: TextRecord, hashesOnly: boolean): TextRecord {
  if (!record.lines) return record;
  const { tokens } = record;
  const text = textsOf(record);
  const fieldHashes = fieldHashesOf(record)?.join('');
  // A path may be the machine's, and has no place in a file that is committed.
  const isKept = text.join('').length <= LONGEST_KEPT && !hashesOnly && !text.some((line) => FOLDER_NAME.test(line));
  return {
    tokens,
    ...(isKept ? { text } : { lineHashes: hashesOf(text).slice(0, MOST_HASHES).join('') }),
    fieldHashes,
  };
}

function changedLines(before: TextRecord, lines: string[]): { changes: string[]; sampled?: boolean } {
  if (before.lineHashes !== undefined) {
    const known = splitHashes(before.lineHashes);
    const kept = new Set(known);
    const highest = known.at(-1) ?? '';
    const sampled = known.length >= MOST_HASHES;
    const isNew = (hash: string): boolean => !kept.has(hash) && (!sampled || hash < highest);
    return { changes: [...new Set(lines)].filter((line) => isNew(hashOf(line))).map((line) => `+ ${line}`), sampled };
  }
  const old = textsOf(before);
  const changes = diffArrays(old, lines, { maxEditLength: 1000 })?.flatMap(({ added, removed, value }) =>
    added || removed ? value.map((line) => `${added ? '+' : '-'} ${line}`) : [],
  );
  const seen = new Set(old);
  return { changes: changes ?? lines.filter((line) => !seen.has(line)).map((line) => `+ ${line}`) };
}

/** A few lines of difference, each starting with + or -. New fields come first, each once. */
export function shortDiff(before: TextRecord | undefined, after: TextRecord | undefined): string[] {
  const { lines = [] } = after ?? {};
  const known = before && fieldHashesOf(before);
  const byField = groupBy(lines, ({ field }) => field ?? '');
  const newFields = new Set([...byField.keys()].filter((field) => field && known && !known.includes(hashOf(field))));
  const named = [...newFields].map((field) => {
    const own = byField.get(field) ?? [];
    return `+ ${excerpt(own[0]?.text ?? '', LONGEST_LINE)} (a new field${own.length > 1 ? `, ${own.length} times` : ''})`;
  });
  const others = lines.filter(({ field = '' }) => !newFields.has(field)).map(({ text }) => text);
  const { changes, sampled } = changedLines(before ?? { tokens: 0 }, others);
  const all = [...named, ...changes.slice(0, SHOWN_LINES).map((line) => excerpt(line, LONGEST_LINE + 2))];
  const more = named.length + changes.length - SHOWN_LINES;
  if (all.length === 0) {
    const cause =
      before?.lineHashes === undefined
        ? 'only white space, colours or the length of an id differ'
        : 'white space differs, or lines repeat or are gone';
    return [`  (no new line${sampled ? ' in a sample of them' : `: ${cause}`})`];
  }
  if (sampled && changes.length > 0) return [...all.slice(0, SHOWN_LINES), '  (from a sample of the lines)'];
  return more > 0 ? [...all.slice(0, SHOWN_LINES), `  … and ${counted(more, 'more line')}`] : all;
}
