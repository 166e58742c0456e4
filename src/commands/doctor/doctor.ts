import type { Command } from 'commander';
import { UserError } from '../../base/errors.js';
import { counted } from '../../base/numbers.js';
import { printable } from '../../base/text.js';
import { type Config, loadConfig } from '../../spec/config.js';
import { DEFAULT_DRIVERS, shippedDriverFiles } from '../../spec/driver/load.js';
import type { CommandContext } from '../context.js';
import { EXIT } from '../exit-codes.js';
import { type Action, repeatable, withConfig } from '../flags.js';
import { checkDriver } from './drivers.js';
import { checkBrowser, checkCache, checkNode, checkNpm, type Diagnosis } from './machine.js';

const STATE_WIDTH = 8;

interface DoctorFlags {
  config?: string;
  driver?: string[];
}

async function doctor(context: CommandContext, flags: DoctorFlags): Promise<number> {
  let broken = 0;
  // Results are printed one by one, because trying a driver takes seconds.
  const tell = ({ subject, state, detail, remedy }: Diagnosis): void => {
    if (state === 'broken') broken++;
    const lines = printable([`${subject}: ${detail}`, ...(remedy ? [remedy] : [])].join('\n')).split('\n');
    context.print(`${state.padEnd(STATE_WIDTH)}${lines.join(`\n${' '.repeat(STATE_WIDTH)}`)}\n`);
  };
  for (const diagnosis of [checkNode(process.versions.node), checkNpm(context.env), checkCache()]) tell(diagnosis);
  let config: Config = { dir: context.cwd };
  try {
    config = loadConfig(context.cwd, flags.config);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    tell({ subject: 'Settings', state: 'broken', detail: error.message });
  }
  const browser = await checkBrowser(context);
  tell(browser);

  const own = flags.driver ?? (config.drivers?.length ? config.drivers : undefined);
  const used = own ?? DEFAULT_DRIVERS;
  const dir = flags.driver ? context.cwd : config.dir;
  for (const specifier of new Set(own ?? [...used, ...shippedDriverFiles().keys()])) {
    const diagnosis = await checkDriver(specifier, dir, browser.executable, context);
    tell(diagnosis.state === 'broken' && !used.includes(specifier) ? { ...diagnosis, state: 'note' } : diagnosis);
  }
  context.print(`\n${broken > 0 ? `${counted(broken, 'thing')} to fix.` : 'Nothing to fix.'}\n`);
  return broken > 0 ? EXIT.badInput : EXIT.ok;
}

export const EXAMPLES = ['doctor', 'doctor --driver ./my-server.yaml'];

export function define(command: Command, action: Action): void {
  withConfig(command)
    .option('--driver <driver>', 'check only this driver; may be repeated', repeatable)
    .action(action(doctor));
}
