/** Tries the settings that driver files list, alone and then together, and finds the cheapest that still passes. */
import { join } from 'node:path';
import { taskTokens } from '../../analysis/cell.js';
import { standingOf } from '../../analysis/compare.js';
import type { MeasuredRun } from '../../analysis/measure.js';
import { exceeds } from '../../analysis/tolerance.js';
import { UserError } from '../../base/errors.js';
import type { Advice, Tried } from '../../report/sections/advice.js';
import { type Driver, overlay } from '../../spec/driver/driver.js';
import type { Settings, Tuning } from '../../spec/driver/schema.js';
import type { Installer } from '../../system/packages.js';
import type { Finished } from './record.js';
import { type Bench, runBench } from './replay.js';

function labelOf(driver: Driver, tunings: Tuning[]): string {
  return [driver.label, ...tunings.map(({ name }) => name)].join('+');
}

function tuned(driver: Driver, tunings: Tuning[]): Bench['drivers'][number] {
  const settings = tunings.reduce((base, { set = {} }) => overlay(base, set), driver.settings);
  const label = labelOf(driver, tunings);
  return { ...driver, label, settings, observe: tunings.find(({ observe }) => observe)?.observe };
}

/** Against the driver as it comes, over the scenarios that it passes. */
function outcome({ cells }: MeasuredRun, driver: Driver, tunings: Tuning[]): Tried {
  const before = cells.filter((cell) => cell.driver.label === driver.label && cell.ranked);
  const after = cells.filter(
    (cell) =>
      cell.driver.label === labelOf(driver, tunings) && before.some(({ scenario }) => scenario === cell.scenario),
  );
  const [base, own] = [standingOf('', before).tokens, standingOf('', after).tokens];
  const lost = after.find(({ ranked }) => !ranked);
  return {
    name: tunings.map(({ name }) => name).join(' + '),
    before: base.total,
    after: own.total,
    saves: !lost && after.length === before.length && exceeds(base.total - own.total, taskTokens(base)),
    failure: lost && `${lost.scenario.name} ${lost.status}`,
    settings: tunings.reduce<Settings>((all, { set = {} }) => overlay(all, set), {}),
    observe: tunings.find(({ observe }) => observe)?.observe,
  };
}

export async function tune(bench: Bench, installer: Installer): Promise<Finished & { advice: Advice[] }> {
  const tunable = bench.drivers.filter((driver) => driver.tune.length > 0 && !driver.absent);
  if (tunable.length === 0)
    throw new UserError('None of these drivers lists settings under "tune", so there is nothing to try.');
  const singly = tunable.flatMap((driver) => [driver, ...driver.tune.map((tuning) => tuned(driver, [tuning]))]);
  const alone = await runBench({ ...bench, drivers: singly }, installer);
  if (alone.run.partial) return { ...alone, advice: [] };

  const kept = (driver: Driver): Tuning[] => driver.tune.filter((tuning) => outcome(alone.run, driver, [tuning]).saves);
  const combinable = tunable.filter((driver) => kept(driver).length > 1);
  const drivers = combinable.flatMap((driver) => [driver, tuned(driver, kept(driver))]);
  const together =
    drivers.length > 0 ? await runBench({ ...bench, drivers, out: join(alone.dir, 'combined') }, installer) : undefined;
  const advice = tunable.map((driver) => ({
    reference: driver.reference,
    label: driver.label,
    tried: [
      ...driver.tune.map((tuning) => outcome(alone.run, driver, [tuning])),
      ...(together && !together.run.partial && combinable.includes(driver)
        ? [outcome(together.run, driver, kept(driver))]
        : []),
    ],
  }));
  return { ...alone, advice };
}
