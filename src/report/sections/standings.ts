/** The tables of tools on one host, their chart, and the table of tools against hosts. */
import type { Choice } from '../../analysis/choose/choose.js';
import type { Entrant, Field } from '../../analysis/choose/field.js';
import type { SamePages } from '../../analysis/choose/same-pages.js';
import type { Totals } from '../../analysis/choose/totals.js';
import type { Volume } from '../../analysis/choose/volume.js';
import { groupBy } from '../../base/lists.js';
import { counted, duration, percent, whole } from '../../base/numbers.js';
import { type Bar, type Block, type Inline, plainText, type Span } from '../document.js';
import { barChart } from '../render/bar-chart.js';
import { shortAnswer } from './answer.js';
import { errorNote, setupNote } from './assumptions.js';
import { placeName } from './answer-words.js';
import { isOfHost } from './left-out.js';
import { amountOf, periodOf, rangeOf } from './money.js';

const FLUENT_NOTE = 'A fluent agent chains calls, fills a form at once and searches pages.';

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

function costOf(entrant: Entrant, { leftOut }: Choice, rows: Field): Span[] {
  const { label } = entrant;
  const { cells, spend } = entrant.own;
  const other = entrant.yardstick?.spend;
  if (cells.length === 0) return [leftOut.some((each) => each.tool === label && isOfHost(each)) ? 'cannot run' : ''];
  if (!spend) return ['no listed price'];
  const added = amountOf(spend.addedUsd);
  if (other) return [added, ' against ', amountOf(other.addedUsd)];
  return [added, scopeOf(entrant, rows)];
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

/** A figure of a tool, with the other tool's where they share only some tasks. */
function beside(entrant: Entrant, rows: Field, textOf: (totals: Totals) => string): string {
  const texts = entrant.own.cells.length > 0 ? [entrant.own, entrant.yardstick ?? []].flat().map(textOf) : [];
  return texts[0] ? texts.join(' against ') + scopeOf(entrant, rows) : '';
}

type Column = [head: string, cellOf: (entrant: Entrant, inHost: Entrant) => Inline];

/** A column with no figure is left out. */
function tableOf(columns: Column[], rows: [Entrant, Entrant][]): Block {
  const filled = columns.map(([head, cellOf]) => ({ head, cells: rows.map((row) => cellOf(...row)) }));
  const shown = filled.filter(({ cells }) => cells.some((cell) => plainText(cell) !== ''));
  const cellsOf = (at: number): Inline[] => shown.map(({ cells }) => cells[at] ?? '');
  const head = shown.map((column) => column.head);
  return { table: { head, rows: rows.map((_, at) => cellsOf(at)), textColumns: 1, isSummary: true } };
}

function addsColumn(choice: Choice, { runsADay }: Volume): Column {
  return [
    `Adds${runsADay ? ' a month' : ''} in ${choice.terms.host.id}`,
    (_, inHost) => costOf(inHost, choice, choice.replayed),
  ];
}

function sizeColumns({ replayed: rows }: Choice, { isMix }: Volume): Column[] {
  return [
    [
      isMix ? 'Tokens in an average run' : 'Tokens',
      (entrant) => beside(entrant, rows, ({ tokens }) => whole(tokens.total)),
    ],
    ['Context left', (_, inHost) => beside(inHost, rows, ({ spend }) => (spend ? whole(spend.contextTokens) : ''))],
  ];
}

export function standingsTable(choice: Choice, volume: Volume, { meanTokens }: SamePages): Block {
  const { replayed: rows, field } = choice;
  const snapshotOf = ({ label }: Entrant): string => {
    const tokens = meanTokens.get(label);
    return tokens === undefined ? '' : counted(Math.round(tokens), 'token');
  };
  const columns: Column[] = [
    ['Tool', ({ label }) => label],
    ['Tasks passed', (_, inHost) => passedText(inHost, field)],
    addsColumn(choice, volume),
    ...sizeColumns(choice, volume),
    ['Snapshot', snapshotOf],
    ['Time', (entrant) => beside(entrant, rows, ({ time }) => (time ? duration(time.total.median) : ''))],
  ];
  return tableOf(
    columns,
    rows.entrants.map((entrant) => [entrant, entrantIn(choice, entrant.label)]),
  );
}

/** What the table's figures are. */
export function standingsNote(choice: Choice, volume: Volume, { meanTokens }: SamePages): Block {
  const { replayed: rows, field, terms } = choice;
  const hasDollars = field.entrants.some(({ own }) => own.spend);
  const isTimed = rows.entrants.some(({ own }) => own.time);
  const tasks = rows.leaders[0]?.cells.length ?? 0;
  const oneRun = `one run${tasks > 1 ? ` of each of ${whole(tasks)} tasks` : ''}`;
  const isApart = new Set(rows.entrants.flatMap(({ own }) => own.runs)).size > 1;
  const sentences = [
    ...(rows.fluent.size > 0
      ? ['The table assumes one call a turn, and the report also has an agent that chains calls.']
      : []),
    `Tokens${isTimed ? ' and time are' : ' are'} for ${volume.isMix ? 'an average run' : oneRun}.`,
    ...(hasDollars
      ? [
          `Context left is the tool's text that ${volume.session ? 'one session adds before any compaction' : 'stays after an average run'}, in the model's own tokens and with the host's wrapping.`,
        ]
      : []),
    ...(meanTokens.size > 0 ? ['Snapshot is the mean over the same pages.'] : []),
    ...(isTimed && isApart ? ['Times come from separate runs, so do not compare them closely.'] : []),
    ...againstNote([rows, field]),
  ];
  const ofDollars = [`Dollars are forecasts for ${terms.name}, `, ...periodOf(volume, field), '. '];
  return { note: [...(hasDollars ? ofDollars : []), sentences.join(' ')] };
}

/** Each tool in both styles, with its whole bill and what that assumes. */
export function wholeBillBlocks(choice: Choice, volume: Volume): Block[] {
  const { replayed: rows } = choice;
  const fluents = [...rows.fluent.values()];
  const columns: Column[] = [
    ['Tool', (entrant) => entrant.label + (fluents.includes(entrant) ? ', fluent' : '')],
    addsColumn(choice, volume),
    ['Its range', (_, { own: { spend } }) => (spend ? rangeOf(spend) : '')],
    ['Whole bill', (_, { own: { spend } }) => (spend ? amountOf(spend.usd) : '')],
    ...sizeColumns(choice, volume),
    ['Turns', (entrant) => beside(entrant, rows, ({ turns }) => String(Math.round(turns * 10) / 10))],
    ['One call', ({ own: { warm } }) => (warm ? duration(warm.warm.median) : '')],
  ];
  const pairs = rows.entrants.flatMap((entrant): [Entrant, Entrant][] => {
    const inHost = entrantIn(choice, entrant.label);
    const fluent = rows.fluent.get(entrant.label);
    const inSteps: [Entrant, Entrant] = [entrant, inHost];
    return fluent ? [inSteps, [fluent, choice.fluent.get(entrant.label) ?? inHost]] : [inSteps];
  });
  const note = [
    "The whole bill includes the host's own prompt.",
    setupNote(choice),
    errorNote(choice),
    ...(fluents.length > 0 ? [FLUENT_NOTE] : []),
  ];
  return [tableOf(columns, pairs), { note: note.join(' ') }];
}

export function costChart({ field }: Choice, volume: Volume): Block[] {
  const barsOf = (tools: Totals[]): Bar[] =>
    tools.flatMap(({ label, spend }) =>
      spend ? { name: label, values: [spend.addedUsd], range: spend.range, note: amountOf(spend.addedUsd) } : [],
    );
  const { leaders, entrants } = field;
  // One tool alone shows nothing, so each other one is then drawn beside it.
  const pairs = entrants.flatMap(({ own, yardstick }) =>
    leaders.length < 2 && yardstick
      ? { name: counted(own.cells.length, 'shared task'), bars: barsOf([yardstick, own]) }
      : [],
  );
  const groups = (pairs.length > 0 ? pairs : [{ name: '', bars: barsOf(leaders) }]).filter(
    ({ bars }) => bars.length > 0,
  );
  const caption = ['What each tool adds ', ...periodOf(volume, field)];
  return barChart('cost.svg', plainText(caption), { legend: [], groups, caption, unit: '$' });
}

/** One row for each host and model. */
export function hostTable(choices: Choice[], volume: Volume): Block[] {
  if (choices.length < 2) return [];
  const { replayed: field, margin } = choices[0] as Choice;
  const labels = field.entrants.filter(({ own }) => own.cells.length > 0).map(({ label }) => label);
  const ifCompared = <T>(item: T): T[] => (field.entrants.length > 1 ? [item] : []);
  const rows = [...groupBy(choices, ({ terms }) => terms.host.id).values()]
    .flat()
    .map((choice): Inline[] => [
      placeName(choice),
      choice.terms.model.id,
      ...ifCompared(choice.verdict === 'use' ? { strong: shortAnswer(choice) } : shortAnswer(choice)),
      ...labels.map((label) => costOf(entrantIn(choice, label), choice, field)),
    ]);
  const isNarrowed = ({ field: { entrants } }: Choice): boolean =>
    entrants.some((each) => each.own.cells.length > 0 && scopeOf(each, field));
  const sentences = [
    `${choices.some(({ fluent }) => fluent.size > 0) ? ', with one call a turn' : ''}.`,
    ...ifCompared(
      `A tool is named for its cost when the next one adds over ${percent(margin - 1)} more in one of the styles, and no style, set-up, cache or look-up turns the order.`,
    ),
    ...(choices.some(isNarrowed)
      ? ['A cost "for N tasks" leaves out those that would not work in that host, as when it drops a picture.']
      : []),
    ...againstNote(choices.map((each) => each.field)),
  ];
  const names = ['Host', 'Model', ...ifCompared('Use')];
  return [
    { table: { head: [...names, ...labels], rows, textColumns: names.length, isSummary: true } },
    {
      note: [
        'A host is the program that runs the agent. Each figure is what the tool is forecast to add ',
        ...periodOf(volume, field),
        sentences.join(' '),
      ],
    },
  ];
}
