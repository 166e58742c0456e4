/** The sentences after an answer: what it leaves out, and why. */
import type { Cell } from '../../analysis/cell.js';
import type { Choice } from '../../analysis/choose/choose.js';
import type { LeftOut } from '../../analysis/choose/left-out.js';
import { groupBy } from '../../base/lists.js';
import { counted, listed, listedUpTo } from '../../base/numbers.js';
import { shellWord } from '../../base/shell-words.js';
import type { Span } from '../document.js';
import { savedIn } from './answer-words.js';

const MOST_NAMED = 3;

export function tasksOf(cells: Cell[]): string {
  const names = cells.map(({ scenario }) => scenario.name);
  return listedUpTo(MOST_NAMED, names);
}

export function isOfHost({ why }: LeftOut): boolean {
  return why === 'host-cannot-run' || why === 'fails-in-host';
}

export function hostProblems({ leftOut }: Choice): string[] {
  const problemOf = ({ scenarios, warning }: LeftOut): string =>
    warning ? `in ${listedUpTo(MOST_NAMED, scenarios)}: ${warning.message}` : '';
  return [...groupBy(leftOut.filter(isOfHost), problemOf)].map(([problem, own]) => {
    const labels = listed(own.map(({ tool }) => tool));
    return problem ? ` ${labels} would not work here ${problem}` : ` This host cannot run ${labels}.`;
  });
}

function weakerRemarks({ field: { entrants }, leftOut, candidates, reason }: Choice): string[] {
  const isBlocked = (label: string): boolean => leftOut.some((each) => each.tool === label && isOfHost(each));
  const isBeaten = (label: string): boolean =>
    leftOut.some(({ tool, why }) => tool === label && ['costs-more', 'longer-text'].includes(why));
  const weaker = entrants.filter(
    ({ role, label }) => role === 'less' && !isBlocked(label) && !candidates.includes(label) && !isBeaten(label),
  );
  if (reason === 'does-most' || !weaker[0]) return [];
  return weaker.length > 1
    ? [` ${listed(weaker.map(({ label }) => label))} can do less of the work, so they are ruled out.`]
    : [` ${weaker[0].label} is ruled out: it cannot do ${tasksOf(weaker[0].missed)}.`];
}

/** The tasks that even the best tools did not pass. */
function undoneRemarks({ reason, pair, field: { entrants, leaders } }: Choice): string[] {
  const undone = entrants[0]?.missed.filter(({ ranked }) => !ranked) ?? [];
  if ((reason === 'tasks' && !pair) || !leaders[0] || undone.length === 0) return [];
  const isMissedByAll = ({ scenario }: Cell): boolean =>
    entrants.every(({ missed }) => missed.some((cell) => cell.scenario === scenario));
  const best = leaders.length > 1 ? 'None of the best tools can' : `${leaders[0].label} cannot`;
  return [` ${undone.every(isMissedByAll) ? 'No tool could' : best} do ${tasksOf(undone)}.`];
}

export function coverageRemarks(choice: Choice): string[] {
  const unmeasured = choice.field.entrants.filter(({ role }) => role === 'unmeasured').map(({ label }) => label);
  return [
    ...choice.leftOut
      .filter(({ why }) => why === 'error-reply')
      .map(({ tool, scenarios }) => ` In ${listedUpTo(MOST_NAMED, scenarios)}, ${tool} replied with an error.`),
    ...weakerRemarks(choice),
    ...(unmeasured.length > 0
      ? [` ${listed(unmeasured)} ${unmeasured.length > 1 ? 'were' : 'was'} not measured on enough tasks to compare.`]
      : []),
    ...undoneRemarks(choice),
  ];
}

export function cheaperRemarks({ cheaper }: Choice): string[] {
  return cheaper.map(
    ({ first, second, usual }) =>
      ` On the ${counted(second.cells.length, 'task')} that it shares with ${second.label}, ${first.label} adds less, by ${savedIn(usual)}.`,
  );
}

/** The flags of the tools that the answer leaves open. */
export function flagRemarks({ flags, candidates }: Choice): Span[] {
  const flagged = candidates.filter((label) => Object.hasOwn(flags, label));
  return [...groupBy(flagged, (label) => flags[label]?.map(shellWord).join(' ') ?? '')].flatMap(([code, labels]) => [
    ` For these tasks, start ${listed(labels)} with `,
    { code },
    '.',
  ]);
}
