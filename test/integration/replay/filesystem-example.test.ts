import { existsSync } from 'node:fs';
import { expect, it } from 'vitest';
import { shippedPath } from '../../../src/system/paths.js';
import { workspace } from '../../support/workspace.js';

it('does the same tasks through the filesystem server and the shell, within its budgets', {
  tags: ['tools'],
}, async () => {
  const example = (name: string) => shippedPath('examples/filesystem', name);
  const config = ['--config', example('toolmeter.yaml')];
  const { bench, toolmeter } = workspace();
  const { results } = await bench([...config, '--timeout', '90']);
  expect(results.map(({ scenario, driver, status, calls }) => `${scenario} ${driver} ${status} ${calls}`)).toEqual([
    'definitions filesystem-mcp passed 0',
    'definitions shell passed 0',
    'file-invoice filesystem-mcp passed 4',
    'file-invoice shell passed 4',
    'read-notes filesystem-mcp passed 2',
    'read-notes shell passed 2',
  ]);
  expect(results[0]!.tokens.upfront).toBeGreaterThan(1000);
  expect(results[0]!.tokens.total).toBe(results[0]!.tokens.upfront);
  expect(existsSync(example('project/inbox/2026/invoice-1042.txt'))).toBe(true);
  expect((await toolmeter(['gate', 'run', ...config])).code).toBe(0);
});
