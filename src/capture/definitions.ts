/** Starts or reaches one server, asks for its definitions, and ends it. No tool is called. */

import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import { StreamableHTTPError } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { messageOf } from '../base/errors.js';
import type { Upfront } from '../recording/call.js';
import type { Program, Remote } from '../spec/client-config/server.js';
import type { Driver } from '../spec/driver/driver.js';
import { Sandbox } from '../system/sandbox.js';
import { within } from '../system/signals.js';
import { prepareLaunch } from './connection/connection.js';
import { connectMcp, listAllTools } from './connection/mcp.js';
import { LIMIT_SLACK_MS } from './session.js';

/** How a server of the older kind answers Streamable HTTP, by the specification. */
const NOT_STREAMABLE = [400, 404, 405];
const NOT_SIGNED_IN = [401, 403];

/** Owns the server's processes, which run where the client would run them. */
class ClientSandbox extends Sandbox {
  constructor(override readonly workDir: string) {
    super();
  }
}

/** Every word goes in as a value, so that a {{word}} of the config's is not taken for a placeholder. */
function asDriver(target: Program | Remote): { driver: Driver; values: Record<string, unknown> } {
  const pairs = Object.entries('url' in target ? target.headers : target.env);
  const named = Object.fromEntries(pairs.map(([name], index) => [name, `{{v${index}}}`]));
  const reach = 'url' in target ? { url: '{{url}}', headers: named } : { command: '{{words}}', env: named };
  const settings = { transport: 'mcp' as const, ...reach };
  const blank = { name: '', label: '', reference: '', tune: [], contend: [], tree: [], secrets: {} };
  return {
    driver: { ...blank, settings, syntax: { parts: [] } },
    values: { ...target, ...Object.fromEntries(pairs.map(([, value], index) => [`v${index}`, value])) },
  };
}

async function overSse({ url, headers }: Remote, timeout: number, signal: AbortSignal): Promise<Upfront> {
  const client = new Client({ name: 'toolmeter', version: '1' });
  const list = async (): Promise<Upfront> => {
    await client.connect(new SSEClientTransport(new URL(url), { requestInit: { headers } }), { timeout });
    return { tools: await listAllTools(client, timeout), instructions: client.getInstructions() ?? '' };
  };
  try {
    return await within(timeout, signal, list);
  } finally {
    await client.close();
  }
}

async function overDriver(target: Program | Remote, timeoutMs: number, signal: AbortSignal): Promise<Upfront> {
  const sandbox = 'cwd' in target ? new ClientSandbox(target.cwd) : new Sandbox();
  try {
    const launch = prepareLaunch({ ...asDriver(target), sandbox, flags: [], timeoutMs, signal });
    const connection = await within(timeoutMs + LIMIT_SLACK_MS, signal, () => connectMcp(launch));
    await connection.close();
    return connection.upfront;
  } finally {
    await sandbox.dispose();
  }
}

export async function definitionsOf(target: Program | Remote, limitMs: number, signal: AbortSignal): Promise<Upfront> {
  if ('url' in target && target.sse) return overSse(target, limitMs, signal);
  try {
    return await overDriver(target, limitMs, signal);
  } catch (error) {
    const status = error instanceof Error && error.cause instanceof StreamableHTTPError && error.cause.code;
    if (!status || !('url' in target)) throw error;
    if (NOT_SIGNED_IN.includes(status))
      throw new Error(`it answered ${status}. Give it a token in a header: toolmeter does not sign in by OAuth.`);
    const refusal = new Error(`it answered ${status}. ${messageOf(error)}`);
    if (!NOT_STREAMABLE.includes(status)) throw refusal;
    return overSse(target, limitMs, signal).catch(() => Promise.reject(refusal));
  }
}
