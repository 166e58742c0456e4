/** A connection to an MCP server, over any transport and in any revision. */

import { messageOf } from '../../base/errors.js';
import { getOrAdd } from '../../base/lists.js';
import type { Call } from '../../recording/call.js';
import type { McpTarget, Outgoing } from '../../spec/target.js';
import { within } from '../../system/signals.js';
import { textContent } from '../../wire/message.js';
import type { Connection, ConnectOptions, Reply } from './connection.js';
import { answersFor, type HostSide, type McpClient } from './mcp-client.js';
import { replyOf } from './mcp-content.js';
import { type OutputCheck, outputCheck } from './mcp-output.js';
import { ToolList } from './mcp-tools.js';
import type { ServerWatch } from './mcp-watch.js';

async function callTool(client: McpClient, request: Outgoing, timeoutMs: number): Promise<Reply> {
  if (request.type !== 'tool') throw new Error('an MCP server takes only tool calls.');
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(), timeoutMs);
  try {
    return replyOf(await client.callTool({ name: request.name, arguments: request.args }, late.signal));
  } catch (error) {
    if (late.signal.aborted) throw new Error(`the server did not answer in ${timeoutMs / 1000} s.`);
    if (!client.isServerError(error)) throw error;
    return { reply: textContent(messageOf(error)), isError: true };
  } finally {
    clearTimeout(timer);
  }
}

/** `open` finds the transport and the revision that the server speaks. */
export async function connectMcp(
  target: McpTarget,
  open: (side: HostSide) => Promise<McpClient>,
  watch: ServerWatch,
  options: ConnectOptions,
): Promise<Connection> {
  const [{ timeoutMs, signal }, { note, notes }] = [options, watch];
  const inTime = <T>(work: () => Promise<T>): Promise<T> => watch.guard(() => within(timeoutMs, signal, work));
  const changes = { pending: false };
  const onListChanged = (): void => void (changes.pending = true);
  const client = await inTime(() => open({ answers: answersFor(target, options, note), onListChanged, note }));
  // An SDK gives a process seconds to exit, and the sandbox ends it sooner. So only a remote server is waited for.
  const close = async (): Promise<void> => {
    const closing = client.close().catch(() => {});
    if (!target.program) await closing;
  };
  const listMayChange = client.listMayChange && target.waitForTools !== false;
  const tools = new ToolList(
    { ...client, listMayChange, listTools: () => inTime(() => client.listTools()) },
    changes,
    note,
  );
  await tools.read().catch(async (error: unknown) => {
    await close();
    throw error;
  });

  const checks = new Map<unknown, Promise<OutputCheck>>();
  const afterCall = async (call: Call): Promise<void> => {
    const { name = '', outputSchema } = (call.request.type === 'tool' && tools.find(call.request.name)) || {};
    await tools.afterCall();
    if (!outputSchema || call.isError) return;
    const problem = (await getOrAdd(checks, outputSchema, () => outputCheck(name, outputSchema, note)))(
      call.structured,
    );
    if (problem) Object.assign(call, { reply: textContent(problem), structured: undefined, isError: true });
  };
  return {
    upfront: tools.upfront,
    notes,
    version: client.version,
    send: (request) => watch.guard(() => callTool(client, request, timeoutMs)),
    beforeCall: async (request) => (request.type === 'tool' ? tools.settle(signal, request.name) : undefined),
    afterCall,
    awaitDefinitions: () => tools.settle(signal),
    close,
  };
}
