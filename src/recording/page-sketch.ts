/** A few bytes that tell whether two trials met much the same page, whichever tool read it. */
import { createHash } from 'node:crypto';
import * as z from 'zod';

const KEPT_HASHES = 24;

export const pageSketchSchema = z.object({
  /** The index of the step that met the page. */
  step: z.number(),
  /** The length of its text, without white space. */
  characters: z.number(),
  /** The lowest hashes of its words, which are an unbiased sample of them. */
  words: z.array(z.number()),
});
export type PageSketch = z.infer<typeof pageSketchSchema>;

export function sketchOf(step: number, text: string): PageSketch {
  // A word with a digit in it is often an id or a time.
  const words = new Set(text.toLowerCase().match(/(?<![\p{L}\p{N}])\p{L}{2,}(?![\p{L}\p{N}])/gu));
  const hashes = [...words].map((word) => createHash('sha1').update(word).digest().readUInt16BE());
  const lowest = [...new Set(hashes)].sort((a, b) => a - b).slice(0, KEPT_HASHES);
  return { step, characters: text.replace(/\s+/g, '').length, words: lowest };
}

/** An estimate of the share of their words that both pages have, from 0 to 1. */
export function sharedWords(first: PageSketch, second: PageSketch): number {
  const sample = [...new Set([...first.words, ...second.words])].sort((a, b) => a - b).slice(0, KEPT_HASHES);
  const shared = sample.filter((hash) => first.words.includes(hash) && second.words.includes(hash));
  return sample.length > 0 ? shared.length / sample.length : 1;
}
