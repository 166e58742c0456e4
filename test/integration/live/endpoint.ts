/** A scripted stand-in for both APIs, on loopback. It refuses the requests that the real ones document as invalid. */
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import type { Summary } from '../../../src/analysis/summary.js';
import { readRecording } from '../../../src/store/read.js';
import { workspace } from '../../support/workspace.js';

export const KEY = 'sk-made-up-key-0123456789';

interface Block {
  type: string;
  id?: string;
  tool_use_id?: string;
  text?: string;
  content?: Block[];
}
interface Message {
  role: string;
  content: string | Block[] | null;
  tool_calls?: { id: string }[];
  tool_call_id?: string;
}
export interface Seen {
  headers: IncomingHttpHeaders;
  body: { model: string; system?: string; max_tokens?: number; messages: Message[]; tools?: object[] };
  /** All the text of the messages, and that of the last one. */
  all: string;
  last: string;
}

/** Words, calls (whose arguments are sent as they are when they are text), an error, or no answer at all. */
export type Move =
  | string
  | [name: string, args: object | string][]
  | { status: number; body: object; headers?: Record<string, string> }
  | null;
export type Script = (Move | ((seen: Seen) => Move))[];

export const failure = (status: number, type: string, message: string, headers = { 'retry-after-ms': '1' }): Move => ({
  status,
  body: { type: 'error', error: { type, code: type, message } },
  headers,
});

const blocksOf = ({ content }: Pick<Message, 'content'>) => (Array.isArray(content) ? content : []);
const textOf = (message: Pick<Message, 'content'>): string =>
  typeof message.content === 'string'
    ? message.content
    : blocksOf(message)
        .map((block) => block.text ?? textOf({ content: block.content ?? [] }))
        .join('\n');

function complaint({ messages, max_tokens }: Seen['body'], anthropic: boolean) {
  if (anthropic && !max_tokens) return 'max_tokens: Field required';
  for (const [index, message] of messages.entries()) {
    const after = messages.slice(index + 1);
    const asked = (message.tool_calls ?? blocksOf(message).filter(({ type }) => type === 'tool_use')).map(
      ({ id }) => id,
    );
    const answers = anthropic
      ? blocksOf(after[0] ?? message).map((block) => block.tool_use_id)
      : after.map((next) => next.tool_call_id);
    if (asked.some((id, at) => answers[at] !== id)) return 'every call must be followed at once by its result';
    if (anthropic && message.role !== (index % 2 ? 'assistant' : 'user')) return 'roles must alternate';
    if (anthropic && (!message.content?.length || blocksOf(message).some(({ text }) => text === '')))
      return 'content must be non-empty';
    if (message.role === 'tool' && typeof message.content !== 'string') return 'a tool message holds only text';
  }
  return undefined;
}

/** Every answer reports 1,000 tokens from the cache, 100 for each message, and 20 of output. */
function answer(move: string | [string, object | string][], { messages, model }: Seen['body'], anthropic: boolean) {
  const calls =
    typeof move === 'string'
      ? []
      : move.map(([name, args], at) => ({ id: `call_${messages.length}_${at}`, name, args }));
  const [text, fresh] = [typeof move === 'string' ? move : '', 100 * messages.length];
  if (anthropic) {
    const content = [
      ...(text ? [{ type: 'text', text }] : []),
      ...calls.map(({ id, name, args }) => ({ type: 'tool_use', id, name, input: args })),
    ];
    const usage = {
      input_tokens: 0,
      cache_creation_input_tokens: fresh,
      cache_read_input_tokens: 1000,
      output_tokens: 20,
    };
    return {
      id: 'msg_1',
      type: 'message',
      role: 'assistant',
      model,
      content,
      stop_reason: calls.length ? 'tool_use' : 'end_turn',
      usage,
    };
  }
  const written = calls.map(({ id, name, args }) => ({
    id,
    type: 'function',
    function: { name, arguments: typeof args === 'string' ? args : JSON.stringify(args) },
  }));
  const message = { role: 'assistant', content: text || null, tool_calls: calls.length ? written : undefined };
  const usage = { prompt_tokens: 1000 + fresh, completion_tokens: 20, prompt_tokens_details: { cached_tokens: 1000 } };
  return {
    id: 'chatcmpl-1',
    object: 'chat.completion',
    model,
    choices: [{ index: 0, message, finish_reason: calls.length ? 'tool_calls' : 'stop' }],
    usage,
  };
}

export async function scripted(script: Script) {
  const requests: Seen[] = [];
  const server = createServer((request, response) => {
    void json(request).then((given) => {
      const [body, anthropic] = [given as Seen['body'], request.url === '/v1/messages'];
      const texts = body.messages.map(textOf);
      const seen = { headers: request.headers, body, all: texts.join('\n'), last: texts.at(-1) ?? '' };
      const next = script[requests.push(seen) - 1];
      const known = anthropic || request.url === '/v1/chat/completions';
      const wrong = next === undefined ? 'the script has ended' : known ? complaint(body, anthropic) : 'no such path';
      const move = wrong
        ? failure(400, 'invalid_request_error', wrong)
        : typeof next === 'function'
          ? next(seen)
          : next;
      if (move === null || move === undefined) return;
      const isError = typeof move === 'object' && 'status' in move;
      const reply = isError ? move : { status: 200, body: answer(move, body, anthropic), headers: {} };
      response
        .writeHead(reply.status, { 'content-type': 'application/json', ...reply.headers })
        .end(JSON.stringify(reply.body));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { requests, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1` };
}

/** Runs `toolmeter live` against a script, with one trial unless told otherwise. */
export async function played(argv: string[], script: Script, files = {}, signal?: AbortSignal) {
  const { requests, url } = await scripted(script);
  const folder = workspace(files);
  const flags = ['--base-url', url, '--trials', '1', '--out', 'run', '--timeout', '90'];
  const env = { ANTHROPIC_API_KEY: KEY, OPENAI_API_KEY: KEY, NOTE: 'a private word' };
  const ran = await folder.toolmeter(['live', ...flags, ...argv], env, signal);
  const results = () => (JSON.parse(folder.read('run/summary.json')) as Summary).results;
  const trials = async () => (await readRecording(folder.path('run'))).trials.filter(({ agent }) => agent);
  return { ...folder, ...ran, requests, results, trials };
}
