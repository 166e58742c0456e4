/** What one trial cost, in reference tokens. */

import { oncePerObject, recordOf, sum } from '../../base/lists.js';
import type { SnapshotSizes } from '../../recording/agent-run.js';
import {
  type Call,
  CALL_COLUMNS,
  type CallColumns,
  INSTRUCTIONS,
  type Part,
  requestText,
  type Upfront,
} from '../../recording/call.js';
import type { Trial } from '../../recording/format.js';
import { type CallCost, type Meter, sumParts } from '../../recording/meter.js';
import { parseSnapshot, type Snapshot } from '../../recording/reply/page.js';
import { segmentsOf, splitParts } from '../../recording/reply/parts.js';
import type { ReplySyntax } from '../../recording/reply/syntax.js';
import type { Content } from '../../wire/message.js';
import { countTokens } from './text.js';

export interface Tokens extends CallColumns {
  upfront: number;
  total: number;
}

export function taskTokens({ total, upfront }: Tokens): number {
  return total - upfront;
}

export function referenceImageTokens({ width, height }: { width: number; height: number }): number {
  // In whole numbers, since 1.2 has no exact binary form.
  return Math.ceil((6 * Math.ceil(width / 32) * Math.ceil(height / 32)) / 5);
}

const once = oncePerObject<number>();

export function upfrontTokens({ tools, instructions, masked = 0 }: Upfront): number {
  const listed = tools ? once(tools, tools.length, () => countTokens(JSON.stringify(tools))) : 0;
  return listed + countTokens(instructions) + masked;
}

/** Each tool's share of the up-front cost. The shares add up to `upfrontTokens`. */
export function upfrontByTool(upfront: Upfront): Record<string, number> {
  const shares = new Map<string, number>();
  for (const tool of upfront.tools ?? [])
    shares.set(tool.name, (shares.get(tool.name) ?? 0) + once(tool, '', () => countTokens(JSON.stringify(tool))));
  if (upfront.instructions) shares.set(INSTRUCTIONS, countTokens(upfront.instructions));
  // The list's brackets and commas merge with their neighbours; the difference is shared out one token at a time.
  const names = shares.size > 0 ? [...shares.keys()] : [INSTRUCTIONS];
  const rest = upfrontTokens(upfront) - sum([...shares.values()]);
  const share = (index: number): number =>
    Math.trunc(rest / names.length) + (index < Math.abs(rest % names.length) ? Math.sign(rest) : 0);
  return Object.fromEntries(names.map((name, index) => [name, (shares.get(name) ?? 0) + share(index)]));
}

/** By tool. Only some hosts show these to the model, so they are beside the up-front text and not in it. */
export function outputSchemaTokens({ tools = [], details = [] }: Upfront): Map<string, number> {
  const shown = details.filter(({ name, outputSchema }) => outputSchema && tools.some((tool) => tool.name === name));
  return new Map(shown.map(({ name, outputSchema }) => [name, countTokens(JSON.stringify(outputSchema))]));
}

function replyParts(call: Call, { parts: rules }: ReplySyntax): Record<Part, number> {
  const parts = sumParts([call.masked?.reply ?? {}]);
  for (const content of call.reply) {
    if (content.type === 'image') parts.image += referenceImageTokens(content);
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
function snapshotsIn(call: Call, { parts, page }: ReplySyntax): Snapshot[] {
  if (!page) return [];
  const texts = segmentsOf(call, parts).filter(({ part }) => part === 'snapshot');
  return texts.map(({ text }) => parseSnapshot(text, page)).filter(({ nodes }) => nodes.length > 0);
}

function costOf(request: number, parts: Record<Part, number>, structured: number): CallCost {
  return { request, reply: sum(Object.values(parts)), parts, structured };
}

export function callCost(call: Call, syntax: ReplySyntax): CallCost {
  if (call.summed) return costOf(call.summed.request, sumParts([call.summed.reply]), 0);
  const request = countTokens(requestText(call.request)) + (call.masked?.request ?? 0);
  const parts = replyParts(call, syntax);
  const structured = countTokens(call.structured ?? '') + (call.masked?.structured ?? 0);
  const text = sum(Object.values(parts)) - pictureTokens(call.reply);
  return costOf(request, { ...parts, structured: Math.max(0, structured - text) }, structured);
}

export function pictureTokens(content: Content[]): number {
  return sum(content.map((item) => (item.type === 'image' ? referenceImageTokens(item) : 0)));
}

function columnsOf({ request, reply }: Call, cost: CallCost): CallColumns {
  const images = pictureTokens(reply);
  const text = cost.reply - images;
  const isFile = request.type === 'read';
  return { requests: cost.request, replies: isFile ? 0 : text, files: isFile ? text : 0, images };
}

export function trialTokens({ upfront, calls, agent }: Trial, costs: CallCost[]): Tokens {
  const kept = costs.slice(0, agent?.folded?.from).map((cost, index) => columnsOf(calls[index] as Call, cost));
  const all = agent?.folded ? [...kept, agent.folded.tokens] : kept;
  const ofCalls = recordOf(CALL_COLUMNS, (name) => sum(all.map((each) => each[name])));
  const columns = { upfront: upfrontTokens(upfront), ...ofCalls };
  return { ...columns, total: sum(Object.values(columns)) };
}

/** One entry for each call that held a snapshot. */
export function snapshotSizes(calls: Call[], syntax: ReplySyntax): SnapshotSizes[] {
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

export const REFERENCE_METER: Meter = {
  text: countTokens,
  content: (content) =>
    sum(content.map((item) => (item.type === 'text' ? countTokens(item.text) : pictureTokens([item])))),
  upfront: upfrontTokens,
  call: callCost,
  columns: columnsOf,
  snapshots: (call, syntax) => snapshotSizes([call], syntax)[0],
};
