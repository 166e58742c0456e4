/** Claims 9 and 10: what Playwright MCP cost in 2025. */

import type { Cell } from '../../src/analysis/cell.js';
import { countTokens } from '../../src/analysis/count/text.js';
import { taskTokens } from '../../src/analysis/count/trial.js';
import { hostedTools } from '../../src/analysis/price/opening.js';
import { promptTokens } from '../../src/analysis/price/prompt.js';
import { sum } from '../../src/base/lists.js';
import { counted } from '../../src/base/numbers.js';
import type { ToolDefinition } from '../../src/wire/message.js';
import { inTokens, ratio, times, tokens } from './figures.js';
import { MCP, MCP_AFTER_RISE, MCP_BEFORE_RISE, MCP_OF_NOVEMBER, type Release, withEveryOption } from './runs.js';
import { atLeast, LEEWAY, MARGIN } from './threshold.js';
import type { Check, Claim } from './verdict.js';

const NOVEMBER = { past: MCP_OF_NOVEMBER, now: MCP.now };
const MODEL_OF_NOVEMBER = 'claude-sonnet-4-5';
const AS_MANY = atLeast(13_700 * (1 - MARGIN), tokens);

function asJson(indent: number, setUp = (release: Release): Release => release): Check['read'] {
  return (evidence, era) => {
    const tools = evidence.tools(setUp(NOVEMBER[era]));
    return inTokens(countTokens(JSON.stringify(tools, null, indent)), counted(tools.length, 'tool'));
  };
}

/** `group` shares the tools out among requests. Each request pays for the provider's preamble to tools. */
function onClaude(group: (tools: ToolDefinition[]) => ToolDefinition[][]): Check['read'] {
  return (evidence, era) => {
    const { catalog } = evidence.run('tool-lists');
    const model = catalog.model(MODEL_OF_NOVEMBER);
    const named = hostedTools(evidence.tools(NOVEMBER[era]), 'playwright', catalog.pairing('claude-code', model).host);
    const requests = group(named).map((tools) => promptTokens({ messages: [], tools }, { model, api: model.api }));
    return inTokens(sum(requests), 'an estimate');
  };
}

export const toolDefinitions: Claim = {
  number: 9,
  title: "MCP's tool definitions take 13,700",
  words: "Playwright MCP's tool definitions take up 13,700 tokens.",
  source: 'a blog post of November 2025 (about 0.0.41), second-hand',
  method: `Then is ${NOVEMBER.past.version}, and now is ${NOVEMBER.now.version}. We do not know how the post counted, so the conditions try several ways.`,
  parts: [{ what: 'Names, descriptions and schemas, as compact JSON', threshold: AS_MANY, read: asJson(0) }],
  conditions: [
    { what: 'As indented JSON', read: asJson(2) },
    { what: 'With every option', read: asJson(0, withEveryOption) },
    { what: `On ${MODEL_OF_NOVEMBER}, under Claude Code's names, in one request`, read: onClaude((tools) => [tools]) },
    {
      what: "The same, with each tool counted in a request of its own, which repeats the provider's preamble",
      read: onClaude((tools) => tools.map((tool) => [tool])),
    },
  ].map((condition) => ({ ...condition, threshold: AS_MANY })),
};

const AFTER_RISE = { past: MCP_AFTER_RISE, now: MCP.now };
const SIXFOLD = atLeast(6 / LEEWAY, times);

function rise(task: string, count = (cell: Cell): number => cell.tokens.total): Check['read'] {
  return (evidence, era) =>
    ratio(
      count(evidence.passed('upgrade', task, AFTER_RISE[era])),
      count(evidence.passed('upgrade', task, MCP_BEFORE_RISE)),
    );
}

const withoutUpfront = (cell: Cell): number => taskTokens(cell.tokens);

export const sixTimes: Claim = {
  number: 10,
  title: 'MCP 0.0.32 costs 6 times 0.0.30',
  words: 'The same task took 6 times the tokens on MCP 0.0.32 that it took on 0.0.30.',
  source: 'microsoft/playwright-mcp issue 889',
  method: `Then is ${AFTER_RISE.past.version} over ${MCP_BEFORE_RISE.version}, and now is ${AFTER_RISE.now.version} over ${MCP_BEFORE_RISE.version}. We do not have the reporter's task, so the verdict says whether the rise is general, not whether it happened to them. A maintainer's reply points to console messages, so the conditions try a page that logs.`,
  parts: [{ what: 'The checkout', threshold: SIXFOLD, read: rise('checkout') }],
  conditions: [
    { what: 'The checkout, without up-front text', read: rise('checkout', withoutUpfront) },
    { what: 'A page that logs 500 lines', read: rise('console-flood') },
    { what: 'A page that logs 500 lines, without up-front text', read: rise('console-flood', withoutUpfront) },
  ].map((condition) => ({ ...condition, threshold: SIXFOLD })),
};
