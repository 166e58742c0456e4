/** What one trial cost, in reference tokens. */
import { sum } from '../../base/lists.js';
import { type Call, PARTS, type Part, requestText, type Upfront } from '../../recording/call.js';
import { parseSnapshot, type Snapshot } from '../../recording/reply/page.js';
import { segmentsOf, splitParts } from '../../recording/reply/parts.js';
import type { ReplySyntax } from '../../recording/reply/syntax.js';
import { countTokens } from './count.js';

export interface Tokens {
  upfront: number;
  requests: number;
  replies: number;
  files: number;
  images: number;
  total: number;
}

export interface Snapshots {
  count: number;
  bytes: number;
  nodes: number;
  tokens: number;
}

export interface CallCost {
  request: number;
  /** Adds up to the reply's text and images. */
  parts: Record<Part, number>;
}

export function imageTokens(width: number, height: number): number {
  // In whole numbers, since 1.2 has no exact binary form.
  return Math.ceil((6 * Math.ceil(width / 32) * Math.ceil(height / 32)) / 5);
}

export function upfrontTokens({ tools, instructions, masked = 0 }: Upfront): number {
  return (tools ? countTokens(JSON.stringify(tools)) : 0) + countTokens(instructions) + masked;
}

export const INSTRUCTIONS = '(instructions)';

/** Each tool's share of the up-front cost. The shares add up to `upfrontTokens`. */
export function upfrontByTool(upfront: Upfront): Record<string, number> {
  const shares = new Map<string, number>();
  for (const tool of upfront.tools ?? [])
    shares.set(tool.name, (shares.get(tool.name) ?? 0) + countTokens(JSON.stringify(tool)));
  if (upfront.instructions) shares.set(INSTRUCTIONS, countTokens(upfront.instructions));
  // The list's brackets and commas merge with their neighbours; the difference is shared out one token at a time.
  const names = shares.size > 0 ? [...shares.keys()] : [INSTRUCTIONS];
  const rest = upfrontTokens(upfront) - sum([...shares.values()]);
  const share = (index: number): number =>
    Math.trunc(rest / names.length) + (index < Math.abs(rest % names.length) ? Math.sign(rest) : 0);
  return Object.fromEntries(names.map((name, index) => [name, (shares.get(name) ?? 0) + share(index)]));
}

export function sumParts(all: Partial<Record<Part, number>>[]): Record<Part, number> {
  return Object.fromEntries(PARTS.map((part) => [part, sum(all.map((parts) => parts[part] ?? 0))])) as Record<
    Part,
    number
  >;
}

export function replyParts(call: Call, { parts: rules }: ReplySyntax): Record<Part, number> {
  const parts = sumParts([call.masked?.reply ?? {}]);
  for (const content of call.reply) {
    if (content.type === 'image') parts.image += imageTokens(content.width, content.height);
    if (content.type !== 'text') continue;
    // A token may span two segments, so the longest takes what the others leave of the whole.
    const [longest, ...others] = splitParts(content.text, call, rules).sort((a, b) => b.text.length - a.text.length);
    let rest = countTokens(content.text);
    for (const { part, text } of others) {
      const tokens = countTokens(text);
      parts[part] += tokens;
      rest -= tokens;
    }
    if (longest) parts[longest.part] += rest;
  }
  return parts;
}

/** The snapshots that a reply put before the agent. A link to one is none. */
export function snapshotsIn(call: Call, { parts, page }: ReplySyntax): Snapshot[] {
  if (!page) return [];
  const texts = segmentsOf(call, parts).filter(({ part }) => part === 'snapshot');
  return texts.map(({ text }) => parseSnapshot(text, page)).filter(({ nodes }) => nodes.length > 0);
}

export function callCost(call: Call, syntax: ReplySyntax): CallCost {
  return {
    request: countTokens(requestText(call.request)) + (call.masked?.request ?? 0),
    parts: replyParts(call, syntax),
  };
}

export function replyTokens({ parts }: CallCost): number {
  return sum(Object.values(parts));
}

export function trialTokens(upfront: Upfront, calls: Call[], costs: CallCost[]): Tokens {
  const columns = { upfront: upfrontTokens(upfront), requests: 0, replies: 0, files: 0, images: 0 };
  for (const [index, cost] of costs.entries()) {
    const call = calls[index] as Call;
    const pictures = sum(
      call.reply.map((content) => (content.type === 'image' ? imageTokens(content.width, content.height) : 0)),
    );
    columns.requests += cost.request;
    columns.images += pictures;
    columns[call.request.type === 'read' ? 'files' : 'replies'] += replyTokens(cost) - pictures;
  }
  return { ...columns, total: sum(Object.values(columns)) };
}

/** One entry for each call that held a snapshot. */
export function snapshotSizes(calls: Call[], syntax: ReplySyntax): Snapshots[] {
  return calls.flatMap((call) => {
    const read = snapshotsIn(call, syntax);
    if (read.length === 0) return [];
    return {
      count: read.length,
      bytes: sum(read.map(({ tree }) => Buffer.byteLength(tree))) + (call.masked?.snapshot?.bytes ?? 0),
      nodes: sum(read.map(({ nodes }) => nodes.length)),
      tokens: sum(read.map(({ tree }) => countTokens(tree))) + (call.masked?.snapshot?.tokens ?? 0),
    };
  });
}
