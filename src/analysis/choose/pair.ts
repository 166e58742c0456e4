/** Two tools on the same tasks, under the same assumptions, in every case that we cannot rule out. */
import { largest } from '../../base/lists.js';
import type { Style } from '../../recording/format.js';
import { type Case, casesOf, differencesOf, isPlain, type Unknown } from './cases.js';
import { type Cause, causeOf } from './cause.js';
import type { Spend } from './spend.js';
import { fluentTotals } from './style.js';
import { cheapestFirst, type Contest, type PricedTotals, type Totals } from './totals.js';

/** A lead is clear when the other tool adds more than this many times as much. */
export const CLEAR_LEAD = 1.2;

/** A cache's steps alone can put a forecast just under a margin that the choice passes. */
const NEARLY = 0.85;

type Amounts = [first: number, second: number];

/** What each of the two adds in one case. */
export interface Outcome extends Case {
  usd: Amounts;
  /** What each would add if the host hid nothing. It is present where the verdict follows this, and not `usd`. */
  ifShown?: Amounts;
}

interface Both {
  /** It adds less in the usual case. */
  first: PricedTotals;
  second: PricedTotals;
  /** The case that every table shows. With `depends`, it is a case in which `first` leads. */
  usual: Outcome;
}

export type Pair = Both &
  /** In the case `leading`, which may be the usual one, the lead is clear. */
  (
    | { standing: 'cheaper'; cause: Cause | 'hidden-text'; leading: Outcome }
    /** In the case `turned`, which differs from `usual` by `turnsOn`, `second` adds less. */
    | { standing: 'depends'; turned: Outcome; turnsOn: Unknown[] }
    /** `atStake` is the largest difference in any case. */
    | { standing: 'level'; atStake: number }
  );

interface Weighed extends Case {
  spends: [Spend, Spend];
  fair: Amounts;
}

export function isClear([own, other]: Amounts, margin: number): boolean {
  return other > own * margin;
}

function swapped([first, second]: Amounts): Amounts {
  return [second, first];
}

function forecastsIn(each: Weighed): Amounts {
  return [each.spends[0].under(each), each.spends[1].under(each)];
}

function outcomeOf(each: Weighed, agrees: (forecasts: Amounts) => boolean): Outcome {
  const { style, start, lookUp, fair } = each;
  const usd = forecastsIn(each);
  // The two may also differ by the size from which a prompt is cached.
  const isFromHiding = !agrees(usd) && each.spends.some(({ hidesText }) => hidesText);
  return { style, start, lookUp, usd, ifShown: isFromHiding ? fair : undefined };
}

function weighed(first: PricedTotals, second: PricedTotals, contest: Contest): [Weighed, ...Weighed[]] {
  const [own, other] = [first, second].map((tool) => fluentTotals(tool, contest)?.spend);
  // A merged run may be older than the fluent style.
  const styles: Style[] = own && other ? ['steps', 'fluent'] : ['steps'];
  return casesOf(contest.terms, styles).map((each): Weighed => {
    const spends: Weighed['spends'] =
      each.style === 'fluent' && own && other ? [own, other] : [first.spend, second.spend];
    return { ...each, spends, fair: [spends[0].fair.under(each), spends[1].fair.under(each)] };
  }) as [Weighed, ...Weighed[]];
}

/** What differs between two cases, by how far each thing alone moves the lead. */
function strongestFirst(cases: Weighed[], from: Weighed, to: Weighed): Unknown[] {
  const unknowns = differencesOf(from, to);
  const effectOf = (unknown: Unknown): number => {
    const alone = cases.find(
      (each) => differencesOf(from, each).join() === unknown && !differencesOf(each, to).includes(unknown),
    );
    return alone ? alone.fair[0] / alone.fair[1] : 0;
  };
  return unknowns.sort((a, b) => effectOf(b) - effectOf(a));
}

/** Undefined when either has no dollars. */
export function pairOf(a: Totals, b: Totals, contest: Contest): Pair | undefined {
  const [first, second] = cheapestFirst([a, b]);
  if (!first || !second) return undefined;
  const { margin } = contest;
  const cases = weighed(first, second, contest);
  const leading = cases.find((each) => isPlain(each) && isClear(each.fair, margin));
  const shown = leading ?? cases[0];
  const reversed = cases.filter(({ fair }) => isClear(swapped(fair), 1 + 1e-9));

  if (leading && reversed.length === 0) {
    const clear = outcomeOf(leading, (usd) => isClear(usd, margin ** NEARLY));
    const usual = leading === cases[0] ? clear : outcomeOf(cases[0], (usd) => isClear(usd, 1));
    const cause = clear.ifShown || usual.ifShown ? 'hidden-text' : causeOf(...leading.spends, leading);
    return { first, second, usual, standing: 'cheaper', cause, leading: clear };
  }
  // With no clear lead for either, a turn by a few cents is no answer.
  const turning = leading ? reversed : reversed.filter(({ fair }) => isClear(swapped(fair), margin));
  const [turned] = turning.toSorted(
    (x, y) =>
      differencesOf(shown, x).length - differencesOf(shown, y).length || y.fair[0] / y.fair[1] - x.fair[0] / x.fair[1],
  );
  if (turned) {
    const usual = outcomeOf(shown, (usd) => !leading || isClear(usd, 1));
    const outcome = outcomeOf(turned, (usd) => isClear(swapped(usd), 1));
    return {
      first,
      second,
      usual,
      standing: 'depends',
      turned: outcome,
      turnsOn: strongestFirst(cases, shown, turned),
    };
  }
  const gapIn = ([own, other]: Amounts): number => Math.abs(other - own);
  const widest = largest(cases, ({ fair }) => gapIn(fair)) ?? shown;
  const usual = outcomeOf(shown, (usd) => !isClear(usd, margin) && !isClear(swapped(usd), margin));
  const atStake = Math.max(gapIn(usual.usd), gapIn(forecastsIn(widest)));
  return { first, second, usual, standing: 'level', atStake };
}
