import { zipSync } from 'fflate';
import { chromium, expect as expectOf } from 'playwright/test';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { browserFlags } from '../../../src/system/browser.js';
import { html } from '../../support/fakes.js';
import { ownSite } from '../../support/pages.js';
import { testBrowser } from '../../support/set-up.js';
import { workspace } from '../../support/workspace.js';

const PAGE = html(`<label>Your email <input></label><label>Key <input type=password></label>
<label>Size <select><option value=s>Small<option value=l>Large</select></label>
<ul><li>Order 11 <button class=x>Delete</button><li>Order 12 <button class=x onclick="parentNode.remove()">Delete</button></ul>
<button data-testid=go onclick="out.textContent = 'Order sent'">Send now</button><p id=out></p>`);

it.each([true, false])('a real trace becomes a scenario that passes, with snapshots: %s', async (snapshots) => {
  const [{ url }, user] = [await ownSite({ '/shop': PAGE }), workspace()];
  const browser = await chromium.launch({ executablePath: await testBrowser(), args: browserFlags(['127.0.0.1']) });
  const context = await browser.newContext({ baseURL: url });
  await context.tracing.start({ snapshots });
  const page = await context.newPage();
  await page.goto('/shop');
  await page.getByLabel('Your email').fill('a@example.com');
  await page.getByLabel('Key').fill('s3cret-value');
  await page.getByLabel('Key').press('Tab');
  await page.getByRole('combobox').selectOption(snapshots ? 'l' : 'Large');
  await page
    .getByRole('listitem')
    .filter({ hasText: 'Order 12' })
    .getByRole('button', { name: 'Delete', exact: true })
    .click();
  await expectOf(page.getByText('Order 12')).toBeHidden();
  await page.getByTestId('go').hover();
  await page.getByRole('button', { name: 'send' }).click();
  await page.evaluate('1 + 1');
  await page
    .getByText('Absent')
    .click({ timeout: 50 })
    .catch(() => {});
  await expectOf(page.locator('#out')).toHaveText('Order sent');
  await context.tracing.stop({ path: user.path('trace.zip') });
  await browser.close();

  const env = { API_TOKEN: 's3cret-value' };
  const { stdout } = await user.toolmeter(['import', 'trace.zip', '--scenario', 'draft.yaml'], env);
  expect(parse(user.read('draft.yaml')).steps).toEqual([
    { goto: '/shop' },
    { fill: { label: 'Your email', value: 'a@example.com' } },
    { fill: { label: 'Key', value: '${API_TOKEN}' } },
    { press: 'Tab' },
    { select: { role: 'combobox', value: 'Large' } },
    { click: { role: 'button', name: 'Delete', within: { role: 'listitem', contains: 'Order 12' } } },
    { gone: 'Order 12' },
    ...(snapshots ? [{ hover: { role: 'button', name: 'Send now' } }] : []),
    { click: { role: 'button', contains: 'send' } },
    { see: 'Order sent' },
  ]);
  // Only a snapshot shows that the field is for a password.
  await user.toolmeter(['import', 'trace.zip', '--scenario', 'unnamed.yaml']);
  expect(parse(user.read('unnamed.yaml')).steps[2].fill.value).toBe(snapshots ? '${PASSWORD}' : 's3cret-value');
  expect(stdout).toMatch(/1 \+ 1: left out[^]*Absent.*it failed/);
  expect(stdout.includes('testid')).toBe(!snapshots);
  const { results } = await user.bench(['draft.yaml', '--driver', 'playwright-direct'], env);
  expect([results[0]?.status, results[0]?.reason]).toEqual(['passed', undefined]);
});

const zip = (name: string) => Buffer.from(zipSync({ [name]: Buffer.from('{"type":"log"}\n'.repeat(9)) }));
it.each([
  ['with no --scenario', zip('trace.trace'), [], 'Add --scenario'],
  ['another archive', zip('index.html'), ['--scenario', 'd.yaml'], 'not a Playwright trace'],
  ['cut off', zip('trace.trace').subarray(0, 50), ['--scenario', 'd.yaml'], 'damaged or cut off'],
  ['with no call', zip('trace.trace'), ['--scenario', 'd.yaml'], 'no call in the trace became a step'],
])('a trace is refused when it is %s', async (_, bytes, flags, said) => {
  const { code, stderr } = await workspace({ 't.zip': bytes }).toolmeter(['import', 't.zip', ...flags]);
  expect([code, stderr]).toEqual([2, expect.stringContaining(said)]);
});

it('a draft keeps the sign-in of its test, and an assertion that is a pattern', async () => {
  const [{ url }, user] = [await ownSite({ '/': html('<p>Saved 3 items</p>') }), workspace()];
  const browser = await chromium.launch({ executablePath: await testBrowser(), args: browserFlags(['127.0.0.1']) });
  const context = await browser.newContext();
  await context.addCookies([{ name: 'session', value: 'a-long-session-value', url }]);
  await context.tracing.start({ snapshots: true });
  const page = await context.newPage();
  await page.goto(url);
  await expectOf(page.getByText(/Saved \d items/)).toBeVisible();
  await context.tracing.stop({ path: user.path('trace.zip') });
  await browser.close();

  await user.toolmeter(['import', 'trace.zip', '--scenario', 'draft.yaml']);
  expect(parse(user.read('draft.yaml'))).toMatchObject({ state: 'auth.json', steps: [{}, { see: 'Saved 3 items' }] });
  expect(user.read('draft.yaml')).not.toContain('a-long-session-value');
});
