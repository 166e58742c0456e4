/**
 * The tokens of one piece of text in `o200k_base`, by whichever of two libraries is cheaper.
 *
 * js-tiktoken is the reference and starts quickly here, but is quadratic in a piece's length. gpt-tokenizer merges
 * fast and takes longer to load. So js-tiktoken counts until it has spent about what that load would cost.
 */
import { createRequire } from 'node:module';
import type { BytePairEncodingCore, RawBytePairRanks } from 'gpt-tokenizer/BytePairEncodingCore';
import { Tiktoken, type TiktokenBPE } from 'js-tiktoken/lite';
import { getOrAdd } from '../../base/lists.js';

/** Gives the ranks of a piece's tokens. A lower rank is a more common token. */
export type PieceEncoder = (piece: string) => number[];

/** Squared bytes that js-tiktoken merges in about the time that gpt-tokenizer takes to load. */
const REFERENCE_BUDGET = 600_000;
/** Both libraries split their input first; it is a single piece already. */
const WHOLE_TEXT = '[^]+';

/** scripts/bundle.js writes the two files that this loads. */
const load = createRequire(import.meta.url);

/** scripts/bundle/vocabulary.js describes the groups. */
type Vocabulary = Omit<TiktokenBPE, 'bpe_ranks'> & { prefixLength: number; groups: Record<string, string | undefined> };

export function encoding(): Vocabulary {
  return load('#o200k_base') as Vocabulary;
}

export function rankOf(base64: string, { prefixLength, groups }: Vocabulary): number | undefined {
  const group = groups[base64.slice(0, prefixLength)] ?? '';
  const at = group.indexOf(` ${base64}:`);
  return at < 0 ? undefined : Number(group.slice(at + base64.length + 2, group.indexOf(' ', at + 1)));
}

/**
 * js-tiktoken's constructor takes a second to decode 200,000 tokens, of which a run needs a few thousand.
 * This one starts empty, and its table looks a token up in the undecoded list when asked.
 */
export function referenceEncoder(): PieceEncoder {
  const vocabulary = encoding();
  const asked = new Map<string, number | null>();
  const lookUp = (bytes: string): number | null =>
    rankOf(Buffer.from(bytes.split(',').map(Number)).toString('base64'), vocabulary) ?? null;
  const rankMap = { get: (bytes: string) => getOrAdd(asked, bytes, () => lookUp(bytes)) };
  const empty = new Tiktoken({ pat_str: WHOLE_TEXT, special_tokens: vocabulary.special_tokens, bpe_ranks: '' });
  const encoder = Object.assign(empty, { rankMap });
  return (piece) => encoder.encode(piece, [], []);
}

/** Only the merging is gpt-tokenizer's: its own splitting differs from the reference's at U+0085, U+FEFF and "ſ". */
export function bulkEncoder(): PieceEncoder {
  const library = load('#gpt-tokenizer') as {
    BytePairEncodingCore: typeof BytePairEncodingCore;
    ranks: RawBytePairRanks;
  };
  const core = new library.BytePairEncodingCore({
    bytePairRankDecoder: library.ranks,
    tokenSplitRegex: new RegExp(WHOLE_TEXT, 'g'),
    mergeCacheSize: 0,
  });
  // The reference sees UTF-8, in which half a surrogate pair has become U+FFFD.
  return (piece) => core.encodeNative(piece.replace(/\p{Surrogate}/gu, '\uFFFD'));
}

let encode: PieceEncoder | undefined;
let budget = REFERENCE_BUDGET;

export function encodePiece(piece: string): number[] {
  if (budget >= 0) {
    budget -= Buffer.byteLength(piece) ** 2;
    if (budget < 0) encode = bulkEncoder();
  }
  encode ??= referenceEncoder();
  return encode(piece);
}
