/** js-tiktoken's `o200k_base`. It is loaded only when there is text to count. */
import { createRequire } from 'node:module';
import type { TiktokenBPE } from 'js-tiktoken/lite';

interface Vocabulary {
  /** Splits a text into pieces. */
  pattern: string;
  /** Takes a token's bytes in base64. A lower rank is a more common token. */
  rankOf: (token: string) => number | undefined;
}

/** More than twice the number of tokens, and a power of two. */
const SLOTS = 2 ** 19;

function slotOf(text: string, from: number, to: number): number {
  let hash = 0;
  for (let at = from; at < to; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x9e3779b1);
  return (hash ^ (hash >>> 15)) & (SLOTS - 1);
}

/** A hash table of places in the list. A Map of its 200,000 tokens would take a tenth of a short run to fill. */
function indexOf(list: string): Vocabulary['rankOf'] {
  const rankBySlot = new Int32Array(SLOTS).fill(-1);
  const starts: number[] = [];
  for (let from = 0, to = list.indexOf(' '); to >= 0; from = to + 1, to = list.indexOf(' ', from)) {
    let slot = slotOf(list, from, to);
    while (rankBySlot[slot] !== -1) slot = (slot + 1) % SLOTS;
    rankBySlot[slot] = starts.push(from) - 1;
  }
  return (token) => {
    for (let slot = slotOf(token, 0, token.length); rankBySlot[slot] !== -1; slot = (slot + 1) % SLOTS) {
      const start = starts[rankBySlot[slot] as number] as number;
      if (list[start + token.length] === ' ' && list.startsWith(token, start)) return rankBySlot[slot];
    }
    return undefined;
  };
}

let loaded: Vocabulary | undefined;

export function vocabulary(): Vocabulary {
  if (loaded) return loaded;
  const encoding = createRequire(import.meta.url)('js-tiktoken/ranks/o200k_base') as TiktokenBPE;
  // The tokens are in the order of their ranks, after a mark and the first rank.
  const list = `${encoding.bpe_ranks.slice('! 0 '.length)} `;
  return (loaded = { pattern: encoding.pat_str, rankOf: indexOf(list) });
}
