import { defineConfig } from 'vitest/config';

const shared = {
  testTimeout: 180_000,
  hookTimeout: 300_000,
  maxWorkers: 2,
  // Node itself loads what is built, as it does for a user.
  server: { deps: { external: [/\/dist\//] } },
};

export default defineConfig({
  test: {
    globalSetup: 'test/support/build.ts',
    projects: [
      // A unit test that looks for a browser fails.
      { test: { ...shared, name: 'unit', dir: 'test/unit', env: { TOOLMETER_BROWSER: '/no/browser/in/unit/tests' } } },
      { test: { ...shared, name: 'integration', dir: 'test/integration', globalSetup: 'test/support/set-up.ts' } },
    ],
  },
});
