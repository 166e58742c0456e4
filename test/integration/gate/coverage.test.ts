/** Rule 11: a check that checked nothing has not passed. */
import { existsSync } from 'node:fs';
import { expect, it } from 'vitest';
import { call } from '../../support/fakes.js';
import { NOTES_DRIVER, notesProject } from '../../support/notes-project.js';

const NOTES = 'call: () => words(100)';
const FILES = {
  'typo.yaml': { steps: [call('raed')] },
  'none.yaml': { steps: [] },
  'idle.yaml': { ...NOTES_DRIVER, name: 'idle', verbs: {} },
};

it.each([
  [{ scenarios: ['read.yaml', 'typo.yaml'] }, 'no verb "raed". Did you mean "read"?'],
  [{ drivers: ['notes.yaml', 'idle.yaml'] }, 'idle can do none of the scenarios'],
  [{ gate: { budgets: { snapshot: 900 } } }, '"snapshot" applies to nothing'],
  [{ gate: { budgets: { outputSchemas: 900 } } }, 'no tool has an output schema'],
  [{ gate: { budgets: { tools: { raed: 900 } } } }, 'no server lists that tool. Did you mean "read"?'],
  [{ gate: { scenarios: { read: { budgets: { steps: { 2: 900 } } } } } }, 'no call was made at step 2'],
  [
    { scenarios: ['read.yaml', 'none.yaml'], gate: { scenarios: { none: { budgets: { largestReply: 9 } } } } },
    'no call was made',
  ],
])('%j cannot be compared, and cannot become the baseline', async (config, said) => {
  const { gate, configure, read } = notesProject(NOTES, FILES);
  await gate('--update');
  const baseline = read('reports/baseline.json');
  configure(config);
  const refused = { code: 3, said: expect.stringContaining(said) };
  expect([await gate(), await gate('--update')]).toMatchObject([refused, refused]);
  expect(read('reports/baseline.json')).toBe(baseline);
});

it('refuses a mistyped verb when flags name the scenarios and the driver', async () => {
  const { gate, path } = notesProject(NOTES, FILES);
  const { code } = await gate(
    '--scenario',
    'read.yaml',
    '--scenario',
    'typo.yaml',
    '--driver',
    'notes.yaml',
    '--update',
  );
  expect([code, existsSync(path('reports/baseline.json'))]).toEqual([3, false]);
});

it('does not pass a run of which the baseline has nothing', async () => {
  const { changeTo } = notesProject(NOTES, FILES);
  expect(await changeTo(NOTES, '--scenario', 'none.yaml')).toMatchObject({
    code: 3,
    said: expect.stringContaining('nothing was checked'),
  });
});

it('has budgets for one definition and for one step', async () => {
  const { gate, configure } = notesProject(
    `tools: [tool('read'), tool('more', { description: words(20) })], call: ({ name }) => name === 'read' ? 'ok' : words(20)`,
    {
      'read.yaml': { steps: [call('read'), call('more')] },
    },
  );
  configure({
    gate: { budgets: { tools: { read: 50, more: 50 } }, scenarios: { read: { budgets: { steps: { 1: 50, 2: 50 } } } } },
  });
  const { findings } = await gate();
  expect(findings.filter(({ kind }) => kind === 'regression').map(({ message }) => message)).toEqual([
    expect.stringContaining('"tools.more": the definition of more takes'),
    expect.stringContaining('"steps.2": step 2 takes'),
  ]);
});

it.each([{ total: 700 }, { largestReply: 650 }, { steps: { 1: 650 } }, { usd: 0.008 }])(
  'holds %j in every round',
  async (budgets) => {
    const { gate, configure, behave } = notesProject(NOTES);
    configure({ rounds: 3, bill: { hosts: ['api'] }, gate: { tolerance: { percent: 900 }, budgets } });
    expect((await gate()).code).toBe(0);
    behave('call: () => words(visits() === 2 ? 500 : 100)');
    expect(await gate('--jobs', '1')).toMatchObject({ code: 1, said: expect.stringContaining('Over the budget') });
  },
);

it('does not take a server that a scenario never started for another release of it', async () => {
  const { bench, read } = notesProject(NOTES, FILES);
  await bench(['typo.yaml', 'read.yaml', '--out', 'run']);
  expect(read('run/report.md')).not.toMatch(/Cost by release|unknown/);
});

it('warns of rules for an unknown scenario when a flag chooses the scenarios', async () => {
  const { gate, configure } = notesProject(NOTES);
  await gate('--update');
  configure({ gate: { scenarios: { raed: { budgets: { total: 1 } } } } });
  const { warnings } = await gate('--scenario', 'read.yaml');
  expect(warnings).toMatchObject([
    { code: 'checked-nothing', message: expect.stringContaining('Did you mean "read"?') },
  ]);
});
