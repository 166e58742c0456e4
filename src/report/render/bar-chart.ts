import { sum } from '../../base/lists.js';
import { whole } from '../../base/numbers.js';
import type { Block } from '../document.js';
import { colour, element, frame, label, shortened, textWidth, ticksUpTo, tickText, WIDTH } from './svg.js';

const ROW = 22;

export interface BarGroup {
  name: string;
  /** One value for each entry of the legend. A bar with a note has none, and shows the note. */
  bars: { name: string; values: number[]; note?: string }[];
}

export function stackedBars(file: string, title: string, legend: string[], groups: BarGroup[]): Block[] {
  const bars = groups.flatMap((group) => group.bars);
  if (bars.every(({ values }) => values.length === 0)) return [];
  const left = 36 + Math.max(...bars.map(({ name }) => textWidth(shortened(name))));
  const ticks = ticksUpTo(Math.max(...bars.map(({ values }) => sum(values))));
  const scale = (WIDTH - left - 76) / (ticks.at(-1) as number);
  const marks: string[] = [];
  let y = 0;
  for (const group of groups) {
    if (group.name) marks.push(label(shortened(group.name), 16, y + 15, undefined, 'bold'));
    if (group.name) y += ROW;
    for (const { name, values, note } of group.bars) {
      let x = left;
      marks.push(label(shortened(name), left - 8, y + 13, 'end'));
      for (const [index, value] of values.entries()) {
        const tip = element('title', {}, `${legend[index]}: ${whole(value)}`);
        if (value > 0)
          marks.push(element('rect', { x, y, width: value * scale, height: ROW - 5, fill: colour(index) }, tip));
        x += value * scale;
      }
      marks.push(label(note ?? whole(sum(values)), x + 6, y + 13));
      y += ROW;
    }
  }
  const axis = ticks.map((tick) => {
    const x = left + tick * scale;
    return (
      element('line', { class: 'grid', x1: x, x2: x, y1: 0, y2: y + 2 }) + label(tickText(tick), x, y + 17, 'middle')
    );
  });
  return [{ chart: frame(file, title, legend, [...axis, ...marks], y + 30) }];
}
