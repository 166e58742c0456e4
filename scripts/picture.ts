/** `npm run picture` takes the README's picture of the committed report. */
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright';
import { main } from '../src/commands/main.js';
import { findBrowser } from '../src/system/browser.js';
import { shippedPath } from '../src/system/paths.js';
import { Sandbox } from '../src/system/sandbox.js';

const WIDTH = 1000;
const MARGIN = 12;

const executable = await findBrowser(process.env);
if (!executable) throw new Error('There is no browser. "npm run bench" installs one.');
const sandbox = new Sandbox({ executable, hosts: [] });
try {
  const io = {
    stdout() {},
    stderr: console.error,
    cwd: sandbox.workDir,
    env: process.env,
    signal: new AbortController().signal,
  };
  await main(['report', shippedPath('reports', 'core'), '--out', '.'], io);
  const browser = await chromium.launch({ executablePath: sandbox.browser, env: sandbox.environment({}) });
  const page = await browser.newPage({ viewport: { width: WIDTH, height: 1200 } });
  await page.goto(pathToFileURL(`${sandbox.workDir}/report.html`).href);
  const { y = 0, height = 0 } = (await page.locator('header').boundingBox()) ?? {};
  await page.screenshot({
    path: shippedPath('docs', 'report.png'),
    clip: { x: 0, y: 0, width: WIDTH, height: y + height + MARGIN },
  });
  await browser.close();
} finally {
  await sandbox.dispose();
}
