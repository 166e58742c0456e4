/** Many imported sessions together: which of the user's tools cost the most. Every field here is public, and stays. */

import { groupBy, sum } from '../../../base/lists.js';
import { isPriced, NO_PRICE, rounded } from '../../../base/numbers.js';
import { ownerKey } from '../../../recording/uses.js';
import type { Cell } from '../../cell.js';
import type { AgentRound } from './round.js';
import type { CostShare } from './spending.js';

export interface Total extends CostShare {
  name: string;
  sessions: number;
  calls: number;
}

export interface Sessions {
  count: number;
  /** A request that several of them have is counted once. */
  usd: number;
  /** The true total is higher, since a session or a file was not counted whole. */
  atLeast?: true;
  /** The sessions that have no listed price. Their calls and tokens are counted, and their dollars are not. */
  unpriced: number;
  tools: Total[];
  /** By MCP server, program or skill. A server also has its part of the first request, where the log holds that. */
  servers: Total[];
}

type SessionShare = CostShare & { name: string; calls: number; session: AgentRound };

/** The sum of the amounts that have a price. */
function pricedUsd(amounts: number[]): number {
  const priced = amounts.filter(isPriced);
  return priced.length > 0 ? rounded(sum(priced)) : NO_PRICE;
}

function totalsOf(entries: SessionShare[], keyOf: (name: string) => string): Total[] {
  const totals = [...groupBy(entries, ({ name }) => keyOf(name)).values()].map((group) => ({
    name: group[0]?.name ?? '',
    sessions: new Set(group.map(({ session }) => session)).size,
    calls: sum(group.map(({ calls }) => calls)),
    tokens: sum(group.map(({ tokens }) => tokens)),
    usd: pricedUsd(group.map(({ usd }) => usd)),
  }));
  return totals.sort((a, b) => (b.usd || 0) - (a.usd || 0) || b.tokens - a.tokens);
}

function ownedIn(session: AgentRound): SessionShare[] {
  const { tools, firstRequest = [] } = session.spending;
  const owners = new Map(session.run.owners?.map(({ tool, owner }) => [tool, owner]));
  const shares = [
    ...tools.map((share) => ({ ...share, name: owners.get(share.tool) })),
    ...firstRequest.filter(({ kind }) => kind === 'server').map((share) => ({ ...share, calls: 0 })),
  ];
  return shares.flatMap(({ name, ...share }) => (name ? { ...share, name, session } : []));
}

/** Undefined with no imported run. */
export function sessionsOf(cells: Cell[]): Sessions | undefined {
  const sessions = cells.flatMap(({ agent }) => (agent && !agent.run.live ? agent : []));
  if (sessions.length === 0) return undefined;
  const amounts = sessions.map(({ bill, repeatedUsd }) => bill.usd - repeatedUsd);
  const isLow = ({ isLow: own, bill, run }: AgentRound): boolean =>
    own || !isPriced(bill.usd) || run.notes.some(({ code }) => code === 'file-left-out');
  const tools = sessions.flatMap((session) =>
    session.spending.tools.map((share) => ({ ...share, name: share.tool, session })),
  );
  return {
    count: sessions.length,
    usd: pricedUsd(amounts),
    atLeast: sessions.some(isLow) || undefined,
    unpriced: amounts.filter((usd) => !isPriced(usd)).length,
    tools: totalsOf(tools, String),
    servers: totalsOf(sessions.flatMap(ownedIn), ownerKey),
  };
}
