/** `record` loses nothing, and leaves nothing running. A bare client is used, since an SDK would round and tidy. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { expect, it, vi } from 'vitest';
import { parse } from 'yaml';
import { readRecording } from '../../../src/store/read.js';
import { shippedPath } from '../../../src/system/paths.js';
import { isAlive } from '../../../src/system/processes.js';
import { NOTES_DRIVER, notesProject } from '../../support/notes-project.js';

const SOON = { timeout: 30_000 };

async function recording(script: string, flags: string[] = [], server?: string) {
  const folder = notesProject(script, server ? { 'server.cjs': server } : {});
  const words = server ? ['server.cjs'] : [NOTES_DRIVER.args[0]!, folder.path('script.mjs'), ...flags];
  const argv = [shippedPath('dist/cli/bin.js'), 'record', '--out', 'rec', '--', process.execPath, ...words];
  const proxy = spawn(process.execPath, argv, { cwd: folder.dir, env: { PATH: process.env.PATH } });
  const said = text(proxy.stderr);
  const exited = once(proxy, 'exit');
  const replies = createInterface({ input: proxy.stdout })[Symbol.asyncIterator]();
  let id = 0;
  const send = (method: string, params: string) =>
    proxy.stdin.write(`{"jsonrpc":"2.0","id":${++id},"method":"${method}","params":${params}}\n`);
  const ask = async (method: string, params: string) => {
    send(method, params);
    return JSON.parse((await replies.next()).value).result;
  };
  await ask('initialize', '{"protocolVersion":"2025-06-18","capabilities":{}}');
  await ask('tools/list', '{}');
  const call = async (args: object | string) => {
    const json = typeof args === 'string' ? args : JSON.stringify(args);
    return (await ask('tools/call', `{"name":"read","arguments":${json}}`))?.content[0].text;
  };
  const end = async () => {
    proxy.stdin.end();
    await exited;
    return said;
  };
  const steps = () => parse(folder.read('rec/scenario.yaml')).steps.map((step) => step.call);
  return { ...folder, proxy, exited, send, call, end, steps };
}

it('a kill loses no answered call, ends the server, and the draft is still finished', async () => {
  const session = await recording(
    "start: () => setInterval(() => {}, 1000), call: () => process.pid + ' ' + words(20000)",
  );
  let reply = '';
  for (const page of [1, 2, 3]) reply = await session.call({ page });
  session.proxy.kill('SIGKILL');
  const { trials, partial } = await readRecording(session.path('rec'));
  expect(trials[0]!.calls.map(({ request }) => request.args.page)).toEqual([1, 2, 3]);
  expect(trials[0]!.upfront.tools).toHaveLength(1);
  expect(partial).toBe(false);
  await vi.waitFor(() => expect(session.read('rec/recording.jsonl')).toContain('{"end":'), SOON);
  expect(session.steps()).toHaveLength(3);
  await vi.waitFor(() => expect(isAlive(Number.parseInt(reply, 10))).toBe(false), SOON);
});

it.each([
  ['is writing a large reply', "call: ({ arguments: { big } }) => big ? words(100000) : '' + process.pid"],
  ['ignores the end of its input', "start: () => setInterval(() => {}, 1000), call: () => '' + process.pid"],
])('ends with its client, when the server %s', async (_, script) => {
  const { call, send, proxy, exited } = await recording(script);
  const server = Number(await call({}));
  send('tools/call', '{"name":"read","arguments":{"big":true}}');
  proxy.stdin.end();
  proxy.stdout.destroy();
  await exited;
  expect(isAlive(server)).toBe(false);
});

it('keeps the digits of a large integer, from the session to the replay', async () => {
  const server = `require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
    const { id, method, params } = JSON.parse(line);
    const results = {
      initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'chat', version: '1' } },
      'tools/list': { tools: [{ name: 'read', inputSchema: { type: 'object' } }] },
      'tools/call': { content: [{ type: 'text', text: 'Got ' + /"channel":[^,}]*/.exec(line) }] },
    };
    if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result: results[method] }));
  })`;
  const session = await recording('', [], server);
  await session.call('{"channel":1234567890123456789}');
  await session.end();
  expect(session.read('rec/scenario.yaml')).toContain('channel: 1234567890123456789 }');
  const { trials, report } = await session.bench(['rec/scenario.yaml', '--driver', 'rec/driver.yaml']);
  expect(trials[0]!.calls[0]!.reply).toEqual([{ type: 'text', text: 'Got "channel":1234567890123456789' }]);
  expect(report).toContain('read {"channel":1234567890123456789}');
});

it('masks an early call with a secret that only a later one names, and replays a secret number as a number', async () => {
  const schema = "{ type: 'object', properties: { pin: { type: 'integer' }, note: {} } }";
  const session = await recording(
    `tools: [tool('read', { inputSchema: ${schema} })], call: ({ arguments: { pin } }) => typeof pin`,
  );
  await session.call({ note: 'mine is 480391' });
  await session.call({ pin: 480391 });
  await session.end();
  for (const name of readdirSync(session.path('rec')))
    expect(session.read(`rec/${name}`), name).not.toContain('480391');
  const { trials } = await session.bench(['rec/scenario.yaml', '--driver', 'rec/driver.yaml'], { PIN: '480391' });
  expect(trials[0]!.calls[1]!.reply).toEqual([{ type: 'text', text: 'number' }]);
});

it('leaves ordinary values in the drafts', async () => {
  const session = await recording("call: () => 'ok'", ['--max-tokens', '4096', '--auth', 'none']);
  const args = { max_tokens: 4096, pageToken: 'CAESBk9wZW4xMjM0', key: 'PROJ-12345' };
  await session.call(args);
  await session.end();
  expect(session.steps()).toEqual([{ tool: 'read', args }]);
  expect(parse(session.read('rec/driver.yaml')).args.slice(-4)).toEqual(['--max-tokens', '4096', '--auth', 'none']);
});

it('does not take the codes in a document that is written back for ids', async () => {
  const session = await recording(
    "call: () => Array.from({ length: 5000 }, (_, n) => 'sku: SKU' + (10000 + n)).join('\\n')",
  );
  const content = await session.call({});
  await session.call({ content });
  await session.call({ ids: content.match(/SKU\d+/g) });
  await session.end();
  const [first, second] = session.steps();
  expect(second.args).toEqual({ content });
  expect(Object.keys(first.keep)).toHaveLength(200);
  expect(session.read('rec/scenario.yaml')).toContain('too many ids from one reply');
});

it('says so when its limit has cut the recording', async () => {
  const session = await recording("call: () => 'ok'");
  for (let count = 0; count < 10_002; count++) await session.call({});
  const cut = 'The recording ends after call 10,000, at its limit';
  expect(await session.end()).toContain(`That is not the whole session. ${cut}`);
  expect(session.read('rec/scenario.yaml')).toContain(cut);
  const { trials, partial } = await readRecording(session.path('rec'));
  expect(trials[0]!.notes).toMatchObject([{ code: 'session-cut' }]);
  expect(partial).toBe(true);
});
