/** Which tool to use, and why, in a sentence or two. */
import type { Choice, Reason } from '../../analysis/choose/choose.js';
import type { Lead, Unknown } from '../../analysis/choose/lead.js';
import type { Volume } from '../../analysis/choose/volume.js';
import { groupBy } from '../../base/lists.js';
import { duration, listed, whole } from '../../base/numbers.js';
import type { Block, Span } from '../document.js';
import { byHost, type HostGroup, placeName, savedBy } from './host-group.js';
import { cheaperRemarks, coverageRemarks, hostProblems, isOfHost, tasksOf } from './left-out.js';
import { amountOf, periodOf } from './money.js';

const CAUSES: Record<Lead['cause'], string> = {
  'fewer-turns': 'it needs fewer turns',
  'less-text': 'the model reads less text',
  habits: 'an agent is expected to spend less on extra calls and on filling its cache',
};

function leadIn({ lead }: Choice): Lead {
  return lead as Lead;
}

function turnsOnlyOn(unknown: Unknown, { lead }: Choice): boolean {
  return lead?.turnsOn.join() === unknown;
}

function bySpeed({ speed: { verdict, tool, order } }: Choice): string[] {
  const isOfCall = verdict === 'faster-call';
  const [fastest, next] = order.map(({ time, warm }) => (isOfCall ? (warm?.warm.median ?? 0) : time.total.median));
  const more = order.length > 2 && !isOfCall ? ' or more' : '';
  const rival = isOfCall && order.length > 2 ? ` for ${order[1]?.label}` : '';
  const times = `${isOfCall ? 'one call takes ' : ''}${duration(fastest ?? 0)} against ${duration(next ?? 0)}${more}${rival}`;
  return tool ? [` If time matters, ${tool} is faster: ${times}.`] : [];
}

function whatWouldDecide({ choices, name }: HostGroup): Span[] {
  const where = (some: Choice[]): string => (some.length < choices.length ? ` in ${name(some)}` : '');
  const byCache = choices.filter((each) => turnsOnlyOn('cache', each));
  const byLookUp = choices.filter((each) => turnsOnlyOn('look-up', each));
  const onCache = (subject: string): Span[] => [
    ` ${subject} on how much of your first request is already cached: give that as `,
    { code: 'setup' },
    ' in toolmeter.yaml.',
  ];
  const doubtful = [...new Set(choices.flatMap((each) => leadIn(each).cacheMayRuleOut))];
  return [
    ...(byCache.length > 0 ? onCache(`It depends${where(byCache)}`) : []),
    ...(byCache.length === 0 && doubtful.length > 0
      ? onCache(`${listed(doubtful)} may cost clearly more, depending`)
      : []),
    ...(byLookUp.length > 0 ? [` It depends${where(byLookUp)} on how many tool definitions the model looks up.`] : []),
    ...(byCache.length < choices.length
      ? [
          ' To decide it, run your agent with each tool, and compare the sessions with ',
          { code: 'toolmeter import' },
          '.',
        ]
      : []),
  ];
}

function tooClose(group: HostGroup): Span[] {
  const { choices, name } = group;
  const { candidates, leftOut, field } = choices[0];
  const beaten = leftOut.filter(({ why }) => why === 'costs-more').map(({ tool }) => tool);
  const gaps = [...groupBy(choices, (each) => leadIn(each).first.label)].map(
    ([label, own]) =>
      `${label} has the ${candidates.length > 2 ? 'lowest' : 'lower'} forecast, by ${byHost(own, group, (each) => savedBy(leadIn(each)))}`,
  );
  const sizes = choices.map((each) => leadIn(each).gap);
  const doubt = sizes.includes('large') ? 'That lead may not hold for you.' : 'That is too little to rely on.';
  const among = field.entrants.length > 2 ? ` between ${listed(candidates)}` : '';
  return [
    { strong: `In ${name(choices)}, the cost is too close to call${among}.` },
    ...(beaten.length > 0
      ? [` ${listed(beaten)} clearly ${beaten.length > 1 ? 'cost' : 'costs'} more than the cheapest.`]
      : []),
    ...(sizes.every((size) => size === 'none')
      ? [` ${listed(candidates)} have the same forecast.`]
      : [` ${gaps.join('; ')}. ${doubt}`, ...whatWouldDecide(group)]),
    ...bySpeed(choices[0]),
  ];
}

function openIn({ first, close }: Lead): string[] {
  return [first, ...close].map(({ label }) => label).sort();
}

function byStyle(group: HostGroup): Span[] {
  const { choices, name } = group;
  const outcome = (leadOf: (choice: Choice) => Lead): string => {
    const lead = leadOf(choices[0]);
    if (lead.close.length > 0) return `it is too close to call between ${listed(openIn(lead))}`;
    return `${lead.first.label} costs ${byHost(choices, group, (each) => `${savedBy(leadOf(each))} less`)}`;
  };
  return [
    { strong: `In ${name(choices)}, it depends on how your agent works.` },
    ` With one call a turn, ${outcome(leadIn)}.`,
    ` If it chains calls and searches pages, ${outcome(({ fluentLead }) => fluentLead as Lead)}.`,
    ...bySpeed(choices[0]),
  ];
}

