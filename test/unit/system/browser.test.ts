import { chmodSync, existsSync } from 'node:fs';
import { afterEach, expect, it, vi } from 'vitest';
import { ensureBrowser } from '../../../src/system/browser.js';
import { workspace } from '../../support/workspace.js';

const { execa } = vi.hoisted(() => ({ execa: vi.fn() }));
vi.mock('execa', () => ({ execa }));
vi.mock('playwright', () => ({ chromium: { executablePath: () => '/nowhere' } }));
afterEach(() => void (vi.restoreAllMocks(), execa.mockReset()));

const hasFixedPlace = [
  '/opt/google/chrome/chrome',
  '/Applications/Google Chrome.app',
  '/Applications/Chromium.app',
].some(existsSync);

function machine(uid: number, ...programs: string[]) {
  vi.spyOn(process as { getuid: () => number }, 'getuid').mockReturnValue(uid);
  const folder = workspace();
  const install = (name: string) => {
    folder.write(name, '');
    chmodSync(folder.path(name), 0o755);
  };
  programs.forEach(install);
  const said: string[] = [];
  const ensure = (env = {}) =>
    ensureBrowser({
      env: { PATH: folder.dir, ...env },
      say: (line) => said.push(line),
      signal: new AbortController().signal,
    });
  return { ...folder, install, said, ensure };
}

it('prefers TOOLMETER_BROWSER, then the PATH, and does not fall back from a wrong setting', async () => {
  const { ensure, path } = machine(0, 'chromium', 'mine');
  expect([await ensure({ TOOLMETER_BROWSER: path('mine') }), await ensure()]).toEqual([path('mine'), path('chromium')]);
  await expect(ensure({ TOOLMETER_BROWSER: '/nowhere' })).rejects.toThrow('TOOLMETER_BROWSER is /nowhere');
  expect(execa).not.toHaveBeenCalled();
});

it.skipIf(hasFixedPlace)("installs Debian's package as root, and says so", async () => {
  const { ensure, path, install, said } = machine(0, 'apt-get');
  execa.mockImplementation((_: string, args: string[]) => {
    if (args.includes('chromium')) install('chromium');
    return { failed: false };
  });
  expect([await ensure(), said]).toEqual([path('chromium'), [expect.stringContaining("Installing Debian's")]]);
});

it.skipIf(hasFixedPlace)("tries only Playwright's download otherwise, and then says what to do", async () => {
  const { ensure, said } = machine(1000, 'apt-get');
  execa.mockReturnValue({ failed: true, all: 'Error: Download failure' });
  await expect(ensure()).rejects.toThrow(/Download failure.*Install Chrome or Chromium, or set TOOLMETER_BROWSER/);
  expect(said).toEqual([expect.stringContaining("Installing Playwright's")]);
});
