/** Which tool to use, and why, in a sentence or two. */
import type { Choice } from '../../analysis/choose/choose.js';
import type { Reason } from '../../analysis/choose/decide.js';
import type { Volume } from '../../analysis/choose/volume.js';
import { listed, whole } from '../../base/numbers.js';
import type { Block, Span } from '../document.js';
import { cheapest, depending, ifTaskIsSpared, level, UNKNOWN_NAMES } from './cost-answer.js';
import { cheaperRemarks, coverageRemarks, flagRemarks, hostProblems, isOfHost, tasksOf } from './left-out.js';

function ablest({ tool, field, leftOut }: Choice, place: string, volume: Volume): Span[] {
  const passed = field.leaders[0]?.cells.length ?? 0;
  const verb = leftOut.some(isOfHost) ? 'can do' : 'passed';
  const all = ['the task', 'both tasks'][passed - 1] ?? `all ${whole(passed)} tasks`;
  const reason =
    passed === field.scenarios
      ? `It is the only tool that ${verb} ${all}.`
      : `It ${verb} ${whole(passed)} of the ${whole(field.scenarios)} tasks, which covers more ${volume.isMix ? 'of your runs ' : ''}than any other tool.`;
  return [{ strong: `In ${place}, use ${tool}.` }, ` ${reason}`];
}

function byTasks({ field, candidates }: Choice, place: string): Span[] {
  const gaps = field.entrants
    .filter(({ label, missed }) => candidates.includes(label) && missed.length > 0)
    .map(({ label, missed }) => `${label} cannot do ${tasksOf(missed)}`);
  return [{ strong: `In ${place}, the choice depends on which tasks you need.` }, ` ${listed(gaps)}.`];
}

interface Wording {
  sentence: (choice: Choice, place: string, volume: Volume) => Span[];
  /** For a cell of the table of hosts. */
  short: (choice: Choice) => string;
}

function plainly(short: string, verdict: string, reason = ''): Wording {
  return {
    sentence: (_, place) => [{ strong: `In ${place}, ${verdict}.` }, reason && ` ${reason}`],
    short: () => short,
  };
}

function levelTools({ candidates, field }: Choice): string {
  return candidates.length < field.entrants.length ? `same cost for ${listed(candidates)}` : 'same cost';
}

const CHEAPEST: Wording = { sentence: cheapest, short: ({ tool = '' }) => tool };
const DEPENDING: Wording = {
  sentence: depending,
  short: ({ reason }) => `depends on ${UNKNOWN_NAMES[reason as keyof typeof UNKNOWN_NAMES]}`,
};
const LEVEL: Wording = {
  sentence: level,
  short: (choice) => `${levelTools(choice)}${choice.tool ? `: ${choice.tool}, for its ${choice.reason}` : ''}`,
};

const WORDINGS: Record<Reason, Wording> = {
  'fewer-turns': CHEAPEST,
  'less-upfront': CHEAPEST,
  'less-text': CHEAPEST,
  habits: CHEAPEST,
  'hidden-text': { ...CHEAPEST, short: ({ tool }) => `${tool}, for its shorter text` },
  'does-most': { ...CHEAPEST, sentence: ablest },
  tasks: {
    sentence: (choice, place, volume) => (choice.pair ? ifTaskIsSpared : byTasks)(choice, place, volume),
    short: () => 'depends on your tasks',
  },
  style: DEPENDING,
  setup: DEPENDING,
  cache: DEPENDING,
  'look-up': DEPENDING,
  coverage: LEVEL,
  context: LEVEL,
  time: LEVEL,
  'small-gap': LEVEL,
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

function beatenRemark({ leftOut, pair }: Choice): string[] {
  const toolsWith = (reason: string): string[] =>
    leftOut.filter(({ why, tool }) => why === reason && tool !== pair?.second.label).map(({ tool }) => tool);
  const costly = toolsWith('costs-more');
  const longer = toolsWith('longer-text');
  return [
    ...(costly.length > 0 ? [` ${listed(costly)} clearly ${costly.length > 1 ? 'add' : 'adds'} more.`] : []),
    ...(longer.length > 0 ? [` ${listed(longer)} would clearly add more if the host hid none of the text.`] : []),
  ];
}

export function answerBlock(choice: Choice, volume: Volume): Block {
  const { host, model } = choice.terms;
  return {
    paragraph: [
      ...WORDINGS[choice.reason].sentence(choice, `${host.id} with ${model.id}`, volume),
      ...beatenRemark(choice),
      ...hostProblems(choice),
      ...coverageRemarks(choice),
      ...cheaperRemarks(choice),
      ...flagRemarks(choice),
    ],
  };
}
