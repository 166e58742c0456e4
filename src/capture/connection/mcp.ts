/** A connection to an MCP server, over any transport and in any revision. */

import { Failure, messageOf } from '../../base/errors.js';
import { type JsonObject, objectIn } from '../../base/json.js';
import { getOrAdd } from '../../base/lists.js';
import { type Call, FETCHES, isFetch } from '../../recording/call.js';
import type { McpTarget, Outgoing } from '../../spec/target.js';
import { within } from '../../system/signals.js';
import { textContent } from '../../wire/message.js';
import type { Connection, ConnectOptions, Reply } from './connection.js';
import { answersFor, type HostSide, type McpClient, NO_SDK_TIMEOUT } from './mcp-client.js';
import { replyOf } from './mcp-content.js';
import { type OutputCheck, outputCheck } from './mcp-output.js';
import { ToolList } from './mcp-tools.js';
import type { ServerWatch } from './mcp-watch.js';

function resultOf(client: McpClient, name: string, args: JsonObject, signal: AbortSignal): Promise<unknown> {
  const options = { ...NO_SDK_TIMEOUT, signal };
  if (name === FETCHES.resource) return client.library.readResource(args as { uri: string }, options);
  if (name === FETCHES.prompt) return client.library.getPrompt(args as { name: string }, options);
  return client.callTool({ name, arguments: args }, signal);
}

async function callTool(client: McpClient, request: Outgoing, timeoutMs: number): Promise<Reply> {
  if (request.type !== 'tool') throw new Failure('an MCP server takes only tool calls.');
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(), timeoutMs);
  try {
    return replyOf(await resultOf(client, request.name, request.args, late.signal), request.name);
  } catch (error) {
    if (late.signal.aborted) throw new Failure(`the server did not answer in ${timeoutMs / 1000} s.`);
    if (!client.isServerError(error)) throw error;
    return { reply: textContent(messageOf(error)), isError: true };
  } finally {
    clearTimeout(timer);
  }
}

async function forward(client: McpClient, name: string, args: JsonObject): Promise<JsonObject> {
  try {
    // The SDK never takes its listener off a signal, so each call has its own. The caller has the time limit.
    const { signal } = new AbortController();
    return { result: await client.callTool({ name, arguments: args }, signal) };
  } catch (error) {
    if (!client.isServerError(error)) throw error;
    return { error: { code: objectIn(error).code, message: messageOf(error).replace(/^MCP error -?\d+: /, '') } };
  }
}

/** `open` finds the transport and the revision that the server speaks. */
export async function connectMcp(
  target: McpTarget,
  open: (side: HostSide) => Promise<McpClient>,
  watch: ServerWatch,
  options: ConnectOptions,
): Promise<Connection> {
  const { timeoutMs, signal } = options;
  const { note, notes } = watch;
  const inTime = <T>(work: () => Promise<T>): Promise<T> => watch.guard(() => within(timeoutMs, signal, work));
  const changes = { pending: false };
  const onListChanged = (): void => void (changes.pending = true);
  const client = await inTime(() => open({ answers: answersFor(target, options, note), onListChanged, note }));
  // An SDK gives a process seconds to exit, and the sandbox ends it sooner. So only a remote server is waited for.
  const close = async (): Promise<void> => {
    const closing = client.close().catch(() => {});
    if (!target.program) await closing;
  };
  if (!client.hasTools) note('protocol', 'The server declares no "tools" capability, so hosts ask it for no tools.');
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
    if (call.request.type === 'shell') return;
    const { name = '', outputSchema } = (call.request.type === 'tool' && tools.shown.find(call.request.name)) || {};
    await tools.afterCall();
    if (!outputSchema || call.isError) return;
    const problem = (await getOrAdd(checks, outputSchema, () => outputCheck(name, outputSchema, note)))(
      call.structured,
    );
    if (problem) Object.assign(call, { reply: textContent(problem), structured: undefined, isError: true });
  };
  return {
    upfront: tools.shown.upfront,
    notes,
    version: client.version,
    name: client.name,
    send: (request) => watch.guard(() => callTool(client, request, timeoutMs)),
    beforeCall: async (request) =>
      request.type === 'tool' && !isFetch(request.name) ? tools.settle(signal, request.name) : undefined,
    offers: {
      tools: () => tools.shown.current,
      resources: async () => (await inTime(() => client.library.listResources(undefined, NO_SDK_TIMEOUT))).resources,
      prompts: () => inTime(() => client.library.listPrompts(undefined, NO_SDK_TIMEOUT)),
      forward: (name, args) => inTime(() => forward(client, name, args)),
    },
    afterCall,
    awaitDefinitions: () => tools.settle(signal),
    close,
  };
}
