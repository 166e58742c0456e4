import { defineConfig } from 'vitest/config';

const limits = { testTimeout: 180_000, hookTimeout: 300_000, maxWorkers: 2 };

export default defineConfig({
  test: {
    projects: [
      // A unit test that looks for a browser fails.
      { test: { ...limits, name: 'unit', dir: 'test/unit', env: { TOOLMETER_BROWSER: '/no/browser/in/unit/tests' } } },
      { test: { ...limits, name: 'integration', dir: 'test/integration', globalSetup: 'test/support/set-up.ts' } },
    ],
  },
});
