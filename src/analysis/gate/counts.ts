/** The counts that the gate compares, for one round of a cell. */
import { getOrAdd, sum } from '../../base/lists.js';
import { limitMatching } from '../../base/pattern.js';
import { type Call, CONTENT_PARTS, requestText, type Upfront } from '../../recording/call.js';
import type { CallCost } from '../../recording/meter.js';
import { nodeReader } from '../../recording/reply/page.js';
import { segmentsOf } from '../../recording/reply/parts.js';
import type { PageSyntax, ReplySyntax } from '../../recording/reply/syntax.js';
import type { Cell, Round } from '../cell.js';
import { countTokens } from '../tokens/count.js';
import { callCost, INSTRUCTIONS, pictureTokens, upfrontTokens } from '../tokens/trial.js';
import { type CountingRules, countingRules, type RulesVersion } from './counting-rules.js';
import type { Line } from './lines.js';
import type { TextRecord } from './text-record.js';

/** Follows a tool's name, in the key of its output schema. */
export const OUTPUT_SCHEMA = ' (output schema)';

export type Texts = Record<string, TextRecord>;

export interface Counts {
  upfrontTokens: number;
  /** All the rest, with each reply in its larger form. */
  taskTokens: number;
  /** By tool, with the instructions and the output schemas. */
  tools: Texts;
  /** By step and part, as `2 snapshot`. The part `structured` is the whole of that form. */
  steps: Texts;
  /** The size of content that has no price in tokens. */
  uncountedBytes?: number;
}

/** Splitting a long reply into lines is slow, and only a diff needs them. */
type Piece = { key: string; tokens: number; lines: () => Line[] };

function textsOf(pieces: Piece[]): Texts {
  const byKey = new Map<string, Piece[]>();
  for (const piece of pieces) if (piece.tokens !== 0) getOrAdd(byKey, piece.key, () => []).push(piece);
  const recordOf = (own: Piece[]): TextRecord => {
    let lines: Line[] | undefined;
    return {
      tokens: sum(own.map(({ tokens }) => tokens)),
      get lines() {
        return (lines ??= own.flatMap((piece) => piece.lines()));
      },
    };
  };
  return Object.fromEntries([...byKey].map(([key, own]) => [key, recordOf(own)]));
}

/** One new element renumbers all after it, which would fill a diff with noise. */
function withoutRefs(text: string, page: PageSyntax | undefined): string {
  if (!page) return text;
  const readNode = nodeReader(page);
  const withoutRef = (line: string): string => {
    const ref = readNode(line)?.ref;
    // The same characters may also be in the node's name, so look for the place that holds the ref itself.
    for (let at = ref ? line.indexOf(ref) : -1; ref && at >= 0; at = line.indexOf(ref, at + 1)) {
      const hidden: string = `${line.slice(0, at)}…${line.slice(at + ref.length)}`;
      if (readNode(hidden)?.ref !== ref) return hidden;
    }
    return line;
  };
  return limitMatching(page.node, text, () => text.split('\n').map(withoutRef).join('\n'));
}

function callPieces(call: Call, cost: CallCost, syntax: ReplySyntax, rules: CountingRules): Piece[] {
  const piece = (part: string, tokens: number, texts: string[], more: Line[] = []): Piece => {
    const isPage = part === 'snapshot';
    return {
      key: `${call.step + 1} ${part}`,
      tokens:
        tokens + (call.masked?.correction?.[part] ?? 0) + sum(texts.map((text) => rules.correction(text, isPage))),
      lines: () => [
        ...more,
        ...texts.flatMap((text) => rules.lines(isPage ? withoutRefs(text, syntax.page) : text, isPage)),
      ],
    };
  };
  const segments = segmentsOf(call, syntax.parts);
  const pictures = call.reply.flatMap((item) =>
    item.type === 'image' ? [{ text: `a picture of ${item.width}×${item.height}` }] : [],
  );
  return [
    piece('request', cost.request, [requestText(call.request)]),
    piece('structured', cost.structured, [call.structured ?? '']),
    ...CONTENT_PARTS.map((part) => {
      const texts = segments.filter((segment) => segment.part === part).map(({ text }) => text);
      return piece(part, cost.parts[part], texts, part === 'image' ? pictures : []);
    }),
  ];
}

function upfrontPieces(upfront: Upfront, rules: CountingRules): Piece[] {
  const { tools = [], details = [], instructions } = upfront;
  const shares = rules.shares?.(upfront);
  const piece = (key: string, text: string, lines: () => Line[]): Piece => ({
    key,
    tokens: shares?.[key] ?? countTokens(text) + rules.correction(text),
    lines,
  });
  const json = (key: string, value: object): Piece =>
    piece(key, JSON.stringify(value), () => rules.definitionLines(value));
  return [
    // A blank description is left out, so that its loss is noticed.
    ...tools.map((tool) =>
      json(tool.name, { ...tool, description: tool.description?.trim() ? tool.description : undefined }),
    ),
    piece(INSTRUCTIONS, instructions, () => rules.lines(instructions)),
    ...details.flatMap(({ name, outputSchema }) => (outputSchema ? [json(name + OUTPUT_SCHEMA, outputSchema)] : [])),
  ];
}

function countRound({ trial, costs }: Round, { scenario, driver: { syntax } }: Cell, version: RulesVersion): Counts {
  const rules = countingRules(version, scenario, trial, syntax);
  const upfront = rules.upfront(trial.upfront);
  const calls = trial.calls.map((recorded, index) => {
    const call = rules.call(recorded);
    const pieces = callPieces(
      call,
      call === recorded ? (costs[index] as CallCost) : callCost(call, syntax),
      syntax,
      rules,
    );
    const [request = 0, structured = 0, ...content] = pieces.map(({ tokens }) => tokens);
    return { pieces, tokens: request + Math.max(sum(content), structured + pictureTokens(call.reply)) };
  });
  const definitions = [JSON.stringify(upfront.tools ?? []), upfront.instructions];
  const binary = trial.calls.flatMap(({ reply }) => reply).map((item) => (item.type === 'binary' ? item.bytes : 0));
  return {
    upfrontTokens:
      upfrontTokens(upfront) + (upfront.maskedCorrection ?? 0) + sum(definitions.map((text) => rules.correction(text))),
    taskTokens: sum(calls.map(({ tokens }) => tokens)),
    tools: textsOf(upfrontPieces(upfront, rules)),
    steps: textsOf(calls.flatMap(({ pieces }) => pieces)),
    uncountedBytes: sum(binary) || undefined,
  };
}

const counted = { 1: new WeakMap<Cell, Counts[]>(), 2: new WeakMap<Cell, Counts[]>() };

export function totalOf({ upfrontTokens, taskTokens }: Pick<Counts, 'upfrontTokens' | 'taskTokens'>): number {
  return upfrontTokens + taskTokens;
}

/** The rounds of a ranked cell that passed, cheapest first. */
export function roundCounts(cell: Cell, version: RulesVersion): Counts[] {
  const rounds =
    counted[version].get(cell) ??
    cell.rounds
      .filter(({ trial }) => trial.status === 'passed')
      .map((round) => countRound(round, cell, version))
      .sort((a, b) => totalOf(a) - totalOf(b));
  counted[version].set(cell, rounds);
  return rounds;
}

export function medianCounts(cell: Cell, version: RulesVersion): Counts {
  const rounds = roundCounts(cell, version);
  return rounds[(rounds.length - 1) >> 1] as Counts;
}
