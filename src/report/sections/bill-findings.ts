/** How much room the lowest forecast has on the shortest path. */
import type { BreakEven } from '../../analysis/choose/break-even.js';
import type { Choice } from '../../analysis/choose/choose.js';
import { counted, dollarRange } from '../../base/numbers.js';

function shortestPath({ terms, replayed }: Choice, { first, second, standing, turns, tasks }: BreakEven): string {
  const leftOut = (replayed.leaders[0]?.cells.length ?? 0) - tasks;
  const scope = leftOut > 0 ? `, leaving out ${counted(leftOut, 'task')} with a warning on the bill` : '';
  const cost = ({ usd }: BreakEven['first']): string => dollarRange(Object.values(usd));
  const endings = {
    lower: `; ${counted(turns, 'extra turn')}${tasks > 1 ? ' in each task' : ''} would cancel that lead.`,
    level: ', which is within 1%.',
    higher: `. The forecast for ${first.label} is lower all the same, and the answer follows the forecast.`,
    either: '; which is lower depends on how the model looks tools up in code mode.',
  };
  return `On ${terms.name}${scope}, the shortest path of ${first.label} costs ${cost(first)} for one run${tasks > 1 ? ' of each task' : ''}, against ${cost(second)} for ${second.label}${endings[standing]}`;
}

export function billFindings(choice: Choice): string[] {
  const { terms, breakEven, replayed } = choice;
  if (!breakEven) return [];
  // Without this, the tokens and the dollars would seem to contradict each other.
  const differs = terms.defers && breakEven.turns && breakEven.first.label !== replayed.leaders[0]?.label;
  const cause = `The shortest paths rank differently in dollars and in tokens. In ${terms.host.id}, the model is sent only the tool definitions that it searches for, and every turn is billed for the whole history again.`;
  return [shortestPath(choice, breakEven), ...(differs ? [cause] : [])];
}
