/** The small table of tools, its chart, and the table of tools against hosts. */
import type { Choice } from '../../analysis/choose/choose.js';
import type { Entrant, Field } from '../../analysis/choose/field.js';
import type { Totals } from '../../analysis/choose/totals.js';
import type { Volume } from '../../analysis/choose/volume.js';
import { groupBy } from '../../base/lists.js';
import { counted, duration, percent, whole } from '../../base/numbers.js';
import type { Bar, Block, Inline, Span } from '../document.js';
import { barChart } from '../render/bar-chart.js';
import { shortAnswer } from './answer.js';
import { errorNote, setupNote } from './assumptions.js';
import { placeName } from './host-group.js';
import { isOfHost } from './left-out.js';
import { amountOf, periodOf, rangeOf } from './money.js';

const FLUENT_NOTE = 'A fluent agent chains calls, fills a form at once and searches pages.';

/** The tools by what they passed, whatever the host. It gives a table its rows. */
function rowsOf(choices: Choice[]): Choice['replayed'] {
  return (choices[0] as Choice).replayed;
}

/** A figure that covers other tasks than its table does says so. */
function scopeOf({ own, yardstick }: Entrant, { leaders }: Field): string {
  const isUsual =
    yardstick ??
    own.cells.every(
      (cell, index, { length }) =>
        length === leaders[0]?.cells.length && cell.scenario === leaders[0].cells[index]?.scenario,
    );
  return isUsual ? '' : ` for ${counted(own.cells.length, 'task')}`;
}

function entrantIn({ field }: Choice, label: string): Entrant {
  return field.entrants.find((each) => each.label === label) as Entrant;
}

function costOf(entrant: Entrant, { leftOut }: Choice, rows: Field, volume: Volume, isLong: boolean): Span[] {
  const { label } = entrant;
  const { cells, spend } = entrant.own;
  const other = entrant.yardstick?.spend;
  if (cells.length === 0) return [leftOut.some((each) => each.tool === label && isOfHost(each)) ? 'cannot run' : ''];
  if (!spend) return ['no listed price'];
  const added = amountOf(spend.addedUsd, volume);
  if (other) return [added, ' against ', amountOf(other.addedUsd, volume)];
  return [
    added,
    ...(isLong ? [...rangeOf(spend, volume), ' of ', amountOf(spend.usd, volume)] : []),
    scopeOf(entrant, rows),
  ];
}

function passedText({ done, missed }: Entrant, { scenarios }: Field): string {
  const passed = done.length;
  const untried = scenarios - passed - missed.length;
  if (untried === scenarios) return 'not measured';
  return `${whole(passed)} of ${whole(scenarios)}${untried > 0 ? ` (${whole(untried)} not measured)` : ''}`;
}

function againstNote(fields: Field[]): string[] {
  const labels = new Set(fields.flatMap(({ entrants }) => entrants.flatMap(({ yardstick }) => yardstick?.label ?? [])));
  const other = labels.size > 1 ? 'the cheapest of the best tools' : [...labels].join('');
  return other ? [`In "A against B", A is for this tool and B for ${other}, on only the tasks that both can do.`] : [];
}

function warmText({ warm }: Totals): string {
  return warm ? duration(warm.warm.median) : '';
}

