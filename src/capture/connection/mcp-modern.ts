/** Revision 2026-07-28 of MCP, which has no `initialize`. It is loaded only for a server that refuses the earlier ones. */
import { Client, ProtocolError, StreamableHTTPClientTransport, type Transport } from '@modelcontextprotocol/client';
import type { Remote } from '../../spec/target.js';
import {
  CAPABILITIES,
  CLIENT_INFO,
  type HostSide,
  httpSettings,
  MAX_TOOL_PAGES,
  type McpClient,
  NO_SDK_TIMEOUT,
} from './mcp-client.js';
import { NO_VALIDATOR } from './mcp-output.js';

const REVISION = '2026-07-28';

export function modernHttp(remote: Remote): Transport {
  return new StreamableHTTPClientTransport(new URL(remote.url), httpSettings(remote));
}

export async function openModern(transport: Transport, side: HostSide): Promise<McpClient> {
  const client = new Client(CLIENT_INFO, {
    capabilities: CAPABILITIES,
    jsonSchemaValidator: NO_VALIDATOR,
    versionNegotiation: { mode: { pin: REVISION } },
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
    listMayChange,
    listTools: async () => (await client.listTools(undefined, { ...NO_SDK_TIMEOUT, cacheMode: 'refresh' })).tools,
    callTool: (params, signal) => client.callTool(params, { ...NO_SDK_TIMEOUT, signal, onprogress() {} }),
    library: client,
    isServerError: (error) => error instanceof ProtocolError,
    close: () => client.close(),
  };
}
