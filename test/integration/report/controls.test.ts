import { pathToFileURL } from 'node:url';
import { chromium, type Page } from 'playwright';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { findBrowser } from '../../../src/system/browser.js';
import { shippedPath } from '../../../src/system/paths.js';
import { Sandbox } from '../../../src/system/sandbox.js';
import { workspace } from '../../support/workspace.js';

const folder = workspace();
const sandbox = new Sandbox({ executable: (await findBrowser(process.env))!, hosts: [] });
const core = shippedPath('reports/core');
let page: Page;

beforeAll(async () => {
  await folder.toolmeter(['report', core, '--out', 'run']);
  page = await (await chromium.launch({ executablePath: sandbox.browser, env: sandbox.environment({}) })).newPage();
  await page.goto(pathToFileURL(folder.path('run/report.html')).href);
});
afterAll(async () => {
  await page.context().browser()?.close();
  await sandbox.dispose();
});

it('shows, for the chosen host, model and runs a day, what a report priced for those gives', async () => {
  await page.getByLabel('Host').selectOption('codex');
  await page.getByLabel('Model').selectOption('gpt-5.5');
  await page.getByLabel('Runs a day').fill('250');
  folder.write('month.yaml', { runsPerDay: 250 });
  const { stdout } = await folder.toolmeter([
    'report',
    core,
    '--out',
    'other',
    '--config',
    'month.yaml',
    '--host',
    'codex',
    '--model',
    'gpt-5.5',
  ]);
  const forecasts = (text: string) => text.match(/\$[\d,]+ of \$[\d,]+/g);
  expect(forecasts(stdout)).toHaveLength(4);
  expect(forecasts(await page.locator('.view:visible').innerText())).toEqual(forecasts(stdout));
});

it('opens the tokens level by level, by keyboard', async () => {
  await page.getByText('Where the tokens are, and what').locator('..').press('Enter');
  const tree = page.locator('.tree').first();
  const rows = () => tree.locator('.bar:visible').count();
  const counts = [await rows()];
  for (let level = 0; level < 2; level++) {
    for (const key of ['Tab', 'Enter']) await page.keyboard.press(key);
    counts.push(await rows());
  }
  expect([counts[0], counts[1]! > 3, counts[2]! > counts[1]!]).toEqual([3, true, true]);
});

it('fits a phone, with everything open', async () => {
  await page.setViewportSize({ width: 390, height: 800 });
  const widths = await page.evaluate(() => {
    for (const each of document.querySelectorAll('details')) each.open = true;
    const summaries = [...document.querySelectorAll('.summary')];
    return [
      document.documentElement.scrollWidth,
      Math.max(...summaries.map((each) => each.scrollWidth - each.clientWidth)),
    ];
  });
  expect(widths).toEqual([390, 0]);
});