function cheapest(group: HostGroup): Span[] {
  const { choices, name, volume } = group;
  const { first, second } = leadIn(choices[0]);
  const causes = [...new Set(choices.map((each) => CAUSES[leadIn(each).cause]))];
  const less = byHost(choices, group, (each) => `${savedBy(leadIn(each))} less`);
  const size: Span[] =
    choices.length > 1
      ? [` Against ${second.label}, it is forecast to cost ${less}`]
      : [
          ' It is forecast at ',
          amountOf(first.spend.usd, volume),
          ` ${periodOf(volume, choices[0].field)}, ${less} than ${second.label}`,
        ];
  return [{ strong: `In ${name(choices)}, use ${choices[0].tool}.` }, ...size, `, mostly because ${listed(causes)}.`];
}

function ablest({ choices, name, volume }: HostGroup): Span[] {
  const [{ tool, field, leftOut }] = choices;
  const passed = field.leaders[0]?.cells.length ?? 0;
  const verb = leftOut.some(isOfHost) ? 'can do' : 'passed';
  const all = ['the task', 'both tasks'][passed - 1] ?? `all ${whole(passed)} tasks`;
  const reason =
    passed === field.scenarios
      ? `It is the only tool that ${verb} ${all}.`
      : `It ${verb} ${whole(passed)} of the ${whole(field.scenarios)} tasks, which covers more ${volume.isMix ? 'of your runs ' : ''}than any other tool.`;
  return [{ strong: `In ${name(choices)}, use ${tool}.` }, ` ${reason}`];
}

function byTasks({ choices, name }: HostGroup): Span[] {
  const [{ field, candidates }] = choices;
  const gaps = field.entrants
    .filter(({ label, missed }) => candidates.includes(label) && missed.length > 0)
    .map(({ label, missed }) => `${label} cannot do ${tasksOf(missed)}`);
  return [{ strong: `In ${name(choices)}, the choice depends on which tasks you need.` }, ` ${listed(gaps)}.`];
}

function tie({ reason, candidates, field, lead }: Choice): string {
  const answer = candidates.length < field.leaders.length ? candidates.join(' or ') : 'too close to call';
  if (lead?.cacheMayRuleOut[0]) return `${answer}: your cache may rule out ${listed(lead.cacheMayRuleOut)}`;
  return `${answer}${reason === 'cache' ? ': depends on your cache' : ''}`;
}

interface Wording {
  sentence: (group: HostGroup) => Span[];
  /** For a cell of the table of hosts. */
  short: (choice: Choice) => string;
}

function plainly(short: string, verdict: string, reason = ''): Wording {
  return {
    sentence: ({ choices, name }) => [{ strong: `In ${name(choices)}, ${verdict}.` }, reason && ` ${reason}`],
    short: () => short,
  };
}

const CHEAPEST: Wording = { sentence: cheapest, short: ({ tool = '' }) => tool };
const TOO_CLOSE: Wording = { sentence: tooClose, short: tie };

const WORDINGS: Record<Reason, Wording> = {
  'fewer-turns': CHEAPEST,
  'less-text': CHEAPEST,
  habits: CHEAPEST,
  'does-most': { ...CHEAPEST, sentence: ablest },
  tasks: { sentence: byTasks, short: () => 'depends on your tasks' },
  style: { sentence: byStyle, short: () => "depends on your agent's style" },
  cache: TOO_CLOSE,
  'look-up': TOO_CLOSE,
  'cache-and-look-up': TOO_CLOSE,
  'small-gap': TOO_CLOSE,
  free: plainly('any', 'every tool is free', "The model's price is zero."),
  'no-price': plainly(
    'no listed price',
    'the tools cannot be compared in dollars',
    'The model has no listed price. Give it one in toolmeter.yaml.',
  ),
  'not-measured': plainly('not enough was measured', 'no tool can be named'),
  'different-pages': plainly('nothing to compare', 'no tool can be named'),
  'nothing-works': plainly('none works', 'no tool would work'),
};

export function shortAnswer(choice: Choice): string {
  return WORDINGS[choice.reason].short(choice);
}

/** Hosts share a paragraph when one sentence is true of them all. */
function paragraphKey(choice: Choice): string {
  const { reason, candidates, lead, speed } = choice;
  const sentence = Object.values(WORDINGS).indexOf(WORDINGS[reason]);
  const byEachStyle = [speed.tool, ...[lead, choice.fluentLead].map((each) => each && openIn(each))];
  const rival = reason === 'style' ? byEachStyle : WORDINGS[reason] === TOO_CLOSE ? speed.tool : lead?.second.label;
  return JSON.stringify([sentence, candidates, rival, hostProblems(choice)]);
}

export function answerBlocks(all: Choice[], volume: Volume): Block[] {
  const name = (some: Choice[]): string => listed(some.map((choice) => placeName(choice, all)));
  return [...groupBy(all, paragraphKey).values()].map((choices) => {
    const group = { choices: choices as HostGroup['choices'], volume, name };
    const [first] = group.choices;
    return {
      paragraph: [
        ...WORDINGS[first.reason].sentence(group),
        ...hostProblems(first),
        ...coverageRemarks(first),
        ...cheaperRemarks(group),
      ],
    };
  });
}
