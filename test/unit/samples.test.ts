/** What users stored with a released format opens whole in every later release. The samples are never edited. */

import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { summarise } from '../../dist/index.js';
import { loadDrivers } from '../../src/spec/driver/load.js';
import { loadScenario } from '../../src/spec/scenario/load.js';
import { shippedPath } from '../../src/system/paths.js';
import { testContext } from '../support/context.js';
import { workspace } from '../support/workspace.js';

const sample = (name: string) => shippedPath('test/samples/format-1', name);
const json = (name: string) => JSON.parse(readFileSync(sample(name), 'utf8'));

it('opens scenarios of format 1, and the gate takes them for the same ones', () => {
  const context = testContext({ PORT: '80', PASSWORD: 'pass' });
  const { steps, checks } = loadScenario(sample('every-key.yaml'), context);
  expect([new Set(steps.map(({ verb }) => verb)).size, checks.length]).toEqual([49, 6]);
  expect(context.secrets.declared).toEqual([{ value: 'pass', standIn: '${PASSWORD}' }]);
  expect(json('baseline.json').scenarios.login).toMatchObject(loadScenario(sample('login.yaml'), context).outline);
});

it('opens drivers of format 1', async () => {
  const drivers = await loadDrivers(['mcp-driver.yaml', 'cli-driver.yaml'], sample('.'), testContext());
  expect(drivers.map(({ name, version, settings }) => [name, version, 'stopVideo' in settings.verbs!])).toEqual([
    ['sample-mcp', '0.0.86', true],
    ['sample-cli', '0.1.22', true],
  ]);
});

it('reads a recording of format 1, and keeps every field of its summary', async () => {
  const stored = json('run/summary.json');
  // A bill is an estimate, which a later release may improve, so only its fields are fixed.
  for (const bill of stored.results.flatMap(({ bills }: { bills: object[] }) => bills)) {
    for (const key of Object.keys(bill).filter((name) => typeof bill[name] === 'number'))
      bill[key] = expect.any(Number);
  }
  expect(await summarise(sample('run'))).toMatchObject(stored);
});

it('gates by a config and a baseline of format 1', async () => {
  const { code, stdout } = await workspace().toolmeter([
    'gate',
    sample('run'),
    '--config',
    sample('toolmeter.yaml'),
    '--json',
  ]);
  expect([code, JSON.parse(stdout)]).toMatchObject([
    0,
    { findings: [], cells: [{ before: expect.any(Number) }, { before: expect.any(Number) }] },
  ]);
});

it.each([
  [2, 'import', 'summary.json'],
  [2, 'live', 'summary.json'],
  [2, 'record', 'summary.json'],
  [2, 'contend', 'contention.json'],
  [3, 'record', 'summary.json'],
])('reads a recording of format %i that %s made', async (format, kind, figures) => {
  const { toolmeter, read } = workspace();
  const dir = shippedPath(`test/samples/format-${format}`, kind);
  await toolmeter(['report', dir, '--out', 'run']);
  // Estimates may improve, so only what was measured is compared.
  const measured = (text: string) =>
    JSON.parse(text).results.map(({ label, status, tokens, agent }) => [label, status, tokens, agent?.context]);
  expect(measured(read(`run/${figures}`))).toEqual(measured(readFileSync(`${dir}/${figures}`, 'utf8')));
});

it('bills by a profile of format 1', async () => {
  const { toolmeter, read } = workspace({
    'toolmeter.yaml': { profiles: [shippedPath('test/samples/profile-1.yaml')] },
  });
  await toolmeter(['report', sample('run'), '--host', 'codex', '--model', 'gpt-5.6-terra', '--out', 'run']);
  expect(read('run/report.md')).toContain('measured on codex 0.177.3 with gpt-5.6-terra');
});
