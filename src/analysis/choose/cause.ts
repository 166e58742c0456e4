/** Why one tool adds less than another. Each tool is priced again with its path built up part by part. */
import { largest } from '../../base/lists.js';
import type { Path, PathTurn } from '../price/path.js';
import type { Condition, Spend } from './spend.js';

/** `habits` are the extra calls that we assume, where they differ with the way that the model calls each tool. */
export type Cause = 'fewer-turns' | 'less-upfront' | 'less-text' | 'habits';

function keeping(path: Path, isKept: (turn: PathTurn) => boolean): Path {
  const turns = path.turns.map((turn) => (isKept(turn) ? turn : { output: 0, history: 0, isSearch: turn.isSearch }));
  return { ...path, turns };
}

const STAGES: [Cause, (path: Path) => Path][] = [
  ['fewer-turns', (path) => ({ ...keeping(path, () => false), listing: 0, warmListing: 0 })],
  ['less-upfront', (path) => keeping(path, ({ loads }) => loads !== undefined)],
  ['less-text', (path) => path],
];

export function causeOf(cheaper: Spend, other: Spend, condition: Condition): Cause {
  const gapWith = (edit?: (path: Path) => Path): number =>
    other.under(condition, edit) - cheaper.under(condition, edit);
  const { approach } = cheaper;
  const gaps = STAGES.map(([, edit]) => gapWith((path) => ({ ...edit(path), approach })));
  const withSameHabits = gaps.at(-1) ?? 0;
  // Without the habit there would be no lead, however small its part is.
  if (withSameHabits <= 0) return 'habits';
  const parts = STAGES.map(([cause], index) => ({ cause, usd: (gaps[index] ?? 0) - (gaps[index - 1] ?? 0) }));
  return (
    largest([...parts, { cause: 'habits' as const, usd: gapWith() - withSameHabits }], ({ usd }) => usd)?.cause ??
    'less-text'
  );
}
