/** A round's count, divided among its steps and tools, with the text of each so that a change can be shown. */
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
import { pictureTokens, upfrontByTool, upfrontTokens } from './trial.js';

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
type CountedText = { key: string; tokens: number; lines: () => Line[] };

function textsOf(pieces: CountedText[]): Texts {
  const counted = pieces.filter(({ tokens }) => tokens !== 0);
  const recordOf = (own: CountedText[]): TextRecord => {
    const lines = lazy(() => own.flatMap((piece) => piece.lines()));
    return {
      tokens: sum(own.map(({ tokens }) => tokens)),
      get lines() {
        return lines();
      },
    };
  };
  return Object.fromEntries([...groupBy(counted, ({ key }) => key)].map(([key, own]) => [key, recordOf(own)]));
}

/** What a round is counted from. */
export interface CountedTrial {
  trial: Trial;
  costs: CallCost[];
  syntax: ReplySyntax;
  steadier: Steadier;
}

/** `steady` counts each random value as a typical one, and `exact` as it is. */
export type Basis = 'exact' | 'steady';

function shownLines(lines: Line[], steadier: Steadier, isPage?: boolean): Line[] {
  return lines.map(({ text, field }) => ({
    text: steadier.shown(text, isPage),
    field: field && steadier.shown(field),
  }));
}

function textLines(text: string, steadier: Steadier, isPage?: boolean): Line[] {
  return shownLines(linesOf(steadier.plain(text), text), steadier, isPage);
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

function callPieces(call: Call, cost: CallCost, { syntax, steadier }: CountedTrial, basis: Basis): CountedText[] {
  const piece = (part: string, tokens: number, texts: string[], more: Line[] = []): CountedText => {
    const isPage = part === 'snapshot';
    const correction = (): number =>
      (call.masked?.correction?.[part] ?? 0) + sum(texts.map((text) => steadier.correction(text, isPage)));
    return {
      key: `${call.step + 1} ${part}`,
      tokens: basis === 'steady' ? tokens + correction() : tokens,
      lines: () => [
        ...more,
        ...texts.flatMap((text) => textLines(isPage ? withoutRefs(text, syntax.page) : text, steadier, isPage)),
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

function upfrontPieces(upfront: Upfront, steadier: Steadier, basis: Basis): CountedText[] {
  const { tools = [], details = [], instructions } = upfront;
  const shares = basis === 'exact' ? upfrontByTool(upfront) : undefined;
  const piece = (key: string, text: string, lines: () => Line[]): CountedText => ({
    key,
    tokens: shares?.[key] ?? countTokens(text) + steadier.correction(text),
    lines,
  });
  const json = (key: string, value: object): CountedText =>
    piece(key, JSON.stringify(value), () => shownLines(jsonLines(JSON.parse(JSON.stringify(value))), steadier));
  return [
    // A blank description is left out, so that its loss is noticed.
    ...tools.map((tool) =>
      json(tool.name, { ...tool, description: tool.description?.trim() ? tool.description : undefined }),
    ),
    piece(INSTRUCTIONS, instructions, () => textLines(instructions, steadier)),
    ...details.flatMap(({ name, outputSchema }) => (outputSchema ? [json(name + OUTPUT_SCHEMA, outputSchema)] : [])),
  ];
}

export function countsOf(round: CountedTrial, basis: Basis): Counts {
  const { trial, costs, steadier } = round;
  const { upfront } = trial;
  const calls = costs.map((cost, index) => {
    const call = trial.calls[index] as Call;
    const pieces = callPieces(call, cost, round, basis);
    const [request = 0, structured = 0, ...content] = pieces.map(({ tokens }) => tokens);
    return { pieces, tokens: request + Math.max(sum(content), structured + pictureTokens(call.reply)) };
  });
  const definitions = [JSON.stringify(upfront.tools ?? []), upfront.instructions];
  const correction = (): number =>
    (upfront.maskedCorrection ?? 0) + sum(definitions.map((text) => steadier.correction(text)));
  const binary = trial.calls.flatMap(({ reply }) => reply).map((item) => (item.type === 'binary' ? item.bytes : 0));
  return {
    upfrontTokens: upfrontTokens(upfront) + (basis === 'steady' ? correction() : 0),
    taskTokens: sum(calls.map(({ tokens }) => tokens)),
    tools: textsOf(upfrontPieces(upfront, steadier, basis)),
    steps: textsOf(calls.flatMap(({ pieces }) => pieces)),
    uncountedBytes: sum(binary) || undefined,
  };
}

export function totalOf({ upfrontTokens, taskTokens }: Pick<Counts, 'upfrontTokens' | 'taskTokens'>): number {
  return upfrontTokens + taskTokens;
}
