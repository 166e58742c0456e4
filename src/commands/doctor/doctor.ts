import { UserError } from '../../base/errors.js';
import { counted } from '../../base/numbers.js';
import { oneLine } from '../../base/text.js';
import { type Config, loadConfig } from '../../spec/config.js';
import { DEFAULT_DRIVERS, shippedDriverFiles } from '../../spec/driver/load.js';
import { installerFor } from '../context.js';
import { EXIT, type Io } from '../io.js';
import { checkDriver } from './drivers.js';
import type { Finding } from './finding.js';
import { checkBrowser, checkCache, checkNode, checkNpm } from './machine.js';

const STATE_WIDTH = 8;

export interface DoctorFlags {
  config?: string;
  driver?: string[];
}

export async function doctor(flags: DoctorFlags, io: Io): Promise<number> {
  let broken = 0;
  // Line by line, since trying a driver takes seconds.
  const tell = ({ subject, state, detail, remedy }: Finding): void => {
    if (state === 'broken') broken++;
    io.stdout(`${state.padEnd(STATE_WIDTH)}${oneLine(`${subject}: ${detail}`)}\n`);
    if (remedy) io.stdout(`${' '.repeat(STATE_WIDTH)}${oneLine(remedy)}\n`);
  };
  for (const finding of [checkNode(process.versions.node), checkNpm(io.env), checkCache()]) tell(finding);
  let config: Config = { dir: io.cwd };
  try {
    config = loadConfig(io.cwd, flags.config);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    tell({ subject: 'Settings', state: 'broken', detail: error.message });
  }
  const installer = installerFor(io);
  const browser = await checkBrowser(installer);
  tell(browser);

  const own = flags.driver ?? (config.drivers?.length ? config.drivers : undefined);
  const used = own ?? DEFAULT_DRIVERS;
  for (const reference of new Set(own ?? [...used, ...shippedDriverFiles().keys()])) {
    const finding = await checkDriver(reference, flags.driver ? io.cwd : config.dir, browser.executable, installer);
    tell(finding.state === 'broken' && !used.includes(reference) ? { ...finding, state: 'note' } : finding);
  }
  io.stdout(`\n${broken > 0 ? `${counted(broken, 'thing')} to mend.` : 'Nothing to mend.'}\n`);
  return broken > 0 ? EXIT.badInput : EXIT.ok;
}
