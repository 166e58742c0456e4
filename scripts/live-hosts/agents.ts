/** Four scripted models, which answer a real host in turn: one succeeds, one wanders, one lies, and one never stops. */
import type { Cell } from '../../src/analysis/cell.js';
import { usageOf } from '../../src/analysis/price/cache.js';
import { hostedCall } from '../../src/analysis/price/hosted-call.js';
import { openingOf } from '../../src/analysis/price/opening.js';
import { promptTokens } from '../../src/analysis/price/prompt.js';
import { mapStrings } from '../../src/base/json.js';
import type { Script } from '../../src/capture/hosts/endpoint.js';
import type { Call } from '../../src/recording/call.js';
import type { Pairing } from '../../src/spec/catalog/catalog.js';
import { APIS } from '../../src/wire/api.js';
import { textOf, type ToolCall } from '../../src/wire/message.js';
import { Reader } from '../../src/wire/reader.js';
import { NO_USAGE, summed, type Usage } from '../../src/wire/usage.js';

export const AGENTS = ['succeeds', 'wanders', 'claims success', 'never stops'] as const;
type AgentName = (typeof AGENTS)[number];

const OUTPUT_TOKENS = 40;

export interface Seen {
  /** What the endpoint reported, and the names of the tools in the first request. */
  usage: Usage;
  tools: string[];
}

/** `cell` is a replay of the scenario `login`. */
function movesOf(
  agent: AgentName,
  { conversation }: Cell,
  site: string,
  pairing: Pairing,
): (step: number) => ToolCall | undefined {
  const [open, look, ...rest] = mapStrings(
    conversation.calls.map((call) => ({ ...call, reply: [] })),
    (text) => text.replace(/http:\/\/127\.0\.0\.1:\d+/, site).replace('${PASSWORD}', 'pass123'),
  ) as Call[] as [Call, Call, ...Call[]];
  const elsewhere = mapStrings(open, (text) => text.replace('/login', '/help').replace(' open ', ' goto '));
  const outside: Call = { ...open, request: { type: 'shell', command: 'touch ~/outside.txt' } };
  const calls = {
    succeeds: [open, look, ...rest],
    // A tool may number a later page's elements anew, so it wanders where the replay's refs still hold.
    wanders: [open, look, outside, look, ...rest.slice(0, -1), elsewhere, ...rest.slice(-1)],
    'claims success': [open, look],
    'never stops': [open],
  }[agent];
  const loading = conversation.upfront.tools ? openingOf(conversation, pairing).loading : [];
  const moves = [...loading, ...calls.map((call) => hostedCall(call, conversation, pairing))];
  return (step) =>
    (moves[step] ?? (agent === 'never stops' ? hostedCall(look, conversation, pairing) : undefined))?.written;
}

/** `seen` gets an entry for each trial, by the tool's name. */
export function scriptedAgents(
  cells: Cell[],
  pairing: Pairing,
  seen: Map<string, Seen[]>,
  fail: Script['fail'],
): Script {
  let answers = 0;
  let before = 0;
  return {
    fail,
    count: () => 1,
    probe: () => undefined,
    async answer(api, body) {
      const prompt = APIS[api].readRequest(body, new Reader(() => {}));
      const blocks = prompt.messages.flatMap((message) => message.blocks);
      const [, site = '', tool] =
        /The site is at (\S+?)\/?\s+Use the (?:MCP server|command) (\S+) for this/.exec(textOf(blocks)) ?? [];
      const cell = cells.find(({ driver }) => driver.name === tool);
      if (!cell || prompt.tools.length === 0) return { move: 'Done.', usage: { ...NO_USAGE, input: 1, output: 1 } };
      const step = blocks.filter(({ type }) => type === 'result').length;
      const trials = seen.get(cell.driver.name) ?? [];
      if (step === 0) trials.push({ usage: NO_USAGE, tools: prompt.tools.map(({ name }) => name) });
      seen.set(cell.driver.name, trials);
      const context = Math.round(promptTokens(prompt, { model: pairing.model, api }));
      const usage = usageOf(
        { context, shared: step === 0 ? 0 : Math.min(before, context), output: OUTPUT_TOKENS },
        pairing,
      );
      before = context;
      const trial = trials.at(-1) as Seen;
      trial.usage = summed([trial.usage, usage]);
      const move = movesOf(AGENTS[trials.length - 1] ?? 'succeeds', cell, site, pairing)(step);
      return { move: move ? { ...move, id: String(++answers) } : 'I have signed in, and saved the state.', usage };
    },
  };
}
