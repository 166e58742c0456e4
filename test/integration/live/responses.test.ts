import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { expect, it, onTestFinished } from 'vitest';
import type { Summary } from '../../../src/analysis/summary.js';
import { call } from '../../support/fakes.js';
import { NOTES_DRIVER, notesProject } from '../../support/notes-project.js';
import { KEY } from './endpoint.js';

const TOOL = 'admin.notes.write';
const USAGE = { input_tokens: 1500, input_tokens_details: { cached_tokens: 1000 }, output_tokens: 20 };
const REASONING = { type: 'reasoning', id: 'rs_1', summary: [], encrypted_content: 'sealed' };
const CALL = { type: 'function_call', call_id: 'c1', name: 'admin_notes_write', arguments: '{}' };
const DONE = { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Done.' }] };

async function played(...answers: object[]) {
  const requests: object[] = [];
  const server = createServer((request, response) => {
    void json(request).then((body) => {
      const answer = { status: 'completed', usage: USAGE, ...answers[requests.push({ url: request.url, body }) - 1] };
      response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(answer));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const { toolmeter, read } = notesProject(
    `tools: [tool('${TOOL}')], call: ({ name }) => (fs.writeFileSync('a.txt', name), 'written')`,
    {
      'notes.yaml': { ...NOTES_DRIVER, verbs: { write: { tool: TOOL } } },
      'read.yaml': { task: 'Write.', steps: [call('write')], verify: [{ file: { path: 'a.txt', contains: TOOL } }] },
    },
  );
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  const flags = ['--model', 'gpt-5.6-sol', '--base-url', url, '--trials', '1', '--out', 'run'];
  await toolmeter(['live', 'read.yaml', ...flags], { OPENAI_API_KEY: KEY });
  return { requests, result: (JSON.parse(read('run/summary.json')) as Summary).results[0] };
}

it('speaks Responses to a model that needs it, with its reasoning and with names that the API accepts', async () => {
  const { requests, result } = await played({ output: [REASONING, CALL] }, { output: [DONE] });
  expect(result).toMatchObject({ status: 'passed', bills: [{ turns: 2, input: 1000, cacheRead: 2000, output: 40 }] });
  const output = { type: 'function_call_output', call_id: 'c1', output: [{ type: 'input_text', text: 'written' }] };
  expect(requests[1]).toMatchObject({
    url: '/v1/responses',
    body: {
      store: false,
      tools: expect.arrayContaining([expect.objectContaining({ name: CALL.name, strict: false })]),
      input: expect.arrayContaining([REASONING, CALL, output]),
    },
  });
});

it('does not blame the tool for an answer that was cut off', async () => {
  const { result } = await played({
    status: 'incomplete',
    incomplete_details: { reason: 'max_output_tokens' },
    output: [REASONING],
  });
  expect(result).toMatchObject({ status: 'not-measured', reason: expect.stringContaining('cut off') });
});
