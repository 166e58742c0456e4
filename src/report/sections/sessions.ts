/** Which tools cost the most over many imported sessions. */
import { sessionsOf, type Total } from '../../analysis/agents/sessions.js';
import type { Cell } from '../../analysis/cell.js';
import { counted, isPriced, whole } from '../../base/numbers.js';
import { excerpt } from '../../base/text.js';
import { type Block, table } from '../document.js';
import { cost, figures } from './agent-run.js';

export function sessionBlocks(cells: Cell[], mostRows: number): Block[] {
  const sessions = sessionsOf(cells);
  if (!sessions || sessions.count < 2) return [];
  const { count, usd, unpriced, tools, servers } = sessions;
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
  const rest = unpriced > 0 ? ` The dollars leave out ${counted(unpriced, 'session')} with no listed price.` : '';
  const total = isPriced(usd) ? `cost ${cost(usd)} at list prices.` : 'have no listed price.';
  return [
    {
      paragraph: [
        { strong: `${counted(count, 'session')} ${total}` },
        `${isPriced(usd) ? rest : ''} A server's row includes its part of the first request, where the log holds that.`,
      ],
    },
    ...totalTable('Server, program or skill', servers),
    ...totalTable('Tool', tools),
  ];
}
