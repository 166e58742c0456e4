import fc from 'fast-check';
import { Tiktoken } from 'js-tiktoken/lite';
import o200k from 'js-tiktoken/ranks/o200k_base';
import { describe, expect, test, vi } from 'vitest';
import { countTokens } from '../../../src/analysis/count/text.js';
import { mergeByReference } from '../../../src/analysis/count/encoders.js';
import { mergeBytes } from '../../../src/analysis/count/merge.js';
import { piecesOf, sumOverPieces } from '../../../src/analysis/count/pieces.js';
import { vocabulary } from '../../../src/analysis/count/vocabulary.js';

const reference = new Tiktoken(o200k);
const encode = (text: string) => reference.encode(text, [], []);

// Each sits at an edge of the splitting pattern, or where tokenizers are known to disagree.
const FRAGMENTS = [
  [' ', '  ', '\n', '\r\n', '\t', '\u00a0', '\u0085', '\ufeff', '\u2028', '\u3000', '\u1680'],
  ['a', 'the', 'Button', 'URL', "'s", "'LL", "'ſ", 'é', '\u0301', '로그인', '日本語', '😀', '\ud83d', '\udc00'],
  ['1', '2024', '٣', '²', '/', '-', '"', ':', '[ref=e', ']', '\0', '<|endoftext|>'],
].flat();
const text = fc.oneof(
  fc.array(fc.constantFrom(...FRAGMENTS), { maxLength: 30, size: 'max' }).map((parts) => parts.join('')),
  fc.string({ unit: 'binary' }),
  fc.string({ unit: 'grapheme' }),
);
const SEEDED = { seed: 3, numRuns: 1500 };

describe('countTokens', () => {
  test('equals js-tiktoken on any text', () => {
    fc.assert(
      fc.property(text, (value) => {
        expect(countTokens(value)).toBe(encode(value).length);
      }),
      SEEDED,
    );
  });

  test.each([
    ["js-tiktoken with one piece's vocabulary", mergeByReference],
    ['the merging for long pieces', mergeBytes],
  ])('%s gives the same tokens as js-tiktoken', (_name, merge) => {
    fc.assert(
      fc.property(text, (value) => {
        expect(piecesOf(value).flatMap((piece) => merge(Buffer.from(piece)))).toEqual(encode(value));
      }),
      SEEDED,
    );
  });

  test.each(['a', ' ', '가', '=', '\n'])('counts a long run of %j', (character) => {
    expect(countTokens(character.repeat(300))).toBe(encode(character.repeat(300)).length);
  });

  test('counts a run too long for js-tiktoken', () => {
    expect(countTokens('a'.repeat(40_000))).toBe(encode('a'.repeat(400)).length * 100);
  });
});

test('the index finds every token of the vocabulary, and no other', () => {
  const { rankOf } = vocabulary();
  const tokens = o200k.bpe_ranks.split(' ').slice(2);
  expect(tokens.filter((token, rank) => rankOf(token) !== rank)).toEqual([]);
  expect(rankOf(btoa('no such token'))).toBeUndefined();
});

test('a repeated piece is measured once', () => {
  const measure = vi.fn((piece: string) => piece.length);
  expect(sumOverPieces(measure)(' row cell'.repeat(500))).toBe(4500);
  expect(measure).toHaveBeenCalledTimes(2);
});
