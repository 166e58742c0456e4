import { expect, it } from 'vitest';
import { loadDrivers } from '../../../src/spec/driver/load.js';
import { testContext } from '../../support/context.js';
import { workspace } from '../../support/workspace.js';

const context = testContext({});
const load = (files: Record<string, string>, ...references: string[]) =>
  loadDrivers(references, workspace(files).dir, context);
const CLI = 'name: a\ntransport: cli\ncommand: cat\n';

it('extends a driver, whose paths stay its own', async () => {
  const files = {
    'base/a.yaml': `${CLI}args: ["{{driverDir}}/x"]\nextraArgs: [-n]\ninstructions: ./SKILL.md\nverbs: { read: { argv: [a] }, list: { argv: [b] } }`,
    'base/SKILL.md': 'Use cat.',
    'b.yaml': 'name: b\nextends: base/a.yaml\nextraArgs: [--port, 8080]\nverbs: { list: { argv: [c] } }',
  };
  const [driver] = await load(files, 'b.yaml');
  expect(driver?.settings).toMatchObject({
    args: [expect.stringMatching(/base\/x$/)],
    instructions: expect.stringMatching(/base\/SKILL\.md$/),
    extraArgs: ['-n', '--port', '8080'],
    verbs: { read: { argv: ['a'] }, list: { argv: ['c'] } },
  });
});

it('gives every driver of a run a label of its own, and the tree that it resolved', async () => {
  const drivers = await load(
    { 'old.yaml': `${CLI}version: "1"`, 'new.yaml': `${CLI}version: "2"` },
    'old.yaml',
    'new.yaml',
    'playwright-mcp',
    'playwright-mcp',
  );
  expect(drivers.map(({ label }) => label)).toEqual(['a@1', 'a@2', 'playwright-mcp', 'playwright-mcp#2']);
  expect(drivers[2]?.tree).toEqual(
    expect.arrayContaining([`@playwright/mcp@${drivers[2]?.version}`, expect.stringMatching(/^playwright-core@/)]),
  );
});

it.each([
  [`${CLI}verbs: { read: { argvs: [a] } }`, ':4:18: unknown key "argvs". Did you mean "argv"?'],
  [`${CLI}verbs: { read: { tool: read } }`, ':4:16: with transport: cli, a call has "argv"'],
  [`${CLI}args: ["{{driverdir}}/x"]`, 'Did you mean "driverDir"?'],
  [`${CLI}args: [{{dir}}]`, 'If this is a {{placeholder}}, put it in quotes.'],
  [`${CLI}instructions: gone.md`, ':4:15: there is no file'],
  [`${CLI}replies: { error: "(" }`, ':4:19: "error": invalid regular expression'],
  ['name: a\ntransport: mpc', ':2:12: "transport" must be mcp or cli, not "mpc". Did you mean "mcp"?'],
  ['name: a\ntransport: mcp', '"command" is missing'],
  [
    'name: a\nextends: playwright-mpc',
    ':2:10: "playwright-mpc" is not a shipped driver or a file. Did you mean "playwright-mcp"?',
  ],
  ['name: a\nextends: d.yaml', 'ends up extending itself'],
])('refuses %j', async (content, message) => {
  await expect(load({ 'd.yaml': content }, 'd.yaml')).rejects.toThrow(message);
});

it('refuses a version that is not exact', async () => {
  await expect(load({}, 'playwright-mcp@^0.0.1')).rejects.toThrow('give an exact version');
});
