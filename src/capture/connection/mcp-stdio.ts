import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import type { Program } from '../../spec/target.js';
import { type Connection, type ConnectOptions, MAX_REPLY_BYTES } from './connection.js';
import { connectMcp, ServerWatch } from './mcp.js';

export function connectStdio(
  { words: [command = '', ...args], cwd, env }: Program,
  options: ConnectOptions,
): Promise<Connection> {
  const { sandbox, timeoutMs } = options;
  const place = { cwd: cwd ?? sandbox.workDir, env: sandbox.environment(env) };
  const transport = new StdioClientTransport({
    command,
    args,
    ...place,
    maxBufferSize: MAX_REPLY_BYTES,
    stderr: 'pipe',
  });
  const watch = new ServerWatch(timeoutMs);
  watch.stderr.follow(transport.stderr);
  // The SDK only logs stray output and oversized replies, so the call would wait until its time limit.
  transport.onerror = (error) => watch.fail(error);
  return connectMcp(transport, watch, options);
}
