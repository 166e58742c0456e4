/** A baseline is compared by the rules that it was made with, so an upgrade raises no alarm. */
import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { shippedPath } from '../../../src/system/paths.js';
import { call } from '../../support/fakes.js';
import { NOTES_DRIVER, notesProject } from '../../support/notes-project.js';

const sample = (name: string) => readFileSync(shippedPath('test/samples', name), 'utf8');

function upgraded(baseline = 'baseline-1/baseline.json') {
  const project = notesProject('', {
    'script.mjs': sample('baseline-1/script.mjs'),
    'reports/baseline.json': sample(baseline),
    'other.yaml': { steps: [call('read')] },
  });
  project.configure({ scenarios: ['read.yaml', 'other.yaml'] });
  return project;
}

it('passes an unchanged server at exactly its old counts, and says what an update would add', async () => {
  const { code, findings, moved, warnings } = await upgraded().gate();
  expect([code, findings, moved]).toEqual([0, [], []]);
  expect(warnings[0]?.message).toMatch(
    /--update would add structuredContent \([\d,]+ tokens here\), output schemas \(\d+ tokens here\), tools that arrive late \(/,
  );
});

it('still fails growth that the old rules saw', async () => {
  const { gate, write } = upgraded();
  write('notes.yaml', { ...NOTES_DRIVER, env: { MORE: '9' } });
  expect(await gate()).toMatchObject({ code: 1, causes: [{ part: 'other', tokens: 18 }, { tokens: 18 }] });
});

it('only warns of a budget that applies to nothing, as it used to pass', async () => {
  const { gate, configure } = upgraded();
  configure({ scenarios: ['read.yaml', 'other.yaml'], gate: { budgets: { snapshot: 5 } } });
  const { code, warnings } = await gate();
  expect([code, warnings.map((each) => each.code)]).toEqual([0, ['old-baseline', 'checked-nothing']]);
});

it('keeps the old rules for the cells that an update leaves out, and for a run that was made under them', async () => {
  const { gate } = upgraded();
  await gate('--update', '--scenario', 'other.yaml');
  const { code, cells } = await gate();
  expect([code, cells[1]!.before! > 2 * cells[0]!.before!]).toEqual([0, true]);
  expect((await gate('reports/latest', '--update')).warnings[0]?.message).toContain("without a run's folder");
  expect(await gate()).toMatchObject({ code: 0, warnings: [{ code: 'old-baseline' }] });
  await gate('--update');
  expect(await gate()).toMatchObject({ code: 0, warnings: [] });
});

it('opens a baseline of format 2', async () => {
  expect(await upgraded('format-2/baseline.json').gate()).toMatchObject({
    code: 0,
    findings: [],
    moved: [],
    warnings: [],
  });
});
