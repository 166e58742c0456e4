import { expect, it } from 'vitest';
import { RunFolder } from '../../../src/store/folder.js';
import { workspace } from '../../support/workspace.js';

it('gives a session the first folder that has no files of an earlier one, and no run in progress', () => {
  const { path } = workspace({ 'out/scenario.yaml': 'mine' });
  const running = RunFolder.claim(path('out-2'), [], () => {});
  const claim = () => RunFolder.claimUnused(path('out'), ['scenario.yaml']);
  expect(claim()).toBe(path('out-3'));
  expect(claim()).toBe(path('out-4'));
  running.release({ keep: false });
  expect(claim()).toBe(path('out-2'));
});
