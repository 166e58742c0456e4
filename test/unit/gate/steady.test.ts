import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Steadier } from '../../../src/analysis/count/steady.js';
import { reference } from '../../support/reference.js';

const steadier = new Steadier([], ['/Users/Ann Lee/app', '/app']);
const steady = (text: string, isPage = false) => reference(text) + steadier.correction(text, isPage);
const bytes = (length: number) =>
  fc.uint8Array({ minLength: length, maxLength: length }).map((all) => Buffer.from(all));
const date = fc.date({ min: new Date('2020-01-01'), max: new Date('2030-01-01'), noInvalidDate: true });
const port = fc.integer({ min: 80, max: 65_535 });
const path = fc
  .array(fc.stringMatching(/^[a-z][\w.-]{0,20}$/), { minLength: 2, maxLength: 8 })
  .map((parts) => `/${parts.join('/')}`);

test.each([
  ['a UUID', fc.uuid()],
  ['a UUID in capitals', fc.uuid().map((id) => id.toUpperCase())],
  ['a hash', bytes(20).map((all) => all.toString('hex'))],
  ['a short hash', bytes(4).map((all) => all.toString('hex').slice(1))],
  ['a hash in base64', fc.noBias(bytes(32)).map((all) => `sha256-${all.toString('base64')}`)],
  ['a fingerprint', bytes(16).map((all) => all.toString('hex').replace(/..(?!$)/g, '$&:'))],
  ['a temporary name', fc.stringMatching(/^tmp\.[A-Za-z\d]{6}$/)],
  ['an ISO time', date.map((at) => at.toISOString().replace('.000', ''))],
  ['an HTTP date', date.map((at) => at.toUTCString())],
  ['a time in seconds', date.map((at) => String(at.getTime() / 1000))],
  ['a port', port.map((number) => `http://localhost:${number}/a`)],
  ['a pid', port.map((number) => `pid ${number}`)],
  ['a path', path],
  ['a path with spaces', fc.constantFrom('/home/ann/a.md', '/Users/Ann Lee/My Files (2026)/a.md')],
  ['a file address', path.map((each) => `file://${each}`)],
  [
    'a known folder',
    fc.constantFrom('/Users/Ann Lee/app', '/app', '/private/tmp/tm-123456789012').map((dir) => `${dir}/a.md`),
  ],
])('%s has one cost', (_, values) => {
  const texts = (value: string) => [`{"a":"${value}"}`, `Saved to ${value}\n`, `\u001b[1m${value}\u001b[0m`];
  const costs = fc.sample(values, { seed: 13, numRuns: 100 }).map((value) =>
    texts(value)
      .map((text) => steady(text))
      .join(),
  );
  expect(new Set(costs).size).toBe(1);
});

test('ids in base64 vary far less than their exact counts', () => {
  const ids = fc
    .sample(fc.noBias(bytes(16)), { seed: 13, numRuns: 200 })
    .map((all) => `"${all.toString('base64url')}"`);
  expect(ids.filter((id) => steady(id) !== steady(ids[0]!)).length).toBeLessThan(5);
  expect(new Set(ids.map(reference)).size).toBeGreaterThan(4);
});

test('a fixed cost is near the true one, and hides no growth', () => {
  const id = 'f47ac10b-58cc-4372-a567-0e02b2c3d479';
  expect(Math.abs(steady(id) - reference(id))).toBeLessThan(4);
  expect(steady(`${id} ${id}`)).toBeGreaterThan(1.9 * steady(id));
  const blob = `/9j/${'4AAQSkZJRg/ABAQAAAQ'.repeat(200)}`;
  expect(steady(blob)).toBeGreaterThan(reference(blob) / 2);
  expect(steady('/app/deep/down/in/the/tree/a.md')).toBeGreaterThan(steady('/app/a.md') + 4);
});

test.each([
  ['getElementsByTagName and browser_take_screenshot', false],
  ['https://example.com/a/b/c and src/a/b.ts, 3/4/5', false],
  ['<p><a>x</a></p>', false],
  ['- /url: /products/kitchen/skillet', true],
])('%s is counted exactly', (text, isPage) => {
  expect(steadier.correction(text, isPage)).toBe(0);
});
