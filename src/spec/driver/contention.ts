/** From what the user asked to set-ups that can run. Bad input stops here, before any browser. */

import { UserError } from '../../base/errors.js';
import { didYouMean } from '../../base/nearest.js';
import type { Context } from '../../system/context.js';
import type { WrittenSetup } from './contention-schema.js';
import { type Driver, variantsOf, withSettings } from './driver.js';
import { type DriverSource, loadDrivers, readDriver, shippedDriverFiles } from './load.js';
import { variantFor } from './plan.js';
import { placeholdersIn } from './template.js';

export interface CrowdSetup extends Omit<WrittenSetup, 'set'> {
  label: string;
  /** With the set-up's settings laid over its own. */
  driver: Driver;
  /** False when the driver says that a task's own calls replace the browser. */
  keepsBrowser: boolean;
}

function writtenIn({ top }: DriverSource): WrittenSetup[] {
  return top.data.contend ?? [];
}

function problemWith({ shares, set }: WrittenSetup, driver: Driver): string | undefined {
  const { transport, url } = driver.settings;
  const has = (verb: string): boolean =>
    variantsOf(driver, verb).length > 0 && !variantFor(driver, verb, {})?.unsupported;
  const namesAgent = (template: unknown): boolean => placeholdersIn(template).some(({ name }) => name === 'agent');
  if (!driver.syntax.page || !has('goto') || !has('snapshot'))
    return 'contend needs a driver with the verbs "goto" and "snapshot", and a "page" to read snapshots by.';
  if (shares === 'connection' && transport === 'cli') return 'a CLI has no connection to share. Use shares: folder.';
  if (shares === 'server' && !url) return 'only a driver with a "url" has a server to share. Use connection or folder.';
  if (namesAgent(shares === 'folder' ? set?.files : set))
    return '{{agent}} has a value only in "extraArgs" and "env", with shares: folder.';
  return undefined;
}

function keepsBrowser(driver: Driver): boolean {
  return ['goto', 'snapshot'].every((verb) => !variantFor(driver, verb, { first: false })?.restartsBrowser);
}

/** Without specifiers, every shipped driver that has set-ups. Without names, all their set-ups. */
export async function chooseSetups(specifiers: string[], names: string[], context: Context): Promise<CrowdSetup[]> {
  const sources = [...new Set(specifiers.length > 0 ? specifiers : shippedDriverFiles().keys())].map((specifier) =>
    readDriver(specifier, context.cwd, context),
  );
  const bare = specifiers.length > 0 && sources.find((source) => writtenIn(source).length === 0);
  if (bare)
    throw new UserError(
      `${bare.specifier} has no set-ups. List them under "contend" in its own file: they are not inherited.`,
    );
  const known = sources.flatMap(writtenIn).map(({ name }) => name);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new UserError(`There is no set-up "${unknown}".${didYouMean(unknown, known)}`);

  const isWanted = ({ name }: WrittenSetup): boolean => names.length === 0 || names.includes(name);
  const needed = sources.filter((source) => writtenIn(source).some(isWanted));
  const drivers = await loadDrivers(
    needed.map(({ specifier }) => specifier),
    context.cwd,
    context,
  );
  return drivers.flatMap((driver, at) =>
    driver.contend.flatMap((written, index): CrowdSetup[] => {
      if (!isWanted(written)) return [];
      const complaint = problemWith(written, driver);
      if (complaint) throw (needed[at] as DriverSource).top.source.errorAt(['contend', index], complaint);
      const isCommon = known.indexOf(written.name) !== known.lastIndexOf(written.name);
      const label = isCommon ? `${written.name} (${driver.label})` : written.name;
      return [{ ...written, label, driver: withSettings(driver, written.set), keepsBrowser: keepsBrowser(driver) }];
    }),
  );
}
