/** A conversation's shortest path in one host: what the tool adds to the first request, and the size of each turn. */
import { getOrAdd, oncePerObject, sum } from '../../base/lists.js';
import { type Call, type Conversation, requestText } from '../../recording/call.js';
import type { Pairing } from '../../spec/catalog/catalog.js';
import type { LookUp } from '../../spec/catalog/host.js';
import type { Exchange } from './hosted-call.js';
import { hiddenTokens, needOf, pagesOf, searchIn } from './long-replies.js';
import { defersTools, type Opening, openingOf } from './opening.js';
import { hostedTurns, type Turn } from './shared-turns.js';
import { prefixTokens, type Size, turnSize } from './turns.js';

/** How a model in code mode may find a server's tools, from the shortest way to the longest. */
export const LOOK_UPS = ['needed', 'namesFirst', 'all'] as const satisfies LookUp[];

/** How the model calls the tool: by scripts, with every definition in view, or by finding its way as it goes. */
export type Approach = 'scripts' | 'definitions' | 'discovery';

export interface PathTurn extends Size {
  /** The replies that the host did not show whole, and of which the agent needs only a part. */
  shortened?: number;
  /** The tokens that the host kept from the model in those. */
  hidden?: number;
  /** It finds one text in such a reply. */
  isSearch?: boolean;
  /** It loads a skill, definitions or a guide. A session needs that once, and knows it by this name. */
  loads?: string;
}

export interface Path {
  approach: Approach;
  /** What the tool adds to every request, used or not. */
  listing: number;
  /** The part of that which comes before the host's prompt ends, and so is in a warm cache too. */
  warmListing: number;
  taskTokens: number;
  turns: PathTurn[];
  /** The agent has already done this task in the same session, and knows its way. */
  isRepeat?: boolean;
}

export interface HostedPaths {
  /** One for each look-up that gives another bill, with the shortest first. */
  byLookUp: Map<LookUp, Path>;
  /** All that the model is sent on the shortest of them. */
  exchanges: Exchange[];
}

const NO_OPENING: Opening = { instructions: '', tools: [], framing: 0, loading: [] };
export const LOADS_TOOL = 'the tool';

/** The size of the first request without its history, and what each call that added tools adds to that. */
function prefixOf(
  conversation: Conversation,
  pairing: Pairing,
): { prefix: number; growth: Map<Call | undefined, number> } {
  const { task, upfront, calls } = conversation;
  const arrivals = new Map(upfront.details?.map(({ name, afterCalls = 0 }) => [name, afterCalls]));
  const sizeAfter = (count: number): number => {
    const tools = upfront.tools?.filter(({ name }) => (arrivals.get(name) ?? 0) <= count);
    const listed = tools?.length === upfront.tools?.length ? upfront : { ...upfront, tools };
    return prefixTokens(openingOf({ ...conversation, upfront: listed }, pairing), task, pairing);
  };
  const toolCalls = calls.filter(({ request }) => request.type === 'tool');
  const counts = [...new Set(arrivals.values())].filter((count) => count > 0 && count <= toolCalls.length);
  const growth = new Map(counts.map((count) => [toolCalls[count - 1], sizeAfter(count) - sizeAfter(count - 1)]));
  return { prefix: sizeAfter(0) + (upfront.masked ?? 0), growth };
}

function approachIn({ upfront: { tools } }: Conversation, pairing: Pairing): Approach {
  const { calling, code } = pairing.host;
  if (calling === 'code' && (tools || code?.calls.shell)) return 'scripts';
  return tools && !defersTools(pairing, tools.length) ? 'definitions' : 'discovery';
}

/** The look-ups that give this conversation different bills. */
export function lookUpsFor(conversation: Conversation, pairing: Pairing): LookUp[] {
  const { calling, code } = pairing.host;
  const looksUp = calling === 'code' && conversation.upfront.tools && openingOf(conversation, pairing).loading[0];
  return looksUp ? LOOK_UPS.filter((each) => each !== 'all' || code?.lookUps.all) : ['needed'];
}

