/** What a forecast rests on: the user's set-up, and the habits of real agents. docs/forecast.md explains both. */
import * as z from 'zod';
import { type Style, STYLES } from '../../recording/format.js';

const tokens = z.int().nonnegative();

export const cacheLifetime = z
  .enum(['5m', '1h', 'none'])
  .describe('The cache lifetime that the host asks for, where it has to ask.');

const setupValues = z.strictObject({
  firstRequest: tokens.describe('The tokens in the first request of a session, without the tool that is measured.'),
  warmTokens: tokens.describe('How many of them are read from the cache. 0 is a cold start.'),
  cache: cacheLifetime,
});
type SetupValues = z.infer<typeof setupValues>;

export const configuredSetup = setupValues
  .extend({
    from: z.string().min(1).describe('One of your transcripts, or a run of live --host, to read the values from.'),
  })
  .partial()
  .refine(({ firstRequest = Infinity, warmTokens = 0 }) => warmTokens <= firstRequest, {
    path: ['warmTokens'],
    message: 'is a part of firstRequest, and cannot be larger.',
  });

/** A recording keeps what a transcript said, and not where it was. */
export const storedSetup = setupValues
  .extend({ transcript: setupValues.partial().extend({ host: z.string(), style: z.enum(STYLES).optional() }) })
  .partial();
export type StoredSetup = z.infer<typeof storedSetup>;

export const typicalSetup = setupValues.omit({ warmTokens: true }).extend({ warmShare: z.number() }).partial();
type TypicalSetup = z.infer<typeof typicalSetup>;

export interface Setup extends SetupValues {
  /** Where `firstRequest` comes from. `bare` is the host with nothing added to it. */
  origin: 'config' | 'transcript' | 'typical' | 'bare';
  /** Which of the two sizes the user gave. */
  knows: { size: boolean; warmth: boolean };
  /** How the user's own agent was seen to work. */
  style?: Style;
}

const habits = z.strictObject({
  /** Calls beyond the shortest path for each of its first calls: failures, help, and second looks. */
  extraCalls: z.number(),
  /** The same, when the model has every tool's definition from the start. */
  extraCallsWithDefinitions: z.number(),
  /** How many calls of a run bring extra ones. */
  callsWithExtras: z.number(),
  /** The extra calls in one run of an agent that writes scripts. */
  extraScripts: z.number(),
  /** The searches and reads of a reply that the host did not show whole. */
  readsOfLongReply: z.number(),
  /** The tokens of one extra call or read: what the model writes, and what joins the history. */
  extraCallOutput: z.number(),
  extraCallHistory: z.number(),
  /** Below 1, because some turns make calls in parallel. */
  turnsPerCall: z.number(),
  /** The tokens of prose and thinking in each turn, and of the final answer. */
  prosePerTurn: z.number(),
  answer: z.number(),
  /** What a turn adds to the history, for the other work of a session. */
  tokensPerTurn: z.number(),
  /** With the set-up given, the range runs from a forecast divided by this to the forecast times this. */
  spread: z.number(),
});
export type Habits = z.infer<typeof habits>;

/** One author's runs, with their set-up given. The figures are in percent, on tasks that were left out of the fit. */
const check = z.strictObject({
  source: z.string(),
  host: z.string(),
  model: z.string(),
  /** The median errors of the whole bill, and of what the tool adds. */
  median: z.number(),
  addedMedian: z.number(),
  inRange: z.number(),
});
export type Check = z.infer<typeof check>;

export const forecastFile = z.strictObject({ format: z.literal(1), habits, checked: z.array(check) });
export type ForecastData = z.infer<typeof forecastFile>;

export interface ForecastBasis {
  habits: Habits;
  setup: Setup;
  /** The real runs of this host and model that were compared, if any. */
  checks: Check[];
}

/** Where no sessions of a host were counted, it is taken to be like those that were. */
const ASSUMED_WARM_SHARE = 0.5;

/** `own` is the host's profile, and `typical` is what people's sessions in it show. */
export function chooseSetup(
  own: { id: string; firstRequest: number; cache: Setup['cache'] },
  typical: TypicalSetup = {},
  { transcript, ...configured }: StoredSetup = {},
): Setup {
  // A transcript says nothing about the first request of another host.
  const read = transcript?.host === own.id ? transcript : undefined;
  const given = { ...read, ...configured };
  const firstRequest = given.firstRequest ?? Math.max(own.firstRequest, typical.firstRequest ?? 0);
  const warmTokens = given.warmTokens ?? Math.round(firstRequest * (typical.warmShare ?? ASSUMED_WARM_SHARE));
  const fallback = read?.firstRequest !== undefined ? 'transcript' : typical.firstRequest ? 'typical' : 'bare';
  return {
    firstRequest,
    warmTokens: Math.min(warmTokens, firstRequest),
    cache: given.cache ?? typical.cache ?? own.cache,
    origin: configured.firstRequest === undefined ? fallback : 'config',
    style: read?.style,
    knows: { size: given.firstRequest !== undefined, warmth: given.warmTokens !== undefined },
  };
}
