/** The sizes of text that an import measured only by its length. The provider's counts say how much each turn grew. */
import { sum } from '../../../base/lists.js';
import type { Turn } from '../../../recording/agent-run.js';
import { contextOf } from '../../../wire/usage.js';

/** Tokens for each four bytes. Growth outside this range comes from something that the log does not show. */
const RATIO = { least: 0.6, usual: 1.15, most: 2.5 };
/** In a shorter turn, the few tokens that a host adds would outweigh the text. */
const SHORTEST = 250;

function lengthOf({ counted }: Turn): number {
  return (counted?.text ?? 0) + sum(counted?.calls.map(({ request, reply }) => request + reply) ?? []);
}

/** The thinking that a log hides is the output that its own text does not explain. */
export function hiddenIn({ hiddenThinking, usage, counted }: Turn): number {
  const written = (counted?.text ?? 0) + sum(counted?.calls.map(({ request }) => request) ?? []);
  return hiddenThinking ? Math.max(0, Math.round(usage.output - written * RATIO.usual)) : 0;
}

/** For each turn, the model's tokens in a unit of length. `fixedOf` gives the part of its growth that is not text. */
export function ratiosByGrowth(turns: Turn[], fixedOf: (turn: Turn) => number): number[] {
  const next = new Map<number | undefined, Turn>();
  const fitted = new Map<Turn, number>();
  for (const turn of turns.toReversed()) {
    const after = next.get(turn.subagent);
    next.set(turn.subagent, turn);
    if (!after || after.cut || turn.search !== undefined || lengthOf(turn) < SHORTEST) continue;
    const ratio = (contextOf(after.usage) - contextOf(turn.usage) - fixedOf(turn)) / lengthOf(turn);
    if (ratio >= RATIO.least && ratio <= RATIO.most) fitted.set(turn, ratio);
  }
  const lengths = sum([...fitted.keys()].map(lengthOf));
  const mean = sum([...fitted].map(([turn, ratio]) => ratio * lengthOf(turn))) / lengths || RATIO.usual;
  return turns.map((turn) => fitted.get(turn) ?? mean);
}
