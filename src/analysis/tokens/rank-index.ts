/**
 * Finds a token's rank in js-tiktoken's vocabulary as it is shipped: `! 0 IQ== Ig== …`, tokens in base64 from rank 0.
 * A table of offsets into that text is built in a fraction of the time that a Map of 200,000 strings takes.
 */
const HEADER = '! 0 ';
const SPACE = 0x20;
/** Over twice the vocabulary, so that runs of taken slots stay short. */
const SLOT_BITS = 19;
const SLOTS = 2 ** SLOT_BITS;

const mix = (hash: number, code: number): number => Math.imul(hash ^ code, 0x9e3779b1);
const firstSlot = (hash: number): number => hash >>> (32 - SLOT_BITS);
const nextSlot = (slot: number): number => (slot + 1) % SLOTS;

export function indexRanks(vocabulary: string): (base64: string) => number | undefined {
  if (!vocabulary.startsWith(HEADER) || vocabulary.includes('\n')) {
    throw new Error("js-tiktoken's vocabulary is not in the format of the version that toolmeter pins.");
  }
  const list = `${vocabulary} `;
  const starts = new Int32Array(SLOTS);
  const ranks = new Int32Array(SLOTS);
  for (let start = HEADER.length, rank = 0; start < list.length; rank++) {
    let hash = 0;
    let end = start;
    for (; list.charCodeAt(end) !== SPACE; end++) hash = mix(hash, list.charCodeAt(end));
    let slot = firstSlot(hash);
    while (starts[slot] !== 0) slot = nextSlot(slot);
    starts[slot] = start;
    ranks[slot] = rank;
    start = end + 1;
  }
  return (base64) => {
    let hash = 0;
    for (let index = 0; index < base64.length; index++) hash = mix(hash, base64.charCodeAt(index));
    for (let slot = firstSlot(hash); starts[slot] !== 0; slot = nextSlot(slot)) {
      if (list.startsWith(`${base64} `, starts[slot])) return ranks[slot];
    }
    return undefined;
  };
}
