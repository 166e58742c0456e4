/** Warnings about a transcript. Each code is reported once, with its count. */

import { getOrAdd } from '../../base/lists.js';
import { counted, listed } from '../../base/numbers.js';
import { excerpt } from '../../base/text.js';
import type { Warning } from '../../recording/warning.js';

const MOST_EXAMPLES = 5;

const SENTENCES = {
  compacted: (count: number) =>
    `The history was compacted ${counted(count, 'time')}. The request that wrote a summary is counted only if the transcript gives its usage.`,
  'summary-unbilled': () =>
    'The transcript has no usage for a request that wrote a summary, so the dollars are too low.',
  'unknown-record': (count: number, which: string) =>
    `Left out: ${counted(count, 'record')} of an unknown type (${which}).`,
  'unknown-block': (count: number, which: string) =>
    `Not in our estimate: ${counted(count, 'block')} whose text the transcript does not hold (${which}).`,
  'line-cut': (_: number, which: string) => `The last line is cut off, and was left out (${which}).`,
  'line-damaged': (count: number, which: string) =>
    `Left out: ${counted(count, 'line')} with no JSON record (${which}).`,
  'line-repaired': (count: number, which: string) =>
    `Only the usage and the calls' names could be read from ${counted(count, 'damaged line')} (${which}).`,
  'line-too-long': (count: number, which: string) => `Left out: ${counted(count, 'line')} of over 64 MiB (${which}).`,
  'no-reply': (count: number) => `The transcript has no reply for ${counted(count, 'call')}.`,
  forked: (count: number) =>
    `This session is a fork. Left out: ${counted(count, 'record')} copied from its parent as it began.`,
  'no-result-line': () =>
    'The stream ends with no "result" line, which alone has the whole output count: output and dollars are too low.',
  'totals-only': () =>
    'This stream has usage only as a total, so its turns are not known, and no dollars are assigned to a call.',
  'no-total': () => 'The stream ends before the line with its usage, so what it cost is not known.',
  'subagent-unlisted': () => "The stream leaves out a subagent's requests, so the dollars are too low.",
  'subagent-output': () => "A stream holds only the start of a subagent's output counts, so those are too low.",
  'usage-mismatch': () => 'A "result" line gives less input than its messages add up to. The messages are counted.',
  'output-undercounted': (_: number, which: string) =>
    `This release of the host (${which}) logs only the start of each output count: output and dollars are too low.`,
  'unpriced-usage': (_: number, which: string) =>
    `The dollars are at standard prices for tokens, and leave out what also changes the price: ${which}.`,
  'unlisted-usage': () => "The host's totals hold more than the transcript's turns, and the bill follows the totals.",
  copied: (count: number) => `Left out: ${counted(count, 'request')} copied from another session of this import.`,
  repeated: (count: number) =>
    `Another file of this import also has ${counted(count, 'request')} of this one. The total over all sessions counts each once.`,
  'messages-counted': (count: number) =>
    `The recording has no room for the text of ${counted(count, 'message')}, so it keeps only the token counts.`,
};

export class Notes {
  private readonly counts = new Map<keyof typeof SENTENCES, { count: number; examples: Set<string>; more: boolean }>();

  count(kind: keyof typeof SENTENCES, example = ''): void {
    const entry = getOrAdd(this.counts, kind, () => ({ count: 0, examples: new Set<string>(), more: false }));
    entry.count++;
    const short = excerpt(example, 80) || 'unnamed';
    if (entry.examples.size < MOST_EXAMPLES) entry.examples.add(short);
    entry.more ||= !entry.examples.has(short);
  }

  has(kind: keyof typeof SENTENCES): boolean {
    return this.counts.has(kind);
  }

  forget(kind: keyof typeof SENTENCES): void {
    this.counts.delete(kind);
  }

  warnings(): Warning[] {
    return [...this.counts].map(([code, { count, examples, more }]) => ({
      code,
      message: SENTENCES[code](count, listed([...examples, ...(more ? ['others'] : [])])),
    }));
  }
}
