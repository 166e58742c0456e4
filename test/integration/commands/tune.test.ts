import { expect, it } from 'vitest';
import { call, fakeDriver } from '../../support/fakes.js';
import { NOTES_DRIVER, notesProject } from '../../support/notes-project.js';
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

it('says when a saving is not worth having, and what the setting takes away', async () => {
  const { stdout } = await tuned([{ name: 'few', set: { env: { TOOLS: '7' } }, loses: 'the export' }]);
  expect(stdout).toMatch(/Keep the defaults[^]*It takes away the export; the tools tool_7 and tool_8\./);
});

it('ranks by dollars, keeps the policy apart, and has the flags in a report that is rebuilt', async () => {
  const size = (flag: string, small: number, large: number) =>
    `words(process.argv.includes('${flag}') ? ${small} : ${large})`;
  const tune = [
    { name: 'fewer-tools', set: { extraArgs: ['--few'] } },
    { name: 'short', set: { extraArgs: ['--short'] } },
    { name: 'plain', set: { extraArgs: ['--plain'] } },
    { name: 'lean', observe: 'lean' },
  ];
  // The unused tool is the most tokens, and costs nothing on a host that defers it.
  const folder = notesProject(
    `tools: [tool('read'), tool('unused', { description: ${size('--few', 1, 900)} })], call: () => ${size('--short', 1, 300)} + ${size('--plain', 1, 100)}`,
    { 'notes.yaml': { ...NOTES_DRIVER, tune } },
  );
  await folder.bench(['--tune', '--host', 'claude-code']);
  const { stdout } = await folder.toolmeter(['report', 'run']);
  expect([...stdout.matchAll(/^(\S.*?) +\$\d/gm)].map(([, name]) => name)).toEqual([
    'default',
    'short + plain',
    'short',
    'plain',
    'fewer-tools',
  ]);
  expect(folder.read('run/report.md')).toMatch(
    /Start the tool with `--short --plain`[^]*policy is no setting of the tool/,
  );
});

it('weighs each scenario by its runs a day', async () => {
  // The flag shortens the rare reply by much, and lengthens the common one by a little.
  const folder = notesProject(
    `tools: [tool('read'), tool('more')], call: ({ name }) => words({ read: [50, 100], more: [900, 1] }[name][+process.argv.includes('--flag')])`,
    {
      'notes.yaml': { ...NOTES_DRIVER, tune: [{ name: 'flag', set: { extraArgs: ['--flag'] } }] },
      'more.yaml': { steps: [call('more')] },
    },
  );
  const advice = async () => (await folder.bench(['read.yaml', 'more.yaml', '--tune'])).report;
  expect(await advice()).toContain('The cheapest that still passes is flag');
  folder.configure({ runsPerDay: { read: 500, more: 1 } });
  expect(await advice()).toMatch(/No setting both passed[^]*in a month, /);
});
