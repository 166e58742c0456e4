/** Live trials: how often the agent succeeded, at what cost, and how that compares with another tool and with the replay. */
import type { AgentCell, Analysis } from '../../analysis/analyse.js';
import type { Departure } from '../../analysis/price/agents/conduct.js';
import type { Mean } from '../../analysis/price/agents/intervals.js';
import type { LivePair } from '../../analysis/price/agents/paired.js';
import type { LiveCell } from '../../analysis/price/agents/trials.js';
import { groupBy, sum } from '../../base/lists.js';
import { counted, dollars, listed, signed, whole } from '../../base/numbers.js';
import { excerpt } from '../../base/text.js';
import { type Block, type Inline, list, type Span, table } from '../document.js';
import { nameOf } from './agent-run.js';

const HEAD = ['Run', 'Passed', 'Success rate', 'Turns', 'Cost', 'Cost for each success', 'Shortest path', 'Ratio'];
const LONGEST_CALL = 100;
const WIDEST_INTERVAL = 100;

function withInterval(value: Mean | undefined, show: (value: number) => string, between = '–'): string {
  if (!value) return '–';
  return value.interval
    ? `${show(value.mean)} (${value.interval.map((end) => show(end)).join(between)})`
    : show(value.mean);
}

/** A wider interval says only that the trials are too few. */
function withRatioInterval(value: Mean | undefined, show: (value: number) => string, between?: string): string {
  const [low = 1, high = 1] = value?.interval ?? [];
  return value && high > low * WIDEST_INTERVAL
    ? `${show(value.mean)} (too few trials)`
    : withInterval(value, show, between);
}

function times(ratio: number): string {
  return `${ratio.toFixed(2)}×`;
}

export function eachTrial(cells: AgentCell[]): Block[] {
  const rows = cells.flatMap((cell) =>
    cell.rounds.flatMap(({ trial, agent }) => {
      if (!agent?.run.live) return [];
      const { turns, peakContext, output, usd } = agent.bill;
      const figures = [turns, agent.calls, peakContext, output].map((count, at) =>
        count || at === 1 ? whole(count) : '–',
      );
      const cost = agent.isLow ? (usd > 0 ? `at least ${dollars(usd)}` : 'not known') : dollars(usd);
      return [[nameOf(cell), `${trial.round + 1}: ${trial.status.replace('-', ' ')}`, ...figures, cost]];
    }),
  );
  const head = ['Run', 'Trial', 'Turns', 'Calls', 'Peak context', 'Output', 'Cost'];
  return table(head, rows, 2);
}

function verdictText({ first, second, verdict, tool, trialsNeeded, pairs, lacksCost }: LivePair): Span[] {
  const other = tool === first ? second : first;
  if (verdict === 'cheaper') return [{ strong: `${tool} costs less for each success than ${other}.` }];
  if (verdict === 'succeeds-more') return [{ strong: `${tool} succeeds more often than ${other}.` }];
  if (verdict === 'same') return [{ strong: `${first} and ${second} cost about the same for each success.` }];
  const next = trialsNeeded
    ? [
        ` If more went like ${pairs > 1 ? 'these' : 'this one'}, about ${whole(trialsNeeded)} of each would: `,
        { code: `--trials ${trialsNeeded}` },
        '.',
      ]
    : [
        lacksCost
          ? ' Raise the limits, so that each trial ends by itself.'
          : ' Hundreds more like them would not either.',
      ];
  return [{ strong: `${counted(pairs, 'trial')} of each cannot tell ${first} from ${second}.` }, ...next];
}

