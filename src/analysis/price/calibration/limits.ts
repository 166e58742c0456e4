/** From which size a host shortens a reply, and what it then shows. Limits are round numbers, so only those are tried. */
import type { Request } from '../../../recording/call.js';
import type { Limit } from '../../../spec/catalog/host.js';
import { shorten } from '../limits.js';
import { textTokens } from '../text.js';
import type { ProfileDraft, Observation } from './draft.js';
import { firstIndex, keptOf, longText, manyLines, NO_TOOL, probeCall, serverWith } from './samples.js';

const LARGEST = 200_000;
const ROUND_NUMBERS = [
  ...Array.from({ length: 60 }, (_, index) => 1000 * (index + 1)),
  ...Array.from({ length: 13 }, (_, index) => 70_000 + 10_000 * index),
  ...[4, 8, 10, 16, 20, 25, 30, 32, 40, 50, 64, 100, 128].map((kib) => kib * 1024),
].sort((a, b) => a - b);
/** A host may count a few words of its own towards its limit. */
const SLACK = 150;
const MOST_LINES = 4000;

interface Sent extends Observation {
  given: string;
  /** The characters that are shown of the text's start and of its end. */
  start: number;
  end: number;
  isWhole: boolean;
  /** The tokens that the profile does not explain yet. */
  excess(): number;
}
type Send = (text: string) => Promise<Sent>;

function withHost<Result>(
  draft: ProfileDraft,
  kind: Request['type'],
  use: (send: Send) => Promise<Result>,
): Promise<Result> {
  const subject = kind === 'tool' ? serverWith(2) : NO_TOOL;
  let number = 0;
  return draft.ready(subject, (run) =>
    use(async (given) => {
      const call = probeCall(kind, ++number, given);
      const outcome = await draft.play(run, draft.exchangeOf(call, subject));
      const text =
        kind === 'read' && draft.fields.read.lineNumbers ? outcome.text.replace(/^ *\d+\W ?/gm, '') : outcome.text;
      const start = await keptOf(given, text);
      const end = await keptOf(given, text, 'end');
      const excess = (): number => draft.excessIn(outcome, draft.exchangeOf(call, subject));
      return { ...outcome, given, start, end, isWhole: start === given.length, excess };
    }),
  );
}

/** The largest round number below `most` at which `passes` is true. */
async function largestPassing(most: number, passes: (size: number) => Promise<boolean>): Promise<number> {
  const sizes = ROUND_NUMBERS.filter((size) => size < most);
  const failing = await firstIndex(sizes.length, async (index) => !(await passes(sizes[index] as number)));
  return sizes[Math.max(0, failing - 1)] as number;
}

function shorteningOf(
  { start, end, text }: Sent,
  threshold: number,
): Pick<Limit, 'action' | 'preview' | 'noticeTokens'> {
  if (start + end < threshold / 4) {
    const namesFile = /\/\S+\/\S+/.test(text);
    return { action: namesFile ? 'save' : 'refuse', preview: start + end || undefined, noticeTokens: 0 };
  }
  const isUneven = start > 0 && end > 0 && Math.abs(start - end) > threshold / 10;
  return {
    action: start === 0 ? 'tail' : end === 0 ? 'truncate' : 'cut',
    preview: isUneven ? start : undefined,
    noticeTokens: 0,
  };
}

/** Also returns a text that is just over the limit, and one that is far over it. */
async function measureSizes(
  draft: ProfileDraft,
  send: Send,
): Promise<{ limit: Limit; over: string; far: string } | undefined> {
  const tokensOf = (text: string): number => textTokens(text, draft.model);
  const far = await send(longText(LARGEST));
  if (far.isWhole) return undefined;
  const size = await largestPassing(LARGEST, async (length) => (await send(longText(length - SLACK))).isWhole);
  const over = await send(longText(Math.round(size * 1.25)));
  const under = Math.round(size * 0.8);
  const limit: Limit = shorteningOf(over, size);
  const dense = await send(longText(under, 'tokens'));
  if (!dense.isWhole) {
    const most = tokensOf(dense.given);
    const textWith = (tokens: number): string => longText(Math.floor((0.99 * tokens * under) / most), 'tokens');
    limit.tokens = await largestPassing(most, async (tokens) => (await send(textWith(tokens))).isWhole);
  }
  // A limit in tokens also stops ordinary text at some length, which is then no limit of its own.
  if (tokensOf(longText(size)) < 0.85 * (limit.tokens ?? Infinity))
    limit[(await send(longText(under, 'bytes'))).isWhole ? 'characters' : 'bytes'] = size;
  const lines = await send(manyLines(Math.min(MOST_LINES, Math.floor(under / 4))));
  if (!lines.isWhole && lines.start + lines.end > 0) limit.lines = Math.round((lines.start + lines.end) / 40) * 10;
  if (over.start > 0 && far.start === 0) {
    const characters = await largestPassing(
      LARGEST,
      async (length) => (await send(longText(length - SLACK))).start > 0,
    );
    limit.beyond = { characters, ...shorteningOf(far, size) };
  }
  const share = (over.start + over.end) / (shorten(over.given, limit, draft.model)?.text.length || Infinity);
  if (share > 0 && share < 0.95) limit.share = Number(share.toFixed(2));
  return { limit, over: over.given, far: far.given };
}

export async function measureLimit(draft: ProfileDraft, kind: Request['type']): Promise<void> {
  const found = await withHost(draft, kind, (send) => measureSizes(draft, send));
  if (!found) return;
  const limit = (draft.fields.limits[kind] = {
    ...found.limit,
    raisedBy: kind === 'tool' ? draft.launch.raisedBy : undefined,
  });
  // These need a fresh host, since one may add reminders to a long conversation.
  await withHost(draft, kind, async (send) => {
    const noticeIn = async (text: string): Promise<number> => Math.max(0, Math.round((await send(text)).excess()));
    limit.noticeTokens = await noticeIn(found.over);
    if (limit.beyond) limit.beyond.noticeTokens = await noticeIn(found.far);
  });
}
