/** What a script does with a figure that has a target. */

export interface Figure {
  name: string;
  /** Lower is better. */
  value: number;
  target: number;
  /** For a target that is not reached yet: the last published value. It may only be lowered. */
  published?: number;
}

export function isMissed({ value, target }: Figure): boolean {
  return !(value <= target);
}

/** With `hold`, as in CI, a target that is not reached yet fails only when its figure is worse than was published. */
export function problemsIn(figures: Figure[], hold: boolean): string[] {
  return figures.filter(isMissed).flatMap(({ name, value, target, published }) => {
    const shown = Number(value.toFixed(2));
    if (!hold || published === undefined) return `${name} is ${shown}, and misses its target of ${target}.`;
    // The pages give one decimal.
    return Number(value.toFixed(1)) <= published
      ? []
      : `${name} is ${shown}, which is worse than the ${published} that was published.`;
  });
}
