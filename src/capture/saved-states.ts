/** The signed-in states that a trial used, whose values are secrets. */
import { join } from 'node:path';
import { isDistinctive, namedSecret, type Secret } from '../base/secrets/mask.js';
import type { Step } from '../spec/scenario/scenario.js';
import { type SavedState, stateIn } from '../spec/scenario/state.js';
import { readText } from '../system/text-files.js';

interface StateFile {
  text: string;
  state: SavedState;
  /** A step saved it, and did not only load it. */
  isSaved: boolean;
}

/** Those of the steps' files that are in Playwright's format. */
export function savedStates(steps: Step[], workDir: string): StateFile[] {
  return steps
    .filter(({ verb }) => verb === 'saveState' || verb === 'loadState')
    .flatMap(({ verb, args }) => {
      try {
        const text = readText(join(workDir, String(args.file)), Infinity);
        return [stateIn(text)].flatMap((state) => (state ? [{ text, state, isSaved: verb === 'saveState' }] : []));
      } catch {
        // The state was not saved, or is not text.
        return [];
      }
    });
}

export function secretsIn(states: (SavedState | undefined)[]): Secret[] {
  const entries = states.flatMap((state) => [
    ...(state?.cookies ?? []),
    ...(state?.origins ?? []).flatMap(({ localStorage }) => localStorage),
  ]);
  const values = new Set(entries.filter(isDistinctive).map(({ value }) => value));
  return [...values].map((value, index) => namedSecret(`SAVED_${index + 1}`, value));
}
