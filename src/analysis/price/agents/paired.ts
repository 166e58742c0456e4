/** Two tools' live trials against each other: whether they tell the tools apart, and how many more trials would. */
import { mean } from 'simple-statistics';
import { groupBy } from '../../../base/lists.js';
import { isPriced, rounded } from '../../../base/numbers.js';
import type { Cell } from '../../cell.js';
import { CLEAR_LEAD } from '../../choose/pair.js';
import type { Interval } from '../../count/latency.js';
import { deviationOf, halfWidth, type Mean, perSuccessOf, rateOf, type Sample } from './intervals.js';

const MOST_TRIALS = 500;
/** Success and cost each give a chance to name a tool by luck. From intervals this much wider, the two add up to 5%. */
const FOR_TWO_TESTS = 1.15;

export interface LivePair {
  scenario: string;
  /** It cost less for each success. Each difference is the second tool's figure minus this one's. */
  first: string;
  second: string;
  /** The rounds in which both were measured. */
  pairs: number;
  successRate: Required<Mean>;
  /** For one trial, whether or not it passed. */
  usd?: Mean;
  /** The second's cost for each success, divided by the first's. */
  ratio?: Mean;
  /** `succeeds-more`: one of them passes clearly more often. `unknown`: the trials do not tell. */
  verdict: 'cheaper' | 'succeeds-more' | 'same' | 'unknown';
  tool?: string;
  /** With `unknown`: the trials of each tool that would tell, if they went as these did. */
  trialsNeeded?: number;
  /** A stopped trial has no known cost, so costs are not compared. */
  lacksCost?: true;
}

interface Played {
  passed: boolean;
  usd: number;
  coldExtraUsd?: number;
}

function playedIn({ rounds }: Cell): Map<number, Played> {
  const measured = rounds.filter(({ trial }) => trial.status === 'passed' || trial.status === 'failed');
  return new Map(
    measured.map(({ trial, agent }) => {
      const isUnknown = !agent || agent.run.notes.some(({ code }) => code === 'no-total');
      return [
        trial.round,
        {
          passed: trial.status === 'passed',
          usd: isUnknown ? Number.NaN : agent.bill.usd,
          coldExtraUsd: agent?.coldExtraUsd,
        },
      ];
    }),
  );
}

/** The tool that goes first fills the cache for the next, so if one of the two met an empty cache, both are priced so. */
function evenly(own: Played, other: Played): { own: Played; other: Played } {
  const cold = ({ passed, usd, coldExtraUsd = 0 }: Played): Played => ({ passed, usd: usd + coldExtraUsd });
  return own.coldExtraUsd && other.coldExtraUsd ? { own, other } : { own: cold(own), other: cold(other) };
}

function sampleOf(played: Played[]): Sample {
  const amounts = played.map(({ usd }) => usd);
  const deviation = deviationOf(amounts);
  return {
    count: played.length,
    rate: mean(played.map(({ passed }) => Number(passed))),
    usd: mean(amounts),
    deviation,
  };
}

/** The interval of b − a, from the interval of each (Newcombe's method). */
function differenceOf(a: Required<Mean>, b: Required<Mean>): Required<Mean> {
  const middle = b.mean - a.mean;
  const low = middle - Math.hypot(b.mean - b.interval[0], a.interval[1] - a.mean);
  const high = middle + Math.hypot(b.interval[1] - b.mean, a.mean - a.interval[0]);
  return { mean: rounded(middle), interval: [rounded(low), rounded(high)] };
}

function ratioOf(a: Mean | undefined, b: Mean | undefined): Mean | undefined {
  if (!a?.mean || !b) return undefined;
  if (!a.interval?.[0] || !b.interval?.[0]) return { mean: rounded(b.mean / a.mean) };
  const logOf = (middle: number, ends: Interval): Required<Mean> => ({
    mean: Math.log(middle),
    interval: [Math.log(ends[0]), Math.log(ends[1])],
  });
  const { interval } = differenceOf(logOf(a.mean, a.interval), logOf(b.mean, b.interval));
  return { mean: rounded(b.mean / a.mean), interval: [rounded(Math.exp(interval[0])), rounded(Math.exp(interval[1]))] };
}

