/** Which texts of a cell differ between two counts of it. */
import type { Cell } from '../cell.js';
import { type Counts, OUTPUT_SCHEMA } from '../count/counts.js';
import type { Measure } from '../count/measures.js';
import { shortDiff } from '../count/text-record.js';
import type { Cause } from './verdict.js';

function placeOf(key: string, { inSteps }: Measure, { scenario }: Cell): Pick<Cause, 'step' | 'part' | 'subject'> {
  if (!inSteps) {
    const isSchema = key.endsWith(OUTPUT_SCHEMA);
    return {
      step: 0,
      part: isSchema ? 'outputSchema' : 'upfront',
      subject: isSchema ? key.slice(0, -OUTPUT_SCHEMA.length) : key,
    };
  }
  const [step, part = ''] = key.split(' ');
  return { step: Number(step), part, subject: scenario.steps[Number(step) - 1] ?? '' };
}

/** Every text whose count moved, up or down. */
export function changesIn(measure: Measure, before: Counts, after: Counts, cell: Cell): Cause[] {
  const was = new Map(Object.entries(measure.texts(before)));
  const is = new Map(Object.entries(measure.texts(after)));
  const names = { scenario: cell.scenario.name, driver: cell.driver.name, label: cell.driver.label };
  return [...new Set([...is.keys(), ...was.keys()])].flatMap((key) => {
    const tokens = (is.get(key)?.tokens ?? 0) - (was.get(key)?.tokens ?? 0);
    if (tokens === 0) return [];
    return [{ ...names, ...placeOf(key, measure, cell), tokens, diff: shortDiff(was.get(key), is.get(key)) }];
  });
}
