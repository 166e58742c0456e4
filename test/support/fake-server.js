// An MCP server for testing the harness alone. It speaks JSON-RPC by hand, so that it can also break the protocol.
// As a "paper browser" it needs no real one: a page is a text file that is its own snapshot.
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const { MODE, TOOLS = '2', CALL_LOG } = process.env;
const text = (value) => ({ content: [{ type: 'text', text: value }] });
let page = '';
let openedAt = 0;
// A line such as "@600 - text: Done" arrives 600 ms after the page opens.
const shown = () =>
  page.replace(/^@(\d+) (.*\n?)/gm, (_, ms, line) => (Date.now() - openedAt >= Number(ms) ? line : ''));

const tools = {
  result: ({ result }) => result,
  echo: ({ value }) => text(value),
  repeat: ({ value, times }) => text(value.repeat(times)),
  read: ({ path }) => text(readFileSync(path, 'utf8')),
  append({ path, value }) {
    appendFileSync(path, value);
    return text('ok');
  },
  env: ({ name }) => text(process.env[name] ?? 'unset'),
  flags: () => text(process.argv.slice(2).join(' ')),
  async goto({ url, inline }) {
    page = await (await fetch(url)).text();
    openedAt = Date.now();
    return text(`# Code\ngoto ${url}\n${inline ? `# Snapshot\n${shown()}` : ''}`);
  },
  post: async ({ url, body, cookie }) =>
    text(String((await fetch(url, { method: 'POST', body, headers: { cookie } })).status)),
  snapshot: () => text(`# Snapshot\n${shown()}`),
  link() {
    writeFileSync('page.txt', shown());
    return text('See [page.txt]');
  },
  find: ({ value }) =>
    text(
      `Looked for ${value}\n# Snapshot\n${shown()
        .split('\n')
        .filter((line) => line.includes(value))
        .join('\n')}`,
    ),
  hang: () => new Promise(() => {}),
  die() {
    console.error('fatal: out of cheese');
    process.exit(3);
  },
  noise() {
    console.error('debug mode is on');
    console.log('Listening...');
    return new Promise(() => {});
  },
};

function listTools(cursor) {
  const [from, count] = [Number(cursor ?? 0), Number(TOOLS)];
  const listed = Array.from({ length: Math.min(30, count - from) }, (_, index) => ({
    name: `tool_${from + index}`,
    description: `Does thing number ${from + index}.`,
    inputSchema: { type: 'object' },
    annotations: { title: 'Not something that a model is sent' },
  }));
  return { tools: listed, nextCursor: MODE === 'endless' ? '0' : from + 30 < count ? String(from + 30) : undefined };
}

async function answer({ method, params }) {
  if (method === 'initialize') {
    if (MODE === 'mute') await tools.hang();
    if (MODE === 'crash') tools.die();
    const serverInfo = { name: 'fake', version: '4.5.6' };
    return {
      result: {
        protocolVersion: params.protocolVersion,
        capabilities: { tools: {} },
        serverInfo,
        instructions: 'Be brief.',
      },
    };
  }
  if (method === 'tools/list') return { result: listTools(params?.cursor) };
  if (method !== 'tools/call') return { error: { code: -32601, message: 'Method not found' } };
  if (CALL_LOG) appendFileSync(CALL_LOG, `${process.pid} ${params.name}\n`);
  if (!tools[params.name]) return { error: { code: -32602, message: `Unknown tool ${params.name}` } };
  return { result: await tools[params.name](params.arguments) };
}

for await (const line of createInterface({ input: process.stdin })) {
  const message = JSON.parse(line);
  if (message.id === undefined) continue;
  void answer(message).then((reply) => console.log(JSON.stringify({ jsonrpc: '2.0', id: message.id, ...reply })));
}
