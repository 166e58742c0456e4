/**
 * Tokens of plain text for a model. Those of Claude and Gemini are estimated: the text is split as
 * `o200k_base` splits it, each piece is described by a few counts, and the counts are weighted by fitted constants.
 */

import { getOrAdd } from '../../base/lists.js';
import type { Model } from '../../spec/catalog/model.js';
import { countTokens } from '../count/text.js';
import { encodePiece } from '../count/encoders.js';
import { sumOverPieces } from '../count/pieces.js';

type Features = Record<string, number>;

/** Ranks in `o200k_base`. The rarer a token is there, the likelier a smaller vocabulary is to split it. */
const COMMON_RANK = 1000;
const RARE_SYMBOLS_RANK = 2000;
const UNCOMMON_WORD_RANK = 10_000;
const RARE_WORD_RANK = 25_000;
/** A tool list repeats these so often that an error in them does not average out. */
const SCHEMA_WORD =
  /^(type|string|object|description|[pP]roperties|required|additional|items|array|enum|default|boolean|integer|number)$/;

function occurrences(text: string, pattern: RegExp): number {
  return text.match(pattern)?.length ?? 0;
}

function latinFeatures(piece: string, ranks: number[]): Features {
  const letters = occurrences(piece, /[\p{L}\p{M}]/gu);
  const capitals = occurrences(piece, /\p{Lu}/gu);
  const rarest = ranks.reduce((highest, rank) => Math.max(highest, rank), COMMON_RANK);
  const leadStandsAlone = /^[^\p{L}\p{M}]/u.test(piece) && (ranks[0] ?? 0) < 256;
  return {
    word: 1,
    extraWordToken: Math.max(0, ranks.length - (leadStandsAlone ? 2 : 1)),
    rarity: Math.log(rarest / COMMON_RANK),
    rareWordToken: ranks.filter((rank) => rank > RARE_WORD_RANK).length,
    singleLetter: letters === 1 ? 1 : 0,
    letterPast7: Math.max(0, letters - 7),
    uncommonLetterPast3: rarest > UNCOMMON_WORD_RANK ? Math.max(0, letters - 3) : 0,
    capitalisedLetterPast3: capitals > 0 ? Math.max(0, letters - 3) : 0,
    extraCapital: Math.max(0, capitals - 1),
    underscoreBeforeWord: piece.startsWith('_') ? 1 : 0,
    schemaWord: SCHEMA_WORD.test(piece) ? 1 : 0,
    accent: letters - occurrences(piece, /[a-z]/gi),
  };
}

function wordFeatures(piece: string, ranks: number[]): Features {
  const lead = { symbolBeforeWord: /^[^ \p{L}\p{M}]/u.test(piece) ? 1 : 0 };
  const hangul = occurrences(piece, /\p{Script=Hangul}/gu);
  const kana = occurrences(piece, /[\p{Script=Hiragana}\p{Script=Katakana}ー]/gu);
  const han = occurrences(piece, /\p{Script=Han}/gu);
  if (hangul + kana + han > 0) {
    const spaceBeforeHangul = hangul > 0 && piece.startsWith(' ') ? 1 : 0;
    // A rare character takes several tokens, and letters of another script take their own.
    const otherToken = Math.max(0, ranks.length - hangul - kana - han - 1);
    return { ...lead, hangul, kana, han, spaceBeforeHangul, otherToken, eastAsianToken: ranks.length - otherToken };
  }
  if (/\p{Script=Latin}/u.test(piece)) return { ...lead, ...latinFeatures(piece, ranks) };
  return { otherToken: ranks.length };
}

function symbolFeatures(piece: string, ranks: number[]): Features {
  const lineBreak = piece.includes('\n') ? 1 : 0;
  if (/\P{ASCII}/u.test(piece)) return { lineBreak, otherToken: ranks.length };
  return {
    lineBreak,
    symbolToken: ranks.length,
    rareSymbolToken: ranks.filter((rank) => rank > RARE_SYMBOLS_RANK).length,
    bracket: occurrences(piece, /[[\]]/g),
  };
}

export function pieceFeatures(piece: string): Features {
  const ranks = encodePiece(piece);
  if (/\p{L}/u.test(piece)) return wordFeatures(piece, ranks);
  if (/\p{N}/u.test(piece)) return { number: ranks.length, digit: piece.length };
  if (/\S/.test(piece)) return symbolFeatures(piece, ranks);
  return piece.includes('\n') ? { lineBreak: ranks.length } : { spaces: ranks.length };
}

const estimators = new Map<Features, (text: string) => number>();

function estimatorFor(weights: Features): (text: string) => number {
  return sumOverPieces((piece) =>
    Object.entries(pieceFeatures(piece)).reduce((sum, [name, value]) => sum + value * (weights[name] ?? 0), 0),
  );
}

/** Not rounded, so that the many short texts of a request do not each add a rounding error. */
export function expectedTokens(text: string, model: Pick<Model, 'tokenizer'>): number {
  const { weights } = model.tokenizer;
  return weights ? getOrAdd(estimators, weights, () => estimatorFor(weights))(text) : countTokens(text);
}

export function textTokens(text: string, model: Pick<Model, 'tokenizer'>): number {
  return text === '' ? 0 : Math.max(1, Math.round(expectedTokens(text, model)));
}
