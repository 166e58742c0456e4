/** What a run measured, by name. */
import type { Analysis } from '../../analysis/analyse.js';
import type { Cell } from '../../analysis/cell.js';
import type { Volume } from '../../analysis/choose/volume.js';
import { sum } from '../../base/lists.js';
import { didYouMean } from '../../base/nearest.js';
import { counted, listed, listedUpTo, percent, whole } from '../../base/numbers.js';
import type { WorkingSession } from '../../recording/format.js';
import { byDriver, byScenario } from '../../recording/groups.js';
import type { Inline, Span } from '../document.js';
import { countOf } from './money.js';

const MOST_NAMED = 4;

function applicationsIn(cells: Cell[]): string[] {
  const names = [...new Set(cells.flatMap(({ scenario }) => scenario.application ?? []))];
  // A folder of pages has no name that a reader would know.
  return names.sort((a, b) => Number(a.startsWith('the ')) - Number(b.startsWith('the ')));
}

export function titleOf(cells: Cell[]): string {
  const labels = [...byDriver(cells).keys()];
  const applications = applicationsIn(cells);
  const place =
    applications.length > 1 ? ` on ${applications.length} sites` : applications[0] ? ` on ${applications[0]}` : '';
  if (labels.length === 1) return `What ${labels[0]} costs${place}`;
  return labels.length === 2 ? `${labels.join(' or ')}${place}?` : `${labels.length} tools compared${place}`;
}

function sessionText({ turns, tasks, perDay = 1 }: WorkingSession, names: string[]): Span[] {
  const runs = names.flatMap((name) => (tasks[name] ? `${counted(tasks[name], 'run')} of ${name}` : []));
  return [
    `The dollars are for a session of ${counted(turns, 'other turn')}, with ${listedUpTo(MOST_NAMED, runs)}. Sessions a day: `,
    countOf(perDay),
    '.',
  ];
}

function mixText({ runsADay = 0, isMix, weightOf }: Volume, counting: Cell[]): Span[] {
  const tasks = [...byScenario(counting)].map(([name, [cell]]) => ({ name, runs: cell ? weightOf(cell) : 0 }));
  const total = sum(tasks.map(({ runs }) => runs));
  const shares = tasks.sort((a, b) => b.runs - a.runs).map(({ name, runs }) => `${percent(runs / total)} ${name}`);
  const mix = isMix ? `, of which ${listedUpTo(MOST_NAMED, shares)}` : ' of each task';
  return ['Runs a day: ', countOf(runsADay), `${tasks.length > 1 ? mix : ''}.`];
}

function volumeText(volume: Volume, key: string, counting: Cell[], all: Cell[], unreached: string[]): Inline[] {
  const { runsADay, session } = volume;
  const unknown = volume.unknown.filter((name) => !unreached.includes(name));
  const names = [...byScenario(all).keys()];
  const leftOut = names.filter((name) => !counting.some(({ scenario }) => scenario.name === name));
  return [
    ...(session ? [sessionText(session, names)] : []),
    ...(runsADay && !session ? [mixText(volume, counting)] : []),
    ...(leftOut.length > 0
      ? [
          `${key} has no runs for ${listedUpTo(MOST_NAMED, leftOut)}, so the answer leaves ${leftOut.length > 1 ? 'them' : 'that'} out.`,
        ]
      : []),
    ...unknown.map((name) => `${key} names "${name}", which is no task here.${didYouMean(name, names)}`),
  ];
}

export function scopeOf({ header, cells, comparison, catalog }: Analysis): Span[] {
  const { cells: counting, eligible: all, volume } = comparison;
  const apart = byScenario(cells.filter(({ agent }) => !agent)).size - byScenario(all).size;
  const { runsPerDay, session, shown, models } = header.pricing;
  const reached = byScenario(cells);
  const unreached = (header.shard?.of ?? header.scenarios.map(({ name }) => name)).filter((name) => !reached.has(name));
  const isModelUnknown = shown?.model && models.length === 0 && !catalog.knownModel(shown.model);
  const key = session ? 'session' : 'runsPerDay';
  const isIdle = (session ?? runsPerDay) !== undefined && !volume.runsADay;
  const tools = [...byDriver(counting)].map(([label, own]) => {
    const version = own.find((cell) => cell.version !== 'unknown')?.version;
    return version?.includes('.') && !label.includes('@') ? `${label} ${version}` : label;
  });
  const tasks = [...byScenario(all).keys()];
  const applications = applicationsIn(all);
  const which =
    tasks.length <= MOST_NAMED ? `${counted(tasks.length, 'task')} (${listed(tasks)})` : `${whole(tasks.length)} tasks`;
  const place = applications.length > 0 ? ` on ${listedUpTo(2 * MOST_NAMED, applications)}` : '';
  const what =
    header.kind === 'record'
      ? 'A real session was recorded'
      : `${which} ${counting.some(({ status }) => status !== 'not-measured') ? 'ran' : 'should have run'}${place}`;
  return [
    `${what}${tools.length > 2 ? '. The tools were' : ' through'} ${listed(tools)}.`,
    ...(header.observe === 'lean'
      ? ['The agent read as little of each page as it could, so this is a best case.']
      : []),
    ...(header.observe === 'fluent'
      ? ['The agent was fluent: it chained calls, filled forms at once and searched pages.']
      : []),
    ...(apart > 0
      ? [
          `Another ${counted(apart, 'task')}, which ${apart > 1 ? 'test' : 'tests'} only definitions, one capability or one page size, ${apart > 1 ? 'are' : 'is'} only in the details.`,
        ]
      : []),
    ...(isIdle ? [`${key} gives no run of these tasks, so the answer does not use it.`] : []),
    ...(session && runsPerDay !== undefined ? ['With session, runsPerDay is not used.'] : []),
    ...volumeText(volume, key, counting, all, unreached),
    ...(unreached.length > 0 ? [`The run did not reach ${listedUpTo(MOST_NAMED, unreached)}.`] : []),
    ...(isModelUnknown ? [`Your project sets the model "${shown.model}", which toolmeter does not know.`] : []),
  ].flatMap((sentence: Inline, at) => [at > 0 ? ' ' : '', sentence].flat());
}
