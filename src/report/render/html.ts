/** One self-contained page: the report with its controls, and any two results side by side. */
import { createHash } from 'node:crypto';
import type { Cell } from '../../analysis/cell.js';
import { decimalsOf } from '../../base/numbers.js';
import { escapeXml } from '../../base/text.js';
import { SIGNATURE } from '../../recording/format.js';
import type { Block, Inline, Table, View } from '../document.js';
import { control } from './controls-script.js';
import { explorerData } from './explorer-data.js';
import { explore } from './explorer-script.js';
import { barsFigure, treeFigure } from './html-figures.js';

const EXPLORER = `<section id="explorer"><h2>Side by side</h2>
<p>The calls of any two results, with the text that the model saw, coloured by part.</p>
<div class="pair"><label>Left <select autocomplete="off"></select></label><label>Right <select autocomplete="off"></select></label></div>
<div id="calls"></div></section>`;

function inline(text: Inline): string {
  const spans = [text].flat().map((span) => {
    if (typeof span === 'string') return escapeXml(span);
    if ('amount' in span)
      return `<span data-value="${span.value}" data-as="${span.as}">${escapeXml(span.amount)}</span>`;
    return 'code' in span ? `<code>${escapeXml(span.code)}</code>` : `<strong>${escapeXml(span.strong)}</strong>`;
  });
  return spans.join('');
}

function table({ head, rows, textColumns, isSummary }: Table): string {
  const attributes = (column: number): string =>
    (column < textColumns ? '' : ' class="number"') +
    (isSummary ? ` data-label="${escapeXml(head[column] ?? '')}"` : '');
  const row = (cells: Inline[], tag: string): string =>
    `<tr>${cells.map((cell, column) => `<${tag}${attributes(column)}><span>${inline(cell)}</span></${tag}>`).join('')}</tr>`;
  const markup = `<table><thead>${row(head, 'th')}</thead><tbody>${rows.map((cells) => row(cells, 'td')).join('\n')}</tbody></table>`;
  return `<div class="scroll${isSummary ? ' summary' : ''}" tabindex="0">${markup}</div>`;
}

function blocks(items: Block[]): string {
  return items.map(block).join('\n');
}

function view({ host, model, blocks: items }: View, index: number): string {
  return `<div class="view" data-host="${escapeXml(host)}" data-model="${escapeXml(model)}"${index > 0 ? ' hidden' : ''}>${blocks(items)}</div>`;
}

function block(item: Block): string {
  if ('heading' in item) return `<h${item.level}>${inline(item.heading)}</h${item.level}>`;
  if ('paragraph' in item) return `<p>${inline(item.paragraph)}</p>`;
  if ('note' in item) return `<p class="note">${inline(item.note)}</p>`;
  if ('list' in item) return `<ul>${item.list.map((entry) => `<li>${inline(entry)}</li>`).join('')}</ul>`;
  if ('table' in item) return table(item.table);
  if ('tree' in item) return treeFigure(item.tree);
  if ('views' in item) return item.views.map(view).join('\n');
  if ('listing' in item) return `<pre tabindex="0">${escapeXml(item.listing)}</pre>`;
  if ('chart' in item) {
    const { title, bars, svg } = item.chart;
    return bars ? barsFigure(title, bars, inline) : `<div class="scroll" tabindex="0">${svg}</div>`;
  }
  const summary = item.isSection ? `<h2>${inline(item.folded)}</h2>` : inline(item.folded);
  return `<details class="${item.isSection ? 'section' : 'fold'}"><summary>${summary}</summary>${blocks(item.blocks)}</details>`;
}

/** They choose among the views, and set the volume of every amount. */
export interface Controls {
  /** The page opens with the first. */
  places: Omit<View, 'blocks'>[];
  volumeLabel: string;
  volume: number;
}

/** The address keeps their state. A browser that restored them itself would leave the figures behind. */
function controls({ places, volumeLabel, volume }: Controls): string {
  const options = (names: string[]): string =>
    [...new Set(names)].map((name) => `<option>${escapeXml(name)}</option>`).join('');
  return `<div class="controls">
<label>Host <select id="host" autocomplete="off">${options(places.map(({ host }) => host))}</select></label>
<label>Model <select id="model" autocomplete="off">${options(places.slice(0, 1).map(({ model }) => model))}</select></label>
<label>${escapeXml(volumeLabel)} <input id="runs" autocomplete="off" type="number" min="0" step="any" required value="${volume}"></label>
<p id="problem" role="alert" hidden>Give a number above 0, to see the dollars.</p>
</div>`;
}

export interface Page {
  title: string;
  top: Block[];
  controls?: Controls;
  /** The first screen. */
  opening: Block[];
  body: Block[];
  cells: Cell[];
}

export function toHtml(page: Page, style: string): string {
  const data = JSON.stringify(explorerData(page.cells)).replaceAll('<', '\\u003c');
  const script = `(${control.toString()})(${decimalsOf.toString()});(${explore.toString()})(JSON.parse(document.getElementById('data').textContent));`;
  const hash = createHash('sha256').update(script).digest('base64');
  return `<!doctype html><!-- ${SIGNATURE} -->
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-${hash}'">
<title>${escapeXml(page.title)}</title><style>${style}</style></head>
<body><nav><span>toolmeter report</span><a href="#explorer">See the calls side by side</a></nav><main>
<header>${blocks(page.top)}${page.controls ? controls(page.controls) : ''}<div aria-live="polite">${blocks(page.opening)}</div></header>
${blocks(page.body)}
${EXPLORER}
</main><script type="application/json" id="data">${data}</script><script>${script}</script></body></html>
`;
}
