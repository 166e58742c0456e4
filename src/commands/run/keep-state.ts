/** `bench --keep-state`: the one file that gets a run's secrets, since the user has asked for them. */
import { chmodSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { UserError } from '../../base/errors.js';
import { stateIn } from '../../spec/scenario/state.js';
import { writing } from '../../system/files.js';
import { isFolder, readStart, readText, shownPath } from '../../system/text-files.js';
import type { CommandContext } from '../context.js';
import type { Bench } from './options.js';

const OWNER_ONLY = 0o600;

interface StateKeeper {
  offer: (text: string) => void;
  /** Writes the last state that was offered, and says whether there was one. */
  write(): boolean;
}

export function stateKeeper(file: string, { scenarios }: Bench, context: CommandContext): StateKeeper {
  const path = resolve(context.cwd, file);
  const saving = scenarios.filter(({ steps }) => steps.some(({ verb, custom }) => verb === 'saveState' && !custom));
  if (saving.length !== 1)
    throw new UserError(`--keep-state needs one scenario with a "saveState" step, and the run has ${saving.length}.`);
  if (isFolder(path) || (readStart(path, 1) !== '' && !stateIn(readText(path, Infinity))))
    throw new UserError(
      `${shownPath(path)} is not a saved state, and will not be replaced. Give --keep-state another name.`,
    );
  let state: string | undefined;
  return {
    offer: (text) => void (state = text),
    write() {
      const text = state;
      if (text === undefined) {
        context.say("No state was kept, since no trial passed and saved one in Playwright's format.");
        return false;
      }
      writing(path, () => {
        mkdirSync(dirname(path), { recursive: true });
        writeFileSync(path, text, { mode: OWNER_ONLY });
        chmodSync(path, OWNER_ONLY);
      });
      context.say(`Kept the state in ${shownPath(path)}. It signs anyone in, so do not commit it.`);
      return true;
    },
  };
}
