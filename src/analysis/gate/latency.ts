/** One driver's latency against another's, within one run. */
import { didYouMean } from '../../base/nearest.js';
import { duration } from '../../base/numbers.js';
import { byDriver, byScenario } from '../../recording/groups.js';
import type { Rules } from '../../spec/gate-rules.js';
import type { Cell } from '../cell.js';
import { delayOf } from '../choose/speed.js';
import { ROUNDS_FOR_INTERVAL, type Timed, timedTogether } from '../count/latency.js';
import { cannot, type Finding, regression } from './verdict.js';

const DEFAULT_LATENCY_PERCENT = 10;

/** One comparison over all scenarios, since one for each would multiply the false alarms. */
export function checkLatency(
  cells: Cell[],
  { driver, against, percent = DEFAULT_LATENCY_PERCENT }: NonNullable<Rules['latency']>,
): Finding[] {
  const refuse = (message: string): Finding[] => [cannot(`Latency: ${message}`, 'rules')];
  const labels = cells.map((cell) => cell.driver.label);
  const absent = [driver, against].find((label) => !labels.includes(label));
  if (absent) return refuse(`the run has no driver "${absent}".${didYouMean(absent, labels)}`);
  const passed = cells.filter((cell) => cell.status === 'passed' && [driver, against].includes(cell.driver.label));
  const pairs = [...byScenario(passed).values()].filter((pair) => pair.length === 2).flat();
  if (pairs.length === 0) return refuse(`${driver} and ${against} passed no scenario in common.`);
  const side = (label: string): Timed => timedTogether(byDriver(pairs).get(label) ?? []);
  const delay = delayOf(side(driver), side(against), 'latencies', 1 + percent / 100);
  if (!delay?.interval)
    return refuse(`it takes both drivers in one run, with --jobs 1 and ${ROUNDS_FOR_INTERVAL} rounds or more.`);
  const [low, high] = delay.interval;
  const message = `Latency: ${driver} minus ${against} is ${duration(low)} to ${duration(high)} (95%), and ${duration(delay.allowedMs)} is allowed.`;
  return [delay.isClear ? regression(message, 'limit') : { kind: 'note', message }];
}
