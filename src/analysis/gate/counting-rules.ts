/** The two ways in which the gate counts a trial. A baseline is always compared by the rules that it was made with. */
import type { Call, Upfront } from '../../recording/call.js';
import type { ScenarioInfo, Trial } from '../../recording/format.js';
import type { ReplySyntax } from '../../recording/reply/syntax.js';
import { upfrontByTool } from '../tokens/trial.js';
import { withoutVolatile } from '../volatile.js';
import { jsonLines, type Line, linesOf } from './lines.js';
import { Steadier } from './steady.js';

export type RulesVersion = 1 | 2;

export interface CountingRules {
  /** What these rules see of a call. It is the same object when they see all of it. */
  call(call: Call): Call;
  upfront(upfront: Upfront): Upfront;
  /** Each tool's tokens, where they are not simply those of its own text. */
  shares?(upfront: Upfront): Record<string, number>;
  /** How many tokens to add to a text's exact count. */
  correction(text: string, isPage?: boolean): number;
  lines(text: string, isPage?: boolean): Line[];
  definitionLines(definition: object): Line[];
}

function plainLines(text: string): Line[] {
  return withoutVolatile(text)
    .split('\n')
    .flatMap((line) => (line.trim() ? [{ text: line }] : []));
}

/** Exact counts of a reply's text, and of the first list of tools. */
const FORMAT_1: CountingRules = {
  call: (call) =>
    call.structured || call.formerReply || call.masked
      ? {
          ...call,
          reply: call.formerReply ?? call.reply,
          structured: undefined,
          masked: call.masked && { ...call.masked, structured: 0, correction: undefined },
        }
      : call,
  upfront: (upfront) => ({
    ...upfront,
    tools: upfront.formerTools ?? upfront.tools,
    details: undefined,
    maskedCorrection: undefined,
  }),
  shares: upfrontByTool,
  correction: () => 0,
  lines: plainLines,
  definitionLines: (definition) =>
    plainLines(JSON.stringify(definition, null, 1)).flatMap(({ text }) =>
      /\w/.test(text) ? [{ text: text.trim() }] : [],
    ),
};

export function countingRules(
  version: RulesVersion,
  { volatile }: ScenarioInfo,
  { folders }: Trial,
  { incidental }: ReplySyntax,
): CountingRules {
  if (version === 1) return FORMAT_1;
  const steadier = new Steadier(volatile, folders, incidental);
  const shown = (lines: Line[], isPage?: boolean): Line[] =>
    lines.map(({ text, field }) => ({ text: steadier.shown(text, isPage), field: field && steadier.shown(field) }));
  return {
    call: (call) => call,
    upfront: (upfront) => upfront,
    correction: (text, isPage) => steadier.correction(text, isPage),
    lines: (text, isPage) => shown(linesOf(steadier.plain(text), text), isPage),
    definitionLines: (definition) => shown(jsonLines(JSON.parse(JSON.stringify(definition)))),
  };
}
