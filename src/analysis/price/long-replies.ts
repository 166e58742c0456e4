/** The calls with which an agent gets what it needs of a reply that the host did not show whole. */
import { sum } from '../../base/lists.js';
import type { Call, Conversation, Need, Request } from '../../recording/call.js';
import type { Pairing } from '../../spec/catalog/catalog.js';
import type { Model } from '../../spec/catalog/model.js';
import { textContent } from '../../wire/message.js';
import { type Exchange, hostedCall } from './hosted-call.js';
import type { Shortened } from './limits.js';
import { textTokens } from './text.js';

const SAVED_FILE = '/tmp/tool-results/reply.txt';
const SEARCH: Request = { type: 'shell', command: `grep -m 5 'the words to find' ${SAVED_FILE}` };
const READ: Request = { type: 'read', path: SAVED_FILE };
const FOUND_CHARACTERS = 200;
/** Counting is slow, so a long text is taken in pieces of this size. */
const PIECE = 100_000;
/** A page is a little short of the limit, since later text may be denser. */
const PAGE_SHARE = 0.95;
/** Later pages are taken to cost what this one did. */
const COUNTED_PAGES = 8;

function reading(request: Request, text: string, conversation: Conversation, pairing: Pairing): Exchange {
  const call: Call = { step: 0, verb: 'read', ms: 0, request, reply: textContent(text) };
  return { ...hostedCall(call, conversation, pairing), call: undefined };
}

export function needOf({ call }: Exchange, { needs }: Conversation): Need {
  if (!needs || !call) return 'none';
  return call.verb === 'guide' || call.verb === 'start' ? 'all' : (needs[call.step] ?? 'none');
}

/** One search, which returns a line. */
export function searchIn({ rest }: Shortened, conversation: Conversation, pairing: Pairing): Exchange {
  const [line = ''] = rest.trimStart().split('\n', 1);
  return reading(pairing.host.shell ? SEARCH : READ, line.slice(0, FOUND_CHARACTERS), conversation, pairing);
}

/** One read after another, each as long as the host allows. */
export function pagesOf({ rest }: Shortened, conversation: Conversation, pairing: Pairing): Exchange[] {
  const pages: Exchange[] = [];
  let length = PIECE;
  for (let start = 0; start < rest.length; start += length) {
    const isRepeat = pages.length >= COUNTED_PAGES && start + length < rest.length;
    const read = (): Exchange => reading(READ, rest.slice(start, start + length), conversation, pairing);
    let page = isRepeat ? (pages.at(-1) as Exchange) : read();
    while (page.shortened && length > 1) {
      length = Math.floor(page.shortened.fitting * PAGE_SHARE) || 1;
      page = read();
    }
    pages.push(page);
  }
  return pages;
}

/** The tokens that the host kept from the model, up to the most that a shorter reply could have had. */
export function hiddenTokens({ text, whole, mostTokens }: Shortened, model: Model): number {
  const counts: number[] = [];
  for (let start = 0; start < whole.length && sum(counts) < mostTokens; start += PIECE)
    counts.push(textTokens(whole.slice(start, start + PIECE), model));
  return Math.max(0, Math.min(sum(counts), mostTokens) - textTokens(text, model));
}
