import type { Warning } from '../../recording/warning.js';
import type { Advised } from '../explain/explanation.js';
import type { Cost } from '../price/upfront.js';

export type Outcome = 'pass' | 'regression' | 'cannot-compare';

export interface Cause {
  scenario: string;
  driver: string;
  /** The driver's label in the run, which tells apart two of one name. */
  label: string;
  /** The step's number, from 1. The up-front text is step 0. */
  step: number;
  /** A part of the reply, `request`, `upfront` or `outputSchema`. */
  part: string;
  /** The change from the baseline, in tokens, without noise. */
  tokens: number;
  /** The step as written, or the tool whose definition grew. */
  subject: string;
  diff: string[];
  /** The places in which one change shows have one number, from 1. */
  change: number;
  /** The scenario's line that would set this text aside, if it changes by itself. */
  volatile?: string;
}

/**
 * What lets a finding pass, where its message does not say. Only `accept` is for a change that may be intended. The
 * others ask to repair the tool, raise a limit, correct the rules, or make the run again.
 */
export type Remedy = 'accept' | 'repair' | 'limit' | 'rules' | 'rerun';

export interface Finding {
  kind: 'regression' | 'cannot-compare' | 'improvement' | 'note';
  /** Absent when it is about the whole run. */
  scenario?: string;
  driver?: string;
  message: string;
  remedy?: Remedy;
}

/** A finding before it is given its place. */
export type Remark = Pick<Finding, 'kind' | 'message' | 'remedy'>;

export function regression(message: string, remedy: Remedy): Remark {
  return { kind: 'regression', message, remedy };
}

export function cannot(message: string, remedy?: Remedy): Remark {
  return { kind: 'cannot-compare', message, remedy };
}

export type GateWarning = Warning & Pick<Finding, 'scenario' | 'driver'>;

export interface GateResult {
  verdict: Outcome;
  /** Largest first. */
  causes: Cause[];
  findings: Finding[];
  /** What changed without failing the gate, largest first. */
  moved: Cause[];
  /** What the verdict does not cover. They never change it. */
  warnings: GateWarning[];
  /** `before` and `after` are exact counts, and `noise` is the part of their difference that the gate sets aside. */
  cells: { scenario: string; driver: string; status: string; before?: number; after?: number; noise?: number }[];
  /** After a regression: the largest changes that would save tokens in the cells that failed. */
  savings?: Advised[];
  /** For a project: what each host really adds to a request, as `inspect` gives it. */
  sent?: (Cost & { name: string })[];
}

/** A regression in one cell is real whatever cannot be compared in another, so it comes first. */
export function verdictOf(findings: Finding[]): Outcome {
  const kinds = new Set(findings.map(({ kind }) => kind));
  return kinds.has('regression') ? 'regression' : kinds.has('cannot-compare') ? 'cannot-compare' : 'pass';
}

/** Every change that may be intended is still reported, and no longer fails. */
export function accepted(result: GateResult): GateResult {
  const findings = result.findings.map(({ remedy, ...finding }): Finding => {
    return remedy === 'accept'
      ? { ...finding, kind: 'note', message: `Accepted: ${finding.message}` }
      : { ...finding, remedy };
  });
  return { ...result, findings, verdict: verdictOf(findings) };
}

/** For a gate that could make no run. */
export function withoutRun(finding: Finding): GateResult {
  return { verdict: verdictOf([finding]), findings: [finding], causes: [], moved: [], warnings: [], cells: [] };
}