function compared(a: Sample, b: Sample): Pick<LivePair, 'successRate' | 'ratio' | 'verdict'> {
  const [own, other] = [a, b].map(({ rate, count }) => rateOf(rate * count, count)) as [Required<Mean>, Required<Mean>];
  const successRate = differenceOf(own, other);
  const ratio = isPriced(a.usd + b.usd) ? ratioOf(perSuccessOf(a), perSuccessOf(b)) : undefined;
  const [low = 0, high = Infinity] =
    ratio?.interval?.map((end) => ratio.mean * (end / ratio.mean) ** FOR_TWO_TESTS) ?? [];
  const [least = 0, most = 0] = successRate.interval.map(
    (end) => successRate.mean + (end - successRate.mean) * FOR_TWO_TESTS,
  );
  const isApart = least > 0 || most < 0;
  const byCost = low > 1 ? 'cheaper' : low >= 1 / CLEAR_LEAD && high <= CLEAR_LEAD ? 'same' : 'unknown';
  return { successRate, ratio, verdict: isApart ? 'succeeds-more' : byCost };
}

function trialsNeeded(a: Sample, b: Sample): number | undefined {
  for (let count = a.count + 1; count <= MOST_TRIALS; count++)
    if (compared({ ...a, count }, { ...b, count }).verdict !== 'unknown') return count;
  return undefined;
}

function pairOf(first: Cell, second: Cell): LivePair[] {
  const theirs = playedIn(second);
  const rounds = [...playedIn(first)].flatMap(([round, own]) =>
    theirs.has(round) ? evenly(own, theirs.get(round) as Played) : [],
  );
  if (rounds.length === 0) return [];
  const a = sampleOf(rounds.map(({ own }) => own));
  const b = sampleOf(rounds.map(({ other }) => other));
  // A round that only one of the two finished can turn their order.
  if (b.usd / b.rate < a.usd / a.rate) return pairOf(second, first);
  const gap = sampleOf(rounds.map(({ own, other }) => ({ passed: true, usd: other.usd - own.usd })));
  const half = halfWidth(gap);
  const result = compared(a, b);
  const winner = {
    cheaper: first,
    'succeeds-more': a.rate > b.rate ? first : second,
    same: undefined,
    unknown: undefined,
  }[result.verdict];
  const interval: Interval | undefined =
    half === undefined ? undefined : [rounded(gap.usd - half), rounded(gap.usd + half)];
  return [
    {
      scenario: first.scenario.name,
      first: first.driver.label,
      second: second.driver.label,
      pairs: rounds.length,
      ...result,
      usd: isPriced(gap.usd) ? { mean: rounded(gap.usd), interval } : undefined,
      tool: winner?.driver.label,
      trialsNeeded: result.verdict === 'unknown' ? trialsNeeded(a, b) : undefined,
      lacksCost: isPriced(gap.usd) ? undefined : true,
    },
  ];
}

/** In each scenario, every tool against the one that cost the least for each success. */
export function livePairsOf(cells: Cell[]): LivePair[] {
  const rankOf = (cell: Cell): number => {
    const { usd, rate } = sampleOf([...playedIn(cell).values()]);
    return Math.min(usd / rate, Number.MAX_VALUE) || Number.MAX_VALUE;
  };
  const measured = cells.filter((cell) => playedIn(cell).size > 0);
  return [...groupBy(measured, ({ scenario, run }) => `${run} ${scenario.name}`).values()].flatMap((own) => {
    const [best, ...others] = own.toSorted((a, b) => rankOf(a) - rankOf(b));
    return others.flatMap((other) => pairOf(best as Cell, other));
  });
}
