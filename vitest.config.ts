import { readdirSync, readFileSync } from 'node:fs';
import { defineConfig } from 'vitest/config';

const shared = {
  testTimeout: 180_000,
  hookTimeout: 300_000,
  // Many tests wait for a page or a timeout, so there are more workers than CI has cores.
  maxWorkers: 3,
  // A worker runs many files, since loading and warming up the command takes longer than most files' tests.
  isolate: false,
  setupFiles: 'test/support/each-file.ts',
  // Node itself loads what is built, as it does for a user.
  server: { deps: { external: [/\/dist\//] } },
};

// A unit test that looks for a browser fails.
const unit = { ...shared, dir: 'test/unit', env: { TOOLMETER_BROWSER: '/no/browser/in/unit/tests' } };

/** A mocked module would stay mocked for the next file, so these files each get a new worker. */
const mocking = readdirSync(unit.dir, { recursive: true, encoding: 'utf8' }).filter(
  (name) => name.endsWith('.test.ts') && readFileSync(`${unit.dir}/${name}`, 'utf8').includes('vi.mock('),
);

export default defineConfig({
  test: {
    globalSetup: 'test/support/build.ts',
    tags: [{ name: 'tools', description: 'A long run on real tools, or one that installs a tool from npm.' }],
    projects: [
      { test: { ...unit, name: 'unit', exclude: mocking } },
      { test: { ...unit, name: 'unit-mocks', include: mocking, isolate: true } },
      { test: { ...shared, name: 'integration', dir: 'test/integration', globalSetup: 'test/support/set-up.ts' } },
    ],
  },
});
