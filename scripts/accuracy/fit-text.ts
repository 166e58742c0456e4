/** Fits the weights of the text estimator. */
import { readRequest } from '../../src/analysis/price/request.js';
import { pieceFeatures } from '../../src/analysis/price/text.js';
import { TOOL_FORMATS } from '../../src/analysis/price/tool-formats.js';
import { piecesOf } from '../../src/analysis/count/pieces.js';
import { type CountedText, type ModelledRequest, TOKENIZERS } from './data.js';
import { fitWeights, type Sample } from './regression.js';

/** A tokenizer much like the reference, with a smaller vocabulary outside English. */
const PRIOR: Record<string, number> = {
  word: 1,
  extraWordToken: 1,
  rarity: 0,
  rareWordToken: 0,
  singleLetter: 0,
  letterPast7: 0,
  uncommonLetterPast3: 0,
  capitalisedLetterPast3: 0,
  extraCapital: 0,
  accent: 1,
  symbolBeforeWord: 0.5,
  hangul: 1,
  spaceBeforeHangul: 0.5,
  kana: 0.7,
  han: 1,
  otherToken: 1.5,
  number: 1,
  symbolToken: 1,
  rareSymbolToken: 0,
  bracket: 0,
  lineBreak: 1,
  spaces: 1,
};
/** Only the later tokenizer has billed tool lists to fit these to. */
const FOR_TOOL_LISTS = { underscoreBeforeWord: 0, schemaWord: 0 };
/**
 * Gemini's recorded requests are too short to fit weights to. Its vocabulary is as large as the reference, so a piece
 * costs the same, except where its published rules differ: it splits digits singly, and joins no symbol to a word or
 * to a line break.
 */
const GEMINI = {
  word: 1,
  extraWordToken: 1,
  symbolBeforeWord: 1,
  eastAsianToken: 1,
  otherToken: 1,
  digit: 1,
  symbolToken: 1,
  lineBreak: 1,
  spaces: 1,
};
const NAMES = Object.keys({ ...PRIOR, ...FOR_TOOL_LISTS });
const PULL = 0.1;

/** Claude's framing of plain messages up to 4.6, which the shortest billed requests show exactly. */
const PLAIN_FRAMING = { request: 4, message: 3 };
const SHORTEST_PROSE = 25;
/** What Claude adds to each definition from 4.7. The framing is fitted afterwards. */
const TOOL_FRAMING = 10;
/** A list is the provider's own count, and is several times as long as a counted text. */
const TOOL_LIST_WEIGHT = 3;

const totals = new Map<string, number[]>();

function featuresOf(text: string): number[] {
  let features = totals.get(text);
  if (!features) {
    const pieces = piecesOf(text).map(pieceFeatures);
    features = NAMES.map((name) => pieces.reduce((sum, piece) => sum + (piece[name] ?? 0), 0));
    totals.set(text, features);
  }
  return features;
}

function featuresOfAll(texts: string[]): number[] {
  const each = texts.map(featuresOf);
  return NAMES.map((_, index) => each.reduce((sum, counts) => sum + (counts[index] ?? 0), 0));
}

/** The counted texts are nearly all tool output. Requests that hold only text add billed prose. */
function proseSamples(requests: ModelledRequest[]): Sample[] {
  const samples = new Map<string, Sample>();
  for (const { row } of requests) {
    const { messages, tools, outputSchema, thinking } = readRequest(row.api, row.request);
    const blocks = messages.flatMap((message) => message.blocks);
    const texts = blocks.flatMap((block) => (block.type === 'text' ? [block.text] : []));
    const turns = messages.filter(({ role }) => role !== 'system').length;
    const target = row.inputTokens - PLAIN_FRAMING.request - PLAIN_FRAMING.message * turns;
    if (tools.length > 0 || outputSchema || thinking || texts.length < blocks.length || target < SHORTEST_PROSE)
      continue;
    // Requests that begin alike are variants of one text, and count once.
    samples.set(texts.join('').slice(0, 30), { features: featuresOfAll(texts), target, scale: target });
  }
  return [...samples.values()];
}

function toolListSample({ row, model }: ModelledRequest): Sample {
  const { tools } = readRequest(row.api, row.request);
  const target = row.inputTokens - (model.toolPreamble?.auto ?? 0) - TOOL_FRAMING * tools.length;
  return {
    features: featuresOfAll(tools.map(TOOL_FORMATS[model.toolFormat])),
    target,
    scale: target / TOOL_LIST_WEIGHT,
  };
}

export function fitTokenizers(
  texts: CountedText[],
  requests: ModelledRequest[],
): Record<string, Record<string, number>> {
  const claude = TOKENIZERS.map(({ id, field }) => {
    const counted = texts.map((row) => ({ features: featuresOf(row.text), target: row[field], scale: row[field] }));
    const own = requests.filter(({ model }) => model.tokenizer.id === id);
    const lists = own.filter(({ row }) => row.isToolList).map(toolListSample);
    const billed = id === 'claude-to-4.6' ? proseSamples(own) : lists;
    const prior = { ...PRIOR, ...(lists.length > 0 && FOR_TOOL_LISTS) };
    const size = Object.keys(prior).length;
    const samples = [...counted, ...billed].map((sample) => ({ ...sample, features: sample.features.slice(0, size) }));
    const weights = fitWeights(samples, Object.values(prior), PULL);
    return [id, Object.fromEntries(weights.map((weight, index) => [NAMES[index], Number(weight.toFixed(3))]))] as const;
  });
  return { ...Object.fromEntries(claude), gemini: GEMINI };
}
