import { expect, test } from 'vitest';
import { imported, jsonl } from '../../support/transcripts.js';

const line = (type: string, payload: object, second = 9) => ({
  timestamp: `2026-03-01T10:00:0${second}.000Z`,
  type,
  payload,
});
const item = (payload: object) => line('response_item', payload);
const tokens = ([input_tokens, cached_input_tokens, output_tokens]: number[]) => ({
  input_tokens,
  cached_input_tokens,
  output_tokens,
});
const count = (last: number[], total: number[], second = 9) =>
  line(
    'event_msg',
    { type: 'token_count', info: { last_token_usage: tokens(last), total_token_usage: tokens(total) } },
    second,
  );

const PAGE = '### Snapshot\n```yaml\n- button "Buy" [ref=e2]\n```';
const start = (meta = {}) => [
  line('session_meta', { id: 'r', ...meta }, 0),
  line('event_msg', { type: 'user_message', message: 'Buy it.' }),
  line('event_msg', { type: 'token_count', info: null }),
  line('turn_context', { model: 'gpt-5' }),
];
const COUNTS = [
  count([5000, 0, 40], [5000, 0, 40]),
  count([5100, 4992, 30], [10_100, 4992, 70]),
  count([5200, 4992, 5], [15_300, 9984, 75]),
];
const CALLS = [
  item({
    type: 'function_call',
    call_id: 'a',
    namespace: 'mcp__web',
    name: 'browser_navigate',
    arguments: '{"url":"http://localhost:8000/"}',
  }),
  item({ type: 'function_call', call_id: 'b', name: 'shell', arguments: '{"command":["bash","-lc","ls -a"]}' }),
  item({ type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Done.' }] }),
];
const OUTPUTS = [
  item({
    type: 'function_call_output',
    call_id: 'a',
    output: `Wall time: 0.5 seconds\nOutput:\n${JSON.stringify([{ type: 'text', text: PAGE }])}`,
  }),
  item({ type: 'function_call_output', call_id: 'b', output: 'Exit code: 0\nWall time: 0 seconds\nOutput:\n.env' }),
];
const turns = (order: (turn: number) => (object | undefined)[]) =>
  [0, 1, 2].flatMap(order).filter((entry) => entry !== undefined);
const USUAL = turns((n) => [CALLS[n], COUNTS[n], OUTPUTS[n], COUNTS[n]]);
const BILL = { model: 'gpt-5', host: 'codex', turns: 3, input: 5316, cacheRead: 9984, cacheWrite: 0, output: 75 };

test.each([
  ['between a call and its output, and again after', USUAL],
  ['after the output', turns((n) => [CALLS[n], OUTPUTS[n], COUNTS[n]])],
  ['before the call', turns((n) => [COUNTS[n - 1], COUNTS[n], CALLS[n], OUTPUTS[n]])],
])('usage written %s counts once, for the right turn', async (_, lines) => {
  const { bill, agent, first } = await imported({ 'rollout.jsonl': jsonl([...start(), ...lines]) });
  expect(bill).toMatchObject(BILL);
  expect(bill.usd).toBeCloseTo((5316 * 1.25 + 9984 * 0.125 + 75 * 10) / 1e6, 9);
  expect(agent.dearest.map(({ tool, turn }) => `${turn} ${tool}`).sort()).toEqual([
    '1 mcp__web__browser_navigate',
    '2 shell: ls',
  ]);
  expect(first).toMatchObject({ driver: 'playwright-mcp', snapshots: { count: 1, nodes: 1 }, warnings: [] });
});

test("a fork leaves out its parent's copied usage", async () => {
  const [meta, ...rest] = start({ forked_from_id: 'parent' });
  const { bill, warnings } = await imported({
    'rollout.jsonl': jsonl([meta!, count([9e4, 0, 9], [9e4, 0, 9], 0), ...rest, ...USUAL]),
  });
  expect(bill).toMatchObject(BILL);
  expect(warnings).toContain('is a fork');
});

test('compaction, an unknown item and a last call with no usage are mentioned', async () => {
  const more = [
    line('compacted', { message: 'Summary.' }),
    item({ type: 'reasoning', summary: [] }),
    count([6000, 0, 1], [21_300, 9984, 76]),
    item({ type: 'telepathy' }),
    item({ type: 'custom_tool_call', call_id: 'c', name: 'apply_patch', input: '*** Begin Patch' }),
  ];
  const { bill, agent, first, warnings } = await imported({ 'rollout.jsonl': jsonl([...start(), ...USUAL, ...more]) });
  expect([bill.turns, first.calls, agent.estimatedGrowth[3]]).toEqual([4, 3, null]);
  for (const words of ['compacted 1 time', '(telepathy)', 'no usage for 1', 'no reply for 1 call'])
    expect(warnings).toContain(words);
});

const event = (payload: object) => line('event_msg', payload);
const rollout = (lines: (object | undefined)[]) =>
  imported({ 'rollout.jsonl': jsonl([...start(), ...lines.filter((each) => each !== undefined)]) });

test('in code mode, the calls are those that the script made', async () => {
  const made = (fields: object) => event({ type: 'item_completed', item: fields });
  const { agent, first, read } = await rollout([
    item({ type: 'custom_tool_call', call_id: 'a', name: 'exec', input: 'await both()' }),
    made({
      type: 'McpToolCall',
      server: 'web',
      tool: 'browser_snapshot',
      result: { content: [{ type: 'text', text: PAGE }] },
    }),
    made({ type: 'CommandExecution', command: ['bash', '-lc', 'gh x'], aggregated_output: 'a' }),
    item({ type: 'custom_tool_call_output', call_id: 'a', output: `Script completed\nOutput:\n${PAGE}` }),
    COUNTS[0],
    CALLS[2],
    COUNTS[1],
  ]);
  expect(agent.tools.map(({ tool }) => tool)).toEqual(['mcp__web__browser_snapshot', 'exec_command: gh']);
  expect(first).toMatchObject({ driver: 'playwright-mcp', snapshots: { count: 1 } });
  expect(agent.tools[0]!.tokens).toBeGreaterThan(agent.tools[1]!.tokens + 10);
  // The script is kept, and its tokens are divided among its calls only when the recording is read.
  expect(read('run/recording.jsonl')).toContain('await both()');
  expect(read('run/recording.jsonl')).not.toContain('"counted"');
});

test('an MCP reply that the host showed as JSON is stored once', async () => {
  expect((await rollout(USUAL)).read('run/recording.jsonl').split('[ref=e2]')).toHaveLength(2);
});

test('an exit code is found after a "Command:" line', async () => {
  const output =
    'Command: bash -lc "ls\n-a"\nChunk ID: 1\nWall time: 0 seconds\nProcess exited with code 2\nOutput:\nno';
  const { read } = await rollout([CALLS[1], COUNTS[0], item({ type: 'function_call_output', call_id: 'b', output })]);
  expect(read('run/recording.jsonl')).toContain('"reply":[{"type":"text","text":"no"}],"isError":true');
});

test('the running total makes up for a count that is lost', async () => {
  expect((await rollout(USUAL.filter((entry) => entry !== COUNTS[1]))).bill).toMatchObject({ ...BILL, turns: 2 });
});

test.each([{ type: 'task_started' }, { type: 'turn_aborted' }, { type: 'error', message: 'Quota' }])(
  'a rollout that ends with %j has failed',
  async (last) => {
    expect([(await rollout(USUAL)).first.status, (await rollout([...USUAL, event(last)])).first.status]).toEqual([
      'passed',
      'failed',
    ]);
  },
);

test('the first request is divided', async () => {
  const told = (text: string) => item({ type: 'message', role: 'developer', content: [{ type: 'input_text', text }] });
  const { agent } = await rollout([
    item({
      type: 'additional_tools',
      tools: [{ type: 'namespace', name: 'mcp__web', tools: [{ name: 'go', description: ' word'.repeat(200) }] }],
    }),
    told(`<skills_instructions>${' word'.repeat(100)}`),
    told(`# AGENTS.md instructions${' word'.repeat(50)}`),
    ...USUAL,
  ]);
  expect(agent.firstRequest?.map(({ kind, name }) => name ?? kind)).toEqual([
    'host',
    'web',
    'skills',
    'AGENTS.md',
    'task',
  ]);
});

test.each([
  ['priority', 2, /^$/],
  ['flex', 0.5, /^$/],
  ['ultrafast', 1, /no price is listed for "ultrafast"/],
])('the service tier %s costs %d times as much', async (service_tier, times, warning) => {
  const standard = await rollout(USUAL);
  const { bill, warnings } = await rollout([line('turn_context', { service_tier }), ...USUAL]);
  expect(bill.usd).toBeCloseTo(standard.bill.usd * times, 8);
  expect(warnings).toMatch(warning);
});

test('a model that runs locally has no price', async () => {
  const on = (model_provider: string) =>
    rollout([line('session_meta', { model_provider }), line('turn_context', { model: 'deepseek-chat' }), ...USUAL]);
  expect((await on('deepseek')).bill.usd).toBeGreaterThan(0);
  expect((await on('ollama')).bill.usd).toBeNull();
});
