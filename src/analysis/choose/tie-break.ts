/** Which of some tools to take when they cost about the same. */
import type { Entrant } from './field.js';
import { isClear } from './pair.js';
import { type Speed, speedOf } from './speed.js';
import { fluentTotals } from './style.js';
import { cheapestFirst, type Contest, type Totals } from './totals.js';

/** The tool that is taken, against one that it is clearly better than. */
export interface TieBreak {
  own: Totals;
  other: Totals;
  speed: Speed;
}

interface Taken {
  reason: 'coverage' | 'context' | 'time' | 'small-gap';
  tool?: string;
  tieBreak?: TieBreak;
}

type IsBetter = (own: Totals, other: Totals, contest: Contest) => boolean;

/** It leaves clearly less in the context, and no more if the agent is fluent. */
const leavesLess: IsBetter = (own, other, contest) => {
  const leftBy = (tool: Totals): number => tool.spend?.fair.contextTokens ?? 0;
  const whenFluent = (tool: Totals): number => leftBy(fluentTotals(tool, contest) ?? tool);
  return isClear([leftBy(own), leftBy(other)], contest.margin) && whenFluent(own) <= whenFluent(other);
};

const isFaster: IsBetter = (own, other, { margin }) => speedOf([own, other], margin).tool === own.label;

export function amongEquals(open: Entrant[], contest: Contest): Taken {
  const ablest = open.filter(({ role }) => role === 'leader').map(({ own }) => own);
  if (ablest.length === 1) return { reason: 'coverage', tool: ablest[0]?.label };
  const unbeaten = (tools: Totals[], isBetter: IsBetter): Totals[] =>
    tools.filter((other) => !tools.some((own) => own !== other && isBetter(own, other, contest)));
  const finalists = cheapestFirst(unbeaten(unbeaten(ablest, leavesLess), isFaster));
  for (const [reason, isBetter] of [
    ['context', leavesLess],
    ['time', isFaster],
  ] as const) {
    for (const own of finalists) {
      const other = ablest.find((each) => each !== own && isBetter(own, each, contest));
      if (other)
        return { reason, tool: own.label, tieBreak: { own, other, speed: speedOf([own, other], contest.margin) } };
    }
  }
  return { reason: 'small-gap' };
}
