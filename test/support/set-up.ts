import { ensureBrowser } from '../../src/system/browser.js';

export function testBrowser() {
  return ensureBrowser({ env: process.env, say: console.error, signal: new AbortController().signal });
}

/** Runs once, so that no two workers race to install a browser. */
export default async function setUp() {
  await testBrowser();
}
