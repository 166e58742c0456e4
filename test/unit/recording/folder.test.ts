import { expect, it } from 'vitest';
import { RunFolder } from '../../../src/store/folder.js';
import { workspace } from '../../support/workspace.js';

it('gives a session the first folder that has no files of an earlier one, and no run in progress', () => {
  const { path } = workspace({ 'out/scenario.yaml': 'mine' });
  const running = RunFolder.claim(path('out-2'), [], () => {});
  const claim = () => RunFolder.claimUnused(path('out'), ['scenario.yaml']).dir;
  expect(claim()).toBe(path('out-3'));
  expect(claim()).toBe(path('out-4'));
  running.release({ keep: false });
  expect(claim()).toBe(path('out-2'));
});

it("keeps a run out of a session's folder until the session has ended", () => {
  const { path } = workspace();
  const session = RunFolder.claimUnused(path('out'), []);
  const claim = () => RunFolder.claim(path('out'), [], () => {}).dir;
  expect(claim()).not.toBe(path('out'));
  session.release({ keep: false });
  expect(claim()).toBe(path('out'));
});
