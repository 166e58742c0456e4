/** The sentences of an answer that rests on what two tools add. Each is for one host. */
import type { Case, Unknown } from '../../analysis/choose/cases.js';
import type { Choice } from '../../analysis/choose/choose.js';
import type { Outcome, Pair } from '../../analysis/choose/pair.js';
import type { Totals } from '../../analysis/choose/totals.js';
import type { Volume } from '../../analysis/choose/volume.js';
import { sum } from '../../base/lists.js';
import { duration, listed, percent, whole } from '../../base/numbers.js';
import type { Span } from '../document.js';
import { savedIn } from './host-group.js';
import { tasksOf } from './left-out.js';
import { amountOf, periodOf } from './money.js';

type Standing<Name extends Pair['standing']> = Extract<Pair, { standing: Name }>;

const CAUSES: Record<Standing<'cheaper'>['cause'], string> = {
  'fewer-turns': 'it needs fewer turns',
  'less-upfront': 'the model reads less of its definitions or instructions',
  'less-text': 'its calls and replies are shorter',
  habits: 'of a habit that we assume',
  'hidden-text': 'it sends less text',
};

const HABITS = {
  scripts: 'an agent that must write scripts to call a tool makes several extra calls',
  other:
    'an agent that has every definition in view makes fewer extra calls. That may not hold against a tool that the model knows well',
};

export const UNKNOWN_NAMES: Record<Unknown, string> = {
  style: "your agent's style",
  setup: 'the size of your set-up',
  cache: 'your cache',
  'look-up': 'how the model looks tools up',
};

const LOOK_UPS = {
  needed: 'the model looks up only the tools that it needs',
  namesFirst: "the model lists the tools' names first",
  all: "the model prints all of a server's definitions",
};

function conditionOf({ style, start, lookUp }: Case, unknown: Unknown): string {
  if (unknown === 'style')
    return style === 'fluent' ? 'your agent chains calls and searches' : 'your agent makes one call a turn';
  if (unknown === 'setup')
    return `your first request is ${start.size === 'usual' ? 'about' : `as ${start.size} as`} ${whole(start.firstRequest)} tokens`;
  if (unknown === 'cache') return `your sessions start with ${start.warmth === 'cold' ? 'an empty' : 'a warm'} cache`;
  return lookUp ? LOOK_UPS[lookUp] : 'the model looks tools up in any of its ways';
}

function against(own: number, other: number, volume: Volume): Span[] {
  return [amountOf(own, volume), ' against ', amountOf(other, volume)];
}

function periodFor({ first }: Pair, { field }: Choice, volume: Volume): string {
  return periodOf(volume, { ...field, leaders: [first] });
}

/** The table has the forecasts, so the reader is told why these figures differ from it. */
function creditRemark(outcomes: Outcome[], volume: Volume): Span[] {
  const { forecasts } = outcomes.find(({ withoutCredit }) => withoutCredit)?.withoutCredit ?? {};
  if (!forecasts) return [];
  return [
    ' That gives no credit for text that the host saves to a file, cuts or compacts, so that a longer reply cannot win. With that credit, the forecast is ',
    ...against(...forecasts, volume),
    '.',
  ];
}

function leadSpans(pair: Pair, choice: Choice, volume: Volume): Span[] {
  const { usual, second } = pair;
  const when = usual.style === 'fluent' ? ` if ${conditionOf(usual, 'style')}` : '';
  return [...against(...usual.usd, volume), ` for ${second.label} ${periodFor(pair, choice, volume)}${when}`];
}

export function cheapest(choice: Choice, place: string, volume: Volume): Span[] {
  const pair = choice.pair as Standing<'cheaper'>;
  const { usual, cause, leastSaving } = pair;
  const least = percent(leastSaving);
  return [
    { strong: `In ${place}, use ${choice.tool}.` },
    ' It adds ',
    ...leadSpans(pair, choice, volume),
    `, which is ${savedIn(usual)} less${least === savedIn(usual) ? '' : `, and at least ${least} less in every case that we tried`}.`,
    ` That is mostly because ${CAUSES[cause]}${cause === 'habits' ? `: ${HABITS[pair.second.spend.approach === 'scripts' ? 'scripts' : 'other']}` : ''}.`,
    ...creditRemark([usual], volume),
  ];
}

