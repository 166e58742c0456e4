/**
 * Measures each change by making it to the recorded text, and counting again. Changes are made one after another, the
 * lossless ones first, and each is measured on what the earlier ones left. So no token is saved twice.
 */
import { getOrAdd, sum } from '../../base/lists.js';
import { rounded } from '../../base/numbers.js';
import type { Call, Conversation, Upfront } from '../../recording/call.js';
import type { Pairing } from '../../spec/catalog/catalog.js';
import { bill } from '../billing/bill.js';
import { callCost, replyTokens, upfrontTokens } from '../count/trial.js';
import type { Change, Evidence, Finder } from './change.js';
import { boilerplate, largeEnums, longDescriptions, repeatedSchemas, unusedDefinitions } from './definitions.js';
import { duplicateForms, emptyFields, escapes, overLimits, repeatedKeys, whiteSpace } from './replies.js';
import { longSections } from './sections.js';
import { bareWrappers, repeatedCopies, repeatedItems, repeatedMarkers } from './snapshots.js';

const LOSSLESS = [unusedDefinitions, boilerplate, whiteSpace, escapes];
const OF_DEFINITIONS = [largeEnums, repeatedSchemas, longDescriptions, longSections];
const OF_REPLIES = [emptyFields, repeatedKeys, repeatedCopies, repeatedItems, bareWrappers, repeatedMarkers];
/** Those that are in no sum come first, and so are measured on the text as it was recorded. */
const FINDERS: Finder[] = [overLimits, duplicateForms, ...LOSSLESS, ...OF_DEFINITIONS, ...OF_REPLIES];
/** A smaller saving is not worth anyone's judgement. */
const LEAST = { tokens: 20, share: 0.002 };

export interface Saving extends Pick<Change, 'kind' | 'subject' | 'advice' | 'lossless'> {
  /** The measured saving, in reference tokens. */
  tokens: number;
  /** Only some hosts gain from it, so it is in no sum. */
  apart?: true;
}

export interface Measured {
  saving: Saving;
  before: Conversation[];
  after: Conversation[];
}

function counterFor({ syntax }: Evidence): (conversation: Conversation) => number {
  const known = new Map<Call | Upfront, number>();
  const ofCall = (call: Call): number => {
    const cost = callCost(call, syntax);
    return cost.request + replyTokens(cost);
  };
  return ({ upfront, calls }) =>
    getOrAdd(known, upfront, () => upfrontTokens(upfront)) +
    sum(calls.map((call) => getOrAdd(known, call, () => ofCall(call))));
}

/** Largest first. */
export function measureSavings(evidence: Evidence): Measured[] {
  const count = counterFor(evidence);
  const least = Math.max(LEAST.tokens, LEAST.share * sum(evidence.conversations.map(count)));
  const measured: Measured[] = [];
  let before = evidence.conversations;
  for (const find of FINDERS) {
    for (const change of find({ ...evidence, conversations: before })) {
      const { kind, subject, advice, lossless, apart } = change;
      const after = before.map((conversation) => change.apply(conversation));
      const total = (all: Conversation[]): number => sum(all.map((each) => (apart?.count ?? count)(each)));
      const tokens = total(before) - total(after);
      if (tokens < (lossless || apart ? 1 : least)) continue;
      measured.push({ saving: { kind, subject, tokens, lossless, advice, apart: apart && true }, before, after });
      if (!apart) before = after;
    }
  }
  return measured.sort((a, b) => b.saving.tokens - a.saving.tokens);
}

/** The forecast for one run of each conversation. It is undefined on a host that cannot hold them. */
export function forecaster(
  pairing: Pairing,
  at: Date,
  billed: [Conversation, number][],
): (conversations: Conversation[]) => number | undefined {
  const known = new Map<Conversation, number | undefined>(billed);
  const usdOf = (conversation: Conversation): number | undefined => {
    const priced = bill(conversation, pairing, at);
    return 'unavailable' in priced ? undefined : priced.forecast?.usd;
  };
  return (conversations) => {
    const all = conversations.map((each) => getOrAdd(known, each, () => usdOf(each)));
    return all.every((usd) => usd !== undefined) ? rounded(sum(all)) : undefined;
  };
}
