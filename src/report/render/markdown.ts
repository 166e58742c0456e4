import { markdownTable } from 'markdown-table';
import { escapeXml, oneLine, printable } from '../../base/text.js';
import { SIGNATURE } from '../../recording/format.js';
import type { Block, Inline, Span } from '../document.js';

function escapeMarkdown(text: string): string {
  return (
    oneLine(text)
      .replace(
        /[\\`*[\]|$~]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|:(?=\/\/)|(?<=www)\.|(?<=^\s*)[#>+=-]|(?<=^\s*\d+)[.)](?= )/gu,
        '\\$&',
      )
      .replace(/&(?=#?\w+;)/g, '&amp;')
      .replaceAll('<', '&lt;')
      // In a pull-request comment, a bare @name would notify somebody.
      .replace(/(?<!\w)@(?=\w)/g, '@&#8203;')
  );
}

function span(piece: Span): string {
  if (typeof piece === 'string') return escapeMarkdown(piece);
  if ('amount' in piece) return escapeMarkdown(piece.amount);
  if ('strong' in piece) return piece.strong.trim() && `**${escapeMarkdown(piece.strong.trim())}**`;
  // Renderers disagree on a pipe or a backtick inside a code span, so such text is written plainly.
  return /^[^`|]+$/.test(piece.code) ? `\`${oneLine(piece.code)}\`` : escapeMarkdown(piece.code);
}

function inline(text: Inline): string {
  return [text]
    .flat()
    .map(span)
    .join('')
    .replace(/^ +| +$/g, '');
}

function block(item: Block): string {
  if ('heading' in item) return `${'#'.repeat(item.level)} ${inline(item.heading)}`;
  if ('paragraph' in item) return inline(item.paragraph);
  if ('note' in item) return inline(item.note);
  if ('otherwise' in item) return blocks(item.otherwise);
  if ('list' in item) return item.list.map((entry) => `- ${inline(entry)}`).join('\n');
  if ('chart' in item) return `![${inline(item.chart.title)}](${item.chart.file})`;
  if ('folded' in item) {
    const title = escapeXml(oneLine(item.folded));
    const summary = `<details><summary>${item.isSection ? `<b>${title}</b>` : title}</summary>`;
    return [summary, blocks(item.blocks), '</details>'].join('\n\n');
  }
  if ('listing' in item) {
    const text = printable(item.listing);
    const fence = '`'.repeat((text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), 3));
    return `${fence}${item.language}\n${text}\n${fence}`;
  }
  const { head, rows, textColumns } = item.table;
  const align = head.map((_, column) => (column < textColumns ? 'l' : 'r'));
  return markdownTable(
    [head, ...rows].map((row) => row.map(inline)),
    { align, alignDelimiters: false },
  );
}

function blocks(items: Block[]): string {
  return items.map(block).filter(Boolean).join('\n\n');
}

export function toMarkdown(items: Block[]): string {
  return `<!-- ${SIGNATURE} -->\n\n${blocks(items)}\n`;
}
