/** A compact record of a text: its exact count, and enough to show later what changed in it. */
import * as z from 'zod';
import { hashesOf, hashOf, splitHashes } from './hashes.js';
import type { Line } from './lines.js';
import { valueGroupSchema } from './value-groups.js';

const LONGEST_KEPT = 400;
const MOST_HASHES = 5000;
const MOST_FIELDS = 1000;
/** Anything that could be a part of a path, in any spelling. */
const FOLDER_NAME = /(\/|%2F|\\)[\p{L}\p{N}_. -]+\1/iu;

export const storedTextSchema = z.object({
  tokens: z.number(),
  /** How many of those are volatile or incidental. */
  ignored: z.number().optional(),
  /** A short text is kept as its lines. */
  text: z.array(z.string()).optional(),
  /** A long one is kept as hashes of its lines, each with and without its numbers. */
  lineHashes: z.string().optional(),
  /** Only the lowest of those hashes are kept. */
  sampled: z.boolean().optional(),
  /** For JSON, the hash of every field's path. */
  fieldHashes: z.string().optional(),
  values: z.record(z.string(), valueGroupSchema).optional(),
  /** Which values differed between rounds, by group. It is absent when there was one round. */
  varying: z.record(z.string(), z.string()).optional(),
});

/** As it is stored, or with all its `lines` when it comes from a run. */
export type TextRecord = z.infer<typeof storedTextSchema> & { lines?: Line[] };

export function textsOf({ lines, text = [] }: TextRecord): string[] {
  return lines?.map((line) => line.text) ?? text;
}

export function withoutNumbers(line: string): string {
  return line.replace(/\d+(?:\.\d+)?/g, '#');
}

export function fieldHashesOf({ lines, fieldHashes }: TextRecord): string[] | undefined {
  const hashes = lines ? hashesOf(lines.flatMap(({ field }) => field ?? [])) : splitHashes(fieldHashes);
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

export function lineHashesOf(texts: string[]): string[] {
  return hashesOf([...texts, ...texts.map(withoutNumbers)]);
}

export function compactText(record: TextRecord, hashesOnly: boolean): TextRecord {
  if (!record.lines) return record;
  const { tokens, ignored, values, varying } = record;
  const text = textsOf(record);
  // A path may be the machine's, and beside an id may stand more of it. Neither belongs in a file that is committed.
  const isKept =
    text.join('').length <= LONGEST_KEPT &&
    !hashesOnly &&
    !text.some((line) => FOLDER_NAME.test(line) || line.includes('<id of '));
  const hashes = isKept ? [] : lineHashesOf(text);
  const hasValues = Object.keys(values ?? {}).length > 0;
  return {
    tokens,
    ignored: ignored || undefined,
    ...(isKept ? { text } : { lineHashes: hashes.slice(0, MOST_HASHES).join('') }),
    sampled: hashes.length > MOST_HASHES || undefined,
    fieldHashes: fieldHashesOf(record)?.join(''),
    ...(hasValues && { values, varying }),
  };
}
