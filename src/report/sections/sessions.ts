/** Which tools cost the most over many imported sessions. */
import type { Analysis } from '../../analysis/analyse.js';
import type { Total } from '../../analysis/price/agents/sessions.js';
import { counted, dollars, isPriced, percent, whole } from '../../base/numbers.js';
import { excerpt } from '../../base/text.js';
import { type Block, table } from '../document.js';
import { figures } from './agent-run.js';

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
