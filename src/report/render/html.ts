/** One self-contained page: the report, and any two cells side by side. */
import { createHash } from 'node:crypto';
import type { Cell } from '../../analysis/cell.js';
import { escapeXml } from '../../base/text.js';
import { type Block, type Inline, SIGNATURE, type Table } from '../document.js';
import { explorerData } from './explorer-data.js';
import { explore } from './explorer-script.js';

const EXPLORER = `<section id="explorer"><h2>Side by side</h2>
<p>The calls of any two cells, with the text that the model saw, coloured by part.</p>
<div class="pair"><label>Left <select></select></label><label>Right <select></select></label></div>
<div id="calls"></div></section>`;

function inline(text: Inline): string {
  const spans = [text].flat().map((span) => {
    if (typeof span === 'string') return escapeXml(span);
    return 'code' in span ? `<code>${escapeXml(span.code)}</code>` : `<strong>${escapeXml(span.strong)}</strong>`;
  });
  return spans.join('');
}

function table({ head, rows, textColumns }: Table): string {
  const row = (cells: Inline[], tag: string): string =>
    `<tr>${cells.map((cell, column) => `<${tag}${column < textColumns ? '' : ' class="number"'}>${inline(cell)}</${tag}>`).join('')}</tr>`;
  return `<div class="scroll"><table><thead>${row(head, 'th')}</thead><tbody>${rows.map((cells) => row(cells, 'td')).join('\n')}</tbody></table></div>`;
}

function block(item: Block): string {
  if ('heading' in item) return `<h${item.level}>${inline(item.heading)}</h${item.level}>`;
  if ('paragraph' in item) return `<p>${inline(item.paragraph)}</p>`;
  if ('list' in item) return `<ul>${item.list.map((entry) => `<li>${inline(entry)}</li>`).join('')}</ul>`;
  if ('table' in item) return table(item.table);
  if ('chart' in item) return `<div>${item.chart.svg}</div>`;
  if ('listing' in item) return `<pre>${escapeXml(item.listing)}</pre>`;
  return `<details><summary>${inline(item.folded)}</summary>${item.blocks.map(block).join('\n')}</details>`;
}

/** The explorer goes between `before` and `after`. */
export function toHtml(before: Block[], cells: Cell[], after: Block[], style: string): string {
  const data = JSON.stringify(explorerData(cells)).replaceAll('<', '\\u003c');
  const script = `(${explore.toString()})(JSON.parse(document.getElementById('data').textContent));`;
  const hash = createHash('sha256').update(script).digest('base64');
  return `<!doctype html><!-- ${SIGNATURE} -->
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-${hash}'">
<title>toolmeter report</title><style>${style}</style></head>
<body><nav><a href="#explorer">Go to the calls, side by side</a></nav><main>
${[...before.map(block), EXPLORER, ...after.map(block)].join('\n')}
</main><script type="application/json" id="data">${data}</script><script>${script}</script></body></html>
`;
}
