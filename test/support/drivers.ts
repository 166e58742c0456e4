/** For a test that is repeated on each shipped driver. */
import { TestRunner } from 'vitest';
import { DEFAULT_DRIVERS, loadDrivers, shippedDriverFiles } from '../../src/spec/driver/load.js';
import { testContext } from './context.js';

/** `npm test` runs the test on the default tools, and `npm run test:tools` on the others. */
export function tagsFor(driver: string) {
  return DEFAULT_DRIVERS.includes(driver) ? [] : ['tools'];
}

/** Loading a driver installs its tool, so those that this run does not test are left out. */
export function driversUnderTest() {
  const all = [...shippedDriverFiles().keys()];
  const names = TestRunner.matchesTags(['tools']) ? all : DEFAULT_DRIVERS;
  return loadDrivers(names, process.cwd(), testContext());
}