/** The answer of a live run with several tools. */
export function liveLead({ livePairs }: Analysis): Block[] {
  const isOneTask = new Set(livePairs.map(({ scenario }) => scenario)).size === 1;
  return livePairs.map((pair) => {
    const { first, second, successRate, usd, ratio } = pair;
    const signedUsd = (amount: number): string => (amount < 0 ? '−' : '+') + dollars(Math.abs(amount));
    const differences = [
      `${withInterval(successRate, (rate) => signed(rate * 100), ' to ')} points of success`,
      ...(usd ? [`${withInterval(usd, signedUsd, ' to ')} for a trial`] : []),
      ...(ratio ? [`${withRatioInterval(ratio, times, ' to ')} the cost for each success`] : []),
    ];
    const gap = pair.lacksCost ? ' Costs are not compared, since that of a stopped trial is not known.' : '';
    const task = isOneTask ? [] : [`${pair.scenario}: `];
    return {
      paragraph: [...task, ...verdictText(pair), ` Paired with ${first}, ${second} has ${listed(differences)}.${gap}`],
    };
  });
}

function departureSpans({ after, did, replay, failed }: Departure): Span[] {
  const call = (text = ''): Span => ({ code: excerpt(text, LONGEST_CALL) });
  const when = after === 0 ? 'at the first action' : `after ${counted(after, 'action')}`;
  if (failed) return [` left the replay ${when}: `, call(did), ' failed.'];
  if (!did)
    return [
      ` stopped ${after === 0 ? 'before the first action' : when}, where the replay goes on with `,
      call(replay),
      '.',
    ];
  if (!replay) return [' went on after the end of the replay, with ', call(did), '.'];
  return [` left the replay ${when}, with `, call(did), ' in place of ', call(replay), '.'];
}

function conductOf({ cell, trials: { ratioToFloor: ratio, departures, style, trials } }: LiveCell): Inline[] {
  const who = { strong: `${nameOf(cell)}:` };
  const ofTurns = ratio?.turns
    ? `${times(ratio.turns)} the replay's turns and ${times(ratio.tokens)} its`
    : ratio && `${times(ratio.tokens)} the replay's`;
  const sentences = [
    ...(ratio ? [` each success took ${ofTurns} billed tokens.`] : []),
    ...(style ? [` The agent worked more like the style "${style}".`] : []),
    ...(departures && trials > 0
      ? [` ${trials - departures.length} of ${counted(trials, 'trial')} took the replay's actions.`]
      : []),
  ];
  const same = groupBy(departures ?? [], ({ trial: _trial, ...rest }) => JSON.stringify(rest));
  return [
    ...(sentences.length > 0 ? [[who, ...sentences]] : []),
    ...[...same.values()].map((own) => [
      who,
      ` ${own.length > 1 ? 'trials' : 'trial'} ${listed(own.map(({ trial }) => String(trial)))}`,
      ...departureSpans(own[0] as Departure),
    ]),
  ];
}

export function trialBlocks({ live }: Analysis): Block[] {
  if (live.length === 0) return [];
  const rows = live.map(
    ({ cell, trials: { trials, passed, successRate, turns, usd, perSuccess, atLeast, floor, ratioToFloor } }) => [
      nameOf(cell),
      `${passed} of ${trials}`,
      withInterval(successRate, (rate) => `${whole(rate * 100)}%`),
      withInterval(turns, (count) => count.toFixed(1)),
      withInterval(usd, dollars),
      (atLeast && perSuccess ? 'at least ' : '') + withRatioInterval(perSuccess, dollars),
      floor ? dollars(floor.usd) : '–',
      ratioToFloor?.usd ? times(ratioToFloor.usd) : '–',
    ],
  );
  const played = live.flatMap(({ cell }) => cell.rounds.flatMap(({ agent }) => agent ?? []));
  const spent =
    (played.some(({ isLow }) => isLow) ? 'at least ' : '') + dollars(sum(played.map(({ bill }) => bill.usd)));
  const who = new Set(
    live.map(
      ({ cell: { agent } }) =>
        `${agent?.bill.model} ${agent?.run.live?.inHost ? 'in' : 'at'} ${agent?.run.live?.endpoint}`,
    ),
  );
  return [
    { table: { head: HEAD, rows, textColumns: 1 } },
    {
      paragraph:
        `The answers came from ${listed([...who])}, and all trials cost ${spent}. Intervals are 95%. Turns and cost are means over the trials that ` +
        'passed; the cost for each success, and so the ratio, includes the failures.',
    },
    ...list(live.flatMap(conductOf)),
  ];
}
