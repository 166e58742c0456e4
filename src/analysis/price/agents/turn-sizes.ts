/** Our estimate of what each turn of a real run added to the history, in the model's own tokens. */

import { sum } from '../../../base/lists.js';
import type { AgentRun, Link, Turn, TurnSizes } from '../../../recording/agent-run.js';
import type { Call } from '../../../recording/call.js';
import { warnIf } from '../../../recording/warning.js';
import type { Catalog } from '../../../spec/catalog/catalog.js';
import { isContent, type MessageBlock, textOf } from '../../../wire/message.js';
import { contextOf } from '../../../wire/usage.js';
import { countTokens } from '../../count/text.js';
import { blockTokens, type Endpoint, messageTokens } from '../prompt.js';
import type { PricedModel } from '../rates.js';
import { expectedTokens } from '../text.js';
import { writtenTokens } from '../turns.js';
import { hiddenIn, ratiosByGrowth } from './by-length.js';
import { type OpeningSize, openingSizes } from './first-request.js';

export type SizedTurn = Pick<Turn, 'model' | 'subagent' | 'usage' | 'service' | 'cut' | 'repeated'> & TurnSizes;

export type SizedRun = Omit<AgentRun, 'models' | 'turns' | 'firstRequest'> & {
  models: PricedModel[];
  turns: SizedTurn[];
  firstRequest?: OpeningSize[];
};

const BLANK_CALL: MessageBlock = { type: 'call', name: '', args: {} };

function blocksOf({ added = [] }: Turn, role?: string): MessageBlock[] {
  return added.flatMap((message) => (message.role === (role ?? message.role) ? message.blocks : []));
}

/** The blocks of each call and its result. The prompt loop writes both as text, and makes one call in a turn. */
function exchangesIn(turn: Turn): { call: Link; request: MessageBlock[]; reply: MessageBlock[] }[] {
  const [calls = [], results = []] = ['call', 'result'].map((wanted) =>
    blocksOf(turn).filter(({ type }) => type === wanted),
  );
  return (turn.results ?? []).map((call, index) =>
    results.length > 0
      ? { call, request: calls.slice(index, index + 1), reply: results.slice(index, index + 1) }
      : { call, request: blocksOf(turn, 'assistant'), reply: blocksOf(turn, 'user') },
  );
}

/** A provider charges more for the second call of a message than for the first. */
function parallelTokens(index: number, endpoint: Endpoint): number {
  const framing = (calls: number): number =>
    messageTokens({ role: 'assistant', blocks: Array.from({ length: calls }, () => BLANK_CALL) }, endpoint);
  const earlier = Math.min(index, 2);
  return framing(earlier + 1) - framing(earlier) - blockTokens(BLANK_CALL, endpoint);
}

/** The model's tokens for each reference token, over the text that was kept. */
function tokenRatio(turns: Turn[], { model }: Endpoint): number {
  const blocks = turns.flatMap((turn) => blocksOf(turn));
  const texts = blocks.map((block) => textOf(block.type === 'result' ? block.content : [block].filter(isContent)));
  return sum(texts.map((text) => expectedTokens(text, model))) / sum(texts.map(countTokens)) || 1;
}

/** A script's calls share its text evenly, and what it printed by the length of their replies. */
function divided(link: Link, request: number, reply: number): TurnSizes['calls'] {
  if (typeof link === 'number') return [{ call: link, request, reply }];
  const length = sum(link.map(({ characters }) => characters + 1));
  return link.map(({ call, characters }) => ({
    call,
    request: request / link.length,
    reply: (reply * (characters + 1)) / length,
  }));
}

