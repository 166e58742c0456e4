/** The ways in which the user's sessions may start, as far as their set-up leaves that open. */
import type { Setup } from '../../spec/catalog/forecast.js';

export type Start = Pick<Setup, 'firstRequest' | 'warmTokens'>;

export interface PossibleStart extends Start {
  size: 'usual' | 'small' | 'large';
  warmth: 'usual' | 'cold';
}

/** A host that is started with few of its own tools has about this much of the usual first request. */
const SMALL_SHARE = 0.25;
/** What many instructions, skills and servers add. In people's sessions, the 90th percentile is half as far up. */
const LARGE_EXTRA = 20_000;
const WARM_SHARE_OF_NOTHING = 0.5;

/** The usual one comes first. */
export function startsOf({ firstRequest, warmTokens, knows }: Setup): PossibleStart[] {
  const sizes: [PossibleStart['size'], number][] = [
    ['usual', firstRequest],
    ['small', Math.round(firstRequest * SMALL_SHARE)],
    ['large', firstRequest + LARGE_EXTRA],
  ];
  const warmShare = firstRequest > 0 ? warmTokens / firstRequest : WARM_SHARE_OF_NOTHING;
  return sizes.slice(0, knows.size ? 1 : undefined).flatMap(([size, tokens]): PossibleStart[] => {
    const warm = knows.warmth ? Math.min(warmTokens, tokens) : Math.round(tokens * warmShare);
    const start = { size, firstRequest: tokens, warmth: 'usual', warmTokens: warm } as const;
    return knows.warmth || warm === 0 ? [start] : [start, { ...start, warmth: 'cold', warmTokens: 0 }];
  });
}
