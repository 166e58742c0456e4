/** An MCP client, over any transport. */

import { setMaxListeners } from 'node:events';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { type CallToolResult, type ContentBlock, ErrorCode, McpError } from '@modelcontextprotocol/sdk/types.js';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import { codeOf, messageOf } from '../../base/errors.js';
import { excerpt } from '../../base/text.js';
import type { Outgoing } from '../../spec/target.js';
import { OutputTail } from '../../system/servers.js';
import { within } from '../../system/signals.js';
import { type Content, contentOfBytes, type ToolDefinition, textContent } from '../../wire/message.js';
import { type Connection, type ConnectOptions, LIMIT_SLACK_MS, REPLY_TOO_LONG, type Reply } from './connection.js';

const MAX_TOOL_PAGES = 1000;
const MAX_HANDSHAKE_MS = 60_000;

function causeOf(error: unknown, timeoutMs: number): string {
  if (error instanceof SyntaxError) return `the server wrote something that is not JSON to stdout: ${error.message}.`;
  if (error instanceof Error && error.name.includes('ZodError'))
    return `the server broke the protocol: ${excerpt(error.message, 300)}`;
  const code = error instanceof McpError ? (error.code as ErrorCode) : undefined;
  if (code === ErrorCode.RequestTimeout) return `the server did not answer in ${timeoutMs / 1000} s.`;
  if (code === ErrorCode.ConnectionClosed) return 'the server exited.';
  const message = messageOf(error);
  if (message.includes('ReadBuffer exceeded')) return REPLY_TOO_LONG;
  return error instanceof Error && error.cause ? `${message}: ${messageOf(error.cause)}` : message;
}

/** Fails a waiting call as soon as the server breaks, with the cause and the server's last output. */
export class ServerWatch {
  readonly stderr = new OutputTail();
  private readonly broken = new AbortController();

  constructor(private readonly timeoutMs: number) {
    setMaxListeners(0, this.broken.signal);
  }

  fail(error: Error): void {
    // EPIPE comes from a write to a server that has died. Its exit is the cause, and is reported next.
    if (codeOf(error) !== 'EPIPE') this.broken.abort(error);
  }

  async guard<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await within(Infinity, this.broken.signal, work);
    } catch (error) {
      const cause = causeOf(this.broken.signal.reason ?? error, this.timeoutMs);
      throw new Error(cause + (await this.stderr.sentence('Its stderr')), { cause: error });
    }
  }
}

async function listAllTools(client: Client, timeout: number): Promise<ToolDefinition[]> {
  if (!client.getServerCapabilities()?.tools) return [];
  const tools: ToolDefinition[] = [];
  let cursor: string | undefined;
  for (let page = 0; page < MAX_TOOL_PAGES; page++) {
    const listed = await client.listTools(cursor === undefined ? undefined : { cursor }, { timeout });
    tools.push(
      ...listed.tools.map(({ name, description, inputSchema }) => ({ name, description, input_schema: inputSchema })),
    );
    if (!listed.nextCursor) return tools;
    if (listed.nextCursor === cursor) break;
    cursor = listed.nextCursor;
  }
  throw new Error("the server's list of tools never ends.");
}

function contentOf(block: ContentBlock): Content {
  switch (block.type) {
    case 'text':
      return { type: 'text', text: block.text };
    case 'image': {
      const content = contentOfBytes(Buffer.from(block.data, 'base64'));
      if (content.type !== 'binary') return content;
      throw new Error(
        `the server sent an image (${block.mimeType}) whose bytes are not a picture, so it has no price.`,
      );
    }
    case 'audio':
      return { type: 'binary', mimeType: block.mimeType, bytes: Buffer.byteLength(block.data, 'base64') };
    case 'resource': {
      const { resource } = block;
      if ('text' in resource) return { type: 'text', text: resource.text };
      return contentOfBytes(Buffer.from(resource.blob, 'base64'), resource.mimeType);
    }
    case 'resource_link':
      return { type: 'text', text: JSON.stringify(block) };
  }
}

async function callTool(client: Client, request: Outgoing, timeout: number): Promise<Reply> {
  if (request.type !== 'tool') throw new Error('an MCP server takes only tool calls.');
  try {
    const params = { name: request.name, arguments: request.args };
    const result = (await client.callTool(params, undefined, { timeout })) as CallToolResult;
    const structured = result.structuredContent && JSON.stringify(result.structuredContent);
    return { reply: result.content.map(contentOf), structured, isError: result.isError || undefined };
  } catch (error) {
    const lost = [ErrorCode.RequestTimeout, ErrorCode.ConnectionClosed];
    if (!(error instanceof McpError) || lost.includes(error.code)) throw error;
    // A protocol error is a reply too, because hosts show it to the model.
    return { reply: textContent(error.message), isError: true };
  }
}

export async function connectMcp(
  transport: Transport,
  watch: ServerWatch,
  { timeoutMs, signal }: ConnectOptions,
): Promise<Connection> {
  // Most servers have no output schema, and the validator is slow to create.
  let validator: AjvJsonSchemaValidator | undefined;
  const getValidator: AjvJsonSchemaValidator['getValidator'] = (schema) =>
    (validator ??= new AjvJsonSchemaValidator()).getValidator(schema);
  const client = new Client({ name: 'toolmeter', version: '1' }, { jsonSchemaValidator: { getValidator } });
  // It is not awaited: the SDK gives a server seconds to exit, and the sandbox ends it sooner.
  const close = async (): Promise<void> => void client.close().catch(() => {});
  const handshake = async (): Promise<ToolDefinition[]> => {
    await client.connect(transport, { timeout: Math.min(timeoutMs, MAX_HANDSHAKE_MS) });
    return listAllTools(client, timeoutMs);
  };
  try {
    const tools = await watch.guard(() => within(timeoutMs + LIMIT_SLACK_MS, signal, handshake));
    return {
      upfront: { tools, instructions: client.getInstructions() ?? '' },
      version: client.getServerVersion()?.version,
      send: (request) => watch.guard(() => callTool(client, request, timeoutMs)),
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}
