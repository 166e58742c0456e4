import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { PNG } from 'pngjs';
import { describe, expect, it, onTestFinished } from 'vitest';
import { call, fakeDriver } from '../../support/fakes.js';
import { reference } from '../../support/reference.js';
import { workspace } from '../../support/workspace.js';

async function run(steps: object[], driver = {}, scenario = {}, files = {}) {
  const folder = workspace({ 's.yaml': { steps, ...scenario }, 'd.yaml': fakeDriver(driver), ...files });
  const { results, trials, code } = await folder.bench(['s.yaml', '--driver', 'd.yaml'], {
    TOOLMETER_BROWSER: '/nowhere',
  });
  return { result: results[0]!, trial: trials[0]!, code, folder };
}

describe('what a server sends', () => {
  it('counts all 48 tools served 30 to a page, and the instructions, with no step and no browser', async () => {
    const { result } = await run([], { env: { TOOLS: '48' } });
    const tools = Array.from({ length: 48 }, (_, n) => ({
      name: `tool_${n}`,
      description: `Does thing number ${n}.`,
      input_schema: { type: 'object' },
    }));
    const upfront = reference(JSON.stringify(tools)) + reference('Be brief.');
    expect(result).toMatchObject({ status: 'passed', version: '4.5.6', calls: 0, tokens: { upfront, total: upfront } });
    expect(Object.keys(result.upfrontByTool)).toHaveLength(49);
    expect(Object.values(result.upfrontByTool).reduce((a, b) => a + b)).toBe(upfront);
  });

  it('counts text and resources, prices images by their pixels, and notes audio', async () => {
    const data = PNG.sync.write(new PNG({ width: 64, height: 33 })).toString('base64');
    const content = [
      { type: 'text', text: 'hello there' },
      { type: 'image', mimeType: 'image/png', data },
      { type: 'audio', mimeType: 'audio/wav', data: 'AAAA'.repeat(500) },
      { type: 'resource', resource: { uri: 'file:///a', text: 'the resource' } },
      { type: 'resource', resource: { uri: 'file:///b', mimeType: 'image/png', blob: data } },
    ];
    const { result } = await run([call('result', { result: { content } })]);
    expect(result.tokens).toMatchObject({
      replies: reference('hello there') + reference('the resource'),
      images: 2 * 5,
    });
    expect(result.warnings).toEqual([expect.stringContaining('audio/wav')]);
  });

  it('counts the larger of text and structuredContent, never both', async () => {
    const reply = (text: string) =>
      call('result', { result: { content: [{ type: 'text', text }], structuredContent: { words: 5 } } });
    const long = 'a text that is longer than the structured form';
    const { result, trial } = await run([reply('short'), reply(long)]);
    expect(result.tokens.replies).toBe(reference('{"words":5}') + reference(long));
    expect(result.parts.structured).toBe(reference('{"words":5}') - reference('short'));
    expect(trial.calls[0]?.structured).toBe('{"words":5}');
  });

  it('counts 8,000 equal letters and <|endoftext|> as plain text', async () => {
    const { result } = await run([
      call('repeat', { value: 'a', times: 8000 }),
      call('echo', { value: '<|endoftext|>' }),
    ]);
    // Eight letters make one token; js-tiktoken itself takes seconds to say so for all 8,000.
    expect(result.tokens.replies).toBe(100 * reference('a'.repeat(80)) + reference('<|endoftext|>'));
  });
});

describe('a server in trouble fails its own cell', () => {
  it.each([
    [
      'reports an error',
      [call('result', { result: { isError: true, content: [{ type: 'text', text: 'No such note' }] } })],
      {},
      /s\.yaml:2: result: the tool answered: No such note/,
    ],
    ['gives a protocol error', [call('missing')], {}, /Unknown tool missing/],
    ['hangs', [call('hang')], { timeout: 3 }, /did not answer in 3 s/],
    ['dies', [call('die')], {}, /the server exited\. Its stderr: fatal: out of cheese/],
    [
      'prints noise and no answer',
      [call('noise')],
      { timeout: 3 },
      /did not answer.*to stdout: “Listening...”.*Its stderr: debug mode is on/,
    ],
    ['breaks the protocol', [call('result', { result: { content: 'text' } })], {}, /malformed at "content"/],
    ['sends 64 MB', [call('repeat', { value: 'x', times: 64 * 2 ** 20 })], {}, /over the limit of 16 MiB/],
    ['never starts', [], { timeout: 1, env: { MODE: 'mute' } }, /did not start: .*did not answer in 1 s/],
    ['crashes as it starts', [], { env: { MODE: 'crash' } }, /did not start: .*out of cheese/],
    ['lists tools for ever', [], { env: { MODE: 'endless' } }, /never ends/],
    ['is not there', [], { command: 'no-such-program' }, /did not start: .*ENOENT/],
  ])('when it %s', async (_, steps, driver, reason) => {
    const { result, code } = await run(steps, driver);
    expect([code, result.status, result.bills]).toEqual([1, 'failed', []]);
    expect(result.reason).toMatch(reason);
  });
});

