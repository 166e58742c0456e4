/** How calls that need nothing from each other share a turn: chained in a shell, in one script, or side by side. */
import { sum } from '../../base/lists.js';
import type { Call, ServerDefinitions } from '../../recording/call.js';
import type { Pairing } from '../../spec/catalog/catalog.js';
import { textContent, textOf } from '../../wire/message.js';
import { type Exchange, hostedCall, runningScript } from './hosted-call.js';
import { shorten } from './limits.js';

/** The exchanges of one request to the model. */
export type Turn = Exchange[];

export function callsByTurn(calls: Call[]): Call[][] {
  const turns: Call[][] = [];
  for (const call of calls) {
    const open = call.sharesTurn && turns.at(-1);
    if (open) open.push(call);
    else turns.push([call]);
  }
  return turns;
}

/** One line for two commands. A command that is meant to fail would end the chain. */
function chained(first: Call, second: Call): Call | undefined {
  if (first.request.type !== 'shell' || second.request.type !== 'shell') return undefined;
  if (first.isError || second.isError) return undefined;
  if ([first, second].some(({ reply }) => reply.some(({ type }) => type !== 'text'))) return undefined;
  const request = { type: 'shell', command: `${first.request.command} && ${second.request.command}` } as const;
  const both = (tokensOf: (masked: NonNullable<Call['masked']>) => number): number =>
    sum([first, second].map(({ masked }) => (masked ? tokensOf(masked) : 0)));
  const masked = {
    request: both((each) => each.request),
    reply: { other: both(({ reply }) => sum(Object.values(reply))) },
    structured: 0,
  };
  return { ...first, request, masked, reply: textContent(textOf(first.reply) + textOf(second.reply)) };
}

/** In code mode, one script makes both calls and prints both replies. */
function scripted(first: Exchange, second: Exchange, { host, model }: Pairing): Exchange | undefined {
  if (!host.code || first.script === undefined || second.script === undefined) return undefined;
  const content = [...first.result.content, ...second.result.content];
  if (first.shortened || second.shortened || shorten(textOf(content), host.limits.tool, model)) return undefined;
  const unseen = (key: 'request' | 'reply'): number => (first.unseen?.[key] ?? 0) + (second.unseen?.[key] ?? 0);
  return {
    ...first,
    ...runningScript(host.code, `${first.script}\n${second.script}`),
    result: { content, isError: first.result.isError ?? second.result.isError },
    unseen: { request: unseen('request'), reply: unseen('reply') },
    lostImages: [first, second].some(({ lostImages }) => lostImages),
  };
}

function joined<T>(items: T[], join: (first: T, second: T) => T | undefined): T[] {
  return items.reduce<T[]>((all, item) => {
    const both = all.length > 0 ? join(all.at(-1) as T, item) : undefined;
    return both ? [...all.slice(0, -1), both] : [...all, item];
  }, []);
}

/** Calls are never joined into a reply that the host would cut. */
export function hostedTurns(calls: Call[], server: ServerDefinitions, pairing: Pairing): Turn[] {
  const hosted = (call: Call): Exchange => hostedCall(call, server, pairing);
  const { calling } = pairing.host;
  return callsByTurn(calls).flatMap((turn) => {
    const exchanges = joined(turn, (first, second) => {
      const both = chained(first, second);
      return both && !hosted(both).shortened ? both : undefined;
    }).map(hosted);
    // A loop that reads calls from the model's text takes one in each turn.
    if (calling === 'prompt') return exchanges.map((exchange) => [exchange]);
    return [joined(exchanges, (first, second) => scripted(first, second, pairing))];
  });
}
