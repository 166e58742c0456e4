import { recordOf } from '../base/lists.js';
import type { Content } from '../wire/message.js';
import type { SnapshotSizes } from './agent-run.js';
import { type Call, type CallColumns, PARTS, type Part, type Upfront } from './call.js';
import type { ReplySyntax } from './reply/syntax.js';

export interface CallCost {
  request: number;
  /** The reply in its larger form, with its images. */
  reply: number;
  /** They add up to `reply`. */
  parts: Record<Part, number>;
  /** The whole size of the reply's `structuredContent`. */
  structured: number;
}

/** Counts reference tokens, for text that is about to be masked or left out. `commands` supplies it from `analysis`. */
export interface Meter {
  text(text: string): number;
  content(content: Content[]): number;
  upfront(upfront: Upfront): number;
  call(call: Call, syntax: ReplySyntax): CallCost;
  columns(call: Call, cost: CallCost): CallColumns;
  snapshots(call: Call, syntax: ReplySyntax): SnapshotSizes | undefined;
}

export function sumParts(all: Partial<Record<Part, number>>[]): Record<Part, number> {
  return recordOf(PARTS, (part) => all.reduce((total, parts) => total + (parts[part] ?? 0), 0));
}
