/** Runs before each test file. A worker runs many files and loads a helper only once, so a helper cannot have an `afterAll`. */
import { afterAll, TestRunner, vi } from 'vitest';
import { cleanUps } from './clean-ups.js';

// Node reads these certificates at every start, which doubles its cost. Only the tests that install a tool need them.
if (!TestRunner.matchesTags(['tools'])) delete process.env.NODE_EXTRA_CA_CERTS;

afterAll(() => {
  vi.unstubAllEnvs();
  for (const cleanUp of cleanUps.splice(0)) cleanUp();
});
