/** A transcript's calls in bounded memory: whole while there is room, and after that as one sum for each tool. */

import { countTokens } from '../../analysis/tokens/count.js';
import { callCost, type Snapshots, snapshotSizes, sumParts, trialTokens } from '../../analysis/tokens/trial.js';
import { sum } from '../../base/lists.js';
import type { AgentRun } from '../../recording/agent-run.js';
import { type Call, requestText } from '../../recording/call.js';
import type { ReplySyntax } from '../../recording/reply/syntax.js';

/** For all the transcripts of one import together. */
export const ROOM = { characters: 8_000_000, calls: 2000 };
export type Room = typeof ROOM;

const NO_SNAPSHOTS: Snapshots = { count: 0, bytes: 0, nodes: 0, tokens: 0 };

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

  constructor(private readonly room: Room) {}

  /** Returns the index under which the call is counted. */
  add(given: Call, tool: string, syntax: ReplySyntax): number {
    // Pictures would fill the room at once, and their price needs only their size.
    const crowded = this.characters + sizeOf(given) > this.room.characters / 2;
    const reply = given.reply.map((item) => (crowded && item.type === 'image' ? { ...item, data: '' } : item));
    const call = { ...given, reply };
    this.characters += sizeOf(call);
    if (this.characters > this.room.characters || this.calls.length >= this.room.calls)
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
    const cost = callCost(call, syntax);
    const tokens = trialTokens({ instructions: '' }, [call], [cost]);
    for (const column of ['requests', 'replies', 'files', 'images'] as const) folded.tokens[column] += tokens[column];
    for (const size of snapshotSizes([call], syntax)) {
      for (const key of ['count', 'bytes', 'nodes', 'tokens'] as const) folded.snapshots[key] += size[key];
      if (size.tokens > folded.largestSnapshot.tokens) folded.largestSnapshot = size;
    }
    const index = this.sums.get(tool) ?? this.openSum(tool, call.step);
    const masked = this.calls[index]?.masked as NonNullable<Call['masked']>;
    masked.request += cost.request;
    masked.reply = sumParts([masked.reply, cost.parts]);
    return index;
  }

  private openSum(tool: string, step: number): number {
    const request = { type: 'tool', name: `All later calls of ${tool}`, args: {} } as const;
    const masked = { request: -countTokens(requestText(request)), reply: {}, structured: 0, snapshotBytes: 0 };
    this.sums.set(tool, this.calls.length);
    this.tools.push(tool);
    return this.calls.push({ step, verb: 'folded', request, reply: [], ms: 0, masked }) - 1;
  }
}
