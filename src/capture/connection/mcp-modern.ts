/** Revision 2026-07-28 of MCP, which has no `initialize`. Hosts ask for it first. */
import { Client, ProtocolError, type Transport } from '@modelcontextprotocol/client';
import {
  CAPABILITIES,
  CLIENT_INFO,
  type HostSide,
  LATEST_REVISION,
  MAX_TOOL_PAGES,
  type McpClient,
  NO_SDK_TIMEOUT,
} from './mcp-client.js';
import { NO_VALIDATOR } from './mcp-output.js';

export async function openModern(transport: Transport, side: HostSide, probeMs?: number): Promise<McpClient> {
  const client = new Client(CLIENT_INFO, {
    capabilities: CAPABILITIES,
    jsonSchemaValidator: NO_VALIDATOR,
    versionNegotiation: { mode: { pin: LATEST_REVISION }, probe: { timeoutMs: probeMs } },
    listMaxPages: MAX_TOOL_PAGES,
    // The SDK warns of a tool that the specification makes it leave out.
    logger: { warn: (message: unknown) => side.note('protocol', String(message)) },
  });
  const { answers } = side;
  client.setNotificationHandler('notifications/tools/list_changed', () => side.onListChanged());
  client.setRequestHandler('roots/list', () => answers.roots());
  client.setRequestHandler('elicitation/create', ({ params }) => answers.elicit(params));
  await client.connect(transport, NO_SDK_TIMEOUT);
  const listMayChange = !!client.getServerCapabilities()?.tools?.listChanged;
  if (listMayChange) {
    await client
      .listen({ toolsListChanged: true }, NO_SDK_TIMEOUT)
      .catch(() =>
        side.note('protocol', 'The server says that its tools may change, and refuses to tell when they do.'),
      );
  }
  return {
    instructions: client.getInstructions() ?? '',
    name: client.getServerVersion()?.name,
    version: client.getServerVersion()?.version,
    hasTools: !!client.getServerCapabilities()?.tools,
    listMayChange,
    listTools: async () => (await client.listTools(undefined, { ...NO_SDK_TIMEOUT, cacheMode: 'refresh' })).tools,
    callTool: (params, signal) => client.callTool(params, { ...NO_SDK_TIMEOUT, signal, onprogress() {} }),
    library: client,
    isServerError: (error) => error instanceof ProtocolError,
    close: () => client.close(),
  };
}
