/** The cases in which two tools are compared: every combination of the things that we do not know. */
import type { Style } from '../../recording/format.js';
import { LOOK_UPS } from '../price/path.js';
import { type PossibleStart, startsOf } from '../price/starts.js';
import type { Terms } from '../price/terms.js';
import type { Condition } from './spend.js';

export const UNKNOWNS = ['style', 'setup', 'cache', 'look-up'] as const;
export type Unknown = (typeof UNKNOWNS)[number];

export interface Case extends Condition {
  style: Style;
  start: PossibleStart;
}

/** The usual case comes first. */
export function casesOf({ setup, host }: Terms, styles: Style[]): Case[] {
  const lookUps = [undefined, ...(host.calling === 'code' ? LOOK_UPS : [])];
  return styles.flatMap((style) =>
    startsOf(setup).flatMap((start) => lookUps.map((lookUp) => ({ style, start, lookUp }))),
  );
}

export function differencesOf(a: Case, b: Case): Unknown[] {
  const differs = {
    style: a.style !== b.style,
    setup: a.start.size !== b.start.size,
    cache: a.start.warmth !== b.start.warmth,
    'look-up': a.lookUp !== b.lookUp,
  };
  return UNKNOWNS.filter((unknown) => differs[unknown]);
}

/** It assumes nothing unusual, in either style. */
export function isPlain({ start, lookUp }: Case): boolean {
  return start.size === 'usual' && start.warmth === 'usual' && !lookUp;
}
