import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { type CallToolResult, ErrorCode, McpError } from '@modelcontextprotocol/sdk/types.js';
import { messageOf } from '../../base/errors.js';
import { excerpt } from '../../base/text.js';
import type { ToolDefinition } from '../../recording/call.js';
import { render, renderTexts, renderWords, type Values } from '../../spec/driver/template.js';
import { isListening, OutputTail, startServer } from '../../system/servers.js';
import { type Connection, type Launch, MAX_REPLY_BYTES, textContent } from './connection.js';
import { contentOf } from './mcp-content.js';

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
  if (message.includes('ReadBuffer exceeded'))
    return `the reply is over the limit of ${MAX_REPLY_BYTES / 2 ** 20} MiB.`;
  return error instanceof Error && error.cause ? `${message}: ${messageOf(error.cause)}` : message;
}

async function transportFor(launch: Launch, stderr: OutputTail, broke: (error: Error) => void): Promise<Transport> {
  const { command, args = [], extraArgs = [], url, headers = {} } = launch.driver.settings;
  const [program, ...words] = command
    ? renderWords([command, ...args, ...extraArgs, ...launch.flags], launch.values)
    : [];
  const options = { cwd: launch.sandbox.workDir, env: launch.env };
  if (!url) {
    const stdio = { ...options, command: program ?? '', args: words, maxBufferSize: MAX_REPLY_BYTES };
    const transport = new StdioClientTransport({ ...stdio, stderr: 'pipe' });
    stderr.follow(transport.stderr);
    // The SDK only logs noise and oversized replies, and the call would hang until its time limit.
    transport.onerror = broke;
    return transport;
  }
  const address = new URL(renderWords([url], launch.values).join(''));
  if (program) {
    const { timeoutMs, signal } = launch;
    if (await isListening(address)) {
      throw new Error(`something already listens on ${address.host}. Stop it, or use {{port}} for a free port.`);
    }
    const { exited } = await startServer([program, ...words], {
      ...options,
      address,
      timeoutMs,
      signal,
      output: stderr,
    });
    void exited.then(() => broke(new Error('the server exited.')));
  }
  return new StreamableHTTPClientTransport(address, { requestInit: { headers: renderTexts(headers, launch.values) } });
}

export async function listAllTools(client: Client, timeout: number): Promise<ToolDefinition[]> {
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

export async function connectMcp(launch: Launch): Promise<Connection> {
  const timeout = launch.timeoutMs;
  const stderr = new OutputTail();
  const client = new Client({ name: 'toolmeter', version: '1' });
  const waiting = new Set<(error: Error) => void>();
  let fault: Error | undefined;
  const broke = (error: Error): void => {
    // A write to a server that has died; its exit is the cause, and follows.
    if ('code' in error && error.code === 'EPIPE') return;
    fault ??= error;
    for (const reject of waiting) reject(fault);
  };
  const guarded = async <T>(work: () => Promise<T>): Promise<T> => {
    let stop: (error: Error) => void = () => {};
    try {
      if (fault) throw fault;
      return await Promise.race([work(), new Promise<never>((_, reject) => waiting.add((stop = reject)))]);
    } catch (error) {
      throw new Error(causeOf(fault ?? error, timeout) + (await stderr.sentence('Its stderr')), { cause: error });
    } finally {
      waiting.delete(stop);
    }
  };

  const transport = await transportFor(launch, stderr, broke);
  const close = async (): Promise<void> => {
    // A server that we did not start keeps a session until it is told otherwise.
    if (transport instanceof StreamableHTTPClientTransport && !launch.driver.settings.command) {
      await Promise.race([
        transport.terminateSession().catch(() => {}),
        new Promise((done) => setTimeout(done, 1000).unref()),
      ]);
    }
    // Not awaited: the SDK gives a server seconds to leave, and the sandbox ends it sooner.
    void client.close().catch(() => {});
  };
  const tools = await guarded(async () => {
    await client.connect(transport, { timeout: Math.min(timeout, MAX_HANDSHAKE_MS) });
    return listAllTools(client, timeout);
  }).catch(async (error: unknown) => {
    await close();
    throw error;
  });

  return {
    upfront: { tools, instructions: client.getInstructions() ?? '' },
    version: client.getServerVersion()?.version,
    prepare({ tool = '', args: template = {} }, values) {
      const [name, args] = [renderWords([tool], values).join(''), render(template, values) as Values];
      return {
        request: { type: 'tool', name, args },
        send: () =>
          guarded(async () => {
            try {
              const result = (await client.callTool({ name, arguments: args }, undefined, {
                timeout,
              })) as CallToolResult;
              const structured = result.structuredContent && JSON.stringify(result.structuredContent);
              return { reply: result.content.map(contentOf), structured, isError: result.isError || undefined };
            } catch (error) {
              const lost = [ErrorCode.RequestTimeout, ErrorCode.ConnectionClosed];
              if (!(error instanceof McpError) || lost.includes(error.code)) throw error;
              // A protocol error is an answer too: hosts show it to the model.
              return { reply: textContent(error.message), isError: true };
            }
          }),
      };
    },
    close,
  };
}
