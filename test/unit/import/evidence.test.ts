/** An imported run keeps what was said, and its estimates are made when it is read. */
import { expect, test } from 'vitest';
import { readRecording } from '../../../src/store/read.js';
import { KEEP_LIMITS } from '../../../src/import/transcripts/kept-calls.js';
import { type Exchange, imported, session } from '../../support/transcripts.js';
import { workspace } from '../../support/workspace.js';

const LIST: Exchange = ['Bash', { command: 'ls' }, 'notes.md'];

test('the recording holds the messages and no estimate, so a longer message changes the estimate', async () => {
  const { path, read, write, toolmeter, agent } = await imported({ 'log.jsonl': session([LIST, LIST]) });
  const [first] = (await readRecording(path('run'))).trials[0]!.agent!.turns;
  expect(first).toMatchObject({
    opening: [{ role: 'user', blocks: [{ text: 'Do the task.' }] }],
    added: [{ blocks: [{ type: 'call', name: 'Bash' }] }, { blocks: [{ content: [{ text: 'notes.md' }] }] }],
  });
  expect(read('run/recording.jsonl')).not.toContain('estimate');

  write('run/recording.jsonl', read('run/recording.jsonl').replaceAll('notes.md', 'word '.repeat(20)));
  await toolmeter(['report', 'run']);
  const [again] = JSON.parse(read('run/summary.json')).results;
  expect(again.agent.estimatedGrowth[1]).toBeGreaterThan(agent.estimatedGrowth[1]! + 10);
});

test('a key from the environment is masked in calls and messages, and the counts stay', async () => {
  const key = 'sk-0451-abcdef-0451';
  const log = session([['Bash', { command: `curl -u ${key}` }, `bad key ${key}`]]).replace('the task', key);
  const { toolmeter, read } = workspace({ 'log.jsonl': log });
  await toolmeter(['import', 'log.jsonl', '--out', 'open']);
  await toolmeter(['import', 'log.jsonl', '--out', 'masked'], { MY_API_KEY: key });
  expect(read('open/recording.jsonl')).toContain(key);
  for (const name of ['recording.jsonl', 'report.md', 'report.html']) expect(read(`masked/${name}`)).not.toContain(key);
  const tokensIn = (dir: string) => JSON.parse(read(`${dir}/summary.json`)).results[0].tokens;
  expect(tokensIn('masked')).toEqual(tokensIn('open'));
});

test('sums of calls have a field of their own, and each warning has its code', async () => {
  const { path, first } = await imported({ 'log.jsonl': session(Array(KEEP_LIMITS.calls + 2).fill(LIST)) });
  const last = (await readRecording(path('run'))).trials[0]!.calls.at(-1);
  expect([last?.masked, last?.summed?.request]).toEqual([undefined, expect.any(Number)]);
  expect([first.warningCodes, first.warnings]).toEqual([['calls-summed'], [expect.stringContaining('one sum')]]);
});