/** A turn, and those that follow from a reply in it that was too long. */
function withReads(turn: Turn, conversation: Conversation, pairing: Pairing): [PathTurn, ...PathTurn[]] {
  const own = { ...turnSize(turn, pairing), shortened: 0, hidden: 0 };
  const sizes = new Map<Exchange, Size>();
  const reads = turn.flatMap((exchange): PathTurn[] => {
    const { shortened } = exchange;
    if (!shortened) return [];
    const need = needOf(exchange, conversation);
    if (need === 'all')
      return pagesOf(shortened, conversation, pairing).map((page) =>
        getOrAdd(sizes, page, () => turnSize([page], pairing)),
      );
    own.shortened++;
    own.hidden += hiddenTokens(shortened, pairing.model);
    return need === 'text'
      ? [{ ...turnSize([searchIn(shortened, conversation, pairing)], pairing), isSearch: true }]
      : [];
  });
  return [own, ...reads];
}

const sizedOnce = oncePerObject<PathTurn[]>();

/** The turns that load what the conversation needs of its tool. */
export function loadingTurns(conversation: Conversation, pairing: Pairing, lookUp: LookUp): PathTurn[] {
  return openingOf(conversation, pairing, lookUp)
    .loading.flatMap((exchange) => {
      const turns = (): PathTurn[] => withReads([exchange], conversation, pairing);
      return exchange.shortened ? turns() : sizedOnce(exchange, pairing, turns);
    })
    .map((turn) => ({ ...turn, loads: LOADS_TOOL }));
}

export function pathsOf(conversation: Conversation, pairing: Pairing): HostedPaths {
  const { systemPromptTokens, skills } = pairing.host;
  const { prefix, growth } = prefixOf(conversation, pairing);
  const hosted = hostedTurns(conversation.calls, conversation, pairing);
  const turns = hosted.flatMap((turn) => {
    const [own, ...reads] = withReads(turn, conversation, pairing);
    const guide = turn.find(({ call }) => call?.verb === 'guide')?.call;
    const definitions = sum(turn.map(({ call }) => growth.get(call) ?? 0));
    return [{ ...own, definitions }, ...reads].map((each) => ({ ...each, loads: guide && requestText(guide.request) }));
  });
  const { tools, instructions, loading } = openingOf(conversation, pairing);
  // Definitions come first in a request, so a warm cache holds them too. So it does a skill in the system prompt.
  const leading = { ...NO_OPENING, tools, instructions: skills === 'upfront' ? instructions : '' };
  const bare = prefixTokens(NO_OPENING, conversation.task, pairing);
  const start = {
    approach: approachIn(conversation, pairing),
    listing: prefix - bare,
    warmListing: prefixTokens(leading, conversation.task, pairing) - bare,
    taskTokens: bare - systemPromptTokens,
  };
  const paths = lookUpsFor(conversation, pairing).map((lookUp): [LookUp, Path] => [
    lookUp,
    { ...start, turns: [...loadingTurns(conversation, pairing, lookUp), ...turns] },
  ]);
  return { byLookUp: new Map(paths), exchanges: [...loading, ...hosted.flat()] };
}

/** The tool's own text that is in the context at the end of the path. */
export function contextTokensOf({ listing, turns }: Path): number {
  return listing + sum(turns.map(({ history, definitions = 0 }) => history + definitions));
}

export function hasHiddenText({ turns }: Path): boolean {
  return turns.some(({ hidden }) => hidden);
}

/** The same path if the host showed every reply whole. A choice is made on this, so that a longer reply gains nothing. */
export function asIfShown(path: Path): Path {
  if (!hasHiddenText(path)) return path;
  return { ...path, turns: path.turns.map((turn) => ({ ...turn, history: turn.history + (turn.hidden ?? 0) })) };
}
