/** What a reader met that the user should know of. A kind of thing is told once, with its count. */

import { counted, listed } from '../../base/numbers.js';
import { excerpt } from '../../base/text.js';

const MOST_EXAMPLES = 5;

const SENTENCES = {
  compaction: (count: number) =>
    `The history was compacted ${counted(count, 'time')}. The request that wrote a summary is counted only if the transcript gives its usage.`,
  unknownRecord: (count: number, which: string) =>
    `Left out: ${counted(count, 'record')} of an unknown type (${which}).`,
  unknownBlock: (count: number, which: string) =>
    `Not in our estimate: ${counted(count, 'block')} whose text the transcript does not hold (${which}).`,
  cut: (_: number, which: string) => `The last line is cut off, and was left out (${which}).`,
  damaged: (count: number, which: string) =>
    `Left out: ${counted(count, 'line')} that is not a JSON record (${which}).`,
  long: (count: number, which: string) => `Left out: ${counted(count, 'line')} of over 64 MiB (${which}).`,
  unanswered: (count: number) => `The transcript has no reply for ${counted(count, 'call')}.`,
  copied: (count: number) =>
    `This session is a fork. Left out: ${counted(count, 'record')} copied from its parent as it began.`,
};

export class Notes {
  private readonly counts = new Map<keyof typeof SENTENCES, { count: number; examples: Set<string>; more: boolean }>();
  private readonly others = new Set<string>();

  count(kind: keyof typeof SENTENCES, example = ''): void {
    const entry = this.counts.get(kind) ?? { count: 0, examples: new Set(), more: false };
    this.counts.set(kind, entry);
    entry.count++;
    const short = excerpt(example, 80) || 'unnamed';
    if (entry.examples.size < MOST_EXAMPLES) entry.examples.add(short);
    entry.more ||= !entry.examples.has(short);
  }

  add(sentence: string): void {
    this.others.add(sentence);
  }

  sentences(): string[] {
    const tallied = [...this.counts].map(([kind, { count, examples, more }]) =>
      SENTENCES[kind](count, listed([...examples, ...(more ? ['others'] : [])])),
    );
    return [...tallied, ...this.others];
  }
}
