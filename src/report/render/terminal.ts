import CliTable from 'cli-table3';
import { oneLine, printable } from '../../base/text.js';
import { type Block, type Inline, plainText, type Table } from '../document.js';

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

function block(item: Block): string[] {
  if ('heading' in item) return [line(item.heading)];
  if ('paragraph' in item) return [line(item.paragraph)];
  if ('list' in item) return [item.list.map((entry) => `- ${line(entry)}`).join('\n')];
  if ('table' in item) return [table(item.table)];
  if ('listing' in item) return [printable(item.listing).replace(/^/gm, '    ')];
  return 'folded' in item ? [line(item.folded), ...item.blocks.flatMap(block)] : [];
}

export function toTerminal(blocks: Block[]): string {
  return `${blocks.flatMap(block).join('\n\n')}\n`;
}