describe("a maintainer's scenario", () => {
  it('keeps a returned id for a later step', async () => {
    const { trial } = await run([
      call('echo', { value: 'made id=n42' }, { keep: { id: 'id=(\\w+)' } }),
      call('echo', { value: 'open {{id}}' }, { shows: 'open n42' }),
    ]);
    expect(trial).toMatchObject({
      status: 'passed',
      calls: [{}, { request: { args: { value: 'open n42' } } }],
    });
  });

  it('fails when a reply lacks what it should show', async () => {
    expect((await run([call('echo', { value: 'pears' }, { shows: 'apples' })])).result.reason).toContain(
      'did not hold "apples". It had: pears',
    );
  });

  it('copies fixtures afresh for each trial', async () => {
    const steps = [call('append', { path: 'a.md', value: ' two' }), call('read', { path: 'a.md' })];
    const folder = workspace({
      's.yaml': { fixtures: 'notes', steps, verify: [{ file: { path: 'a.md', contains: 'one two' } }] },
      'd.yaml': fakeDriver(),
      'notes/a.md': 'one',
    });
    const { trials } = await folder.bench(['s.yaml', '--driver', 'd.yaml', '--rounds', '2']);
    expect(trials.map(({ status, calls }) => [status, calls[1]?.reply])).toEqual(
      Array(2).fill(['passed', [{ type: 'text', text: 'one two' }]]),
    );
    expect(folder.read('notes/a.md')).toBe('one');
  });

  it('tells unsupported from not measured, and fails on neither', async () => {
    const lacking = await run([call('film')], { verbs: { film: { tool: 'flags', programs: ['no-such-program'] } } });
    const unknown = await run([call('ecko')]);
    expect([lacking.code, lacking.result.status, unknown.code, unknown.result.status]).toEqual([
      0,
      'not-measured',
      0,
      'unsupported',
    ]);
    expect(await unknown.folder.toolmeter(['bench', 's.yaml'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('--driver FILE'),
    });
    expect(unknown.result.reason).toContain('Did you mean "echo"?');
  });
});

it('speaks Streamable HTTP, with headers that it does not store', async () => {
  const server = createServer((request, response) => {
    if (request.headers.authorization !== 'Bearer s3cret-token') return void response.writeHead(401).end('who are you');
    const mcp = new McpServer({ name: 'remote', version: '2.0.0' });
    mcp.registerTool('whoami', { description: 'Says who.' }, () => ({
      content: [{ type: 'text', text: String(request.headers.authorization) }],
    }));
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    void mcp.connect(transport).then(() => transport.handleRequest(request, response));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`;
  const driver = {
    name: 'remote',
    transport: 'mcp',
    url,
    headers: { Authorization: 'Bearer ${TOKEN}' },
    verbs: { whoami: { tool: 'whoami' } },
  };
  const folder = workspace({ 's.yaml': { steps: [call('whoami')] }, 'd.yaml': driver });
  const refused = await folder.bench(['s.yaml', '--driver', 'd.yaml'], { TOKEN: 'mistaken' });
  const allowed = await folder.bench(['s.yaml', '--driver', 'd.yaml'], { TOKEN: 's3cret-token' });
  server.close().closeAllConnections();
  expect(refused.results[0]?.reason).toContain('who are you');
  expect(allowed.results[0]).toMatchObject({ status: 'passed', tokens: { replies: reference('Bearer s3cret-token') } });
  expect(folder.read('run/recording.jsonl')).not.toContain('s3cret');
});

it('falls back to SSE for a server that has only that', async () => {
  let stream: SSEServerTransport | undefined;
  const server = createServer((request, response) => {
    if (request.url?.startsWith('/post')) return void stream?.handlePostMessage(request, response);
    if (request.method !== 'GET') return void response.writeHead(405).end();
    const mcp = new McpServer({ name: 'old', version: '1.0.0' });
    mcp.registerTool('hello', {}, () => ({ content: [{ type: 'text', text: 'over SSE' }] }));
    void mcp.connect((stream = new SSEServerTransport('/post', response)));
  }).listen(0, '127.0.0.1');
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/sse`;
  const driver = { command: undefined, url, verbs: { hello: { tool: 'hello' } } };
  expect((await run([call('hello', {}, { shows: 'over SSE' })], driver)).result.status).toBe('passed');
});
