/**
 * choose: the one owner of "which tool?". It compares what the tools add to a session, since the host's own prompt is the
 * same for all. It assumes that a forecast can be well off, so a lead must be large, and hold in every case that is open.
 */
import { largest } from '../../base/lists.js';
import type { Cell } from '../cell.js';
import type { Terms } from '../price/terms.js';
import { type BreakEven, breakEvenOf } from './break-even.js';
import { flagsOf } from './configuration.js';
import { type Decision, decide, pairBetween, VERDICTS } from './decide.js';
import { type Entrant, type Field, fieldOf } from './field.js';
import { blockedIn, brokenIn, type LeftOut, leftOutOf } from './left-out.js';
import { CLEAR_LEAD, type Pair } from './pair.js';
import { type Speed, speedOf } from './speed.js';
import { type FluentResults, fluentResults, inOwnStyle } from './style.js';
import { compareTokens, type TokenComparison } from './tokens.js';
import type { Contest } from './totals.js';

export type Verdict = (typeof VERDICTS)[keyof typeof VERDICTS];

export interface Choice extends Contest, Pick<Decision, 'reason' | 'tool' | 'pair' | 'tieBreak'> {
  verdict: Verdict;
  /** The tools that the verdict leaves open, by name. */
  candidates: string[];
  /** By tool: the flags that its tasks need together, if they need any. */
  flags: Record<string, string[]>;
  leftOut: LeftOut[];
  /** Among the candidates when several are left, and otherwise among all that can do the most. */
  speed: Speed;
  /** The tools by what they can do on this host. */
  field: Field;
  fluent: FluentResults;
  breakEven?: BreakEven;
  /** The other tools that are cheaper than every leader on what they share, each against the nearest. */
  cheaper: Pair[];
  /** The tools by what they passed, whatever the host, and how its leaders compare. */
  replayed: Field & { fluent: FluentResults; tokens?: TokenComparison; speed: Speed };
}

function cheaperThanLeaders(others: Entrant[], { entrants }: Field, contest: Contest): Pair[] {
  const leaders = entrants.filter(({ role }) => role === 'leader');
  return others.flatMap((tool) => {
    const pairs = (tool.yardstick ? leaders : []).map((leader) => pairBetween(tool, leader, contest));
    const isAhead = (pair: Pair | undefined): pair is Pair =>
      pair?.standing === 'cheaper' && pair.first.label === tool.label;
    return pairs.every(isAhead) ? (largest(pairs, ({ usual: { usd } }) => usd[0] / usd[1]) ?? []) : [];
  });
}

/** Which of the cells' tools to use on these terms. By default, each task runs once, in a new session. */
export function choose(
  given: Cell[],
  terms: Terms,
  { weightOf = () => 1, isMix, session, margin = CLEAR_LEAD }: Partial<Omit<Contest, 'terms'>> = {},
): Choice {
  const cells = inOwnStyle(given, terms);
  const contest = { terms, weightOf, isMix, session, margin };
  const blocked = blockedIn(cells, terms);
  const broken = brokenIn(cells);
  const replayed = fieldOf(cells, broken, contest);
  const field = blocked.length > 0 ? fieldOf(cells, [...broken, ...blocked], contest) : replayed;
  const { reason, tool, pair, tieBreak, open, beaten } = decide(field, contest);
  const fluent = fluentResults(field, contest);
  const level = open.filter(({ role }) => role === 'leader').map(({ own }) => own);
  const flags = field.entrants.map(({ label, done }) => [label, flagsOf(done)] as const);
  const others = field.entrants.filter(
    (each) => !beaten.some(({ label }) => label === each.label) && each.label !== pair?.first.label,
  );
  return {
    ...contest,
    verdict: VERDICTS[reason],
    reason,
    tool,
    pair,
    tieBreak,
    candidates: open.map(({ label }) => label).sort(),
    flags: Object.fromEntries(flags.filter(([, words]) => words.length > 0)),
    leftOut: leftOutOf(cells, beaten, terms),
    speed: speedOf(level.length > 1 ? level : field.leaders, margin),
    field,
    fluent,
    breakEven: breakEvenOf(field.leaders, contest),
    cheaper: cheaperThanLeaders(others, field, contest),
    replayed: {
      ...replayed,
      fluent: field === replayed ? fluent : fluentResults(replayed, contest),
      tokens: compareTokens(replayed, contest),
      speed: speedOf(replayed.leaders, margin),
    },
  };
}
