import { expect, test } from 'vitest';
import { imported, jsonl } from '../../support/transcripts.js';

const CODEX = [
  { type: 'thread.started', thread_id: 't' },
  { type: 'turn.started' },
  { type: 'item.started', item: { id: 'a', type: 'command_execution', command: "/bin/bash -lc 'gh pr list'" } },
  { type: 'item.completed', item: { id: 'a', type: 'command_execution', aggregated_output: 'none' } },
  { type: 'item.completed', item: { id: 'b', type: 'agent_message', text: 'Done.' } },
  { type: 'turn.completed', usage: { input_tokens: 3000, cached_input_tokens: 1000, output_tokens: 70 } },
];
const step = (id: string, reason: string, tokens: object, part: object) =>
  [
    { type: 'step_start', part: { id } },
    part,
    { type: 'step_finish', part: { reason, tokens: { input: 1000, cache: { read: 500, write: 0 }, ...tokens } } },
  ].map((line) => ({ ...line, sessionID: 's' }));
const state = { status: 'completed', input: { command: 'gh pr list' }, output: 'none' };
const OPENCODE = [
  ...step('1', 'tool-calls', { output: 30, reasoning: 10 }, { type: 'tool_use', part: { tool: 'bash', state } }),
  ...step('2', 'stop', { output: 30, reasoning: 10, total: 1530 }, { type: 'text', part: { text: 'Done.' } }),
];
const GEMINI = [
  { type: 'init', session_id: 's', model: 'gemini-2.5-pro' },
  { type: 'tool_use', tool_id: 'a', tool_name: 'run_shell_command', parameters: { command: 'gh pr list' } },
  { type: 'tool_result', tool_id: 'a', status: 'success', output: 'none' },
  { type: 'message', role: 'assistant', content: 'Done.', timestamp: '2026-06-08T09:00:00Z' },
  {
    type: 'result',
    status: 'success',
    stats: { input_tokens: 3000, cached: 1000, output_tokens: 50, total_tokens: 3070 },
  },
];
const answer = (content: object, stopReason: string, output: number) => ({
  role: 'assistant',
  model: 'gpt-5.5',
  content: [content],
  stopReason,
  responseId: stopReason,
  usage: { input: 1000, cacheRead: 500, cacheWrite: 0, output },
});
const PI = [
  { type: 'session', version: 3, id: 's', cwd: '/project' },
  ...[
    answer({ type: 'toolCall', id: 'a', name: 'bash', arguments: { command: 'gh pr list' } }, 'toolUse', 40),
    { role: 'toolResult', toolCallId: 'a', content: [{ type: 'text', text: 'none' }] },
    answer({ type: 'text', text: 'Done.' }, 'stop', 30),
  ].flatMap((message) => ['message_start', 'message_end', 'turn_end'].map((type) => ({ type, message }))),
];

test.each([
  ['codex', CODEX],
  ['opencode', OPENCODE],
  ['gemini-cli', GEMINI],
  ['pi', PI],
])("the headless stream of %s gives its calls and the provider's usage", async (host, lines) => {
  const { results, read } = await imported({ 'run.jsonl': jsonl(lines) }, '--model', 'gpt-5.5');
  expect(results).toMatchObject([{ calls: 1, bills: [{ host, input: 2000, cacheRead: 1000, output: 70 }] }]);
  expect(read('run/report.md')).toMatch(/: gh`/);
  // A total cannot be divided among the calls.
  expect(/: gh` .*\$/.test(read('run/report.md'))).toBe(['opencode', 'pi'].includes(host));
});

test('a stream that names no model has no dollars, and says what to do', async () => {
  expect((await imported({ 'run.jsonl': jsonl(CODEX) })).stdout).toContain('Import it again with --model');
});
