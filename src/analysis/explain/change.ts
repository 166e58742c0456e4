/** A change that a tool's owner could make, as a function from the recorded text to what it would then be. */
import { listedUpTo } from '../../base/numbers.js';
import type { Call, Conversation, Upfront } from '../../recording/call.js';
import { type Segment, splitParts } from '../../recording/reply/parts.js';
import type { ReplySyntax } from '../../recording/reply/syntax.js';
import type { Pairing } from '../../spec/catalog/catalog.js';

const MOST_NAMED = 3;

export interface Change {
  /** Programs match on it. docs/explain.md lists the kinds. */
  kind: string;
  subject: string;
  /** What to do, which is exactly what `apply` does. */
  advice: string;
  /** The model is told the same as before. */
  lossless: boolean;
  /** Present when it is the page that must change, and not the tool: a selector that finds the element. */
  selector?: string;
  /** Whatever it leaves as it was stays the same object, and is not counted again. */
  apply(conversation: Conversation): Conversation;
  /** For a change that only some hosts gain from. It is in no sum, and `count` is how those hosts count. */
  apart?: { count?(conversation: Conversation): number };
}

/** All that one driver said in a run. */
export interface Evidence {
  conversations: Conversation[];
  syntax: ReplySyntax;
  pairings: Pairing[];
}

export type Finder = (evidence: Evidence) => Change[];

/** The same list if `change` changes nothing. */
export function mapChanged<T>(items: T[], change: (item: T) => T): T[] {
  const changed = items.map(change);
  return changed.some((item, index) => item !== items[index]) ? changed : items;
}

export function inUpfront(change: (upfront: Upfront) => Upfront): Change['apply'] {
  // Scenarios mostly share their definitions, which are then changed and counted once.
  const done = new Map<Upfront, Upfront>();
  return (conversation) => {
    const upfront = done.get(conversation.upfront) ?? change(conversation.upfront);
    done.set(conversation.upfront, upfront);
    return upfront === conversation.upfront ? conversation : { ...conversation, upfront };
  };
}

export function inCalls(change: (call: Call) => Call): Change['apply'] {
  return (conversation) => {
    const calls = mapChanged(conversation.calls, change);
    return calls === conversation.calls ? conversation : { ...conversation, calls };
  };
}

export function withSegments(call: Call, { parts }: ReplySyntax, change: (segment: Segment) => string): Call {
  const reply = mapChanged(call.reply, (content) => {
    if (content.type !== 'text') return content;
    const text = splitParts(content.text, call, parts).map(change).join('');
    return text === content.text ? content : { ...content, text };
  });
  return reply === call.reply ? call : { ...call, reply };
}

export function callsIn({ conversations }: Evidence): Call[] {
  return conversations.flatMap(({ calls }) => calls);
}

export function upfrontsIn({ conversations }: Evidence): Upfront[] {
  return [...new Set(conversations.map(({ upfront }) => upfront))];
}

/** What gave a reply: an MCP tool, a CLI's verb, or the first words of a line that a step ran. */
export function sourceOf({ request, verb }: Call): string {
  if (request.type === 'shell' && verb === 'run') return request.command.split(/\s+/, 2).join(' ');
  return request.type === 'tool' ? request.name : verb;
}

/** Names with sizes, of which the largest are wanted. */
export class Tally {
  private readonly sizes = new Map<string, number>();

  add(name: string, size: number): void {
    if (size > 0) this.sizes.set(name, (this.sizes.get(name) ?? 0) + size);
  }

  /** Largest first. */
  get names(): string[] {
    return [...this.sizes].sort(([, a], [, b]) => b - a).map(([name]) => name);
  }

  get text(): string {
    return someOf(this.names);
  }
}

export function someOf(names: string[]): string {
  return listedUpTo(MOST_NAMED, [...new Set(names)]);
}
