// A small MCP server with a fixed tool list, so that a measurement shows the harness and not the server.
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const RESULTS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'files', version: '1.0.0' },
  }),
  'tools/list': () => ({
    tools: ['read', 'write', 'list', 'move', 'search'].map((name) => ({
      name,
      description: `Use this tool to ${name} files in the working directory.`,
      inputSchema: { type: 'object', properties: { path: { type: 'string' } }, required: ['path'] },
    })),
  }),
  'tools/call': (params) => ({ content: [{ type: 'text', text: readFileSync(params.arguments.path, 'utf8') }] }),
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result: RESULTS[method](params) }));
}
