import { groupBy } from '../base/lists.js';
import type { DriverInfo, ScenarioInfo } from './format.js';

export function byScenario<T extends { scenario: ScenarioInfo }>(items: T[]): Map<string, T[]> {
  return groupBy(items, ({ scenario }) => scenario.name);
}

export function byDriver<T extends { driver: DriverInfo }>(items: T[]): Map<string, T[]> {
  return groupBy(items, ({ driver }) => driver.label);
}
