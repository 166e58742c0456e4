/**
 * Measures each change by making it to the recorded text, and counting again. Changes are made one after another, the
 * lossless ones first, and each is measured on what the earlier ones left. So no token is saved twice.
 */
import { getOrAdd, sum } from '../../base/lists.js';
import type { Call, Conversation, Upfront } from '../../recording/call.js';
import { callCost, upfrontTokens } from '../count/trial.js';
import type { Change, Evidence, Finder } from './change.js';
import {
  boilerplate,
  integerBounds,
  largeEnums,
  longDescriptions,
  repeatedSchemas,
  unusedDefinitions,
} from './definitions.js';
import { OF_PLAIN_TEXT } from './plain-text.js';
import { duplicateForms, emptyFields, escapes, overLimits, repeatedKeys, whiteSpace } from './replies.js';
import { longSections } from './sections.js';
import { OF_SNAPSHOTS } from './snapshots.js';

const LOSSLESS = [unusedDefinitions, boilerplate, whiteSpace, escapes];
const OF_DEFINITIONS = [integerBounds, largeEnums, repeatedSchemas, longDescriptions, longSections];
const OF_REPLIES = [emptyFields, repeatedKeys, ...OF_PLAIN_TEXT, ...OF_SNAPSHOTS];
/** Those that are in no sum come first, and so are measured on the text as it was recorded. */
const FINDERS: Finder[] = [overLimits, duplicateForms, ...LOSSLESS, ...OF_DEFINITIONS, ...OF_REPLIES];
/** A smaller saving is not worth anyone's judgement. */
const LEAST = { tokens: 20, share: 0.002 };

export interface Saving extends Pick<Change, 'kind' | 'subject' | 'advice' | 'lossless' | 'selector'> {
  /** Who can make the change: the tool's maker, or the page's owner. */
  owner: 'tool' | 'page';
  /** The measured saving, in reference tokens. */
  tokens: number;
  /** Only some hosts gain from it, so it is in no sum. */
  apart?: true;
}

export interface MeasuredSaving {
  saving: Saving;
  before: Conversation[];
  after: Conversation[];
}

function counterFor({ syntax }: Evidence): (conversation: Conversation) => number {
  const known = new Map<Call | Upfront, number>();
  const ofCall = (call: Call): number => {
    const cost = callCost(call, syntax);
    return cost.request + cost.reply;
  };
  return ({ upfront, calls }) =>
    getOrAdd(known, upfront, () => upfrontTokens(upfront)) +
    sum(calls.map((call) => getOrAdd(known, call, () => ofCall(call))));
}

/** Largest first. */
export function measureSavings(evidence: Evidence): MeasuredSaving[] {
  const count = counterFor(evidence);
  const least = Math.max(LEAST.tokens, LEAST.share * sum(evidence.conversations.map(count)));
  const measured: MeasuredSaving[] = [];
  let before = evidence.conversations;
  for (const find of FINDERS) {
    for (const change of find({ ...evidence, conversations: before })) {
      const { kind, subject, advice, lossless, selector, apart } = change;
      const after = before.map((conversation) => change.apply(conversation));
      const total = (all: Conversation[]): number => sum(all.map((each) => (apart?.count ?? count)(each)));
      const tokens = total(before) - total(after);
      if (tokens < (lossless || apart ? 1 : least)) continue;
      const owner = selector === undefined ? 'tool' : 'page';
      const saving: Saving = { kind, subject, tokens, lossless, advice, owner, selector, apart: apart && true };
      measured.push({ saving, before, after });
      if (!apart) before = after;
    }
  }
  return measured.sort((a, b) => b.saving.tokens - a.saving.tokens);
}
