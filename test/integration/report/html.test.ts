import { pathToFileURL } from 'node:url';
import { chromium, type Page } from 'playwright';
import { PNG } from 'pngjs';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { findBrowser } from '../../../src/system/browser.js';
import { Sandbox } from '../../../src/system/sandbox.js';
import { call, fakeDriver } from '../../support/fakes.js';
import { workspace } from '../../support/workspace.js';

const MARKUP = '</script><img src=x onerror="document.title=1"><!-- ]]> &amp;';
const LINE = '- button "A row of the table" [r1]\n';
const picture = {
  type: 'image',
  mimeType: 'image/png',
  data: PNG.sync.write(new PNG({ width: 40, height: 30 })).toString('base64'),
};
const folder = workspace({
  'a.yaml': {
    name: MARKUP,
    steps: [
      call('echo', { value: `# Code\n${MARKUP}\n# Console\nlogged` }),
      call('result', { result: { content: [picture] } }),
    ],
  },
  'b.yaml': { name: 'large', steps: [call('repeat', { value: `# Snapshot\n${LINE.repeat(100)}`, times: 300 })] },
  'd.yaml': fakeDriver({ name: '<b>&' }),
});
const sandbox = new Sandbox({ executable: (await findBrowser(process.env))!, hosts: [] });
const trouble: string[] = [];
let page: Page;

beforeAll(async () => {
  await folder.bench(['a.yaml', 'b.yaml', '--driver', 'd.yaml']);
  page = await (await chromium.launch({ executablePath: sandbox.browser, env: sandbox.environment({}) })).newPage();
  page.on('pageerror', (error) => trouble.push(error.message));
  page.on('console', (message) => trouble.push(message.text()));
  page.on('request', (request) => /^(file|data):/.test(request.url()) || trouble.push(request.url()));
  await page.goto(pathToFileURL(folder.path('run/report.html')).href);
});
afterAll(async () => {
  await page.context().browser()?.close();
  await sandbox.dispose();
});

it('shows charts, coloured parts and pictures offline, with markup left as text', async () => {
  expect([await page.locator('svg').count(), await page.locator('figure').count()]).toEqual([2, 2]);
  expect(await page.locator('.part.code pre').textContent()).toBe(`# Code\n${MARKUP}\n`);
  const colour = (part: string) =>
    page
      .locator(`.part.${part}`)
      .first()
      .evaluate((element) => getComputedStyle(element).borderLeftColor);
  expect(new Set([await colour('code'), await colour('console'), await colour('snapshot')]).size).toBe(3);
  expect(
    await page.locator('img').evaluateAll((all) => all.map((image) => (image as HTMLImageElement).naturalWidth)),
  ).toEqual([40]);
  expect([await page.title(), trouble]).toEqual(['What <b>& costs', []]);
});

it('writes charts that are well-formed XML', async () => {
  const errors = (svg: string) =>
    page.evaluate(
      (text) => new DOMParser().parseFromString(text, 'image/svg+xml').querySelectorAll('parsererror, img, b').length,
      svg,
    );
  expect([await errors(folder.read('run/tokens.svg')), await errors(folder.read('run/context.svg'))]).toEqual([0, 0]);
});

it('follows light and dark', async () => {
  const paper = async (colorScheme: 'light' | 'dark') => {
    await page.emulateMedia({ colorScheme });
    return page.evaluate(() => [
      getComputedStyle(document.body).backgroundColor,
      getComputedStyle(document.querySelector('.paper')!).fill,
    ]);
  };
  expect([await paper('light'), await paper('dark')]).toEqual([
    Array(2).fill('rgb(255, 255, 255)'),
    Array(2).fill('rgb(13, 17, 23)'),
  ]);
});

it('is worked by keyboard, and lays out a 1 MB snapshot only when asked', async () => {
  for (const key of ['Tab', 'Enter', 'Tab', 'ArrowDown']) await page.keyboard.press(key);
  const snapshots = page.locator('.part.snapshot pre');
  const lengths = () => snapshots.evaluateAll((all) => all.map(({ textContent }) => textContent?.length));
  expect(await lengths()).toEqual([3000, 3000]);
  await page
    .getByRole('button', { name: /Show all/ })
    .first()
    .press('Enter');
  expect((await lengths())[0]).toBeGreaterThan(2 ** 20);
});
