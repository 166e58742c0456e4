/** Measures every server of a config. Its result is what `inspect --json` prints. */

import { messageOf } from '../base/errors.js';
import { sum } from '../base/lists.js';
import { DEFAULT_TIMEOUT_SECONDS } from '../capture/connection/connection.js';
import { definitionsOf } from '../capture/definitions.js';
import type { Upfront } from '../recording/call.js';
import type { Server, Unmeasured } from '../spec/client-config/server.js';
import type { billerFor, Offer, UpfrontBill } from './billing/upfront.js';
import { INSTRUCTIONS, upfrontByTool, upfrontTokens } from './tokens/trial.js';

const AT_ONCE = 4;
const REASON_LENGTH = 2000;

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
  tools: (Priced & { name: string })[];
  instructions: Priced;
}

export interface Inspection extends Priced {
  format: 1;
  /** In the config's order. */
  servers: (Measured | Unmeasured)[];
}

export interface Inspector {
  billers: ReturnType<typeof billerFor>[];
  timeoutSeconds?: number;
  signal: AbortSignal;
}

function measure({ name, notes, masks }: Server, upfront: Upfront, { billers }: Inspector): Measured {
  const offer = (part: Partial<Upfront>): Offer[] => [
    { server: name, upfront: { tools: [], instructions: '', ...part } },
  ];
  const shares = upfrontByTool(upfront);
  const share = (key: string, part: Partial<Upfront>): Priced => ({
    tokens: shares[key] ?? 0,
    bills: billers.map((bill) => bill(offer(part), offer({}))),
  });
  const { tools: all = [], instructions } = upfront;
  const tools = [...new Set(all.map((tool) => tool.name))].map((tool) => ({
    name: masks.name(tool),
    ...share(tool, { tools: all.filter((each) => each.name === tool) }),
  }));
  return {
    name,
    status: 'measured',
    notes,
    tokens: upfrontTokens(upfront),
    bills: billers.map((bill) => bill(offer(upfront))),
    tools: tools.sort((a, b) => b.tokens - a.tokens),
    instructions: share(INSTRUCTIONS, { instructions }),
  };
}

async function ask(server: Server, { timeoutSeconds, signal }: Inspector): Promise<Upfront | Unmeasured> {
  const { name, notes, target, offers, masks } = server;
  try {
    const seconds = timeoutSeconds ?? server.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS;
    const { tools = [], instructions } = await definitionsOf(target, seconds * 1000, signal);
    return { tools: tools.filter((tool) => offers(tool.name)), instructions };
  } catch (error) {
    return { name, status: 'failed', reason: masks.message(messageOf(error)).slice(0, REASON_LENGTH), notes };
  }
}

export async function inspectServers(planned: (Server | Unmeasured)[], inspector: Inspector): Promise<Inspection> {
  const answers = new Map<Server, Upfront | Unmeasured>();
  const waiting = planned.filter((server) => 'target' in server).values();
  const work = async (): Promise<void> => {
    for (const server of waiting) if (!inspector.signal.aborted) answers.set(server, await ask(server, inspector));
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  inspector.signal.throwIfAborted();

  const offers: Offer[] = [];
  const servers = planned.map((server) => {
    if ('status' in server) return server;
    const answer = answers.get(server) as Upfront | Unmeasured;
    if ('status' in answer) return answer;
    offers.push({ server: server.name, upfront: answer });
    return measure(server, answer, inspector);
  });
  const tokens = sum(offers.map(({ upfront }) => upfrontTokens(upfront)));
  return { format: 1, tokens, bills: inspector.billers.map((bill) => bill(offers)), servers };
}
