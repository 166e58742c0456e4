import type { TestProject } from 'vitest/node';
import { loadDrivers, shippedDriverFiles } from '../../src/spec/driver/load.js';
import { ensureBrowser } from '../../src/system/browser.js';
import { testContext } from './context.js';

export function testBrowser() {
  return ensureBrowser({ env: process.env, say: console.error, signal: new AbortController().signal });
}

/** Runs once, so that no two workers race to install a browser or a tool. */
export default async function setUp({ vitest }: TestProject) {
  await testBrowser();
  if (!vitest.config.tagsFilter?.includes('tools')) return;
  await loadDrivers([...shippedDriverFiles().keys()], process.cwd(), { ...testContext(), say: console.error });
}