/** `calls` are the trial's, for the tokens that masking took out. `ratio` scales the counts of text that was not kept. */
export function sizesOf(turn: Turn, endpoint: Endpoint, calls: Call[] = [], ratio = 1): TurnSizes {
  if (turn.estimate) return turn.estimate;
  const tokens = (blocks: MessageBlock[]): number => sum(blocks.map((block) => blockTokens(block, endpoint)));
  const whole = (value: number): number => Math.max(0, Math.round(value));
  const exchanges = exchangesIn(turn);
  const kept = exchanges.map(({ call, request, reply }) => {
    const { request: lostInRequest = 0, reply: lostInReply = {} } =
      (typeof call === 'number' && calls[call]?.masked) || {};
    return { call, request: tokens(request) + lostInRequest, reply: tokens(reply) + sum(Object.values(lostInReply)) };
  });
  const counted = (turn.counted?.calls ?? []).map(({ call, request, reply }) => ({
    call,
    request: request * ratio + tokens([BLANK_CALL]),
    reply: reply * ratio,
  }));
  const inExchanges = new Set(exchanges.flatMap(({ request, reply }) => [...request, ...reply]));
  const prose = tokens(blocksOf(turn).filter((block) => !inExchanges.has(block))) + (turn.counted?.text ?? 0) * ratio;
  // The output count holds the thinking that the transcript hides. Text that was only counted cannot be taken from it.
  const visible = (): number => sum(blocksOf(turn, 'assistant').map((block) => writtenTokens(block, endpoint)));
  const hidden = turn.hiddenThinking && !turn.counted ? whole(turn.usage.output - visible()) : 0;
  return {
    text:
      hidden +
      whole(2 * messageTokens({ role: 'user', blocks: [] }, endpoint)) +
      whole(prose) +
      (turn.reasoningTokens ?? 0),
    calls: [...kept, ...counted]
      .flatMap(({ call, request, reply }, index) =>
        divided(call, whole(request) + whole(parallelTokens(index, endpoint)), reply),
      )
      .map(({ call, request, reply }) => ({ call, request: whole(request), reply: whole(reply) })),
  };
}

export function addedTokens({ text, calls }: TurnSizes): number {
  return text + sum(calls.map(({ request, reply }) => request + reply));
}

/** The definitions that a search loaded are the growth that nothing else explains. */
function addLoadedDefinitions(turns: SizedTurn[], recorded: Turn[]): void {
  const next = new Map<number | undefined, SizedTurn>();
  for (let index = turns.length - 1; index >= 0; index--) {
    const turn = turns[index] as SizedTurn;
    const after = next.get(turn.subagent);
    const search = turn.calls.find(({ call }) => call === recorded[index]?.search);
    if (search && after && !after.cut && contextOf(turn.usage) > 0)
      search.reply += Math.max(0, contextOf(after.usage) - contextOf(turn.usage) - addedTokens(turn));
    next.set(turn.subagent, turn);
  }
}

/** A model that is not in the catalog is estimated as its host's usual model. */
export function sizedRun(run: AgentRun, calls: Call[], catalog: Catalog): SizedRun {
  const notes = [...run.notes];
  const endpoints = run.models.map(({ id }): Endpoint => {
    const model = catalog.knownModel(id) ?? catalog.model(catalog.usualModel(run.host));
    const message = `The model "${id}" is not in the catalog, so its tokens are estimated as those of ${model.id}.`;
    notes.push(
      ...warnIf(id !== 'unknown' && !catalog.knownModel(id) && !run.turns[0]?.estimate, 'unknown-model', message),
    );
    return { model, api: run.live?.api ?? model.api };
  });
  const endpointOf = ({ model }: Turn): Endpoint => endpoints[model] as Endpoint;
  const hidden = (turn: Turn): number => (run.byLength ? hiddenIn(turn) : 0);
  const ofModels = run.turns.some(({ counted }) => counted) ? endpoints.map((each) => tokenRatio(run.turns, each)) : [];
  const ratios = run.byLength
    ? ratiosByGrowth(run.turns, (turn) => addedTokens(sizesOf(turn, endpointOf(turn), calls, 0)) + hidden(turn))
    : run.turns.map(({ model }) => ofModels[model]);
  const turns = run.turns.map((turn, index) => {
    const { model, subagent, usage, service, cut, repeated } = turn;
    const sizes = sizesOf(turn, endpointOf(turn), calls, ratios[index]);
    return { model, subagent, usage, service, cut, repeated, text: sizes.text + hidden(turn), calls: sizes.calls };
  });
  addLoadedDefinitions(turns, run.turns);
  const first = turns.find(({ subagent, usage }) => !subagent && contextOf(usage) > 0);
  const firstRequest =
    first &&
    run.firstRequest &&
    openingSizes(run.firstRequest, contextOf(first.usage), endpoints[first.model] as Endpoint);
  const models = run.models.map((own) => ({ ...own, listed: catalog.knownModel(own.pricedAs ?? own.id)?.listed }));
  return { ...run, models, turns, firstRequest, notes };
}
