// An MCP server over stdio with a tool for each argument, one to a page. `cwd` and `env:NAME` tell how it was started.
import { createInterface } from 'node:readline';

const all = process.argv
  .slice(2)
  .map((word) => (word === 'cwd' ? process.cwd() : word.replace(/^env:(.*)/, (_, key) => `${key}=${process.env[key]}`)))
  .map((name) => ({ name, description: 'Does a thing.', inputSchema: { type: 'object' } }));

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  const page = Number(params?.cursor ?? 0);
  const result =
    method === 'initialize'
      ? {
          protocolVersion: params.protocolVersion,
          capabilities: { tools: {} },
          serverInfo: { name: 'fake', version: '1' },
          instructions: 'Be brief.',
        }
      : { tools: all.slice(page, page + 1), nextCursor: page + 1 < all.length ? String(page + 1) : undefined };
  console.log(JSON.stringify({ jsonrpc: '2.0', id, result }));
}
