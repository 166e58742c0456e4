/** Where a host sent a call. `server` is the name of an MCP server. */
import type { Request } from '../../recording/call.js';
export interface Route {
  /** The host's own name for the tool. */
  name: string;
  request: Request;
  server?: string;
  /** The call loads the skill of this name. */
  skill?: string;
}

/** Who pays for a call, and whether it worked. */
export interface Attribution {
  /** The name that the cost is assigned to. */
  tool: string;
  /** The MCP server, program or skill behind it. */
  owner?: string;
  /** The reply is an error, though the host did not mark it so. */
  failed?: boolean;
}
