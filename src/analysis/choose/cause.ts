/** Why one tool adds less than another. Each tool is priced again with its path built up part by part. */
import { largest } from '../../base/lists.js';
import type { Path, PathTurn } from '../price/path.js';
import type { Condition, Spend } from './spend.js';

/** `habits` are the fewer extra calls that we assume of an agent that has every definition in view. */
export type Cause = 'fewer-turns' | 'less-upfront' | 'less-text' | 'habits';

function withSameHabits(path: Path): Path {
  return path.approach === 'definitions' ? { ...path, approach: 'discovery' } : path;
}

function keeping(path: Path, isKept: (turn: PathTurn) => boolean): Path {
  const turns = path.turns.map((turn) => (isKept(turn) ? turn : { output: 0, history: 0, isSearch: turn.isSearch }));
  return withSameHabits({ ...path, turns });
}

const STAGES: [Cause, (path: Path) => Path][] = [
  ['fewer-turns', (path) => ({ ...keeping(path, () => false), listing: 0, warmListing: 0 })],
  ['less-upfront', (path) => keeping(path, ({ loads }) => loads !== undefined)],
  ['less-text', withSameHabits],
  ['habits', (path) => path],
];

export function causeOf(cheaper: Spend, other: Spend, condition: Condition): Cause {
  const gaps = STAGES.map(([, edit]) => other.under(condition, edit) - cheaper.under(condition, edit));
  const parts = STAGES.map(([cause], index) => ({ cause, usd: (gaps[index] ?? 0) - (gaps[index - 1] ?? 0) }));
  // Without the habit there would be no lead, however small its part is.
  if ((gaps.at(-2) ?? 0) <= 0) return 'habits';
  return largest(parts, ({ usd }) => usd)?.cause ?? 'less-text';
}
