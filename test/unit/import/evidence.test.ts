/** An imported run keeps what was said, and its estimates are made when it is read. */
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { emptyTrial, trialSchema } from '../../../src/recording/format.js';
import { packMessages, unpackMessages } from '../../../src/recording/shared-text.js';
import { readRecording } from '../../../src/store/read.js';
import { KEEP_LIMITS } from '../../../src/import/transcripts/kept-calls.js';
import { NO_USAGE } from '../../../src/wire/usage.js';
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

test('a reply and an argument are stored once, whatever the host put around them', async () => {
  const file = Array.from(
    { length: 40 },
    (_, line) => `${line + 1}\t${line > 5 && line < 30 ? '' : `the marrow line ${line}`}`,
  ).join('\n');
  const { path, read } = await imported({
    'log.jsonl': session([
      ['Read', { file_path: 'parsnip.md' }, file],
      ['Bash', { command: 'cat turnip', description: 'Look' }, 'swede'],
      ['mcp__notes__find', { query: 'radish' }, 'kohlrabi'],
    ]),
  });
  for (const text of ['marrow line 39', 'parsnip', 'turnip', 'swede', 'radish', 'kohlrabi'])
    expect(read('run/recording.jsonl').split(text), text).toHaveLength(2);
  const [turn] = (await readRecording(path('run'))).trials[0]!.agent!.turns;
  expect(turn?.added).toMatchObject([
    { blocks: [{ args: { file_path: 'parsnip.md' } }] },
    { blocks: [{ content: [{ text: file }] }] },
  ]);
});

test('a stored message reads back as it was, for any reply and anything around it', () => {
  const text = fc.string({
    unit: fc.constantFrom('word ', 'a', '\n', '\r\n', '"', '\\', '😀', '\u2028'),
    maxLength: 30,
  });
  const ways = fc.constantFrom<(own: string[]) => string>(
    (own) => own.join('\n'),
    (own) => JSON.stringify(own),
    (own) => own.join('').replace(/^/gm, '12\t'),
    (own) => own.join('').slice(7),
    () => '',
  );
  const args = fc.oneof(fc.jsonValue(), fc.constant({ command: 'ls', more: null }), fc.constant('ls'));
  const property = fc.property(fc.array(text, { maxLength: 3 }), ways, text, args, (own, show, header, written) => {
    const reply = own.map((each) => ({ type: 'text', text: each }));
    const result = { type: 'result', name: 'Bash', content: [{ type: 'text', text: header + show(own) }] };
    const added = [
      { role: 'assistant', blocks: [{ type: 'call', name: 'Bash', args: written }] },
      { role: 'user', blocks: [result] },
    ];
    const turns = [{ model: 0, usage: NO_USAGE, added, results: [0] }];
    const agent = { host: 'any', models: [{ id: 'any', provider: 'any' }], turns, tools: ['Bash'], notes: [] };
    const calls = [{ step: 0, verb: 'host', ms: 0, request: { type: 'shell', command: 'ls' }, reply }];
    const stored = (value: object) => JSON.parse(JSON.stringify(value));
    const trial = trialSchema.parse(stored({ ...emptyTrial('a', 'b', 'passed'), calls, agent }));
    expect(trialSchema.parse(unpackMessages(stored(packMessages(trial))))).toEqual(trial);
  });
  fc.assert(property, { seed: 23, numRuns: 500 });
});
