/** Measures every server of a config. Its result is what `inspect --json` prints. */

import { sum } from '../base/lists.js';
import type { Upfront } from '../recording/call.js';
import type { ListedServer, Unmeasured } from '../spec/client-config/server.js';
import type { billerFor, ServerPart, UpfrontBill } from './billing/upfront.js';
import { INSTRUCTIONS, outputSchemaTokens, upfrontByTool, upfrontTokens } from './tokens/trial.js';

export interface Priced {
  /** Reference tokens, as `upfront` in a summary. */
  tokens: number;
  bills: UpfrontBill[];
}

export interface Measured extends Priced {
  name: string;
  status: 'measured';
  notes: string[];
  /** Largest first. */
  tools: (Priced & { name: string; outputSchemaTokens: number })[];
  /** Reference tokens of the output schemas, which only some hosts show. They are not in `tokens`. */
  outputSchemaTokens: number;
  instructions: Priced;
}

export interface Inspection extends Priced {
  format: 1;
  /** In the config's order. */
  servers: (Measured | Unmeasured)[];
}

function measure({ name, notes, masks, upfront }: ListedServer, billers: ReturnType<typeof billerFor>[]): Measured {
  const definitions = (part: Partial<Upfront>): ServerPart[] => [
    { server: name, toolCount: upfront.tools?.length, upfront: { ...upfront, tools: [], instructions: '', ...part } },
  ];
  const [shares, schemas] = [upfrontByTool(upfront), outputSchemaTokens(upfront)];
  const share = (key: string, part: Partial<Upfront>): Priced => ({
    tokens: shares[key] ?? 0,
    bills: billers.map((bill) => bill(definitions(part), definitions({}))),
  });
  const { tools: all = [], instructions } = upfront;
  const tools = [...new Set(all.map((tool) => tool.name))].map((tool) => ({
    name: masks.name(tool),
    ...share(tool, { tools: all.filter((each) => each.name === tool) }),
    outputSchemaTokens: schemas.get(tool) ?? 0,
  }));
  return {
    name,
    status: 'measured',
    notes,
    tokens: upfrontTokens(upfront),
    bills: billers.map((bill) => bill(definitions(upfront))),
    tools: tools.sort((a, b) => b.tokens - a.tokens),
    outputSchemaTokens: sum([...schemas.values()]),
    instructions: share(INSTRUCTIONS, { instructions }),
  };
}

export function inspectionOf(
  answers: (ListedServer | Unmeasured)[],
  billers: ReturnType<typeof billerFor>[],
): Inspection {
  const all = answers.flatMap((answer) =>
    'status' in answer ? [] : [{ server: answer.name, upfront: answer.upfront }],
  );
  return {
    format: 1,
    tokens: sum(all.map(({ upfront }) => upfrontTokens(upfront))),
    bills: billers.map((bill) => bill(all)),
    servers: answers.map((answer) => ('status' in answer ? answer : measure(answer, billers))),
  };
}
