/** Which texts of a cell differ between two counts of it, and which of those differences are one change. */
import { groupBy, sum } from '../../base/lists.js';
import type { Cell } from '../cell.js';
import { type Counts, OUTPUT_SCHEMA } from '../count/counts.js';
import type { Measure } from '../count/measures.js';
import { lineChanges, shortDiff } from '../count/text-diff.js';
import type { TextRecord } from '../count/text-record.js';
import type { Cause } from './verdict.js';
import { volatileLine, volatilePatterns } from './volatile.js';

/** A cause before it is known in how many places it shows. */
export type TextChange = Omit<Cause, 'change'> & { identity: string };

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

/** What is new in a text. Each tool spells a page's nodes in its own way, and all of them quote the nodes' names. */
function newsIn(before: TextRecord | undefined, after: TextRecord | undefined, part: string): string[] {
  const { added, newFields, move } = lineChanges(before, after);
  const lines = added.map(({ text }) => text);
  const quoted = part === 'snapshot' ? lines.flatMap((line) => line.match(/(?<= )"(?:[^"\\]|\\.)+"/g) ?? []) : [];
  const news =
    quoted.length > 0 ? quoted : [...lines, ...newFields.map(([line]) => line?.field ?? ''), ...(move ?? [])];
  return [...new Set(news)].sort();
}

/** Only text that took the place of other text may be noise. */
function volatileFor(before: TextRecord | undefined, after: TextRecord | undefined, cell: Cell): string | undefined {
  const { isReplacement, newFields, move } = lineChanges(before, after);
  const patterns = isReplacement && newFields.length === 0 && !move ? volatilePatterns(before, after) : [];
  return patterns.length > 0 ? volatileLine([...(cell.scenario.volatile ?? []), ...patterns]) : undefined;
}

/** Every text whose count moved, up or down. */
export function changesIn(measure: Measure, counts: { before: Counts; after: Counts }, cell: Cell): TextChange[] {
  const was = new Map(Object.entries(measure.texts(counts.before)));
  const is = new Map(Object.entries(measure.texts(counts.after)));
  const names = { scenario: cell.scenario.name, driver: cell.driver.name, label: cell.driver.label };
  return [...new Set([...is.keys(), ...was.keys()])].flatMap((key) => {
    const before = was.get(key);
    const after = is.get(key);
    const tokens = (after?.tokens ?? 0) - (before?.tokens ?? 0);
    if (tokens === 0) return [];
    const place = placeOf(key, measure, cell);
    const news = newsIn(before, after, place.part);
    return {
      ...names,
      ...place,
      tokens,
      diff: shortDiff(before, after),
      volatile: tokens > 0 && measure.inSteps ? volatileFor(before, after, cell) : undefined,
      identity: JSON.stringify([tokens > 0, news.length > 0 ? news : [names.label, place.part, place.subject]]),
    };
  });
}

/** Largest first. The places of one change get one number, which is 1 for the change with most tokens in all. */
export function numbered(changes: TextChange[]): Cause[] {
  const sizeOf = (own: TextChange[]): number => Math.abs(sum(own.map(({ tokens }) => tokens)));
  const groups = [...groupBy(changes, ({ identity }) => identity).values()].sort((a, b) => sizeOf(b) - sizeOf(a));
  const order = groups.map(([first]) => first?.identity);
  return changes
    .map(({ identity, ...cause }) => ({ ...cause, change: order.indexOf(identity) + 1 }))
    .sort((a, b) => Math.abs(b.tokens) - Math.abs(a.tokens));
}
