/** Fits the weights of the Claude text estimator. */
import { readRequest } from '../../src/analysis/billing/request.js';
import { pieceFeatures } from '../../src/analysis/billing/text.js';
import { piecesOf } from '../../src/analysis/tokens/pieces.js';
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
const NAMES = Object.keys(PRIOR);
const PULL = 0.1;

/** Claude's framing of plain messages up to 4.6, which the shortest billed requests show exactly. */
const PLAIN_FRAMING = { request: 4, message: 3 };
const SHORTEST_PROSE = 25;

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
    const each = texts.map(featuresOf);
    const features = NAMES.map((_, index) => each.reduce((sum, counts) => sum + (counts[index] ?? 0), 0));
    // Requests that begin alike are variants of one text, and count once.
    samples.set(texts.join('').slice(0, 30), { features, target, scale: target });
  }
  return [...samples.values()];
}

export function fitTokenizers(
  texts: CountedText[],
  requests: ModelledRequest[],
): Record<string, Record<string, number>> {
  return Object.fromEntries(
    TOKENIZERS.map(({ id, field }) => {
      const counted = texts.map((row) => ({ features: featuresOf(row.text), target: row[field], scale: row[field] }));
      const billed = requests.filter(({ model }) => id === 'claude-to-4.6' && model.tokenizer.id === id);
      const weights = fitWeights([...counted, ...proseSamples(billed)], Object.values(PRIOR), PULL);
      return [id, Object.fromEntries(NAMES.map((name, index) => [name, Number(weights[index]?.toFixed(3))]))];
    }),
  );
}
