/** A compact record of a text, which is enough to show later what changed in it. */

import { createHash } from 'node:crypto';
import { diffArrays } from 'diff';
import * as z from 'zod';
import { counted } from '../../base/numbers.js';
import { excerpt } from '../../base/text.js';

const LONGEST_KEPT = 400;
const MOST_HASHES = 200;
const HASH_LENGTH = 4;
const SHOWN_LINES = 8;

/** A short text is kept as lines. A long one is kept as hashes of its lines: the lowest, which is an unbiased sample. */
export const textRecordShape = { text: z.array(z.string()).optional(), lineHashes: z.string().optional() };
export type TextRecord = z.infer<z.ZodObject<typeof textRecordShape>>;

function hashOf(line: string): string {
  return createHash('sha1').update(line).digest('base64url').slice(0, HASH_LENGTH);
}

export function compactText({ text = [] }: TextRecord, hashesOnly: boolean): TextRecord {
  // A path of this machine has no place in a file that is committed.
  const holdsPath = text.some((line) =>
    /(?<![\w.:/>*-])\/(home|Users|root|tmp|private|var|opt|usr|mnt|work\w*)\/|file:\/\//.test(line),
  );
  if (text.join('').length <= LONGEST_KEPT && !holdsPath && !hashesOnly) return { text };
  return { lineHashes: [...new Set([...new Set(text)].map(hashOf))].sort().slice(0, MOST_HASHES).join('') };
}

function shown(lines: string[], more = lines.length - SHOWN_LINES): string[] {
  const cut = lines.slice(0, SHOWN_LINES).map((line) => `${line[0]} ${excerpt(line.slice(1), 140)}`);
  return more > 0 ? [...cut, `  … and ${counted(more, 'more line')}`] : cut;
}

function againstHashes(lineHashes: string, lines: string[]): string[] {
  const known = lineHashes.match(new RegExp(`.{${HASH_LENGTH}}`, 'g')) ?? [];
  const sampled = known.length >= MOST_HASHES;
  const [kept, highest] = [new Set(known), known.at(-1) ?? ''];
  const hashes = new Map([...new Set(lines)].map((line) => [line, hashOf(line)]));
  const added = [...hashes]
    .filter(([, hash]) => !kept.has(hash) && (!sampled || hash < highest))
    .map(([line]) => `+${line}`);
  if (added.length === 0)
    return [`  (no new line${sampled ? ' in a sample of them' : ': lines that were there now repeat more'})`];
  return sampled ? [...shown(added, 0), '  (from a sample of the lines)'] : shown(added);
}

/** A few lines of difference, each starting with + or -. */
export function shortDiff(before: TextRecord | undefined, { text: lines = [] }: TextRecord): string[] {
  if (before?.lineHashes !== undefined) return againstHashes(before.lineHashes, lines);
  const old = before?.text ?? [];
  const changes = diffArrays(old, lines, { maxEditLength: 1000 });
  if (changes)
    return shown(
      changes.flatMap(({ added, removed, value }) =>
        added || removed ? value.map((line) => (added ? '+' : '-') + line) : [],
      ),
    );
  const seen = new Set(old);
  return shown(lines.filter((line) => !seen.has(line)).map((line) => `+${line}`));
}
