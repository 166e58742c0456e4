/** How the tools compare in tokens and time. */
import type { Comparison } from '../../analysis/choose/comparison.js';
import type { Speed, TimedTotals } from '../../analysis/choose/speed.js';
import type { TokenComparison, TokenOrder } from '../../analysis/choose/tokens.js';
import { counted, duration, listed, listedUpTo, percent, signed, whole } from '../../base/numbers.js';
import { type Block, type Inline, list } from '../document.js';

const MOST_NAMED = 12;

export const COLUMN_NAMES = {
  upfront: 'up-front text',
  requests: 'requests',
  replies: 'replies',
  files: 'files read',
  images: 'images',
};

function orderText({ fewest, more }: TokenOrder, scope: string, { tolerancePercent }: TokenComparison): Inline {
  if (more.length === 0) {
    return [
      { strong: `No difference in tokens ${scope}, beyond the tolerance of ${tolerancePercent}%:` },
      ` ${listed(fewest.map(({ label, tokens }) => `${whole(tokens)} for ${label}`))}.`,
    ];
  }
  const least = fewest[0]?.tokens ?? 0;
  const rest = more.map(({ label, tokens }) => `${percent(1 - least / tokens)} less than ${label} (${whole(tokens)})`);
  return [
    {
      strong: `${listed(fewest.map(({ label }) => label))} ${fewest.length > 1 ? 'use' : 'uses'} the fewest tokens ${scope}:`,
    },
    ` ${whole(least)}, which is ${listed(rest)}.`,
  ];
}

function gapText({ first, last, tokens, columns }: NonNullable<TokenComparison['gap']>): string {
  const shares = columns.map((each) => `${COLUMN_NAMES[each.column]} (${signed(each.tokens)})`);
  return `The ${whole(tokens)} more that ${last} uses than ${first} come from ${listed(shares)}.`;
}

function warmText(tools: TimedTotals[]): string {
  const times = tools.flatMap(({ label, warm }) => {
    const [low, high] = warm?.warm.interval ?? [];
    return warm && low !== undefined && high !== undefined
      ? `${duration(warm.warm.median)} (${duration(low)} to ${duration(high)}) for ${label}`
      : [];
  });
  return times.length > 0 ? ` One call that changes nothing took, with its 95% interval, ${listed(times)}.` : '';
}

function speedText({ verdict, tool, order, delay, isAlwaysFirst, roundsNeeded }: Speed): Inline {
  if (verdict === 'not-timed') return 'Latency was not measured, since trials ran side by side.';
  const [first, second] = order as [TimedTotals, TimedTotals];
  const each = (of: keyof TimedTotals['time']): string =>
    listed(order.map(({ label, time }) => `${duration(time[of].median)} for ${label}`));
  const figures = ` starting and all calls took ${each('total')}. The calls alone took ${each('latency')}.${warmText(order)}`;
  if (verdict === 'separate-runs') return [{ strong: 'Times come from separate runs, and are not compared:' }, figures];
  if (!delay?.interval) {
    const rounds = first.latencies.length;
    const caution = ` A verdict on whole tasks takes ${roundsNeeded} rounds, and this run had ${rounds}.`;
    const when = rounds > 1 ? 'in every round' : 'this time';
    return [{ strong: `${isAlwaysFirst ? first.label : 'No tool'} was the fastest ${when}:` }, figures + caution];
  }
  const [low, high] = delay.interval;
  const interval = ` The 95% interval of ${second.label}'s time minus ${first.label}'s is ${duration(low)} to ${duration(high)}.`;
  const lead = tool ? `${tool} is the fastest:` : 'No tool is clearly the fastest:';
  return [{ strong: lead }, figures + interval];
}

export function tokenFindings({ choices: [choice] }: Comparison): Block[] {
  if (!choice?.replayed.tokens) return [];
  const { leaders, tokens, speed } = choice.replayed;
  const { inAll, gap, withoutUpfront, without } = tokens;
  const labels = listed(leaders.map(({ label }) => label));
  const tasks = leaders[0]?.cells.map(({ scenario }) => scenario.name) ?? [];
  const scope = without && `without ${without.task}, which is ${percent(without.share)} of all these tokens`;
  return [
    {
      paragraph: `${choice.isMix ? 'Averaged by runsPerDay' : 'Summed'} over the ${counted(tasks.length, 'task')} that ${labels} passed (${listedUpTo(MOST_NAMED, tasks)}):`,
    },
    ...list([
      orderText(inAll, 'in all', tokens),
      ...(gap ? [gapText(gap)] : []),
      orderText(withoutUpfront, 'without the up-front text', tokens),
      ...(scope ? [orderText(without.order, scope, tokens)] : []),
      speedText(speed),
    ]),
  ];
}
