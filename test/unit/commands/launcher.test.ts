/** dist/cli/bin.js starts bench and gate from a code cache, and every other command from ordinary modules. */
import { readdirSync } from 'node:fs';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { shippedPath } from '../../../src/system/paths.js';
import { workspace } from '../../support/workspace.js';

const sample = (name: string) => shippedPath('test/samples/format-1', name);

test('the build wrote a code cache for this Node', () => {
  expect(readdirSync(shippedPath('dist/cli'))).toContainEqual(
    expect.stringContaining(`precompiled-${process.version}`),
  );
});

test.each([
  ['with the code cache', []],
  // A V8 flag changes the cache's tag, as another release of Node does.
  ['on a Node that the cache does not suit', ['--stack-size=900']],
])('the built gate gives what the source gives, %s', async (_, flags) => {
  const { dir, toolmeter } = workspace();
  const argv = ['gate', sample('run'), '--config', sample('toolmeter.yaml'), '--junit', 'gate.xml'];
  const options = { cwd: dir, env: { GITHUB_STEP_SUMMARY: '' }, stripFinalNewline: false };
  const built = await execa(process.execPath, [...flags, shippedPath('dist/cli/bin.js'), ...argv], options);
  expect(built.stdout).toBe((await toolmeter(argv)).stdout);
});
