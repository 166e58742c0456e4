import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ReadBuffer } from '@modelcontextprotocol/sdk/shared/stdio.js';
import type { Program } from '../../spec/target.js';
import { type Connection, type ConnectOptions, MAX_REPLY_BYTES } from './connection.js';
import { connectMcp, ServerWatch } from './mcp.js';

/** The SDK copies its whole buffer for each chunk, which adds half a second of latency to a reply of 10 MB. */
class LineBuffer extends ReadBuffer {
  private readonly chunks: Buffer[] = [];
  private bytes = 0;

  override append(chunk: Buffer): void {
    this.chunks.push(chunk);
    this.bytes += chunk.length;
    if (!chunk.includes('\n') && this.bytes <= MAX_REPLY_BYTES) return;
    this.bytes = 0;
    super.append(Buffer.concat(this.chunks.splice(0)));
  }
}

export function connectStdio(
  { words: [command = '', ...args], cwd, env }: Program,
  options: ConnectOptions,
): Promise<Connection> {
  const { sandbox, timeoutMs } = options;
  const place = { cwd: cwd ?? sandbox.workDir, env: sandbox.environment(env) };
  const transport = new StdioClientTransport({ command, args, ...place, stderr: 'pipe' });
  Object.assign(transport, { _readBuffer: new LineBuffer({ maxBufferSize: MAX_REPLY_BYTES }) });
  const watch = new ServerWatch(timeoutMs);
  watch.stderr.follow(transport.stderr);
  // The SDK only logs stray output and oversized replies, so the call would wait until its time limit.
  transport.onerror = (error) => watch.fail(error);
  return connectMcp(transport, watch, options);
}
