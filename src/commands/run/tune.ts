/** Tries the settings that driver files list, alone and then together. */
import { join } from 'node:path';
import { UserError } from '../../base/errors.js';
import { mapStrings } from '../../base/json.js';
import { replaySource } from '../../capture/agents/scripted/source.js';
import { driverInfo, type Source } from '../../capture/source.js';
import { RECORDING_FILE } from '../../recording/format.js';
import { type Driver, overlay, withSettings } from '../../spec/driver/driver.js';
import type { Settings, Tuning } from '../../spec/driver/schema.js';
import type { Context } from '../../system/context.js';
import { type Bench, runBench } from './options.js';
import { readRecording } from '../../store/read.js';
import { type Finished, recordRun } from './record.js';

function tuned(driver: Driver, tunings: Tuning[], { secrets }: Context): Driver {
  const names = tunings.map(({ name }) => name);
  const settings = tunings.reduce<Settings>((all, { set = {} }) => overlay(all, set), {});
  const given = Object.entries(settings).filter(
    ([, value]) => typeof value !== 'object' || Object.keys(value).length > 0,
  );
  return {
    ...withSettings(driver, settings),
    label: [driver.label, ...names].join('+'),
    observe: tunings.find((tuning) => tuning.observe)?.observe,
    // A secret goes back to `${NAME}` before the settings are recorded.
    tuning: {
      of: driver.label,
      specifier: driver.specifier,
      names,
      loses: tunings.flatMap(({ loses }) => loses ?? []),
      settings: mapStrings(Object.fromEntries(given), secrets.mask),
    },
  };
}

export async function tune(bench: Bench, context: Context): Promise<Finished> {
  const tunable = bench.drivers.filter((driver) => driver.tune.length > 0 && !driver.absent);
  if (tunable.length === 0)
    throw new UserError('None of these drivers lists settings under "tune", so there is nothing to try.');
  for (const { label } of bench.drivers.filter((driver) => !tunable.includes(driver)))
    context.say(`${label} is left out, since it has no settings to try.`);
  const singly = tunable.flatMap((driver) => [
    driver,
    ...driver.tune.map((tuning) => tuned(driver, [tuning], context)),
  ]);
  const alone = await runBench({ ...bench, drivers: singly }, context);

  const drivers = tunable.flatMap((driver) => {
    const saving = alone.run.tuning
      .find(({ label }) => label === driver.label)
      ?.tried.filter(({ saves, observe }) => saves && !observe);
    const kept = driver.tune.filter(({ name }) => saving?.some(({ tuning }) => tuning.names.includes(name)));
    return kept.length > 1 ? [tuned(driver, kept, context)] : [];
  });
  if (alone.run.partial || drivers.length === 0) return alone;

  // One recording holds both passes, so that a report that is rebuilt from it has the advice too.
  const { trials } = await readRecording(join(alone.dir, RECORDING_FILE));
  const together = replaySource({ ...bench, drivers });
  const source: Source = {
    ...together,
    header: { ...together.header, drivers: [...singly, ...drivers].map(driverInfo) },
    capture(run) {
      for (const trial of trials) run.add(trial);
      return together.capture(run);
    },
  };
  return recordRun(source, alone.dir, context);
}
