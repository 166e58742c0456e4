/** Which call a shipped driver picks, where that depends on more than the verb. No tool is started. */

import { expect, test } from 'vitest';
import { type Driver, overlay } from '../../../src/spec/driver/driver.js';
import { readDriver } from '../../../src/spec/driver/load.js';
import { planCell } from '../../../src/spec/driver/plan.js';
import { render } from '../../../src/spec/driver/template.js';
import type { Step } from '../../../src/spec/scenario/scenario.js';
import { testContext } from '../../support/context.js';

function plan(name: string, verb: string, args: object, inputs = {}) {
  const settings = overlay({}, readDriver(name, '.', testContext({})).top.data);
  const step = { verb, args, targets: {}, place: 'here' } as Step;
  return planCell({ steps: [step], site: undefined, inputs }, { settings, syntax: {} } as Driver);
}

test("a file's ending picks the recorder", () => {
  expect(plan('chrome-devtools-mcp', 'startVideo', { file: 'a.mp4' })).toMatchObject({ flags: [], programs: [] });
  expect(plan('chrome-devtools-mcp', 'startVideo', { file: 'a.webm' })).toMatchObject({ programs: ['ffmpeg'] });
});

test('a state from elsewhere is told from one that the tool saved', () => {
  const file = { file: 'in.json' };
  expect(plan('browser-cli', 'loadState', file)).not.toHaveProperty('unsupported');
  expect(plan('browser-cli', 'loadState', file, { 'in.json': '/in.json' })).toHaveProperty('unsupported');
});

test('a status that the tool would ignore is unsupported', () => {
  const route = { url: '**/a', body: 'b' };
  expect(plan('agent-browser', 'route', route)).not.toHaveProperty('unsupported');
  expect(plan('agent-browser', 'route', { ...route, status: 200 })).not.toHaveProperty('unsupported');
  expect(plan('agent-browser', 'route', { ...route, status: 500 })).toHaveProperty('unsupported');
});

test.for([
  ['urlPattern', '**/api/products', '*://*:*/*api/products'],
  ['urlPattern', 'https://example.com/**/*.js', 'https://example.com/*/*.js'],
  ['host', 'http://127.0.0.1:8080', '127.0.0.1'],
  ['number', '2', 2],
] as const)('the filter %s turns %s into %s', ([filter, value, wanted]) => {
  expect(render(`{{value|${filter}}}`, { value })).toBe(wanted);
});
