/** A fresh copy of a host, from npm into the cache. A host that is already on the machine is never used. */
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { UserError } from '../../base/errors.js';
import { filled } from '../../base/text.js';
import type { Launch } from '../../spec/catalog/launch.js';
import type { Context } from '../../system/context.js';
import { loopbackOnly } from '../../system/isolation.js';
import { otherNodeFor } from '../../system/package-tree.js';
import { locatePackage, resolveVersion } from '../../system/packages.js';
import { allowToRun } from '../../system/programs.js';
import { sandboxParent } from '../../system/sandbox.js';

export interface InstalledHost extends Launch {
  /** The words that start it, in a network of its own where the system allows that. */
  command: string[];
  isolation: string[] | undefined;
  /** A folder beside the package, in which the host may keep what it unpacks. */
  cache: string;
}

function withParents(dir: string): string[] {
  return dirname(dir) === dir ? [dir] : [dir, ...withParents(dirname(dir))];
}

/** What a host may read in the folders above its scratch folder. */
export function inheritedSettings({ projectSettings }: Pick<Launch, 'projectSettings'>): string[] {
  return withParents(sandboxParent()).flatMap((dir) => projectSettings.map((name) => join(dir, name)));
}

export async function installHost(launch: Launch, wanted: string, context: Context): Promise<InstalledHost> {
  const found = inheritedSettings(launch).find(existsSync);
  if (found)
    throw new UserError(
      `${launch.host} may read ${found}, since its scratch folder is below that. Set TMPDIR to a folder elsewhere.`,
    );
  const settings = launch.machineSettings.find(existsSync);
  if (settings) {
    throw new UserError(
      `${launch.host} would use this machine's settings in ${settings}, and no option turns that off. Calibrate it on a machine or in a container that has none.`,
    );
  }
  const version = await resolveVersion(launch.package, wanted, context);
  const dir = await locatePackage(launch.package, version, launch.beside, context);
  const modules = dir.slice(0, -launch.package.length - 1);
  const located = (path: string): string =>
    join(modules, filled(path, { platform: process.platform, arch: process.arch }));
  const program = located(launch.program);
  if (!existsSync(program))
    throw new UserError(`${launch.package}@${version} has no program for this system: there is no ${program}.`);
  const needed = otherNodeFor(dir);
  if (program.endsWith('.js') && needed)
    throw new UserError(
      `${launch.package}@${version} needs Node ${needed}, and this is ${process.version}. Run toolmeter on such a Node.`,
    );
  allowToRun(program, modules);
  return {
    ...launch,
    version,
    path: launch.path.map(located),
    command: program.endsWith('.js') ? [process.execPath, program] : [program],
    isolation: loopbackOnly(context.env),
    cache: join(modules, '.cache'),
  };
}
