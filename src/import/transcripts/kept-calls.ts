/** A transcript's calls in bounded memory: whole up to a limit, and after that as one sum for each tool. */

import { getOrAdd, sum } from '../../base/lists.js';
import type { AgentRun, SnapshotSizes } from '../../recording/agent-run.js';
import { CALL_COLUMNS, type Call, requestText } from '../../recording/call.js';
import { type Meter, sumParts } from '../../recording/meter.js';
import type { ReplySyntax } from '../../recording/reply/syntax.js';

/** How much is kept whole, for all the transcripts of one import together. */
export const KEEP_LIMITS = { characters: 8_000_000, calls: 2000 };
export type KeepLimits = typeof KEEP_LIMITS;
export const KEEP_NOTHING: KeepLimits = { characters: 0, calls: 0 };

const NO_SNAPSHOTS: SnapshotSizes = { count: 0, bytes: 0, nodes: 0, tokens: 0 };

function sizeOf({ request, reply }: Call): number {
  const lengths = reply.map(
    (item) => (item.type === 'text' ? item.text : item.type === 'image' ? item.data : '').length,
  );
  return requestText(request).length + sum(lengths);
}

export class KeptCalls {
  readonly calls: Call[] = [];
  readonly tools: string[] = [];
  folded: AgentRun['folded'];
  private readonly sums = new Map<string, number>();
  private characters = 0;

  constructor(
    private readonly limits: KeepLimits,
    private readonly meter: Meter,
  ) {}

  /** Returns the index under which the call is counted. */
  add(given: Call, tool: string, syntax: ReplySyntax): number {
    if (this.folded) return this.fold(given, tool, syntax);
    // Pictures would reach the limit at once, and their price needs only their size.
    const crowded = this.characters + sizeOf(given) > this.limits.characters / 2;
    const reply = given.reply.map((item) => (crowded && item.type === 'image' ? { ...item, data: '' } : item));
    const call = { ...given, reply };
    this.characters += sizeOf(call);
    if (this.characters > this.limits.characters || this.calls.length >= this.limits.calls)
      return this.fold(call, tool, syntax);
    this.tools.push(tool);
    return this.calls.push(call) - 1;
  }

  private fold(call: Call, tool: string, syntax: ReplySyntax): number {
    const folded = (this.folded ??= {
      from: this.calls.length,
      tokens: { requests: 0, replies: 0, files: 0, images: 0 },
      snapshots: { ...NO_SNAPSHOTS },
      largestSnapshot: NO_SNAPSHOTS,
    });
    const cost = this.meter.call(call, syntax);
    const tokens = this.meter.columns(call, cost);
    for (const column of CALL_COLUMNS) folded.tokens[column] += tokens[column];
    const size = this.meter.snapshots(call, syntax);
    if (size) {
      for (const key of ['count', 'bytes', 'nodes', 'tokens'] as const) folded.snapshots[key] += size[key];
      if (size.tokens > folded.largestSnapshot.tokens) folded.largestSnapshot = size;
    }

    const index = getOrAdd(this.sums, tool, () => this.openSum(tool, call.step));
    const total = this.calls[index] as Call;
    const { request = 0, reply = {} } = total.summed ?? {};
    total.summed = { request: request + cost.request, reply: sumParts([reply, cost.parts]) };
    return index;
  }

  private openSum(tool: string, step: number): number {
    const request = { type: 'tool', name: `All later calls of ${tool}`, args: {} } as const;
    this.tools.push(tool);
    return this.calls.push({ step, verb: 'folded', request, reply: [], ms: 0 }) - 1;
  }
}
