/**
 * The tokens of one piece of text in `o200k_base`. js-tiktoken is the reference, and counts a run of ordinary size. It is
 * quadratic in a piece's length, so a run with long pieces, or with very many, goes on with merge.ts.
 */
import { Tiktoken } from 'js-tiktoken/lite';
import { mergeBytes } from './merge.js';
import { vocabulary } from './vocabulary.js';

/** Squared bytes that js-tiktoken merges in about a tenth of a second. */
const REFERENCE_BUDGET = 60_000;
/** js-tiktoken splits its input first, which is a single piece already. */
const WHOLE_TEXT = '[^]+';

/** js-tiktoken takes a second to decode 200,000 tokens, so it is given only those that the piece contains. */
export function mergeByReference(bytes: Buffer): number[] {
  const lines: string[] = [];
  for (let from = 0; from < bytes.length; from++) {
    for (let to = from + 1; to <= bytes.length; to++) {
      const token = bytes.toString('base64', from, to);
      const rank = vocabulary().rankOf(token);
      if (rank !== undefined) lines.push(`! ${rank} ${token}`);
    }
  }
  const encoder = new Tiktoken({ pat_str: WHOLE_TEXT, special_tokens: {}, bpe_ranks: lines.join('\n') });
  return encoder.encode(bytes.toString(), [], []);
}

let budget = REFERENCE_BUDGET;

/** Gives the ranks of a piece's tokens. */
export function encodePiece(piece: string): number[] {
  const bytes = Buffer.from(piece);
  const whole = vocabulary().rankOf(bytes.toString('base64'));
  if (whole !== undefined) return [whole];
  budget -= bytes.length ** 2;
  return budget >= 0 ? mergeByReference(bytes) : mergeBytes(bytes);
}
