/**
 * `o200k_base` splits text into pieces (roughly words) by a pattern, and no token crosses a piece's edge. Snapshots
 * repeat their pieces, so a sum over pieces is mostly look-ups in a cache.
 */
import { vocabulary } from './vocabulary.js';

const MOST_ENTRIES = 250_000;
const LONGEST_KEY = 96;
/** A skill, a definition or a reply is counted again for each task and host. A longer string is not hashed whole. */
const WHOLE_TEXTS = { longest: 16_000, most: 1000 };

type TextMeasure = (text: string) => number;

function remembered(measure: TextMeasure, longest = LONGEST_KEY, most = MOST_ENTRIES): TextMeasure {
  const known = new Map<string, number>();
  return (text) => {
    if (text.length > longest) return measure(text);
    let value = known.get(text);
    if (value === undefined) {
      value = measure(text);
      if (known.size >= most) known.clear();
      // A slice keeps the whole text that it came from alive; a copy does not.
      known.set(` ${text}`.slice(1), value);
    }
    return value;
  };
}

let pattern: RegExp | undefined;

export function piecesOf(text: string): string[] {
  pattern ??= new RegExp(vocabulary().pattern, 'gu');
  return text.match(pattern) ?? [];
}

const SPACE = 0x20;
const isDigit = (code: number): boolean => code >= 0x30 && code <= 0x39;
const isVisibleAscii = (code: number): boolean => code > SPACE && code < 0x7f;
/** JavaScript's white space has no member in these ranges, which hold nearly every script. */
const isSurelyVisible = (code: number): boolean => (code > 0xa0 && code < 0x1680) || (code > 0x3000 && code < 0xfeff);

/** Whether the pattern splits between these two characters, and the same on each side, whatever surrounds them. */
function alwaysSplits(before: number, after: number): boolean {
  if (after === SPACE) return isVisibleAscii(before) || isSurelyVisible(before);
  return isDigit(before) !== isDigit(after) && isVisibleAscii(before) && after < 0x80;
}

/**
 * A function that adds up `measure` over a text's pieces. The pattern is the slow part, so the text is first cut where
 * it is sure to split, and the pattern runs only on stretches that are new.
 */
export function sumOverPieces(measure: TextMeasure): TextMeasure {
  const ofPiece = remembered(measure);
  const ofStretch = remembered((stretch) => piecesOf(stretch).reduce((sum, piece) => sum + ofPiece(piece), 0));
  // Each round of a cell repeats the same long reply.
  let lastLong = { text: '', sum: 0 };
  const ofText: TextMeasure = (text) => {
    if (text === '') return 0;
    if (text === lastLong.text) return lastLong.sum;
    let sum = 0;
    let start = 0;
    let before = text.charCodeAt(0);
    for (let index = 1; index < text.length; index++) {
      const after = text.charCodeAt(index);
      if (alwaysSplits(before, after)) {
        sum += ofStretch(text.slice(start, index));
        start = index;
      }
      before = after;
    }
    sum += ofStretch(text.slice(start));
    if (text.length >= lastLong.text.length / 2) lastLong = { text, sum };
    return sum;
  };
  return remembered(ofText, WHOLE_TEXTS.longest, WHOLE_TEXTS.most);
}
