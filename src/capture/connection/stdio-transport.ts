/** In place of the SDK's transport, which fails on a banner, rounds large integers, and copies a reply for each chunk. */
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { type JSONRPCMessage, JSONRPCMessageSchema } from '@modelcontextprotocol/sdk/types.js';
import { exactJson } from '../../base/exact-json.js';
import type { JsonObject } from '../../base/json.js';
import type { Program } from '../../spec/target.js';
import { LineBuffer } from './lines.js';
import type { ServerWatch } from './mcp-watch.js';
import { messagesIn } from './messages.js';

/** How long a server has to end after its input has. */
const EXIT_MS = 2000;

export class StdioTransport implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  hasExited = false;
  private readonly asked = new Map<unknown, (answer: JsonObject) => void>();
  readonly exit: Promise<void>;
  private readonly server: ChildProcessWithoutNullStreams;
  private readonly started: Promise<unknown>;
  private readonly lines = new LineBuffer();

  constructor(
    { words: [command = '', ...args], cwd, env }: Program,
    private readonly watch: ServerWatch,
  ) {
    // Hosts pass TERM on.
    this.server = spawn(command, args, { cwd, env: { TERM: process.env.TERM, ...env } });
    this.started = once(this.server, 'spawn');
    watch.stderr.follow(this.server.stderr);
    for (const source of [this.server, this.server.stdin]) source.on('error', (error: Error) => watch.fail(error));
    this.exit = new Promise((resolve) => {
      this.server.once('close', () => {
        this.hasExited = true;
        resolve();
        // Whoever waits for the exit knows more about its cause than the SDK does, and so comes first.
        queueMicrotask(() => this.onclose?.());
      });
    });
  }

  async start(): Promise<void> {
    this.server.stdout.on('data', (chunk: Buffer) => this.read(chunk));
    await this.started;
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.server.stdin.write(`${exactJson(message)}\n`);
  }

  /** A request beside those of the SDK, which never sees its answer. */
  ask(method: string, params?: JsonObject): Promise<JsonObject> {
    const id = `${method}-${this.asked.size}`;
    void this.send({ jsonrpc: '2.0', id, method, params });
    return new Promise((resolve) => this.asked.set(id, resolve));
  }

  async close(): Promise<void> {
    this.server.stdin.end();
    const end = (): void => {
      this.server.kill('SIGKILL');
      // A launcher's child may hold these open. It ends with the sandbox.
      for (const stream of [this.server.stdout, this.server.stderr]) stream.destroy();
    };
    setTimeout(end, EXIT_MS).unref();
    await this.exit;
  }

  private read(chunk: Buffer): void {
    try {
      for (const line of this.lines.add(chunk)) {
        const messages = messagesIn(line).filter((message) => 'jsonrpc' in message);
        if (messages.length === 0 && line.trim()) this.watch.skip(line);
        for (const message of messages) {
          const answer = this.asked.get(message.id);
          if (answer) answer(message);
          else this.onmessage?.(JSONRPCMessageSchema.parse(message));
        }
      }
    } catch (error) {
      // The call would otherwise wait until its time limit.
      this.watch.fail(error as Error);
      this.server.stdout.destroy();
    }
  }
}
