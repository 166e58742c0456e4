/** What a claim is, and the one rule that turns its figures into a verdict. */
import { type Era, type Evidence, Unmeasured } from './evidence.js';
import type { Threshold } from './threshold.js';

export interface Figure {
  value: number;
  shown: string;
  /** What the figure was worked out from. */
  detail?: string;
}

export interface Check {
  what: string;
  threshold: Threshold;
  /** Throws Unmeasured when the runs do not hold what it needs. */
  read(evidence: Evidence, era: Era): Figure;
}

export interface Claim {
  number: number;
  title: string;
  words: string;
  source: string;
  /** Which releases stand for then and now, and how the words were read. It states no result. */
  method: string;
  /** It is tested on other tools than the authors', so there is no earlier release to measure. */
  isOnStandIn?: boolean;
  /** All must be met for the claim to hold. */
  parts: Check[];
  /** Other tasks, settings and ways of counting. They never move the verdict. */
  conditions: Check[];
}

export type Reading = (Figure & { met: boolean }) | { met: undefined; reason: string };
export type Verdict = 'holds' | 'held then' | 'does not hold' | 'not measured';

export interface Finding {
  check: Check;
  past: Reading;
  now: Reading;
}

export interface Judged {
  claim: Claim;
  verdict: Verdict;
  parts: Finding[];
  conditions: Finding[];
}

/** Undefined when a part was not measured: nobody's claim is judged on half of it. */
function allMet(readings: Reading[]): boolean | undefined {
  if (readings.length === 0 || readings.some(({ met }) => met === undefined)) return undefined;
  return readings.every(({ met }) => met);
}

export function verdictOf(parts: Pick<Finding, Era>[]): Verdict {
  const past = allMet(parts.map((part) => part.past));
  const now = allMet(parts.map((part) => part.now));
  if (now) return 'holds';
  if (now === undefined || past === undefined) return 'not measured';
  return past ? 'held then' : 'does not hold';
}

function readingOf(check: Check, evidence: Evidence, era: Era): Reading {
  try {
    const figure = check.read(evidence, era);
    if (!Number.isFinite(figure.value)) throw new Unmeasured('the run gave nothing to work the figure out from.');
    return { ...figure, met: check.threshold.isMetBy(figure.value) };
  } catch (error) {
    if (!(error instanceof Unmeasured)) throw error;
    return { met: undefined, reason: error.message };
  }
}

export function judge(claim: Claim, evidence: Evidence): Judged {
  const find = (check: Check): Finding => ({
    check,
    past: readingOf(check, evidence, 'past'),
    now: readingOf(check, evidence, 'now'),
  });
  const parts = claim.parts.map(find);
  return { claim, verdict: verdictOf(parts), parts, conditions: claim.conditions.map(find) };
}
