import { expect, it, onTestFinished, vi } from 'vitest';
import { resolveVersion } from '../../../src/system/packages.js';
import { workspace } from '../../support/workspace.js';

it('takes "latest" offline as the newest version in the cache, and says so', async () => {
  const folder = workspace({
    'packages/tool/1.9.0/package.json': '{}',
    'packages/tool/1.10.0_zod@3.25.76/package.json': '{}',
  });
  vi.stubEnv('TOOLMETER_CACHE', folder.dir);
  onTestFinished(() => void vi.unstubAllEnvs());
  const say = vi.fn();
  const offline = { env: { PATH: '/nowhere' }, say, signal: new AbortController().signal };
  expect(await resolveVersion('tool', 'latest', offline)).toBe('1.10.0');
  expect(say).toHaveBeenCalledWith(expect.stringContaining('using 1.10.0'));
  await expect(resolveVersion('other', 'latest', offline)).rejects.toThrow('Could not find the latest other');
});
