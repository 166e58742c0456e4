import { expect, it } from 'vitest';
import { call } from '../../support/fakes.js';
import { workspace } from '../../support/workspace.js';

const echo = (name: string) => ({ name, transport: 'cli', command: 'echo', verbs: { say: { argv: ['{{text}}'] } } });
const saying = (text: string) => ({ steps: [call('say', { text })] });

/** A run of the driver a in the folder "one", and a run of b in "two". */
async function twoRuns(flags: string[], secondText = 'hello') {
  const folder = workspace({ 's.yaml': saying('hello'), 'a.yaml': echo('a'), 'b.yaml': echo('b') });
  await folder.bench(['s.yaml', '--driver', 'a.yaml', '--rounds', '6'], {}, 'one');
  folder.write('s.yaml', saying(secondText));
  await folder.bench(['s.yaml', '--driver', 'b.yaml', '--rounds', '6', ...flags], {}, 'two');
  return folder;
}

it.each([
  [['--observe', 'always'], 'hello', 'their policies differ (needed, always)'],
  [[], 'goodbye', 'the scenario "s" differs between them'],
])('refuses to merge runs that did different work: %j %s', async (flags, text, cause) => {
  const { toolmeter } = await twoRuns(flags, text);
  expect(await toolmeter(['report', 'one', 'two'])).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
});

it('never pairs the times of separate runs', async () => {
  const { toolmeter, write } = await twoRuns([]);
  expect((await toolmeter(['report', 'one', 'two'])).stdout).toContain('Times come from separate runs');
  write('toolmeter.yaml', { gate: { latency: { driver: 'a', against: 'b' } } });
  expect(await toolmeter(['gate', 'one', 'two'])).toMatchObject({
    code: 3,
    stdout: expect.stringContaining('both drivers in one run'),
  });
});

it('names the machine of every run', async () => {
  const { toolmeter, write, read } = await twoRuns([]);
  write('two/recording.jsonl', read('two/recording.jsonl').replace(/"cpu":"[^"]*"/, '"cpu":"64 × Other"'));
  await toolmeter(['report', 'one', 'two']);
  expect(read('reports/merged/report.md').match(/^- toolmeter .*: Node .*/gm)).toEqual([
    expect.not.stringContaining('Other'),
    expect.stringContaining('64 × Other'),
  ]);
});
