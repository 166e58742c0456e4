/** Older releases of the real tools. They are installed into the cache on first use. */

import { chmodSync, existsSync, readdirSync } from 'node:fs';
import { expect, it, vi } from 'vitest';
import { packageTree } from '../../../src/system/package-tree.js';
import { locatePackage, resolveVersion } from '../../../src/system/packages.js';
import { html } from '../../support/fakes.js';
import { workspace } from '../../support/workspace.js';

const drivers = (...names: string[]) => names.flatMap((name) => ['--driver', `playwright-${name}`]);

it('fails 0.0.32 against a baseline from 0.0.30 on a page that logs 500 lines, and blames console output', {
  tags: ['tools'],
}, async () => {
  const folder = workspace();
  const gate = (version: string, flag: string) =>
    folder.toolmeter(['gate', '--scenario', 'console-flood', '--rounds', '1', ...drivers(`mcp@${version}`), flag]);
  expect((await gate('0.0.30', '--update')).code).toBe(0);
  const { code, stdout } = await gate('0.0.32', '--json');
  const { verdict, causes } = JSON.parse(stdout);
  expect([code, verdict]).toEqual([1, 'regression']);
  expect(causes[0]).toMatchObject({ scenario: 'console-flood', driver: 'playwright-mcp', step: 1, part: 'console' });
  expect(causes[0].tokens).toBeGreaterThan(10_000);
  expect(causes[0].diff.join('\n')).toContain(
    '[store] dispatched widget/1/loaded with 3 subscribers @ http://127.0.0.1:<port>',
  );
});

it('runs the other releases side by side, charts them, and shows what a 70 KB data: link costs in each', {
  tags: ['tools'],
}, async () => {
  const data = Buffer.from(Array.from({ length: 52_500 }, (_, n) => Math.imul(n, n * 2654435761) >>> 24)).toString(
    'base64',
  );
  const steps = [
    { goto: '/' },
    { fill: { role: 'textbox', name: 'Name', value: 'Ada' } },
    { click: { role: 'button', name: 'Send' } },
    { see: 'Thanks' },
  ];
  const folder = workspace({
    'site/index.html': html(
      `<a href="data:application/octet-stream;base64,${data}">File</a><form action="done.html"><input name="n" aria-label="Name"><button>Send</button></form>`,
    ),
    'site/done.html': html('<h1>Thanks</h1>'),
    's.yaml': { site: { dir: 'site' }, steps, verify: [{ requested: 'GET /done.html?n=Ada' }] },
  });
  const { results } = await folder.bench([
    's.yaml',
    '--jobs',
    '2',
    '--timeout',
    '90',
    ...drivers('mcp@0.0.41', 'mcp@0.0.68', 'mcp', 'cli@0.1.1'),
  ]);
  expect(results.map(({ label, status, reason }) => `${label} ${reason ?? status}`)).toEqual([
    'playwright-mcp@0.0.41 passed',
    'playwright-mcp@0.0.68 passed',
    `playwright-mcp@${results[2]?.version} passed`,
    'playwright-cli passed',
  ]);
  expect(results[1]?.snapshots.tokens).toBeGreaterThan(40_000);
  expect(results[2]?.snapshots.tokens).toBeLessThan(200);
  expect(results[3]?.tokens.files).toBeGreaterThan(0);
  expect(folder.read('run/releases.svg')).toMatch(/0\.0\.41[^]*0\.0\.68/);
});

it('installs once when asked twice at a time, runs no install script, and needs no npm afterwards', async () => {
  const folder = workspace({
    // Stands in for npm, so that the race does not depend on a registry.
    'bin/npm': `#!/bin/sh\necho "$@" >> "$LOG"\nmkdir -p node_modules/tool && echo '{"name":"tool","version":"1.2.3"}' > node_modules/tool/package.json`,
  });
  chmodSync(folder.path('bin/npm'), 0o755);
  vi.stubEnv('TOOLMETER_CACHE', folder.path('cache'));
  const context = (PATH: string) => ({
    env: { PATH, LOG: folder.path('log') },
    say() {},
    signal: new AbortController().signal,
  });
  const online = context(`${folder.path('bin')}:/usr/bin:/bin`);
  const [first, second] = await Promise.all([
    locatePackage('tool', '1.2.3', {}, online),
    locatePackage('tool', '1.2.3', {}, online),
  ]);
  const offline = context('/nowhere');
  const later = await locatePackage('tool', await resolveVersion('tool', 'latest', offline), {}, offline);
  await expect(locatePackage('tool', '9.9.9', {}, offline)).rejects.toThrow('Could not install tool@9.9.9');
  vi.unstubAllEnvs();
  expect([second, later, existsSync(first), packageTree(first)]).toEqual([first, first, true, ['tool@1.2.3']]);
  expect(readdirSync(folder.path('cache/packages/tool'))).toEqual(['1.2.3']);
  expect(folder.read('log')).toContain('--ignore-scripts');
});
