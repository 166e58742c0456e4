import { chmodSync } from 'node:fs';
import { expect, test } from 'vitest';
import { canHaveSandbox } from '../../../src/system/browser.js';
import { workspace } from '../../support/workspace.js';

test("Chromium's sandbox stays on, unless the user is root or user namespaces are forbidden", () => {
  const { path } = workspace({ 'allowed/unshare': '#!/bin/sh\n', 'forbidden/unshare': '#!/bin/sh\nexit 1\n' });
  for (const dir of ['allowed', 'forbidden']) chmodSync(path(`${dir}/unshare`), 0o755);
  const as = (uid: number, dir: string) => canHaveSandbox(uid, { PATH: path(dir) });
  expect([as(1000, 'allowed'), as(1000, 'no-unshare'), as(1000, 'forbidden'), as(0, 'allowed')]).toEqual([
    true,
    true,
    false,
    false,
  ]);
});
