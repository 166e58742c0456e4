/** The revisions of MCP up to 2025-11-25, which start with `initialize`. */
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import {
  CreateTaskResultSchema,
  ElicitRequestSchema,
  ListRootsRequestSchema,
  McpError,
  ToolListChangedNotificationSchema,
} from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import { Failure } from '../../base/errors.js';
import { objectIn, valueAt } from '../../base/json.js';
import {
  CAPABILITIES,
  CLIENT_INFO,
  type HostSide,
  MAX_TOOL_PAGES,
  type McpClient,
  NO_SDK_TIMEOUT,
} from './mcp-client.js';
import { NO_VALIDATOR } from './mcp-output.js';

/** The SDK's own schema refuses a whole list for one tool with a legal JSON Schema that it does not expect. */
const pageSchema = z.object({ tools: z.array(z.unknown()), nextCursor: z.string().nullish() });

export function isServerError(error: unknown): boolean {
  return error instanceof McpError;
}

async function listTools(client: Client): Promise<unknown[]> {
  const listed: unknown[] = [];
  if (!client.getServerCapabilities()?.tools) return listed;
  const pages = new Set<string>();
  const cursors = new Set<string>();
  for (let cursor: string | undefined; pages.size < MAX_TOOL_PAGES && cursors.size < MAX_TOOL_PAGES; ) {
    const params = cursor === undefined ? undefined : { cursor };
    // An empty cursor is a valid one. Some servers send it to mean the end, and then refuse it or start again.
    const page = await client
      .request({ method: 'tools/list', params }, pageSchema, NO_SDK_TIMEOUT)
      .catch((error: unknown) => {
        if (cursor !== '' || !isServerError(error)) throw error;
      });
    if (!page || (cursor === '' && pages.has(JSON.stringify(page.tools)))) return listed;
    pages.add(JSON.stringify(page.tools));
    listed.push(...page.tools);
    cursor = page.nextCursor ?? undefined;
    if (cursor === undefined || (cursor === '' && cursors.has(cursor))) return listed;
    if (cursors.has(cursor)) break;
    cursors.add(cursor);
  }
  throw new Failure("the server's list of tools never ends.");
}

export async function openLegacy(transport: Transport, side: HostSide): Promise<McpClient> {
  const client = new Client(CLIENT_INFO, { capabilities: CAPABILITIES, jsonSchemaValidator: NO_VALIDATOR });
  const { answers } = side;
  client.setNotificationHandler(ToolListChangedNotificationSchema, () => side.onListChanged());
  client.setRequestHandler(ListRootsRequestSchema, () => answers.roots());
  client.setRequestHandler(ElicitRequestSchema, ({ params }) => answers.elicit(params));
  await client.connect(transport, NO_SDK_TIMEOUT);
  let listed: unknown[] = [];
  const callTool: McpClient['callTool'] = async (params, signal) => {
    // With a listener, the request carries a progress token, as a host's does.
    const options = { ...NO_SDK_TIMEOUT, signal, onprogress() {} };
    const tool = listed.find((each) => objectIn(each).name === params.name);
    if (valueAt(tool, ['execution', 'taskSupport']) !== 'required')
      return client.request({ method: 'tools/call', params }, z.unknown(), options);
    side.note('protocol', `${params.name} runs only as a task, so a host that has no tasks cannot call it.`);
    const { task } = await client.request(
      { method: 'tools/call', params: { ...params, task: {} } },
      CreateTaskResultSchema,
      options,
    );
    return client.request({ method: 'tasks/result', params: { taskId: task.taskId } }, z.unknown(), options);
  };
  return {
    instructions: client.getInstructions() ?? '',
    name: client.getServerVersion()?.name,
    version: client.getServerVersion()?.version,
    hasTools: !!client.getServerCapabilities()?.tools,
    listMayChange: !!client.getServerCapabilities()?.tools?.listChanged,
    listTools: async () => (listed = await listTools(client)),
    callTool,
    library: client,
    isServerError,
    close: () => client.close(),
  };
}
