/** Byte-pair merging in n log n steps. js-tiktoken follows the same rule, and would take hours on a piece of a megabyte. */
import { vocabulary } from './vocabulary.js';

/** A candidate is its rank and its start in one number, so that the lowest rank, and then the leftmost, comes first. */
const STARTS = 2 ** 32;

function push(heap: number[], value: number): void {
  let at = heap.length;
  for (let parent = (at - 1) >> 1; at > 0 && (heap[parent] as number) > value; parent = (at - 1) >> 1) {
    heap[at] = heap[parent] as number;
    at = parent;
  }
  heap[at] = value;
}

function pop(heap: number[]): number {
  const lowest = heap[0] as number;
  const last = heap.pop() as number;
  let at = 0;
  for (let child = 1; child < heap.length; child = 2 * at + 1) {
    if (child + 1 < heap.length && (heap[child + 1] as number) < (heap[child] as number)) child++;
    if ((heap[child] as number) >= last) break;
    heap[at] = heap[child] as number;
    at = child;
  }
  if (heap.length > 0) heap[at] = last;
  return lowest;
}

/** Joins the two neighbours that make the most common token, until no two make one. */
export function mergeBytes(bytes: Buffer): number[] {
  const { length } = bytes;
  const rankOf = (from: number, to?: number): number | undefined =>
    vocabulary().rankOf(bytes.toString('base64', from, to));
  // Each list is indexed by the start of a part.
  const [ends, previous, pairRanks]: [number[], number[], number[]] = [[], [], []];
  const heap: number[] = [];
  const offerPair = (start: number): void => {
    const next = ends[start] as number;
    const rank = next < length ? rankOf(start, ends[next]) : undefined;
    pairRanks[start] = rank ?? -1;
    if (rank !== undefined) push(heap, rank * STARTS + start);
  };
  for (let start = 0; start < length; start++) {
    ends.push(start + 1);
    previous.push(start - 1);
  }
  for (let start = 0; start < length; start++) offerPair(start);

  while (heap.length > 0) {
    const candidate = pop(heap);
    const start = candidate % STARTS;
    // One of its two parts has been merged since it was offered.
    if (pairRanks[start] !== (candidate - start) / STARTS) continue;
    const next = ends[start] as number;
    const end = ends[next] as number;
    pairRanks[next] = -1;
    ends[start] = end;
    previous[end] = start;
    offerPair(start);
    if (start > 0) offerPair(previous[start] as number);
  }

  const ranks: number[] = [];
  for (let start = 0; start < length; start = ends[start] as number) ranks.push(rankOf(start, ends[start]) as number);
  return ranks;
}
