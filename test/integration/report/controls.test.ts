import { pathToFileURL } from 'node:url';
import { chromium, type Page } from 'playwright';
import { afterAll, beforeAll, beforeEach, expect, it } from 'vitest';
import { findBrowser } from '../../../src/system/browser.js';
import { shippedPath } from '../../../src/system/paths.js';
import { Sandbox } from '../../../src/system/sandbox.js';
import { call, fakeDriver } from '../../support/fakes.js';
import { session } from '../../support/transcripts.js';
import { workspace } from '../../support/workspace.js';

const folder = workspace();
const sandbox = new Sandbox({ executable: (await findBrowser(process.env))!, hosts: [] });
const core = shippedPath('reports/core');
let page: Page;

beforeAll(async () => {
  await folder.toolmeter(['report', core, '--out', 'run']);
  page = await (await chromium.launch({ executablePath: sandbox.browser, env: sandbox.environment({}) })).newPage();
});
afterAll(async () => {
  await page.context().browser()?.close();
  await sandbox.dispose();
});

const open = (name: string) => page.goto(pathToFileURL(folder.path(`${name}/report.html`)).href);
const text = (selector = 'main') => page.locator(selector).innerText();
const openAll = () => page.evaluate(() => document.querySelectorAll('details').forEach((each) => (each.open = true)));
const hiddenWidth = (selector: string) =>
  page.locator(selector).evaluateAll((all) => Math.max(...all.map((each) => each.scrollWidth - each.clientWidth)));
const amountsIn = (words: string): string[] => words.match(/\$\d[\d,.]*\d/g) ?? [];
const without = (words: string, from: string, to: string) =>
  words.slice(0, words.indexOf(from)) + words.slice(words.indexOf(to));

beforeEach(async () => {
  await page.setViewportSize({ width: 1280, height: 800 });
  await page.emulateMedia({ media: 'screen' });
  await page.goto('about:blank');
  await open('run');
});

it("opens with report.md's answer, table and chart, all on the first screen", async () => {
  const markdown = folder.read('run/report.md').split('\n## ')[0]!;
  const shown = await text('header');
  expect(new Set(amountsIn(shown))).toEqual(new Set(amountsIn(markdown)));
  expect(shown).toMatch(/1,000 runs of each task[^]*Tasks passed\s+Adds.*Tokens\s+Context left\s+Snapshot\s+Time/);
  const { y, height } = (await page.locator('header').boundingBox())!;
  expect(y + height).toBeLessThan(800);
});

it('shows everywhere, for the chosen host, model and volume, what a report priced for those gives', async () => {
  folder.write('ten.yaml', { runsPerDay: 10 });
  folder.write('month.yaml', { runsPerDay: 250 });
  await folder.toolmeter(['report', core, '--out', 'ten', '--config', 'ten.yaml']);
  await folder.toolmeter([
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
  await open('other');
  await openAll();
  const wanted = await text();
  await open('ten');
  await page.getByLabel('Host').selectOption('codex');
  await page.getByLabel('Model').selectOption('gpt-5.5');
  await page.getByLabel('Runs a day').fill('250');
  await openAll();
  const shown = without(await text(), 'Host by host', 'Details');
  expect(shown).toContain('Runs a day: 250 of each task.');
  expect(shown.slice(shown.indexOf('4 tasks'), shown.indexOf('Versions and method'))).not.toContain('claude');
  // A total of rounded rows may differ by a cent.
  const amounts = (words: string) => amountsIn(words.replace(/^In all[^$]*\$\S+/gm, ''));
  expect(amounts(shown)).toEqual(amounts(wanted));
});

it('keeps its state in the address, for Back and for a link', async () => {
  await page.getByLabel('Host').selectOption('pi');
  await page.getByLabel('Runs').fill('2000');
  await page.getByRole('link', { name: /side by side/ }).click();
  await page.waitForURL(/host=pi/);
  const [address, chosen] = [page.url(), await text('header')];
  expect(chosen).toMatch(/In pi with .* for 2,000 runs/);
  await page.goto('about:blank');
  await page.goBack();
  expect([await page.getByLabel('Host').inputValue(), await text('header')]).toEqual(['pi', chosen]);
  await page.goto('about:blank');
  await page.goto(address);
  expect(await text('header')).toBe(chosen);
});

it.each(['', '-5', '0'])('shows a message and no dollars for the volume "%s"', async (volume) => {
  await page.getByLabel('Runs').fill(volume);
  expect([amountsIn(await text()), await page.getByRole('alert').isVisible()]).toEqual([[], true]);
});

it('counts no task as passed that would not work in the host', async () => {
  await page.getByLabel('Host').selectOption('copilot');
  expect((await text('header')).match(/\d of 4(?=\s+\$)/g)).toEqual(['3 of 4', '3 of 4']);
});

it('prints every section, every column and the bars on A4', async () => {
  await page.setViewportSize({ width: 718, height: 1000 });
  await page.emulateMedia({ media: 'print' });
  expect(
    await page
      .getByText('Adds to one run')
      .first()
      .evaluate((each) => each.checkVisibility()),
  ).toBe(true);
  expect(await hiddenWidth('.scroll')).toBe(0);
  expect(
    await page
      .locator('.fill')
      .first()
      .evaluate((each) => getComputedStyle(each).printColorAdjust),
  ).toBe('exact');
});

it('sets two results side by side: ones with calls, with steps in words and named sides', async () => {
  const steps = [call('echo', { value: 'x '.repeat(600) })];
  const own = workspace({
    'a.yaml': { steps: [] },
    'b.yaml': { steps },
    'd.yaml': fakeDriver(),
    'e.yaml': fakeDriver({ name: 'e' }),
  });
  await own.bench(['a.yaml', 'b.yaml', '--driver', 'd.yaml', '--driver', 'e.yaml']);
  await page.goto(pathToFileURL(own.path('run/report.html')).href);
  expect(await page.locator('#explorer option:checked').allTextContents()).toEqual(['b: fake', 'b: e']);
  await open('run');
  await page.getByLabel('Left').selectOption('login: playwright-mcp');
  expect(await page.locator('.step h3').allTextContents()).toContain(
    'Left: playwright-mcp3. fill textbox "Password" with "${PASSWORD}"',
  );
  expect(await page.locator('pre, .scroll').evaluateAll((all) => all.filter((each) => each.tabIndex < 0).length)).toBe(
    0,
  );
});

it("shows an import's sessions by cost, with each cost in view and each name whole", async () => {
  const name = 'mcp__a-server-with-a-long-name__and_a_tool_with_one';
  const log = (id: string, calls: number) =>
    session(Array.from({ length: calls }, () => [name, {}, 'word '.repeat(400)])).replace(
      /"(m\d+|last)"/g,
      `"${id}$1"`,
    );
  const long = 'z-2026-06-08T09-00-00-01234567-89ab-cdef-0123-456789abcdef-0123456789';
  const own = workspace({ 'logs/a.jsonl': log('a', 1), [`logs/${long}.jsonl`]: log('z', 3) });
  await own.toolmeter(['import', 'logs', '--out', 'run']);
  await page.goto(pathToFileURL(own.path('run/report.html')).href);
  expect(await text('.summary')).toMatch(/z-2026[^]*\na, /);
  expect(await hiddenWidth('.summary')).toBe(0);
  expect(await text()).toMatch(/Most expensive replies of all[^]*Up-front text: not known/);
  await page.setViewportSize({ width: 390, height: 800 });
  expect((await page.locator('td code', { hasText: name }).first().boundingBox())!.width).toBeGreaterThan(150);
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