/** How often the tasks run that a tool cannot do. */
function lackOf(label: string, { field, weightOf }: Choice): string {
  const { missed = [], cells = [] } = field.entrants.find((each) => each.label === label) ?? {};
  const lacking = missed.filter(({ scenario }) => field.leaders[0]?.cells.some((cell) => cell.scenario === scenario));
  const share = sum(lacking.map(weightOf)) / sum(cells.map(weightOf));
  return lacking.length > 0 ? `${tasksOf(lacking)} (${percent(share)} of the runs)` : '';
}

function lackRemarks(choice: Choice): string[] {
  return choice.candidates.flatMap((label) =>
    lackOf(label, choice) ? ` ${label} cannot do ${lackOf(label, choice)}.` : [],
  );
}

function othersRemark({ candidates, pair }: Choice): string[] {
  const others = candidates.filter((label) => label !== pair?.first.label && label !== pair?.second.label);
  return others.length > 0 ? [` ${listed(others)} ${others.length > 1 ? 'are' : 'is'} not ruled out either.`] : [];
}

export function ifTaskIsSpared(choice: Choice, place: string, volume: Volume): Span[] {
  const pair = choice.pair as Pair;
  const { first, second, usual } = pair;
  return [
    {
      strong: `In ${place}, use ${first.label} if you can do without ${lackOf(first.label, choice)}, and otherwise ${second.label}.`,
    },
    ` ${first.label} adds `,
    ...leadSpans(pair, choice, volume),
    '.',
    ...creditRemark([usual], volume),
    ...othersRemark(choice),
  ];
}

export function depending(choice: Choice, place: string, volume: Volume): Span[] {
  const pair = choice.pair as Standing<'depends'>;
  const { first, second, usual, turned, turnsOn } = pair;
  const conditions = (outcome: Outcome): string => listed(turnsOn.map((unknown) => conditionOf(outcome, unknown)));
  const [main = 'style'] = turnsOn;
  const stated = [...new Set<Unknown>([...(usual.style === 'fluent' ? (['style'] as const) : []), ...turnsOn])].filter(
    (each) => each !== 'look-up',
  );
  const usually =
    stated.length > 0 ? `If ${listed(stated.map((unknown) => conditionOf(usual, unknown)))}` : 'On average';
  const settle: Span[] = ['setup', 'cache'].includes(main)
    ? [' To settle it, give your ', { code: 'setup' }, ' in toolmeter.yaml.']
    : [
        ' To settle it, run your agent with each tool, and compare the sessions with ',
        { code: 'toolmeter import' },
        '.',
      ];
  return [
    {
      strong: `In ${place}, it depends on ${UNKNOWN_NAMES[main]}: use ${first.label}, or ${second.label} if ${conditions(turned)}.`,
    },
    ` ${usually}, ${first.label} adds `,
    ...against(...usual.usd, volume),
    ` ${periodFor(pair, choice, volume)}. In the other case, ${second.label} adds `,
    ...against(turned.usd[1], turned.usd[0], volume),
    '.',
    ...creditRemark([usual, turned], volume),
    ...lackRemarks(choice),
    ...othersRemark(choice),
    ...settle,
  ];
}

function tieBreakOf({ reason, tool, tieBreak }: Choice): string {
  if (!tieBreak) return tool ? `take ${tool}, which can do more` : 'take whichever you prefer';
  const { own, other, speed } = tieBreak;
  const both = (textOf: (totals: Totals) => string): string =>
    `${textOf(own)} against ${textOf(other)} for ${other.label}`;
  if (reason === 'context')
    return `take ${tool}, which sends fewer tokens to the context: ${both(({ spend }) => whole(spend?.fair.contextTokens ?? 0))}`;
  return speed.verdict === 'faster-call'
    ? `take ${tool}, which is faster: one call takes ${both(({ warm }) => duration(warm?.warm.median ?? 0))}`
    : `take ${tool}, which is faster: ${both(({ time }) => duration(time?.total.median ?? 0))}`;
}

export function level(choice: Choice, place: string, volume: Volume): Span[] {
  const pair = choice.pair as Standing<'level'>;
  return [
    { strong: `In ${place}, ${listed(choice.candidates)} cost about the same, so ${tieBreakOf(choice)}.` },
    ` ${pair.first.label} adds `,
    ...leadSpans(pair, choice, volume),
    ...(pair.atStake > 0
      ? [', and at most ', amountOf(pair.atStake, volume), ' is at stake in any case that we tried']
      : []),
    '.',
    ...creditRemark([pair.usual], volume),
    ...lackRemarks(choice),
  ];
}
