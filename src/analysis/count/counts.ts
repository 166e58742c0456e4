/** A round's exact count, divided among its steps and tools, with the text of each so that a change can be shown. */
import { groupBy, lazy, sum } from '../../base/lists.js';
import { limitMatching } from '../../base/pattern.js';
import { type Call, CONTENT_PARTS, INSTRUCTIONS, requestText, type Upfront } from '../../recording/call.js';
import type { Trial } from '../../recording/format.js';
import type { CallCost } from '../../recording/meter.js';
import { nodeReader } from '../../recording/reply/page.js';
import { segmentsOf } from '../../recording/reply/parts.js';
import type { PageSyntax, ReplySyntax } from '../../recording/reply/syntax.js';
import { jsonLines, type Line, linesOf } from './lines.js';
import type { Steadier } from './steady.js';
import type { TextRecord } from './text-record.js';
import { countTokens } from './text.js';
import { pictureTokens, upfrontTokens } from './trial.js';
import { groupsOf, type ValueGroup, type Values, varyingIn } from './value-groups.js';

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
  /** The characters and the tokens that masking took out of the up-front text. */
  upfrontSecrets?: ValueGroup;
  /** The size of content that has no price in tokens. */
  uncountedBytes?: number;
}

/** One tool's definition, or one part of one call. */
interface Piece {
  key: string;
  tokens: number;
  texts: string[];
  /** The characters and the tokens that masking took out of the texts. */
  secrets?: ValueGroup;
  /** Splitting a long reply into lines is slow, and only a diff needs them. */
  lines: () => Line[];
}

/** All of a round's text, by the keys of `Counts`. */
export interface Pieces extends Record<'tools' | 'steps', Map<string, Piece[]>> {
  taskTokens: number;
  steadier: Steadier;
}

/** What a round is counted from. */
export interface CountedTrial {
  trial: Trial;
  costs: CallCost[];
  syntax: ReplySyntax;
  steadier: Steadier;
}

function steadyLines(lines: Line[], steadier: Steadier): Line[] {
  return lines.map(({ text, field }) => ({
    text: steadier.steady(text),
    seen: steadier.withoutPlaces(text),
    field: field && steadier.steady(field),
  }));
}

function textLines(text: string, steadier: Steadier): Line[] {
  return steadyLines(linesOf(steadier.plain(text), text), steadier);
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

function secretsOf(length = 0, tokens = 0): ValueGroup | undefined {
  return length > 0 ? [length, tokens] : undefined;
}

function callPieces(call: Call, cost: CallCost, { syntax, steadier }: CountedTrial): Piece[] {
  const { masked } = call;
  const lost: Partial<Record<string, number>> = {
    ...masked?.reply,
    request: masked?.request,
    structured: masked?.structured,
  };
  const piece = (part: string, tokens: number, texts: string[], more: Line[] = []): Piece => ({
    key: `${call.step + 1} ${part}`,
    tokens,
    texts,
    secrets: secretsOf(masked?.characters?.[part], lost[part]),
    lines: () => [
      ...more,
      ...texts.flatMap((text) => textLines(part === 'snapshot' ? withoutRefs(text, syntax.page) : text, steadier)),
    ],
  });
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

function upfrontPieces({ tools = [], details = [], instructions }: Upfront, steadier: Steadier): Piece[] {
  const piece = (key: string, text: string, lines: () => Line[]): Piece => ({
    key,
    tokens: countTokens(text),
    texts: [text],
    lines,
  });
  const json = (key: string, value: object): Piece =>
    piece(key, JSON.stringify(value), () => steadyLines(jsonLines(JSON.parse(JSON.stringify(value))), steadier));
  return [
    // A blank description is left out, so that its loss is noticed.
    ...tools.map((tool) =>
      json(tool.name, { ...tool, description: tool.description?.trim() ? tool.description : undefined }),
    ),
    piece(INSTRUCTIONS, instructions, () => textLines(instructions, steadier)),
    ...details.flatMap(({ name, outputSchema }) => (outputSchema ? [json(name + OUTPUT_SCHEMA, outputSchema)] : [])),
  ];
}

export function piecesOf(round: CountedTrial): Pieces {
  const { trial, costs, steadier } = round;
  const calls = costs.map((cost, index) => {
    const call = trial.calls[index] as Call;
    const pieces = callPieces(call, cost, round);
    const [request = 0, structured = 0, ...content] = pieces.map(({ tokens }) => tokens);
    return { pieces, tokens: request + Math.max(sum(content), structured + pictureTokens(call.reply)) };
  });
  const byKey = (pieces: Piece[]): Map<string, Piece[]> =>
    groupBy(
      pieces.filter(({ tokens }) => tokens !== 0),
      ({ key }) => key,
    );
  return {
    tools: byKey(upfrontPieces(trial.upfront, steadier)),
    steps: byKey(calls.flatMap(({ pieces }) => pieces)),
    taskTokens: sum(calls.map(({ tokens }) => tokens)),
    steadier,
  };
}

function recordOf(list: 'tools' | 'steps', key: string, round: Pieces, otherRounds: Pieces[]): TextRecord {
  const textsIn = (pieces: Pieces): string[] => pieces[list].get(key)?.flatMap(({ texts }) => texts) ?? [];
  const valuesIn = (pieces: Pieces): Values => pieces.steadier.values(textsIn(pieces));
  const own = round[list].get(key) ?? [];
  const lost = (at: 0 | 1): number => sum(own.map(({ secrets }) => secrets?.[at] ?? 0));
  const secret = secretsOf(lost(0), lost(1));
  const lines = lazy(() => own.flatMap((piece) => piece.lines()));
  const evidence = lazy(() => ({
    ignored: sum(textsIn(round).map((text) => round.steadier.ignored(text))),
    values: { ...groupsOf(valuesIn(round)), ...(secret && { secret }) },
    varying: otherRounds.length > 0 ? varyingIn(valuesIn(round), otherRounds.map(valuesIn)) : undefined,
  }));
  return {
    tokens: sum(own.map(({ tokens }) => tokens)),
    get lines() {
      return lines();
    },
    get ignored() {
      return evidence().ignored;
    },
    get values() {
      return evidence().values;
    },
    get varying() {
      return evidence().varying;
    },
  };
}

/** `otherRounds` show which values vary. */
export function countsOf({ upfront, calls }: Trial, round: Pieces, otherRounds: Pieces[]): Counts {
  const textsOf = (list: 'tools' | 'steps'): Texts =>
    Object.fromEntries([...round[list].keys()].map((key) => [key, recordOf(list, key, round, otherRounds)]));
  const binary = calls.flatMap(({ reply }) => reply).map((item) => (item.type === 'binary' ? item.bytes : 0));
  return {
    upfrontTokens: upfrontTokens(upfront),
    taskTokens: round.taskTokens,
    tools: textsOf('tools'),
    steps: textsOf('steps'),
    upfrontSecrets: secretsOf(upfront.maskedCharacters, upfront.masked),
    uncountedBytes: sum(binary) || undefined,
  };
}

export function totalOf({ upfrontTokens, taskTokens }: Pick<Counts, 'upfrontTokens' | 'taskTokens'>): number {
  return upfrontTokens + taskTokens;
}
