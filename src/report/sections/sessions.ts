/** Which tools cost the most over many imported sessions. */
import type { Analysis } from '../../analysis/analyse.js';
import type { Total } from '../../analysis/price/agents/sessions.js';
import { counted, dollars, isPriced, percent, whole } from '../../base/numbers.js';
import { excerpt } from '../../base/text.js';
import { type Block, table } from '../document.js';
import { callText, figures } from './agent-run.js';

const MOST_REPLIES = 10;

/** Each session knows its own ten, so the ten of all are among them. */
export function costliestReplies({ sessions, agents }: Analysis): Block[] {
  if (!sessions || sessions.count < 2) return [];
  const rows = agents
    .flatMap((cell) => cell.agent.spending.costliest.map((reply) => ({ cell, reply })))
    .filter(({ reply }) => reply.usd > 0)
    .sort((a, b) => b.reply.usd - a.reply.usd)
    .slice(0, MOST_REPLIES)
    .map(({ cell, reply }) => [callText(cell, reply.call), cell.scenario.name, ...figures(reply, sessions.usd)]);
  return table(['Most expensive replies of all', 'Session', 'Tokens', 'Cost', 'Share'], rows, 2);
}

export function sessionBlocks({ sessions }: Analysis, mostRows: number): Block[] {
  if (!sessions || sessions.count < 2) return [];
  const { usd, tools, servers } = sessions;
  const totalTable = (what: string, totals: Total[]): Block[] => {
    const rows = totals
      .slice(0, mostRows)
      .map((total) => [
        { code: excerpt(total.name, 60) },
        whole(total.sessions),
        whole(total.calls),
        ...figures(total, usd),
      ]);
    const which = totals.length > mostRows ? ` (${mostRows} of ${whole(totals.length)})` : '';
    return table([what + which, 'Sessions', 'Calls', 'Tokens', 'Cost', 'Share'], rows, 1);
  };
  return [
    ...totalTable('Server, program or skill', servers),
    { note: "A server's row includes its part of the first request, where the log holds that." },
    ...totalTable('Tool', tools),
  ];
}

export function sessionLead({ sessions }: Analysis): Block[] {
  if (!sessions) return [];
  const {
    count,
    usd,
    unpriced,
    servers: [top],
  } = sessions;
  const subject = counted(count, 'session');
  if (!isPriced(usd) || unpriced === count)
    return [{ paragraph: { strong: `${subject} ${count > 1 ? 'have' : 'has'} no listed price.` } }];
  const rest = unpriced > 0 ? ` The dollars leave out ${counted(unpriced, 'session')} with no listed price.` : '';
  const costliest =
    top && top.usd > 0
      ? ` The most expensive tool was ${excerpt(top.name, 60)}, at ${dollars(top.usd)} (${percent(top.usd / usd)}).`
      : '';
  return [
    {
      paragraph: [
        { strong: `${subject} cost ${sessions.atLeast ? 'at least ' : ''}${dollars(usd)} at list prices.` },
        rest + costliest,
      ],
    },
  ];
}
