export interface Tolerance {
  percent: number;
  tokens: number;
}

/** A pid in a reply moves a count by up to 2 tokens; nothing else in the shipped scenarios moves at all. */
export const DEFAULT_TOLERANCE: Tolerance = { percent: 1, tokens: 5 };

/** A difference counts only when it passes both the relative and the absolute tolerance. */
export function exceeds(difference: number, base: number, { percent, tokens }: Tolerance = DEFAULT_TOLERANCE): boolean {
  return difference > tokens && difference > (base * percent) / 100;
}
