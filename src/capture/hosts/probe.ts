/** The MCP server and the CLI that a host is given. They answer with whatever reply is due. */
import { exactJsonIn } from '../../base/exact-json.js';
import { type JsonObject, objectIn } from '../../base/json.js';
import { type Call, detailsOf, type Upfront } from '../../recording/call.js';
import { type Content, textOf } from '../../wire/message.js';

const METHOD_NOT_FOUND = { code: -32601, message: 'Method not found' };

function mcpContent(item: Content): JsonObject[] {
  if (item.type === 'text') return [{ type: 'text', text: item.text }];
  return item.type === 'image' ? [{ type: 'image', mimeType: item.mimeType, data: item.data }] : [];
}

export function listedTools(upfront: Upfront, served = Infinity): JsonObject[] {
  return (upfront.tools ?? []).flatMap(({ name, description, input_schema: inputSchema }) => {
    const { outputSchema, meta: _meta, afterCalls = 0 } = detailsOf(upfront, name) ?? {};
    return afterCalls > served ? [] : [{ name, description, inputSchema, outputSchema, _meta }];
  });
}

/** The result of each request that is no call to a tool. */
export function greetingOf(
  method: unknown,
  { protocolVersion }: JsonObject,
  upfront: Upfront,
  tools: JsonObject[],
): JsonObject | undefined {
  if (method === 'ping') return {};
  if (method === 'tools/list') return { tools };
  if (method !== 'initialize') return undefined;
  const capabilities = { tools: { listChanged: true } };
  const serverInfo = { name: 'probe', version: '1' };
  return { protocolVersion, capabilities, serverInfo, instructions: upfront.instructions || undefined };
}

export function mcpResult({ reply, structured, isError }: Call): JsonObject {
  return { content: reply.flatMap(mcpContent), structuredContent: structured && exactJsonIn(structured), isError };
}

export function mcpAnswer(id: unknown, result: JsonObject | undefined, hasNewTools: boolean): JsonObject[] {
  const answer = { jsonrpc: '2.0', id, ...(result ? { result } : { error: METHOD_NOT_FOUND }) };
  return hasNewTools ? [{ jsonrpc: '2.0', method: 'notifications/tools/list_changed' }, answer] : [answer];
}

export class Probe {
  /** The call that the host is to make next. It is cleared when the call arrives. */
  due: Call | undefined;
  private served = 0;

  constructor(private readonly upfront: Upfront) {}

  /** What the CLI prints. A host may run a program of the same name for its own purposes, and then finds none. */
  cli(): { text: string; exitCode: number } {
    const call = this.take();
    return call ? { text: textOf(call.reply), exitCode: call.isError ? 1 : 0 } : { text: '', exitCode: 127 };
  }

  /** The messages that the server sends in answer to one from the host. */
  mcp({ id, method, params }: JsonObject): JsonObject[] {
    if (id === undefined || method === undefined) return [];
    const before = listedTools(this.upfront, this.served);
    const call = method === 'tools/call' ? this.take() : undefined;
    const result = call ? mcpResult(call) : greetingOf(method, objectIn(params), this.upfront, before);
    return mcpAnswer(id, result, listedTools(this.upfront, this.served).length > before.length);
  }

  private take(): Call | undefined {
    const call = this.due;
    this.due = undefined;
    if (call) this.served++;
    return call;
  }
}
