/** Tries the settings that driver files list, alone and then together, and finds the cheapest that still passes. */

import { join } from 'node:path';
import { taskTokens } from '../../analysis/cell.js';
import { totalsOf } from '../../analysis/compare.js';
import type { MeasuredRun } from '../../analysis/measure.js';
import { exceeds } from '../../analysis/tolerance.js';
import { UserError } from '../../base/errors.js';
import { mapStrings } from '../../base/json.js';
import { maskerFor } from '../../base/secrets.js';
import type { Advice, Tried } from '../../report/sections/advice.js';
import { type Driver, overlay, withSettings } from '../../spec/driver/driver.js';
import type { Settings, Tuning } from '../../spec/driver/schema.js';
import type { Context } from '../../system/context.js';
import { type Bench, runBench } from './options.js';
import type { Finished } from './record.js';

function labelOf(driver: Driver, tunings: Tuning[]): string {
  return [driver.label, ...tunings.map(({ name }) => name)].join('+');
}

function settingsOf(tunings: Tuning[]): Settings {
  return tunings.reduce<Settings>((all, { set = {} }) => overlay(all, set), {});
}

function tuned(driver: Driver, tunings: Tuning[]): Driver {
  const observe = tunings.find((tuning) => tuning.observe)?.observe;
  return { ...withSettings(driver, settingsOf(tunings)), label: labelOf(driver, tunings), observe };
}

/** Compares with the driver's default settings, over the scenarios that it passes. */
function outcome({ cells }: MeasuredRun, driver: Driver, tunings: Tuning[]): Tried {
  const before = cells.filter((cell) => cell.driver.label === driver.label && cell.ranked);
  const after = cells.filter(
    (cell) =>
      cell.driver.label === labelOf(driver, tunings) && before.some(({ scenario }) => scenario === cell.scenario),
  );
  const [base, own] = [totalsOf('', before).tokens, totalsOf('', after).tokens];
  const lost = after.find(({ ranked }) => !ranked);
  const unfair = after.find(({ pageDifference }) => pageDifference);
  return {
    name: tunings.map(({ name }) => name).join(' + '),
    before: base.total,
    after: own.total,
    saves: !lost && !unfair && after.length === before.length && exceeds(base.total - own.total, taskTokens(base)),
    failure: lost ? `${lost.scenario.name} ${lost.status}` : unfair && `${unfair.scenario.name} met different pages`,
    settings: settingsOf(tunings),
    observe: tunings.find(({ observe }) => observe)?.observe,
  };
}

export async function tune(bench: Bench, context: Context): Promise<Finished & { advice: Advice[] }> {
  const tunable = bench.drivers.filter((driver) => driver.tune.length > 0 && !driver.absent);
  if (tunable.length === 0)
    throw new UserError('None of these drivers lists settings under "tune", so there is nothing to try.');
  const singly = tunable.flatMap((driver) => [driver, ...driver.tune.map((tuning) => tuned(driver, [tuning]))]);
  const alone = await runBench({ ...bench, drivers: singly }, context);
  if (alone.run.partial) return { ...alone, advice: [] };

  const kept = (driver: Driver): Tuning[] => driver.tune.filter((tuning) => outcome(alone.run, driver, [tuning]).saves);
  const combinable = tunable.filter((driver) => kept(driver).length > 1);
  const drivers = combinable.flatMap((driver) => [driver, tuned(driver, kept(driver))]);
  const together =
    drivers.length > 0 ? await runBench({ ...bench, drivers, out: join(alone.dir, 'combined') }, context) : undefined;
  const advice = tunable.map((driver) => ({
    specifier: driver.specifier,
    label: driver.label,
    tried: [
      ...driver.tune.map((tuning) => outcome(alone.run, driver, [tuning])),
      ...(together && !together.run.partial && combinable.includes(driver)
        ? [outcome(together.run, driver, kept(driver))]
        : []),
    ],
  }));
  // A secret goes back to `${NAME}` before the settings are written as YAML, so that it is quoted correctly.
  const mask = maskerFor(context.secrets);
  for (const tried of advice.flatMap((each) => each.tried)) tried.settings = mapStrings(tried.settings, mask);
  return { ...alone, advice };
}
