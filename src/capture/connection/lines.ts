import { Failure } from '../../base/errors.js';
import { MAX_REPLY_BYTES, REPLY_TOO_LONG } from './connection.js';

const LINE_END = 0x0a;

/** Splits MCP's stdio stream into lines, without copying a long line for each of its chunks. */
export class LineBuffer {
  private chunks: Buffer[] = [];
  private bytes = 0;

  constructor(private readonly mostBytes = MAX_REPLY_BYTES) {}

  /** The lines that this chunk completes. */
  add(chunk: Buffer): string[] {
    const end = chunk.lastIndexOf(LINE_END) + 1;
    if (this.bytes + (end || chunk.length) > this.mostBytes) throw new Failure(REPLY_TOO_LONG);
    const whole = end > 0 ? Buffer.concat([...this.chunks, chunk.subarray(0, end)]).toString() : undefined;
    if (end > 0) this.clear();
    this.chunks.push(chunk.subarray(end));
    this.bytes += chunk.length - end;
    return whole?.split('\n') ?? [];
  }

  clear(): void {
    [this.chunks, this.bytes] = [[], 0];
  }
}
