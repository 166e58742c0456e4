/** How much room the lowest forecast has on the shortest path. */
import type { BreakEven } from '../../analysis/choose/break-even.js';
import type { Choice } from '../../analysis/choose/choose.js';
import { counted, dollarRange, listed } from '../../base/numbers.js';

function shortestPath({ terms, replayed }: Choice, { first, second, standing, turns, tasks }: BreakEven): string {
  const leftOut = (replayed.leaders[0]?.cells.length ?? 0) - tasks;
  const scope = leftOut > 0 ? `, leaving out ${counted(leftOut, 'task')} with a warning on the bill` : '';
  const cost = ({ usd }: BreakEven['first']): string => dollarRange(Object.values(usd).map((each) => each * 1000));
  const endings = {
    lower: `; ${counted(turns, 'extra turn')}${tasks > 1 ? ' in each task' : ''} would cancel that lead.`,
    level: ', which is within 1%.',
    higher: `. The forecast for ${first.label} is lower all the same, and the answer follows the forecast.`,
    either: '; which is lower depends on how the model looks tools up in code mode.',
  };
  return `On ${terms.name}${scope}, the shortest path of ${first.label} costs ${cost(first)} for 1,000 runs, against ${cost(second)} for ${second.label}${endings[standing]}`;
}

export function billFindings(choices: Choice[]): string[] {
  const paths = choices.flatMap((choice) => (choice.breakEven ? shortestPath(choice, choice.breakEven) : []));
  // Without this, the tokens and the dollars would seem to contradict each other.
  const deferring = choices.filter(
    ({ terms, breakEven, replayed }) =>
      terms.defers && breakEven?.turns && breakEven.first.label !== replayed.leaders[0]?.label,
  );
  const hosts = listed([...new Set(deferring.map(({ terms }) => terms.host.id))]);
  const cause = `The shortest paths rank differently in dollars and in tokens. In ${hosts}, the model is sent only the tool definitions that it searches for, and every turn is billed for the whole history again.`;
  return hosts ? [...paths, cause] : paths;
}
