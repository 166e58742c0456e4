/** Tokens as a tree, in which the parts of each node add up to it. */
import { groupBy, sum } from '../../base/lists.js';
import { whole } from '../../base/numbers.js';

const MOST_CHILDREN = 30;
const DEEPEST = 9;

export interface Share {
  name: string;
  tokens: number;
  /** Largest first. */
  children?: Share[];
  /** Only some hosts show it, so it is not in its parent's tokens. */
  apart?: true;
}

/** A part that was counted alone. `rest` names whatever its children leave of it. */
export interface Counted extends Pick<Share, 'name' | 'tokens' | 'apart'> {
  children?: Counted[];
  rest?: string;
}

function merged(parts: Counted[]): Counted[] {
  return [...groupBy(parts, ({ name }) => name).values()]
    .map((same) => ({
      ...(same[0] as Counted),
      tokens: sum(same.map(({ tokens }) => tokens)),
      children: same.flatMap(({ children = [] }) => children),
    }))
    .filter(({ tokens }) => tokens > 0)
    .sort((a, b) => b.tokens - a.tokens);
}

/** A token can span two parts, so parts that were counted alone may come to more than the whole. They are scaled to fit. */
function fitted(parts: Counted[], total: number, rest: string): Counted[] {
  const counted = sum(parts.map(({ tokens }) => tokens));
  if (counted <= total) return merged([...parts, { name: rest, tokens: total - counted }]);
  let before = 0;
  let given = 0;
  return merged(
    parts.map((part) => {
      before += part.tokens;
      const tokens = Math.round((before * total) / counted) - given;
      given += tokens;
      return { ...part, tokens };
    }),
  );
}

export function shareOf({ name, tokens, apart, children = [], rest = 'the rest' }: Counted, depth = 0): Share {
  const all = depth < DEEPEST ? merged(children) : [];
  if (all.length === 0) return { name, tokens, apart };
  const inside = fitted(
    all.filter((part) => !part.apart),
    tokens,
    rest,
  );
  const small = inside.splice(inside.length > MOST_CHILDREN + 1 ? MOST_CHILDREN : inside.length);
  if (small.length > 0)
    inside.push({ name: `${whole(small.length)} more`, tokens: sum(small.map((part) => part.tokens)) });
  const parts = [...inside, ...all.filter((part) => part.apart)];
  return { name, tokens, apart, children: parts.map((part) => shareOf(part, depth + 1)) };
}
