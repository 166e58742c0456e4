/** The sentences of an answer that rests on what two tools add. Each is for one host. */
import type { Case, Unknown } from '../../analysis/choose/cases.js';
import type { Cause } from '../../analysis/choose/cause.js';
import type { Choice } from '../../analysis/choose/choose.js';
import type { Outcome, Pair } from '../../analysis/choose/pair.js';
import type { Totals } from '../../analysis/choose/totals.js';
import type { Volume } from '../../analysis/choose/volume.js';
import { sum } from '../../base/lists.js';
import { duration, listed, percent, whole } from '../../base/numbers.js';
import type { Span } from '../document.js';
import { savedIn } from './answer-words.js';
import { tasksOf } from './left-out.js';
import { amountOf, periodOf } from './money.js';

type Standing<Name extends Pair['standing']> = Extract<Pair, { standing: Name }>;

const CAUSES: Record<Cause, string> = {
  'fewer-turns': 'it needs fewer turns, counting those that load a tool',
  'less-upfront': 'the model reads less of its definitions or instructions',
  'less-text': 'its calls and replies are shorter',
  habits: 'of a habit that we assume',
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

function against([own, other]: Outcome['usd']): Span[] {
  return [amountOf(own), ' against ', amountOf(other)];
}

/** As a sentence: what the two add in one case. */
function bothAdd({ first, second }: Pair, { usd }: Outcome): Span[] {
  return [`${first.label} adds `, amountOf(usd[0]), ` and ${second.label} `, amountOf(usd[1])];
}

function usualSpans(pair: Pair, { field }: Choice, volume: Volume): Span[] {
  return [' ', ...bothAdd(pair, pair.usual), ' ', ...periodOf(volume, { ...field, leaders: [pair.first] })];
}

/** Why the verdict does not follow the forecasts. */
function hiddenRemark(outcomes: Outcome[]): Span[] {
  const { ifShown } = outcomes.find((each) => each.ifShown) ?? {};
  if (!ifShown) return [];
  return [
    ' But the host saves to a file, cuts or compacts some of the text, which makes a longer reply look cheap. The answer counts that text too, and the figures are then ',
    ...against(ifShown),
    '.',
  ];
}

export function cheapest(choice: Choice, place: string, volume: Volume): Span[] {
  const pair = choice.pair as Standing<'cheaper'>;
  const { usual, leading, cause, second } = pair;
  if (cause === 'hidden-text')
    return [
      { strong: `In ${place}, use ${choice.tool}, which sends less text.` },
      ...usualSpans(pair, choice, volume),
      '.',
      ...hiddenRemark([usual, leading]),
    ];
  const habit = cause === 'habits' ? `: ${HABITS[second.spend.approach === 'scripts' ? 'scripts' : 'other']}` : '';
  const isLess = usual.usd[0] < usual.usd[1];
  const ifFluent =
    leading === usual ? '' : `, ${isLess ? 'and' : 'but'} ${savedIn(leading)} less if ${conditionOf(leading, 'style')}`;
  const lack = lackOf(second.label, choice);
  return [
    { strong: `In ${place}, use ${choice.tool}.` },
    ...usualSpans(pair, choice, volume),
    `. That is ${isLess ? savedIn(usual) : 'no'} less${ifFluent}, mostly because ${CAUSES[cause]}${habit}.`,
    lack && ` ${second.label} also cannot do ${lack}.`,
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
    ...usualSpans(pair, choice, volume),
    '.',
    ...hiddenRemark([usual]),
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
    : [' To settle it with your own agent, run ', { code: 'toolmeter live SCENARIO --host HOST' }, '.'];
  return [
    {
      strong: `In ${place}, it depends on ${UNKNOWN_NAMES[main]}. Use ${second.label} if ${conditions(turned)}, and otherwise ${first.label}.`,
    },
    ` ${usually}, `,
    ...bothAdd(pair, usual),
    ' ',
    ...periodOf(volume, { ...choice.field, leaders: [first] }),
    `. If ${conditions(turned)}, the figures are `,
    ...against(turned.usd),
    '.',
    ...hiddenRemark([usual, turned]),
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
  if (reason === 'context') {
    const isAllShown = [own, other].every(({ spend }) => spend?.contextTokens === spend?.fair.contextTokens);
    return isAllShown
      ? `take ${tool}, which leaves fewer tokens in the context: ${both(({ spend }) => whole(spend?.contextTokens ?? 0))}`
      : `take ${tool}, which sends less text than ${other.label}`;
  }
  return speed.verdict === 'faster-call'
    ? `take ${tool}, which is faster: one call takes ${both(({ warm }) => duration(warm?.warm.median ?? 0))}`
    : `take ${tool}, which is faster: ${both(({ time }) => duration(time?.total.median ?? 0))}`;
}

export function level(choice: Choice, place: string, volume: Volume): Span[] {
  const pair = choice.pair as Standing<'level'>;
  return [
    { strong: `In ${place}, ${listed(choice.candidates)} cost about the same, so ${tieBreakOf(choice)}.` },
    ...usualSpans(pair, choice, volume),
    ...(pair.atStake > 0 ? [', and in every case that we tried they differ by at most ', amountOf(pair.atStake)] : []),
    '.',
    ...hiddenRemark([pair.usual]),
    ...lackRemarks(choice),
  ];
}
