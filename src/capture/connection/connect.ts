import type { Connection, Launch } from './connection.js';

/** Loads the transport's code ahead of time, so that no clock includes it. */
export async function connectorFor(transport: 'mcp' | 'cli'): Promise<(launch: Launch) => Promise<Connection>> {
  return transport === 'mcp' ? (await import('./mcp.js')).connectMcp : (await import('./cli.js')).connectCli;
}
