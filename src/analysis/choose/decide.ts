/** From the pairs of tools to one verdict. */
import { largest, sum } from '../../base/lists.js';
import { type Entrant, type Field, sharedWith } from './field.js';
import type { LeftOut } from './left-out.js';
import { type Pair, pairOf } from './pair.js';
import { amongEquals, type TieBreak } from './tie-break.js';
import { cheapestFirst, type Contest, hasSpend, type Totals, totalsOf } from './totals.js';

/** Each reason belongs to one verdict. Both are in summary.json, and docs/reports.md explains them. */
export const VERDICTS = {
  'fewer-turns': 'use',
  'less-upfront': 'use',
  'less-text': 'use',
  habits: 'use',
  'hidden-text': 'use',
  'does-most': 'use',
  tasks: 'depends',
  style: 'depends',
  setup: 'depends',
  cache: 'depends',
  'look-up': 'depends',
  coverage: 'same',
  context: 'same',
  time: 'same',
  'small-gap': 'same',
  free: 'same',
  'no-price': 'none',
  'not-measured': 'none',
  'different-pages': 'none',
  'nothing-works': 'none',
} as const;

export type Reason = keyof typeof VERDICTS;

/** A tool that cannot do this share of the runs, or less, is still compared on its cost. */
const RARE = 0.1;

export interface Decision {
  reason: Reason;
  /** With `use`, and with `same` where something other than the cost tells the tools apart. */
  tool?: string;
  /** The tools that the verdict leaves open. */
  open: Entrant[];
  /** The tools that clearly add more than one that can do all that they can. */
  beaten: (Entrant & Pick<LeftOut, 'why'>)[];
  /** The two tools whose figures explain the verdict. */
  pair?: Pair;
  /** With `context` and `time`. */
  tieBreak?: TieBreak;
}

/** On the tasks that both did. */
export function pairBetween(a: Entrant, b: Entrant, contest: Contest): Pair | undefined {
  if (a.role === 'leader' && b.role === 'leader') return pairOf(a.own, b.own, contest);
  const against = (own: Entrant, other: Entrant): Totals =>
    totalsOf(own.label, sharedWith(own.comparable, other.comparable), contest);
  return pairOf(against(a, b), against(b, a), contest);
}

function lacksOnlyRareTasks(
  { role, comparable }: Entrant,
  { leaders: [leader] }: Field,
  { weightOf, session }: Contest,
): boolean {
  // Every session has all of its tasks, so none is rare.
  if (session) return false;
  const all = leader?.cells ?? [];
  const weight = sum(sharedWith(all, comparable).map(weightOf));
  return role === 'less' && weight >= (1 - RARE) * sum(all.map(weightOf));
}

function whyNoLeader({ entrants }: Field): Reason {
  if (entrants.some(({ done }) => done.length > 0)) return 'different-pages';
  return entrants.some(({ missed }) => missed.length > 0) ? 'nothing-works' : 'not-measured';
}

function byCost(contenders: Entrant[], contest: Contest): Decision {
  const isLeader = ({ label }: Totals): boolean =>
    contenders.some((each) => each.label === label && each.role === 'leader');
  const pairs = contenders.flatMap((a, index) =>
    contenders.slice(index + 1).flatMap((b) => (a.role === 'leader' && pairBetween(a, b, contest)) || []),
  );
  const leads = pairs.filter((pair) => pair.standing === 'cheaper');
  const beaten = contenders.flatMap((each) => {
    const causes = leads
      .filter(({ first, second }) => isLeader(first) && second.label === each.label)
      .map(({ cause }) => cause);
    const why = causes.every((cause) => cause === 'hidden-text') ? ('longer-text' as const) : ('costs-more' as const);
    return causes.length > 0 ? [{ ...each, why }] : [];
  });
  const open = contenders.filter(({ label }) => !beaten.some((each) => each.label === label));
  const best = cheapestFirst(open.filter(({ role }) => role === 'leader').map(({ own }) => own))[0]?.label;
  const nearest = largest(
    leads.filter(({ first }) => first.label === best),
    ({ usual: { usd } }) => usd[0] / usd[1],
  );
  if (open.length === 1 && nearest) return { reason: nearest.cause, tool: best, open, beaten, pair: nearest };

  const isOpen = ({ label }: Totals): boolean => open.some((each) => each.label === label);
  const withBest = pairs.filter(
    ({ first, second }) => [first, second].every(isOpen) && [first.label, second.label].includes(best ?? ''),
  );
  const weaker = largest(
    withBest.filter(({ standing }) => standing === 'cheaper'),
    ({ usual: { usd } }) => usd[1] / usd[0],
  );
  if (weaker) return { reason: 'tasks', open, beaten, pair: weaker };
  const turning = largest(
    withBest.filter((pair) => pair.standing === 'depends'),
    ({ turned: { usd } }) => usd[0] / usd[1],
  );
  if (turning) return { reason: turning.turnsOn[0] ?? 'style', open, beaten, pair: turning };
  // At the same cost, a tool that can do less is out. If that leaves one, both are named.
  const ablest = open.filter(({ role }) => role === 'leader');
  const equals = withBest.filter(({ first, second }) => ablest.length === 1 || [first, second].every(isLeader));
  const widest = largest(
    equals.filter((pair) => pair.standing === 'level'),
    ({ atStake }) => atStake,
  );
  return { ...amongEquals(open, contest), open: ablest.length > 1 ? ablest : open, beaten, pair: widest };
}

export function decide(field: Field, contest: Contest): Decision {
  const having = (role: Entrant['role']): Entrant[] => field.entrants.filter((each) => each.role === role);
  const leaders = having('leader');
  const among = (reason: Reason, ...others: Entrant[]): Decision => ({
    reason,
    open: [...leaders, ...others],
    beaten: [],
  });
  if (leaders.length === 0) return among(whyNoLeader(field));
  if (having('other').length > 0) return among('tasks', ...having('other'));
  const contenders = [...leaders, ...field.entrants.filter((each) => lacksOnlyRareTasks(each, field, contest))];
  if (contenders.length > 1 && field.leaders[0]?.spend?.usd) return byCost(contenders, contest);
  if (leaders.length > 1) return among(field.leaders.every(hasSpend) ? 'free' : 'no-price');
  const unmeasured = having('unmeasured');
  return unmeasured.length > 0
    ? among('not-measured', ...unmeasured)
    : { ...among('does-most'), tool: leaders[0]?.label };
}
