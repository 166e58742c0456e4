/** One self-contained page: the report with its controls, and any two results side by side. */
import { createHash } from 'node:crypto';
import type { Cell } from '../../analysis/cell.js';
import { dollars } from '../../base/numbers.js';
import { escapeXml } from '../../base/text.js';
import { SIGNATURE } from '../../recording/format.js';
import type { Block, Inline, Table } from '../document.js';
import { control } from './controls-script.js';
import { explorerData } from './explorer-data.js';
import { explore } from './explorer-script.js';
import { barsFigure, treeFigure } from './html-figures.js';

const EXPLORER = `<section id="explorer"><h2>Side by side</h2>
<p>The calls of any two results, with the text that the model saw, coloured by part.</p>
<div class="pair"><label>Left <select></select></label><label>Right <select></select></label></div>
<div id="calls"></div></section>`;

function inline(text: Inline): string {
  const spans = [text].flat().map((span) => {
    if (typeof span === 'string') return escapeXml(span);
    if ('amount' in span) return `<span data-usd="${span.usdPerDailyRun}">${escapeXml(span.amount)}</span>`;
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
  return `<div class="scroll${isSummary ? ' summary' : ''}">${markup}</div>`;
}

function blocks(items: Block[]): string {
  return items.map(block).join('\n');
}

function block(item: Block): string {
  if ('heading' in item) return `<h${item.level}>${inline(item.heading)}</h${item.level}>`;
  if ('paragraph' in item) return `<p>${inline(item.paragraph)}</p>`;
  if ('note' in item) return `<p class="note">${inline(item.note)}</p>`;
  if ('list' in item) return `<ul>${item.list.map((entry) => `<li>${inline(entry)}</li>`).join('')}</ul>`;
  if ('table' in item) return table(item.table);
  if ('tree' in item) return treeFigure(item.tree);
  if ('listing' in item) return `<pre>${escapeXml(item.listing)}</pre>`;
  if ('chart' in item) {
    const { title, bars, svg } = item.chart;
    return bars ? barsFigure(title, bars, inline) : `<div class="scroll">${svg}</div>`;
  }
  const summary = item.isSection ? `<h2>${inline(item.folded)}</h2>` : inline(item.folded);
  return `<details class="${item.isSection ? 'section' : 'fold'}"><summary>${summary}</summary>${blocks(item.blocks)}</details>`;
}

/** The figures for each host and model, of which the reader sees one at a time. */
export interface Controls {
  /** The answer in words, for a month. */
  before: Block[];
  views: { host: string; model: string; blocks: Block[] }[];
  /** It follows the views, and its dollars change with the runs a day too. */
  after: Block[];
  runsLabel: string;
  runsADay: number;
}

function controls({ views, after, runsLabel, runsADay }: Controls): string {
  const options = (names: string[]): string =>
    [...new Set(names)].map((name) => `<option>${escapeXml(name)}</option>`).join('');
  const all = views.map(
    (view, index) =>
      `<div class="view" data-host="${escapeXml(view.host)}" data-model="${escapeXml(view.model)}"${index > 0 ? ' hidden' : ''}>${blocks(view.blocks)}</div>`,
  );
  return `<section class="panel" aria-label="A month's cost"><div class="controls">
<label>Host <select id="host">${options(views.map(({ host }) => host))}</select></label>
<label>Model <select id="model">${options(views.slice(0, 1).map(({ model }) => model))}</select></label>
<label>${escapeXml(runsLabel)} <input id="runs" type="number" min="0" step="any" required value="${runsADay}"></label>
</div><div aria-live="polite">${all.join('\n')}</div></section>${blocks(after)}`;
}

export interface Page {
  title: string;
  /** The answer, in words. */
  top: Block[];
  controls?: Controls;
  body: Block[];
  cells: Cell[];
}

export function toHtml(page: Page, style: string): string {
  const data = JSON.stringify(explorerData(page.cells)).replaceAll('<', '\\u003c');
  const script = `(${control.toString()})(${dollars.toString()});(${explore.toString()})(JSON.parse(document.getElementById('data').textContent));`;
  const hash = createHash('sha256').update(script).digest('base64');
  return `<!doctype html><!-- ${SIGNATURE} -->
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-${hash}'">
<title>${escapeXml(page.title)}</title><style>${style}</style></head>
<body><nav><span>toolmeter report</span><a href="#explorer">See the calls side by side</a></nav><main>
<header>${blocks(page.top)}</header>
${[page.controls ? controls(page.controls) : '', blocks(page.body), EXPLORER].join('\n')}
</main><script type="application/json" id="data">${data}</script><script>${script}</script></body></html>
`;
}
