/** What toolmeter knows of a model. All of it is data, from `catalog/` or the user's overrides. */

import * as z from 'zod';
import { priceSchema } from '../../recording/price.js';
import { API_NAMES, type Api } from '../../wire/api.js';
import type { Listed } from './prices.js';

/** Tokens that a provider adds around the text of a request. `catalog/fitted.yaml` holds the values. */
export const FRAMING_TERMS = [
  'request',
  'system',
  'message',
  'extraBlock',
  'messageName',
  'image',
  'tools',
  'toolsWithSystem',
  'tool',
  'strictTool',
  'parameter',
  'nestedObject',
  'forcedChoice',
  'namedChoice',
  'noChoice',
  'serialCalls',
  'forcedSerialCalls',
  'call',
  'argument',
  'parallelCalls',
  'parallelCall',
  'errorResult',
  'outputSchema',
  'outputSchemaWithSystem',
  'thinking',
  'adaptiveThinking',
] as const;
export type FramingTerm = (typeof FRAMING_TERMS)[number];
export type Framing = Partial<Record<FramingTerm, number>>;

const count = z.int().nonnegative();
const size = z.int().positive();

const patchLimits = z.strictObject({ longEdge: size.optional(), mostPatches: size.optional() });

const imageRule = z.discriminatedUnion('rule', [
  z.strictObject({ rule: z.literal('fit'), patch: size, longEdge: size, mostTokens: size }),
  z.strictObject({
    rule: z.literal('patches'),
    longEdge: size.optional(),
    mostPatches: size,
    multiplier: z.number().positive(),
    low: patchLimits.optional().describe('The limits at detail "low". The two above are those at "high".'),
    original: patchLimits.optional().describe('The limits at detail "original".'),
    auto: z.enum(['high', 'original']).optional().describe('What a request that gives no detail gets.'),
  }),
  z.strictObject({ rule: z.literal('tiles'), base: count, tile: count }),
  z.strictObject({ rule: z.literal('crops'), tile: count }),
  z.strictObject({ rule: z.literal('flat'), tokens: count }),
]);
export type ImageRule = z.infer<typeof imageRule>;

export const modelFields = z.strictObject({
  description: z.string().optional().describe('One line, for `toolmeter list`.'),
  aliases: z.array(z.string()).optional().describe('Other ids of the same model. Dated ids need no entry.'),
  provider: z.string().describe('The provider, as genai-prices names it.'),
  host: z.string().describe('The host that the model is paired with when none is named.'),
  api: z.enum(API_NAMES).describe('The API through which hosts call the model.'),
  needsResponses: z.boolean().optional().describe('Chat Completions refuses tools for this model.'),
  keepsThinking: z.boolean().optional().describe('The thinking of earlier turns stays in the context.'),
  thinksUnasked: z.boolean().optional().describe('Thinking is on by default.'),
  bindsThinking: z.boolean().optional().describe('A block of thinking is refused once anything before it has changed.'),
  tokenizer: z.string().describe('o200k_base, claude-to-4.6, claude-from-4.7 or gemini.'),
  framing: z.string().describe('The name of a table in catalog/fitted.yaml.'),
  toolFormat: z.enum(['json', 'typescript', 'words']).describe('How the provider shows tool definitions to the model.'),
  toolPreamble: z
    .strictObject({ auto: count, forced: count })
    .optional()
    .describe("The provider's published tokens for a request that has tools, by tool choice."),
  defersTools: z.boolean().describe('Definitions can be loaded by a search. If not, hosts send them all up front.'),
  image: imageRule.describe('How pixels become tokens.'),
  window: size.describe('The context window, in tokens.'),
  cache: z
    .strictObject({
      automatic: z.boolean().describe('The provider caches without being asked.'),
      least: count.describe('The shortest prefix that is cached.'),
      step: size.describe('Prefixes are cached in multiples of this.'),
      chargesWrites: z.boolean().describe('Writes are billed separately from plain input.'),
    })
    .describe('How prompt caching works.'),
  checkedAs: z.string().nullish().describe('The row of the accuracy table that covers the model; null for none.'),
  pricedAs: z.string().optional().describe('The id to look up in genai-prices, when it is not the id of the model.'),
  price: priceSchema.optional().describe('US dollars per million tokens. Each one given replaces the listed price.'),
});

export interface Model extends Omit<z.infer<typeof modelFields>, 'tokenizer' | 'framing'> {
  /** The id as it was asked for, which may be dated or an alias. */
  id: string;
  catalogId: string;
  /** The shipped model that it is, or that it extends. */
  basedOn: string | undefined;
  description: string;
  /** Without weights, the tokenizer is the reference itself. */
  tokenizer: { id: string; weights?: Record<string, number> };
  framing: { id: string; byApi: Partial<Record<Api, Framing>> };
  /** Short, for a report: "estimate, median error 0.4%" or "unchecked". */
  accuracy: string;
  listed: Listed;
  /** It was asked for by the id of a regional endpoint. */
  regional?: boolean;
  /** It was asked for with a window of its own, as in `claude-x[1m]`. */
  askedWindow?: number;
}
