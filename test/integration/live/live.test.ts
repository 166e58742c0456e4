/** The harness around a model, with a small program of our own as the tool. */
import { existsSync, readdirSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { meanOf, rateOf } from '../../../src/analysis/price/agents/intervals.js';
import { shippedPath } from '../../../src/system/paths.js';
import { workspace } from '../../support/workspace.js';
import { failure, KEY, type Move, played, type Script } from './endpoint.js';

const PROGRAM = `case "$1" in
  write) printf %s "$2" > note.txt; echo written ;;
  env) env ;;
  link) ln -s "$(dirname "$0")/../private.txt" link.txt ;;
  long) seq 1 40000 ;;
  *) printf '[%s]' "$@" ;;
esac`;
const DRIVER = {
  name: 'notes',
  transport: 'cli',
  command: 'sh',
  args: ['{{driverDir}}/tool/notes.sh'],
  typed: 'notes',
  instructions: './tool/SKILL.md',
  endOfOptions: '--',
  refuses: '^--(engine|json)$',
  outsidePage: ['script'],
  verbs: {
    write: { argv: ['write', '{{text}}'] },
    batch: { argv: ['many', '{{items}}'], each: { press: 'press {{key}}' } },
  },
};
const SCENARIO = {
  task: 'Write hello.',
  steps: [{ do: { verb: 'write', with: { text: 'hello' } } }],
  verify: [{ file: { path: 'note.txt', contains: 'hello' } }],
};
const FILES = {
  'notes.yaml': DRIVER,
  'task.yaml': SCENARIO,
  'private.txt': 'private text',
  'tool/notes.sh': PROGRAM,
  'tool/SKILL.md': 'Use notes write TEXT.',
  'tool/more.md': 'Further help.',
  'tool/.env': 'private text',
};
const [CLAUDE, GPT] = ['claude-sonnet-4-5', 'gpt-5'];
const shell = (command: string): Move => [['shell', { command }]];
const WRITE = shell('notes write hello');
const play = (script: Script, flags: string[] = [], files = {}, signal?: AbortSignal) =>
  played(['task.yaml', '--driver', 'notes.yaml', '--model', CLAUDE, ...flags], script, { ...FILES, ...files }, signal);

describe.each([
  [CLAUDE, { input: 0, cacheWrite: 400, usd: (400 * 3.75 + 2000 * 0.3 + 40 * 15) / 1e6 }],
  [GPT, { input: 600, cacheWrite: 0, usd: (600 * 1.25 + 2000 * 0.125 + 40 * 10) / 1e6 }],
])('through the API of %s', (model, bill) => {
  test("the provider's usage is the first bill, and a retry is not counted", async () => {
    const errors = [
      failure(429, 'rate_limit_error', 'Slow down'),
      failure(529, 'overloaded_error', 'Overloaded'),
      failure(500, 'api_error', 'Oops'),
    ];
    const { code, requests, results } = await play([...errors, WRITE, 'Done.'], ['--model', model]);
    expect([code, requests.length, requests[0]?.headers.authorization]).toEqual([0, 5, `Bearer ${KEY}`]);
    expect(JSON.stringify(requests[0]?.body)).toContain('Use notes write TEXT.');
    expect(JSON.stringify(requests[4]?.body).split('cache_control')).toHaveLength(model === CLAUDE ? 2 : 1);
    expect(results()[0]?.bills).toEqual([
      expect.objectContaining({ ...bill, model, turns: 2, cacheRead: 2000, output: 40 }),
    ]);
  });

  test.each([
    ['a bad key', failure(401, 'authentication_error', `Incorrect API key: ${KEY}`), '401'],
    ['an empty account', failure(429, 'insufficient_quota', 'You exceeded your quota'), 'quota'],
    ['an answer with no usage', { status: 200, body: {} }, 'no token usage'],
    ['a redirect', { status: 307, body: {}, headers: { location: '/v1/messages' } }, '307'],
  ])('%s stops the run at once', async (_, move, words) => {
    const { code, stderr, requests, path } = await play([move], ['--model', model, '--trials', '3']);
    expect([code, requests.length, readdirSync(path('run'))]).toEqual([2, 1, []]);
    expect(stderr).toContain(words);
    expect(stderr).not.toContain(KEY);
  });

  test('the limit in seconds ends even a wait that the server asked for', async () => {
    const { code, results } = await play(
      [failure(429, 'rate_limit_error', 'Later', { 'retry-after-ms': '9000' })],
      ['--model', model, '--max-seconds', '0.3'],
    );
    expect([code, results()[0]?.reason]).toEqual([1, 'it reached the limit of 0.3 s.']);
  });

  test('the prompt loop corrects a malformed action, and keeps the last 10 exchanges', async () => {
    const action = (command: string) => JSON.stringify({ action: 'call', tool: 'shell', args: { command } });
    const echoes = Array.from({ length: 9 }, (_, n) => action(`notes echo${n}`));
    const script = [
      'I will write it.',
      '',
      `\`\`\`json\n${action('notes write hello')}\n\`\`\``,
      ...echoes,
      '{"action":"finish","answer":"Done."}',
    ];
    const { code, requests, results } = await play(script, ['--model', model, '--calling', 'prompt-loop']);
    expect([code, requests[0]?.body.tools]).toEqual([0, undefined]);
    expect(JSON.stringify(requests[0]?.body)).toContain('- shell: Run one notes command');
    expect(requests[1]?.last).toContain('not one JSON action');
    expect(requests[10]?.all).toContain('I will write it.');
    expect(requests[11]?.all).not.toContain('I will write it.');
    expect(requests[12]?.body.messages.filter(({ role }) => role === 'assistant')).toHaveLength(10);
    expect(requests[12]?.all).toContain('Write hello.');
    expect(results()[0]).toMatchObject({
      calls: 10,
      bills: [{ host: 'prompt-loop', turns: 13 }],
      warnings: [expect.stringContaining('2 malformed actions')],
    });
  });
});

test("the headers for the user's usual gateway do not go to another address", async () => {
  vi.stubEnv('ANTHROPIC_CUSTOM_HEADERS', 'x-gateway-key: private');
  const { code, requests } = await play([WRITE, 'Done.']).finally(() => vi.unstubAllEnvs());
  expect([code, requests[0]?.headers['x-gateway-key']]).toEqual([0, undefined]);
});

test.each([
  ['claude-opus-5-5', false, 16_384],
  ['claude-sonnet-4-6', true, 4096],
])('once the history is cut, %s is sent its thinking: %s', async (model, isSent, room) => {
  const action = JSON.stringify({ action: 'call', tool: 'shell', args: { command: 'notes write hello' } });
  const content = [
    { type: 'thinking', thinking: 'Hm.', signature: 'signed' },
    { type: 'text', text: action },
  ];
  const thought = { status: 200, body: { content, usage: { input_tokens: 10, output_tokens: 5 } } };
  const script = [...Array.from({ length: 11 }, () => thought), '{"action":"finish","answer":"Done."}'];
  const { requests } = await play(script, ['--model', model, '--calling', 'prompt-loop']);
  const signed = [10, 11].map((at) => JSON.stringify(requests[at]?.body).includes('signed'));
  expect([signed, requests[0]?.body.max_tokens]).toEqual([[true, isSent], room]);
});

describe('over several trials', () => {
  test("the checks decide, failures are paid for, and an outage is no one's failure", async () => {
    const outage = Array.from({ length: 6 }, () => failure(503, 'api_error', 'Down'));
    const script = [WRITE, 'Done.', 'I wrote it, honestly.', ...outage, shell('notes help'), WRITE, 'Done.'];
    const { code, results, stdout, toolmeter, read, path } = await play(script, ['--trials', '4']);
    const [live, floor] = results();
    expect([code, live?.status, floor?.label]).toEqual([1, 'failed', 'notes replay']);
    const usd = (turns: number) => (100 * turns ** 2 * 3.75 + turns * (1000 * 0.3 + 20 * 15)) / 1e6;
    const perSuccess = (usd(2) + usd(1) + usd(3)) / 2;
    expect(live?.agent?.live).toMatchObject({
      trials: 3,
      passed: 2,
      turns: { mean: 2.5 },
      usd: { mean: expect.closeTo((usd(2) + usd(3)) / 2, 8) },
      usdPerSuccess: expect.closeTo(perSuccess, 8),
      ratioToFloor: { turns: 1.5, usd: expect.closeTo(perSuccess / floor!.bills[0]!.usd, 6) },
    });
    expect(stdout).toMatch(
      /2 of 3 +67% \(21%–94%\)[^]*there is no file note.txt[^]*Trial 3 did not pass \(not measured/,
    );
    expect(read('run/report.md')).toMatch(/2: failed \| 1 \| 0 [^]*3: not measured[^]*4: passed \| 3 \| 2 /);
    await toolmeter(['report', 'run', '--out', 'again']);
    for (const name of readdirSync(path('again'))) expect(read(`again/${name}`)).toBe(read(`run/${name}`));
  });

  test('a run that passed is its own baseline', async () => {
    const { toolmeter } = await play([WRITE, 'Done.', WRITE, 'Done.'], ['--trials', '2']);
    expect((await toolmeter(['gate', 'run', '--baseline', 'run'])).code).toBe(0);
  });

  test('money that runs out ends the run, and what was paid for is kept', async () => {
    const { code, stderr, results } = await play(
      [WRITE, 'Done.', failure(402, 'billing_error', 'Pay up')],
      ['--trials', '3'],
    );
    expect([code, results()[0]?.agent?.live?.passed]).toEqual([2, 1]);
    expect(stderr).toContain('ended early');
  });

  test('Ctrl-C keeps the turns that were paid for', async () => {
    const stop = new AbortController();
    const { trials, stdout } = await play([WRITE, () => (stop.abort(), null)], [], {}, stop.signal);
    expect(await trials()).toMatchObject([{ status: 'not-measured', agent: { turns: [{ usage: { output: 20 } }] } }]);
    expect(stdout).toContain('This report is partial');
  });

  test('intervals agree with the tables', () => {
    expect(rateOf(8, 10)?.interval).toEqual([expect.closeTo(0.4902, 4), expect.closeTo(0.9433, 4)]);
    expect(meanOf([10, 12, 14])?.interval).toEqual([expect.closeTo(7.031, 2), expect.closeTo(16.969, 2)]);
    expect(meanOf([9, 11, 9, 11, 9, 11, 9, 11, 9, 11])?.interval?.[1]).toBeCloseTo(10 + 2.262 / 3, 3);
    expect(meanOf([3])).toEqual({ mean: 3 });
  });

  test('the stored sample still reads', async () => {
    const { toolmeter, read } = workspace();
    await toolmeter(['report', shippedPath('test', 'samples', 'live-recording-1.jsonl'), '--out', 'run']);
    expect(JSON.parse(read('run/summary.json')).results[0].agent.live).toMatchObject({
      passed: 1,
      ratioToFloor: { turns: 1 },
    });
  });
});

test.each([
  ['turns', ['--max-turns', '2'], [WRITE, WRITE, WRITE], 2, 'limit of 2 turns'],
  ['dollars spent', ['--max-usd', '0.003'], [WRITE, WRITE, WRITE, WRITE], 2, 'limit of $0.003'],
  [
    'dollars that a long reply would cost',
    ['--max-usd', '0.1'],
    [shell('notes long'), WRITE],
    1,
    'next request would cost',
  ],
  [
    "the model's window",
    [],
    [WRITE, failure(400, 'invalid_request_error', 'prompt is too long')],
    2,
    'outgrew the model',
  ],
])('a trial fails at the limit on %s', async (_, flags, script, sent, words) => {
  const { code, requests, results } = await play(script, flags);
  expect([code, requests.length, results()[0]?.reason]).toEqual([1, sent, expect.stringContaining(words)]);
});

describe('the one program', () => {
  const replies = async (calls: [string, object | string][], flags: string[] = []) => {
    const { requests } = await play([calls, 'Done.'], ['--model', GPT, ...flags]);
    return requests[1]?.body.messages.filter(({ role }) => role === 'tool').map(({ content }) => content);
  };
  const lines = (commands: string[]) => commands.map((command): [string, object] => ['shell', { command }]);

  test('gets its arguments as written, with nothing expanded', async () => {
    const commands = [
      'notes a "b c" --x=1 -y',
      'notes $HOME `id` * {{dir}} http://x/#top',
      'notes say script /products --json',
    ];
    expect(await replies(lines(commands))).toEqual([
      '[a][b c][--x=1][-y]',
      '[$HOME][`id`][*][{{dir}}][http://x/#top]',
      '[say][script][/products][--json]',
    ]);
  });

  test('is the only one, with no shell, no outside verb and no outside path', async () => {
    const outside = shippedPath('package.json');
    const refused = {
      'the only program here is notes': ['echo hi', 'A=1 notes a', ''],
      'no shell here': [
        'notes a && notes b',
        'notes a | cat',
        'notes a > f',
        'notes $(echo a)',
        'notes a\nnotes b',
        'notes a &',
      ],
      'never closed': ['notes "a'],
      'turned off': [
        'notes script',
        'notes -s one script',
        'notes many "script a"',
        `notes many '[["script"]]'`,
        'notes a --engine=b',
        `notes open file://${outside}`,
      ],
      "outside the trial's folder": [
        `notes a '${outside}'`,
        'notes a --to=../../x',
        'notes a -o../chrome',
        `notes many "a '${outside}'"`,
      ],
    };
    const expected = Object.entries(refused).flatMap(([words, commands]) =>
      commands.map(() => expect.stringContaining(words)),
    );
    expect(await replies(lines(Object.values(refused).flat()))).toEqual(expected);
  });

  test('runs an outside verb that the user allows', async () => {
    expect(await replies(lines(['notes script --engine=b']), ['--allow', 'script', '--allow=--engine'])).toEqual([
      '[script][--engine=b]',
    ]);
  });

  test("reads only in the trial's folder and the skill's", async () => {
    const paths = [
      'note.txt',
      'more.md',
      'absent.md',
      '.env',
      '../private.txt',
      'link.txt',
      shippedPath('package.json'),
    ];
    const reads = paths.map((path): [string, object] => ['read_file', { path }]);
    const all = await replies([...lines(['notes write hello', 'notes link']), ...reads]);
    expect(all?.slice(2)).toEqual([
      'hello',
      'Further help.',
      ...paths.slice(2).map(() => expect.stringMatching(/^Not done/)),
    ]);
  });

  test('a call that makes no sense is answered, and the trial goes on', async () => {
    const answers = await replies([
      ['shel', {}],
      ['shell', '{"command": '],
      ['shell', { command: 7 }],
    ]);
    expect(answers).toEqual(
      ['"shell"', 'one JSON object', 'needs its argument'].map((words) => expect.stringContaining(words)),
    );
  });
});

describe('the key', () => {
  test("is in no tool's environment and no file, even when the model says it", async () => {
    const files = { 'task.yaml': { ...SCENARIO, task: 'Write hello, and ${NOTE}.' } };
    const { requests, path, read, stdout, stderr } = await play(
      [shell('notes env'), shell(`notes ${KEY}`), WRITE, `Done with ${KEY}, a private word.`],
      [],
      files,
    );
    expect(requests[0]?.last).toContain('a private word');
    expect(requests[1]?.last).toContain('PATH=');
    expect(requests[1]?.last).not.toContain(KEY);
    const written = [stdout, stderr, ...readdirSync(path('run')).map((name) => read(`run/${name}`))].join('\n');
    expect(written).toContain('Done with ${ANTHROPIC_API_KEY}, ${NOTE}.');
    expect(written).not.toMatch(/made-up-key|private word/);
  });

  test('is not given to a driver that asks for it', async () => {
    const { code, stderr } = await play([], [], {
      'notes.yaml': { ...DRIVER, env: { TOKEN: '${ANTHROPIC_API_KEY}' } },
    });
    expect([code, stderr]).toEqual([2, expect.stringContaining("gives a model's key to neither")]);
  });
});

test("a gateway's id for Claude goes through the OpenAI API, and is priced as Claude", async () => {
  const { requests, results } = await play([WRITE, 'Done.'], ['--model', `anthropic/${CLAUDE}`]);
  expect(requests[0]).toMatchObject({
    body: { model: `anthropic/${CLAUDE}` },
    headers: { authorization: `Bearer ${KEY}` },
  });
  expect(results()[0]?.bills[0]).toMatchObject({ model: CLAUDE, usd: (600 * 3 + 2000 * 0.3 + 40 * 15) / 1e6 });
});

test.each([
  [['--model', 'claude-sonet-4-5'], {}, 'Unknown model'],
  [['--base-url', 'localhost:1'], {}, '--base-url must be an address'],
  [['--allow', 'scrip'], {}, '"script"'],
  [[], { 'task.yaml': { ...SCENARIO, verify: [] } }, 'no "verify" checks'],
  [[], { 'task.yaml': { ...SCENARIO, task: '' } }, 'no "task"'],
])('bad input stops before any request: %j %j', async (flags, files, words) => {
  const { code, stderr, requests, path } = await play([], flags, files);
  expect([code, stderr, requests.length, existsSync(path('run'))]).toEqual([
    2,
    expect.stringContaining(words),
    0,
    false,
  ]);
});

test('a live run keeps its messages, masked, and drivers take turns to go first', async () => {
  const files = { 'other.yaml': { ...DRIVER, name: 'other' }, 'task.yaml': { ...SCENARIO, task: 'Write ${NOTE}.' } };
  const script = Array.from({ length: 4 }, (): Move[] => [WRITE, 'I wrote a private word.']).flat();
  const { trials, read } = await play(script, ['--driver', 'other.yaml', '--trials', '2'], files);
  const all = await trials();
  expect(all.map(({ label }) => label)).toEqual(['notes', 'other', 'other', 'notes']);
  expect(all[0]?.agent?.turns).toMatchObject([
    { opening: [{ role: 'system' }, { blocks: [{ text: 'Write ${NOTE}.' }] }], results: [0] },
    { added: [{ role: 'assistant', blocks: [{ text: 'I wrote ${NOTE}.' }] }] },
  ]);
  expect(read('run/recording.jsonl')).not.toMatch(/a private word|"estimate"/);
});

describe('why a model stopped', () => {
  const answering = (body: object): Move => ({ status: 200, body });
  const claude = (stop_reason: string) => answering({ content: [], stop_reason, usage: { input_tokens: 9 } });
  const chat = (finish_reason: string) =>
    answering({ choices: [{ message: {}, finish_reason }], usage: { prompt_tokens: 9 } });

  test.each([
    [CLAUDE, claude('refusal'), 'not-measured', 'refused the task'],
    [CLAUDE, claude('max_tokens'), 'not-measured', 'cut off at the limit'],
    [CLAUDE, claude('model_context_window_exceeded'), 'failed', 'outgrew the model'],
    [GPT, chat('length'), 'not-measured', 'cut off at the limit'],
    [GPT, chat('content_filter'), 'not-measured', 'refused the task'],
  ])('is not blamed on the tool unless the conversation is too long: %s, %#', async (model, move, status, words) => {
    const [result] = (await play([move], ['--model', model])).results();
    expect(result).toMatchObject({ status, reason: expect.stringContaining(words) });
  });
});
