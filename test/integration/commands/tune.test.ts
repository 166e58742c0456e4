import { expect, it } from 'vitest';
import { call, fakeDriver } from '../../support/fakes.js';
import { workspace } from '../../support/workspace.js';

const tuned = (tune: object[], env = {}) =>
  workspace({
    's.yaml': { steps: [call('echo', { value: '! a warning\n# Snapshot\n- text: one' })] },
    'd.yaml': fakeDriver({ env: { TOOLS: '9' }, tune }),
  }).bench(['s.yaml', '--driver', 'd.yaml', '--tune'], env);

it('reads replies by the parts and the page of a tune entry', async () => {
  const set = {
    parts: [{ part: 'console' }, { part: 'snapshot', starts: '^# Snap' }],
    page: { node: ['^[#-] (?<text>.*)'] },
  };
  const { results, report } = await tuned([{ name: 'other-format', set }]);
  expect(results.map(({ parts, snapshots }) => [parts.console > 0, snapshots.nodes])).toEqual([
    [false, 1],
    [true, 2],
  ]);
  expect(report).toContain('1 node,');
});

it('gives advice with the name of a secret, and not its value', async () => {
  const set = { env: { TOOLS: '1', KEY: '${KEY}' } };
  const { stdout } = await tuned([{ name: 'few', set }], { KEY: "it's: a #secret" });
  expect(stdout).toMatch(/cheapest that still passes is few[^]*KEY: \$\{KEY\}/);
  expect(stdout).not.toContain('#secret');
});
