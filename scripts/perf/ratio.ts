import { shippedPath } from '../../src/system/paths.js';

export const BIN = shippedPath('dist/cli/bin.js');

/** Two things timed side by side, so that the figure means the same on any machine. */
export interface Ratio {
  name: string;
  ratio: number;
  /** The target. */
  atMost: number;
  /** The two times, for the reader. */
  detail: string;
}

export function seconds(ms: number): string {
  return `${(ms / 1000).toFixed(1)} s`;
}
