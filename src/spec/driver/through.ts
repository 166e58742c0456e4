/** `bench --through`: each driver once more, behind a bridge, a proxy, a prefix or a filter. */
import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { UserError } from '../../base/errors.js';
import { commandsIn } from '../../base/shell-words.js';
import type { Context } from '../../system/context.js';
import { shippedPath } from '../../system/paths.js';
import { findProgram } from '../../system/programs.js';
import { isFile } from '../../system/text-files.js';
import { typedAs } from './compile.js';
import type { Driver, Front } from './driver.js';
import { prepareDriver, readDriver } from './load.js';

/** These start what the user means, and are not its name. */
const LAUNCHER = /^(-.*|\w+=.*|npx|bunx|uvx|pnpm|dlx|env|node|python3?|(ba)?sh)$/;

interface Named {
  name: string;
  front: Front;
}

function nameIn(words: string[]): string {
  const word = words.find((each) => !LAUNCHER.test(basename(each)) && !/\s/.test(each)) ?? words[0] ?? '';
  const name = basename(word).replace(/@.*|\.\w+$/, '');
  return name.replace(/[^\w-]+/g, '-').slice(0, 40);
}

function commandOf(given: string, { cwd, env, secrets }: Context): Named {
  const isFilter = /^\s*\|/.test(given);
  const [command, ...others] = commandsIn(given.replace(/^\s*\|/, '')) ?? [];
  if (!command?.words[0] || command.operator || others.length > 0)
    throw new UserError('--through takes a bridge, one command with its arguments, or | and one command.');
  secrets.findInCommand(command.words, (word) => word.startsWith('@') || existsSync(resolve(cwd, word)));
  // The command runs in the trial's folder, and the user wrote its paths from here.
  const [first = '', ...args] = command.words.map((word, index) =>
    (index > 0 ? /[./]/ : /\//).test(word) && isFile(resolve(cwd, word)) ? resolve(cwd, word) : word,
  );
  const program = findProgram(first, env);
  if (!program) throw new UserError(`--through: there is no program ${first}. Install it, or give its path.`);
  return {
    name: nameIn(command.words),
    front: { words: [program, ...args], typed: typedAs([first, ...args]), isFilter },
  };
}

async function frontOf(given: string, context: Context): Promise<Named> {
  const file = shippedPath('drivers', 'bridges', `${given}.yaml`);
  if (!/^[\w-]+$/.test(given) || !existsSync(file)) return commandOf(given, context);
  return { name: given, front: { bridge: await prepareDriver(readDriver(file, context.cwd, context), context) } };
}

function misfit({ settings: { transport, url, reference } }: Driver, front: Front): string | undefined {
  if (reference) return 'it has no tokens to save';
  if ('bridge' in front) return transport === 'cli' ? 'it is a CLI already' : undefined;
  if (transport === 'cli') return undefined;
  if (front.isFilter) return 'only the output of a CLI can go through a pipe';
  return url ? 'a stdio proxy needs a server that speaks stdio' : undefined;
}

/** Each driver, followed by itself through each of `given` that fits it. */
export async function withFronts(drivers: Driver[], given: string[], context: Context): Promise<Driver[]> {
  const fronts: Named[] = [];
  for (const each of new Set(given)) {
    const { name, front } = await frontOf(each, context);
    const reasons = drivers.flatMap((driver) => {
      const reason = misfit(driver, front);
      return reason ? `${driver.label} is not measured through ${name}, since ${reason}.` : [];
    });
    if (reasons.length === drivers.length) throw new UserError(reasons.join(' '));
    for (const reason of reasons) context.say(reason);
    const namesakes = fronts.filter((other) => other.name.replace(/#\d+$/, '') === name).length;
    fronts.push({ name: namesakes > 0 ? `${name}#${namesakes + 1}` : name, front });
  }
  return drivers.flatMap((driver) => [
    driver,
    ...fronts
      .filter(({ front }) => !misfit(driver, front))
      .map(({ name, front }) => ({
        ...driver,
        label: `${driver.label}+${name}`,
        through: { of: driver.label, name },
        front,
      })),
  ]);
}
