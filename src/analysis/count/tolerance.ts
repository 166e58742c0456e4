import type { Budgets, Rules } from '../../spec/gate-rules.js';

export interface Tolerance {
  percent: number;
  tokens: number;
}

/** Room for a counter or a duration that gains a digit. */
export const DEFAULT_TOLERANCE: Tolerance = { percent: 1, tokens: 5 };

/** A difference counts only when it passes both the relative and the absolute tolerance. */
export function exceeds(difference: number, base: number, { percent, tokens }: Tolerance = DEFAULT_TOLERANCE): boolean {
  return difference > tokens && difference > (base * percent) / 100;
}

export function limitsFor(rules: Rules, scenario: string): { tolerance: Tolerance; budgets: Budgets } {
  const own = rules.scenarios?.[scenario];
  return {
    tolerance: { ...DEFAULT_TOLERANCE, ...rules.tolerance, ...own?.tolerance },
    budgets: {
      ...rules.budgets,
      ...own?.budgets,
      tools: { ...rules.budgets?.tools, ...own?.budgets?.tools },
      steps: { ...rules.budgets?.steps, ...own?.budgets?.steps },
    },
  };
}
