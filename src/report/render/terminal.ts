import CliTable from 'cli-table3';
import { sum } from '../../base/lists.js';
import { oneLine, printable } from '../../base/text.js';
import { endOf, noteOf } from './bar-chart.js';
import { type Bar, type Bars, type Block, type Inline, plainText, type Table } from '../document.js';

const BAR_WIDTH = 30;
const BORDERS =
  'top top-mid top-left top-right bottom bottom-mid bottom-left bottom-right left left-mid mid mid-mid right right-mid';

function line(inline: Inline): string {
  return oneLine(plainText(inline));
}

function table({ head, rows, textColumns }: Table): string {
  const grid = new CliTable({
    chars: { ...Object.fromEntries(BORDERS.split(' ').map((name) => [name, ''])), middle: '  ' },
    style: { 'padding-left': 0, 'padding-right': 0, head: [], border: [] },
    colAligns: head.map((_, column) => (column < textColumns ? 'left' : 'right')),
  });
  grid.push(...[head, ...rows].map((row) => head.map((_, column) => line(row[column] ?? ''))));
  return grid.toString().replace(/ +$/gm, '');
}

/** A range is drawn as a solid bar to its low end, a shaded one to the value, and a light one to its high end. */
function drawn(bar: Bar, longest: number): string {
  const value = sum(bar.values);
  const widthOf = (end: number): number => Math.ceil((BAR_WIDTH * end) / longest) || 0;
  return '█'
    .repeat(widthOf(bar.range?.[0] ?? value))
    .padEnd(widthOf(value), '▓')
    .padEnd(widthOf(endOf(bar)), '░');
}

function bars({ groups }: Bars): string {
  const longest = Math.max(...groups.flatMap((group) => group.bars.map(endOf)));
  const rows = groups.flatMap((group) =>
    group.bars.map((bar, index) => [
      ...(groups.some(({ name }) => name) ? [index === 0 ? group.name : ''] : []),
      bar.name,
      `${drawn(bar, longest)} ${plainText(noteOf(bar))}`.trim(),
    ]),
  );
  const [head = [], ...others] = rows;
  return table({ head, rows: others, textColumns: head.length });
}

function block(item: Block): string[] {
  if ('heading' in item) return [line(item.heading)];
  if ('paragraph' in item) return [line(item.paragraph)];
  if ('note' in item) return [line(item.note)];
  if ('otherwise' in item) return item.otherwise.flatMap(block);
  if ('chart' in item) return item.chart.bars ? [`${line(item.chart.title)}\n${bars(item.chart.bars)}`] : [];
  if ('list' in item) return [item.list.map((entry) => `- ${line(entry)}`).join('\n')];
  if ('table' in item) return [table(item.table)];
  if ('listing' in item) return [printable(item.listing).replace(/^/gm, '    ')];
  return [line(item.folded), ...item.blocks.flatMap(block)];
}

export function toTerminal(blocks: Block[]): string {
  return `${blocks.flatMap(block).join('\n\n')}\n`;
}
