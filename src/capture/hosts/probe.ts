/** The MCP server and the CLI that a host is given. They answer with whatever reply is due. */
import { jsonIn, type JsonObject, objectIn } from '../../base/json.js';
import { type Call, detailsOf, type Upfront } from '../../recording/call.js';
import { type Content, textOf } from '../../wire/message.js';

const METHOD_NOT_FOUND = { code: -32601, message: 'Method not found' };

function mcpContent(item: Content): JsonObject[] {
  if (item.type === 'text') return [{ type: 'text', text: item.text }];
  return item.type === 'image' ? [{ type: 'image', mimeType: item.mimeType, data: item.data }] : [];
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
    const before = this.tools().length;
    const result = this.result(method, objectIn(params));
    const answer = { jsonrpc: '2.0', id, ...(result ? { result } : { error: METHOD_NOT_FOUND }) };
    return this.tools().length > before
      ? [{ jsonrpc: '2.0', method: 'notifications/tools/list_changed' }, answer]
      : [answer];
  }

  private result(method: unknown, { protocolVersion }: JsonObject): JsonObject | undefined {
    if (method === 'ping') return {};
    if (method === 'tools/list') return { tools: this.tools() };
    if (method === 'initialize') {
      const capabilities = { tools: { listChanged: true } };
      const serverInfo = { name: 'probe', version: '1' };
      return { protocolVersion, capabilities, serverInfo, instructions: this.upfront.instructions || undefined };
    }
    const call = method === 'tools/call' ? this.take() : undefined;
    if (!call) return undefined;
    const structuredContent: unknown = call.structured && jsonIn(call.structured);
    return { content: call.reply.flatMap(mcpContent), structuredContent, isError: call.isError };
  }

  private tools(): JsonObject[] {
    return (this.upfront.tools ?? []).flatMap(({ name, description, input_schema: inputSchema }) => {
      const { outputSchema, meta: _meta, afterCalls = 0 } = detailsOf(this.upfront, name) ?? {};
      return afterCalls > this.served ? [] : [{ name, description, inputSchema, outputSchema, _meta }];
    });
  }

  private take(): Call | undefined {
    const call = this.due;
    this.due = undefined;
    if (call) this.served++;
    return call;
  }
}
