/**
 * Code mode in front of another MCP server, in the form that Port of Context measured: one tool that runs a script, with
 * every function's signature in the prompt. It runs only the scripts in tasks.ts.
 */
import { runInNewContext } from 'node:vm';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import * as z from 'zod';
import { typescriptTool } from '../../../src/analysis/price/typescript-tools.js';

const [cwd, command = '', ...args] = process.argv.slice(2);
const client = new Client({ name: 'code-mode', version: '1' });
await client.connect(new StdioClientTransport({ command, args, cwd, env: process.env as Record<string, string> }));
const { tools } = await client.listTools();

async function call(name: string, values: Record<string, unknown> = {}): Promise<unknown> {
  const { isError, content, structuredContent } = await client.callTool({ name, arguments: { path: cwd, ...values } });
  if (isError) throw new Error(JSON.stringify(content));
  return structuredContent;
}

const functions = Object.fromEntries(
  tools.map(({ name }) => [name, (values?: Record<string, unknown>) => call(name, values)]),
);
const signatures = tools.map(({ name, description, inputSchema }) =>
  typescriptTool({ name, description, input_schema: inputSchema }),
);
const description = `Runs the body of an async function, and gives its result. Do the whole job in one script, and return only what you need.\n\n${signatures.join('')}`;

const server = new McpServer({ name: 'code-mode', version: '1' });
server.registerTool('run', { description, inputSchema: { code: z.string() } }, async ({ code }) => {
  const result: unknown = await runInNewContext(`(async () => { ${code} })()`, { ...functions });
  return { content: [{ type: 'text', text: JSON.stringify(result) }] };
});
await server.connect(new StdioServerTransport());
