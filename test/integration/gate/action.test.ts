import { readFileSync } from 'node:fs';
import { execa } from 'execa';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { shippedPath } from '../../../src/system/paths.js';
import { findProgram } from '../../../src/system/programs.js';
import { fakeDriver } from '../../support/fakes.js';
import { workspace } from '../../support/workspace.js';

it("runs the composite action's script as a runner would, and sets every output that it declares", async ({ skip }) => {
  skip(!findProgram('bash', process.env), 'this machine has no bash');
  const action = parse(readFileSync(shippedPath('action.yml'), 'utf8'));
  const folder = workspace({
    's.yaml': { steps: [] },
    'small.yaml': fakeDriver(),
    'large.yaml': fakeDriver({ env: { TOOLS: '9' } }),
  });
  await folder.bench(['s.yaml', '--driver', 'small.yaml'], {}, 'main');
  await folder.bench(['s.yaml', '--driver', 'large.yaml'], {}, 'my branch');
  const runner = {
    GITHUB_ACTION_PATH: shippedPath(),
    RUNNER_TEMP: folder.dir,
    GITHUB_OUTPUT: folder.path('out'),
    GITHUB_STEP_SUMMARY: folder.path('step.md'),
  };
  const env = { ...runner, BASELINE: 'main', RUNS: 'my branch\n' };
  const { exitCode } = await execa('bash', ['-eo', 'pipefail', '-c', action.runs.steps[0].run], {
    cwd: folder.dir,
    env,
    reject: false,
  });
  const outputs = Object.fromEntries(
    folder
      .read('out')
      .trim()
      .split('\n')
      .map((line) => line.split('=')),
  );
  expect([exitCode, outputs.verdict, Object.keys(outputs)]).toEqual([1, 'regression', Object.keys(action.outputs)]);
  expect(folder.read('step.md')).toContain(readFileSync(outputs.markdown, 'utf8'));
});
