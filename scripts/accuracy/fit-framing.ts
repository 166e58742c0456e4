/** Fits the tokens that providers add around a request's text. */

import { promptTokens } from '../../src/analysis/price/prompt.js';
import { readRequest } from '../../src/analysis/price/request.js';
import type { Fitted } from '../../src/spec/catalog/build.js';
import { FRAMING_TERMS, type Framing, type FramingTerm, type Model } from '../../src/spec/catalog/model.js';
import type { Api } from '../../src/wire/api.js';
import type { BilledRequest, ModelledRequest } from './data.js';
import { fitWeights, type Sample } from './regression.js';

interface Table {
  id: string;
  api: Api;
  /** Where the fit starts, and where a term with no recording stays: constants, or an earlier table's id and API. */
  prior: Framing | [string, Api];
  /** The terms that are fitted: few, where the recordings are few. */
  terms: FramingTerm[];
}

/** The shortest requests show these exactly. Fitting them as well would only let them absorb errors in the text. */
const PER_MESSAGE: FramingTerm[] = ['request', 'system', 'message', 'image'];
/** Only a tool format that leaves out the syntax needs these. */
const PER_PARAMETER: FramingTerm[] = ['parameter', 'nestedObject'];
const BEYOND_MESSAGES = FRAMING_TERMS.filter((term) => ![...PER_MESSAGE, ...PER_PARAMETER].includes(term));
const CLAUDE = { request: 4, message: 3, image: 3, tool: 6, call: 34, argument: 13 };
const GPT = { request: 3, system: 4, message: 4, messageName: 1, tools: 12, call: 5 };
const GEMINI_TERMS: FramingTerm[] = ['tool', ...PER_PARAMETER, 'call'];

const TABLES: Table[] = [
  { id: 'claude-4.5', api: 'messages', prior: CLAUDE, terms: BEYOND_MESSAGES },
  {
    id: 'claude-4',
    api: 'messages',
    prior: ['claude-4.5', 'messages'],
    terms: ['tools', 'tool', 'namedChoice', 'forcedSerialCalls', 'call'],
  },
  {
    id: 'claude-4.7',
    api: 'messages',
    prior: ['claude-4.5', 'messages'],
    terms: ['request', 'tools', 'call', 'outputSchema', 'adaptiveThinking'],
  },
  { id: 'claude-4.8', api: 'messages', prior: ['claude-4.7', 'messages'], terms: ['request', 'adaptiveThinking'] },
  { id: 'gpt-4o', api: 'chat', prior: GPT, terms: BEYOND_MESSAGES },
  { id: 'gpt-4o', api: 'responses', prior: ['gpt-4o', 'chat'], terms: BEYOND_MESSAGES },
  { id: 'gpt-5', api: 'responses', prior: ['gpt-4o', 'responses'], terms: ['request', 'message', ...BEYOND_MESSAGES] },
  {
    id: 'gpt-5',
    api: 'chat',
    prior: ['gpt-4o', 'chat'],
    terms: ['request', 'tools', 'toolsWithSystem', 'namedChoice', 'call'],
  },
  {
    id: 'gemini-2.5',
    api: 'gemini',
    prior: { system: 1, message: 1, tool: 12, parameter: 8, call: 16 },
    terms: GEMINI_TERMS,
  },
  { id: 'gemini-2.0', api: 'gemini', prior: {}, terms: GEMINI_TERMS },
  { id: 'gemini-3', api: 'gemini', prior: ['gemini-2.5', 'gemini'], terms: GEMINI_TERMS },
];
const PULL = 5e-4;

type Counts = Record<FramingTerm, number>;
const termCounts = new WeakMap<BilledRequest, Counts>();

function sampleOf(row: BilledRequest, model: Model, fixed: Framing, terms: readonly FramingTerm[]): Sample {
  const { api, inputTokens } = row;
  const prompt = readRequest(api, row.request);
  const countWith = (framing: Framing): number =>
    promptTokens(prompt, { api, model: { ...model, framing: { id: '', byApi: { [api]: framing } } } });
  let counts = termCounts.get(row);
  if (!counts) {
    // A count is linear in the framing, so setting one term to 1 tells how often the product uses that term.
    const bare = countWith({});
    const used = FRAMING_TERMS.map((term) => [term, Math.round(countWith({ [term]: 1 }) - bare)]);
    counts = Object.fromEntries(used) as Counts;
    termCounts.set(row, counts);
  }
  return { features: terms.map((term) => counts[term]), target: inputTokens - countWith(fixed), scale: inputTokens };
}

export function fitFramings(requests: ModelledRequest[]): Fitted['framings'] {
  const framings: Fitted['framings'] = {};
  for (const { id, api, prior, terms } of TABLES) {
    // Switching parallel calls off swaps one preamble for another, which says nothing about the next family's.
    const start: Framing = Array.isArray(prior) ? { ...framings[prior[0]]?.[prior[1]], serialCalls: 0 } : prior;
    const fixed = { ...start, ...Object.fromEntries(terms.map((term) => [term, 0])) };
    const samples = requests
      .filter(({ row, model }) => model.framing.id === id && row.api === api)
      .map(({ row, model }) => sampleOf(row, model, fixed, terms));
    const weights = fitWeights(
      samples,
      terms.map((term) => start[term] ?? 0),
      PULL,
    );
    const all: Framing = { ...fixed, ...Object.fromEntries(terms.map((term, index) => [term, weights[index]])) };
    const rounded = FRAMING_TERMS.map((term) => [term, Number((all[term] ?? 0).toFixed(1))] as const);
    framings[id] = { ...framings[id], [api]: Object.fromEntries(rounded.filter(([, tokens]) => tokens !== 0)) };
  }
  return framings;
}
