/**
 * choose: the one owner of "which tool?". It assumes that what a tool can do comes before what it costs, and that a
 * forecast can be well off, so a lead counts only when it is large and holds in every case that we cannot rule out.
 */
import { largest } from '../../base/lists.js';
import type { Cell } from '../cell.js';
import type { Terms } from '../price/terms.js';
import { type BreakEven, breakEvenOf } from './break-even.js';
import { type Entrant, type Field, fieldOf, sharedWith } from './field.js';
import { CLEAR_LEAD, type Lead, leadOf } from './lead.js';
import { blockedIn, brokenIn, type LeftOut, leftOutOf } from './left-out.js';
import { type Speed, speedOf } from './speed.js';
import { fluentLeadOf, type FluentResults, fluentResults } from './style.js';
import { compareTokens, type TokenComparison } from './tokens.js';
import { type Contest, hasSpend, totalsOf } from './totals.js';

/** Each reason belongs to one verdict. Both are in summary.json, and docs/reports.md explains them. */
const VERDICTS = {
  'fewer-turns': 'use',
  'less-text': 'use',
  habits: 'use',
  'does-most': 'use',
  tasks: 'depends',
  style: 'depends',
  cache: 'depends',
  'look-up': 'depends',
  'cache-and-look-up': 'depends',
  'small-gap': 'same',
  free: 'same',
  'no-price': 'none',
  'not-measured': 'none',
  'different-pages': 'none',
  'nothing-works': 'none',
} as const;

export type Reason = keyof typeof VERDICTS;
export type Verdict = (typeof VERDICTS)[Reason];

export interface Choice extends Contest {
  verdict: Verdict;
  reason: Reason;
  /** With `use`. */
  tool?: string;
  /** The tools that the verdict leaves open, by name. */
  candidates: string[];
  leftOut: LeftOut[];
  /** Among the candidates when they are level in cost, and otherwise among all that can do the most. */
  speed: Speed;
  /** The tools by what they can do on this host. */
  field: Field;
  /** Among the leaders of `field`. */
  lead?: Lead;
  /** The same in the fluent style, if the run had both. */
  fluentLead?: Lead;
  fluent: FluentResults;
  breakEven?: BreakEven;
  /** The other tools that are clearly cheaper than every leader on what they share, each against the nearest. */
  cheaper: Lead[];
  /** The tools by what they passed, whatever the host, and how its leaders compare. */
  replayed: Field & { fluent: FluentResults; tokens?: TokenComparison; speed: Speed };
}

function cheaperThanLeaders({ entrants }: Field, contest: Contest): Lead[] {
  const leaders = entrants.filter(({ role }) => role === 'leader');
  return entrants.flatMap((tool) => {
    const isClear = (lead: Lead | undefined): lead is Lead =>
      lead?.first.label === tool.label && lead.close.length === 0;
    const leads = (tool.yardstick ? leaders : []).map((leader) => {
      const own = totalsOf(tool.label, sharedWith(tool.comparable, leader.comparable), contest);
      const other = totalsOf(leader.label, sharedWith(leader.comparable, tool.comparable), contest);
      const lead = leadOf([own, other], contest.margin);
      return isClear(fluentLeadOf([own, other], contest) ?? lead) ? lead : undefined;
    });
    return leads.every(isClear) ? (largest(leads, ({ saving }) => -saving) ?? []) : [];
  });
}

function whyNoLeader({ entrants }: Field): Reason {
  if (entrants.some(({ done }) => done.length > 0)) return 'different-pages';
  return entrants.some(({ missed }) => missed.length > 0) ? 'nothing-works' : 'not-measured';
}

interface Decision {
  reason: Reason;
  open: { label: string }[];
}

function byCost({ first, close, cause, turnsOn }: Lead): Decision {
  const ifClose = turnsOn.length > 1 ? 'cache-and-look-up' : (turnsOn[0] ?? 'small-gap');
  return { reason: close.length > 0 ? ifClose : cause, open: [first, ...close] };
}

/** A tool that is among the cheapest in either style stays open. */
function inBothStyles(steps: Decision, fluent: Decision): Decision {
  const open = [...new Map([...steps.open, ...fluent.open].map((each) => [each.label, each])).values()];
  const isSame = open.length === steps.open.length && open.length === fluent.open.length;
  return isSame ? steps : { reason: 'style', open };
}

function decide(field: Field, lead: Lead | undefined, fluentLead: Lead | undefined): Decision {
  const { leaders, entrants } = field;
  const having = (role: Entrant['role']): Entrant[] => entrants.filter((each) => each.role === role);
  if (leaders.length === 0) return { reason: whyNoLeader(field), open: [] };
  if (having('other').length > 0) return { reason: 'tasks', open: [...leaders, ...having('other')] };
  if (lead) return inBothStyles(byCost(lead), byCost(fluentLead ?? lead));
  if (leaders.length > 1) return { reason: leaders.every(hasSpend) ? 'free' : 'no-price', open: leaders };
  const unmeasured = having('unmeasured');
  return { reason: unmeasured.length > 0 ? 'not-measured' : 'does-most', open: [...leaders, ...unmeasured] };
}

/** Which of the cells' tools to use on these terms. By default, each task runs once. */
export function choose(
  cells: Cell[],
  terms: Terms,
  { weightOf = () => 1, isMix, margin = CLEAR_LEAD }: Partial<Omit<Contest, 'terms'>> = {},
): Choice {
  const contest = { terms, weightOf, isMix, margin };
  const blocked = blockedIn(cells, terms);
  const broken = brokenIn(cells);
  const replayed = fieldOf(cells, broken, contest);
  const field = blocked.length > 0 ? fieldOf(cells, [...broken, ...blocked], contest) : replayed;
  const lead = leadOf(field.leaders, margin);
  const fluentLead = fluentLeadOf(field.leaders, contest);
  const { reason, open } = decide(field, lead, fluentLead);
  const fluent = fluentResults(field, contest);
  const verdict = VERDICTS[reason];
  const candidates = open.map(({ label }) => label).sort();
  const level = field.leaders.filter(({ label }) => candidates.includes(label));
  const beaten = field.leaders.filter((leader) => !level.includes(leader));
  return {
    ...contest,
    verdict,
    reason,
    tool: verdict === 'use' ? candidates[0] : undefined,
    candidates,
    leftOut: leftOutOf(cells, beaten, terms),
    speed: speedOf(level.length > 1 ? level : field.leaders, margin),
    field,
    lead,
    fluentLead,
    fluent,
    breakEven: lead && breakEvenOf(lead, field.leaders, contest),
    cheaper: cheaperThanLeaders(field, contest),
    replayed: {
      ...replayed,
      fluent: field === replayed ? fluent : fluentResults(replayed, contest),
      tokens: compareTokens(replayed, contest),
      speed: speedOf(replayed.leaders, margin),
    },
  };
}