export function standingsTable(choices: Choice[], volume: Volume): Block[] {
  const field = rowsOf(choices);
  const isTimed = field.entrants.some(({ own }) => own.time);
  const time = (totals: Totals): string => (totals.time ? duration(totals.time.total.median) : 'not timed');
  const beside = (entrant: Entrant, textOf: (totals: Totals) => string): string =>
    entrant.own.cells.length > 0
      ? [entrant.own, entrant.yardstick ?? []].flat().map(textOf).join(' against ') + scopeOf(entrant, field)
      : '';
  const main = choices[0] as Choice;
  const hasContext = main.field.entrants.some(({ own }) => own.spend);
  const hasWarm = field.entrants.some(({ own }) => own.warm);
  const rowOf = (entrant: Entrant, names: string[], inHost: (choice: Choice) => Entrant | undefined): Inline[] => [
    ...names,
    ...choices.map((choice) => costOf(inHost(choice) ?? entrantIn(choice, entrant.label), choice, field, volume, true)),
    ...(hasContext
      ? [
          beside(inHost(main) ?? entrantIn(main, entrant.label), ({ spend }) =>
            spend ? whole(spend.contextTokens) : '',
          ),
        ]
      : []),
    beside(entrant, ({ tokens }) => whole(tokens.total)),
    ...(field.fluent.size > 0 ? [beside(entrant, ({ turns }) => String(Math.round(turns * 10) / 10))] : []),
  ];
  const rows = field.entrants.flatMap((entrant): Inline[][] => {
    const { label, own } = entrant;
    const times = [...(isTimed ? [beside(entrant, time)] : []), ...(hasWarm ? [warmText(own)] : [])];
    const fluent = field.fluent.get(label);
    return [
      [...rowOf(entrant, [label, passedText(entrant, field)], () => undefined), ...times],
      ...(fluent
        ? [[...rowOf(fluent, [`${label}, fluent`, ''], (choice) => choice.fluent.get(label)), ...times.map(() => '')]]
        : []),
    ];
  });
  const costs = choices.map((choice) => `Adds${volume.runsADay ? ' a month' : ''} in ${placeName(choice, choices)}`);
  const runs = new Set(field.entrants.flatMap(({ own }) => own.runs));
  const oneRun = `one run${(field.leaders[0]?.cells.length ?? 0) > 1 ? ' of each task' : ''}`;
  const note = [
    `The dollars are forecasts ${periodOf(volume, field)}. In "A of B", the tool adds A to a whole bill of B.`,
    setupNote(choices),
    errorNote(choices),
    ...(hasContext
      ? [
          `Context left is the tool's text that ${volume.session ? 'one session adds before any compaction' : 'stays after an average run'}${choices.length > 1 ? ` in ${placeName(main, choices)}` : ''}.`,
        ]
      : []),
    `Tokens${isTimed ? ' and time are' : ' are'} for ${volume.isMix ? 'an average run' : oneRun}, and are the tool's part alone.`,
    ...(field.fluent.size > 0 ? [FLUENT_NOTE] : []),
    ...(isTimed && runs.size > 1 ? ['Times come from separate runs, so do not compare them closely.'] : []),
    ...againstNote([field, ...choices.map((each) => each.field)]),
  ];
  const head = [
    'Tool',
    'Tasks passed',
    ...costs,
    ...(hasContext ? ['Context left'] : []),
    'Tokens',
    ...(field.fluent.size > 0 ? ['Turns'] : []),
    ...(isTimed ? ['Time'] : []),
    ...(hasWarm ? ['One call'] : []),
  ];
  return [{ table: { head, rows, textColumns: 1, isSummary: true } }, { note: note.join(' ') }];
}

export function costChart(choices: Choice[], volume: Volume): Block[] {
  const rows = rowsOf(choices);
  const barsOf = (tools: Totals[]): Bar[] =>
    tools.flatMap(({ label, spend }) =>
      spend
        ? { name: label, values: [spend.addedUsd], range: spend.range, note: amountOf(spend.addedUsd, volume) }
        : [],
    );
  const groups = choices.flatMap((choice) => {
    const { leaders, entrants } = choice.field;
    const place = choices.length > 1 ? placeName(choice, choices) : '';
    // One tool alone shows nothing, so each other one is then drawn beside it.
    const pairs = entrants.flatMap(({ own, yardstick }) =>
      leaders.length < 2 && yardstick
        ? [
            {
              name: [place, counted(own.cells.length, 'shared task')].filter(Boolean).join(', '),
              bars: barsOf([yardstick, own]),
            },
          ]
        : [],
    );
    return pairs.length > 0
      ? pairs
      : [{ name: `${place}${entrants[0] ? scopeOf(entrants[0], rows) : ''}`.trim(), bars: barsOf(leaders) }];
  });
  const title = `What each tool adds ${periodOf(volume, rows)}`;
  return barChart('cost.svg', title, { legend: [], groups: groups.filter(({ bars }) => bars.length > 0), unit: '$' });
}

/** One row for each host and model. */
export function hostTable(choices: Choice[], volume: Volume): Block[] {
  if (choices.length < 2) return [];
  const field = rowsOf(choices);
  const labels = field.entrants.filter(({ own }) => own.cells.length > 0).map(({ label }) => label);
  const rows = [...groupBy(choices, ({ terms }) => terms.host.id).values()]
    .flat()
    .map((choice): Inline[] => [
      placeName(choice, []),
      choice.terms.model.id,
      choice.verdict === 'use' ? { strong: shortAnswer(choice) } : shortAnswer(choice),
      ...labels.map((label) => costOf(entrantIn(choice, label), choice, field, volume, false)),
    ]);
  const isNarrowed = ({ field: { entrants } }: Choice): boolean =>
    entrants.some((each) => each.own.cells.length > 0 && scopeOf(each, field));
  const { margin } = choices[0] as Choice;
  const note = [
    `A host is the program that runs the agent. Each figure is what the tool is forecast to add ${periodOf(volume, field)}${choices.some(({ fluent }) => fluent.size > 0) ? ', with one call a turn' : ''}.`,
    `A tool is named for its cost when the next one adds over ${percent(margin - 1)} more in one of the styles, and no style, set-up, cache or look-up turns the order.`,
    ...(choices.some(isNarrowed)
      ? ['A cost "for N tasks" leaves out those that would not work in that host, as when it drops a picture.']
      : []),
    ...againstNote(choices.map((each) => each.field)),
  ];
  return [
    { table: { head: ['Host', 'Model', 'Use', ...labels], rows, textColumns: 3, isSummary: true } },
    { note: note.join(' ') },
  ];
}
