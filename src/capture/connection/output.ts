/**
 * Where a command writes. Both its streams go to one real pipe, so they stay in order. Node's own pipes are sockets,
 * which /dev/stderr cannot open, and a file would be emptied by `> /dev/stderr`.
 */
import { randomUUID } from 'node:crypto';
import { closeSync, constants, openSync, readSync, rmSync } from 'node:fs';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { execa } from 'execa';
import { codeOf } from '../../base/errors.js';
import { MAX_REPLY_BYTES } from './connection.js';

/** They are made together, so that a call's time does not include that. */
const PIPES_AT_ONCE = 64;
/** No pipe holds more. */
const PIPE_BYTES = 2 ** 20;

export class Output {
  readonly writer: number;
  isTooLong = false;
  onTooLong: (() => void) | undefined;
  private readonly reader: number;
  private chunks: Buffer[] | undefined = [];
  private size = 0;

  constructor(path: string) {
    this.reader = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    this.writer = openSync(path, constants.O_WRONLY);
    rmSync(path);
    // It goes on reading after the call, since a closed pipe would kill a daemon that still writes.
    new Socket({ fd: this.reader, writable: false }).on('data', (chunk: Buffer) => this.add(chunk)).unref();
  }

  /** What the command wrote until it exited. */
  end(): string {
    const rest = Buffer.allocUnsafe(PIPE_BYTES);
    try {
      this.add(rest.subarray(0, readSync(this.reader, rest)));
    } catch (error) {
      if (codeOf(error) !== 'EAGAIN') throw error;
    }
    closeSync(this.writer);
    const text = Buffer.concat(this.chunks ?? []).toString();
    this.chunks = undefined;
    return text;
  }

  private add(chunk: Buffer): void {
    if (!this.chunks || this.isTooLong) return;
    this.chunks.push(chunk);
    this.size += chunk.length;
    this.isTooLong = this.size > MAX_REPLY_BYTES;
    if (this.isTooLong) this.onTooLong?.();
  }
}

export async function outputsIn(folder: string): Promise<() => Promise<Output>> {
  const spare: string[] = [];
  const makeMore = async (): Promise<void> => {
    const paths = Array.from({ length: PIPES_AT_ONCE }, () => join(folder, `output-${randomUUID()}`));
    await execa('/bin/sh', ['-c', 'command -p mkfifo "$@"', 'sh', ...paths]);
    spare.push(...paths);
  };
  await makeMore();
  return async () => {
    while (spare.length === 0) await makeMore();
    return new Output(spare.pop() as string);
  };
}
