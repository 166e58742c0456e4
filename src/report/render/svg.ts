/** The frame that every chart shares. Charts are drawn directly, since a chart library takes a second to load. */

import { escapeXml, excerpt, oneLine } from '../../base/text.js';
import { SIGNATURE } from '../../recording/format.js';
import type { Chart } from '../document.js';

export const WIDTH = 820;
const NAMESPACE = 'http://www.w3.org/2000/svg';
const MARGIN = 16;
const LEGEND_ROW = 20;
/** Okabe and Ito's colours, which stay apart for the colour-blind, and three more. */
const COLOURS = ['#0072b2', '#e69f00', '#009e73', '#cc79a7', '#d55e00', '#56b4e9', '#8c7ae6', '#8c8c3c', '#8b949e'];
const STYLE = `
.chart text { font: 12px system-ui, sans-serif; fill: #1f2328; }
.chart .bold { font-weight: 600; }
.chart .title { font-size: 15px; }
.chart .paper { fill: #fff; }
.chart .grid { stroke: #d8dee4; }
.chart .range { stroke: #1f2328; stroke-width: 1.5; fill: none; }
@media (prefers-color-scheme: dark) {
  .chart .range { stroke: #e6edf3; }
  .chart text { fill: #e6edf3; }
  .chart .paper { fill: #0d1117; }
  .chart .grid { stroke: #30363d; }
}
`;

export function colour(index: number): string {
  return COLOURS[index % COLOURS.length] as string;
}

export function textWidth(text: string): number {
  return Array.from(text).reduce((width, char) => width + (char > '\u2e7f' ? 12 : 6.8), 0);
}

export function shortened(text: string): string {
  return excerpt(oneLine(text), 44);
}

export function element(name: string, attributes: Record<string, string | number | undefined>, content = ''): string {
  const given = Object.entries(attributes).filter(([, value]) => value !== undefined);
  const written = given.map(
    ([key, value]) => ` ${key}="${typeof value === 'number' ? Math.round(value * 10) / 10 : escapeXml(value ?? '')}"`,
  );
  return `<${name}${written.join('')}>${content}</${name}>`;
}

export function label(text: string, x: number, y: number, anchor?: 'middle' | 'end', className?: string): string {
  return element('text', { x, y, 'text-anchor': anchor, class: className }, escapeXml(oneLine(text)));
}

/** Round values from 0 to at least `max`. */
export function ticksUpTo(max: number): number[] {
  const rough = Math.max(max, 1) / 5;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * ([1, 2, 5].find((factor) => factor * unit >= rough) ?? 10);
  return Array.from({ length: Math.ceil(Math.max(max, 1) / step) + 1 }, (_, index) => index * step);
}

export function tickText(value: number): string {
  return value.toLocaleString('en-US', { maximumFractionDigits: 2 });
}

/** Puts a title and a legend over a body that is drawn from y = 0. */
export function frame(file: string, title: string, legend: string[], body: string[], bodyHeight: number): Chart {
  let x = MARGIN;
  let y = legend.length > 0 ? 50 : 26;
  const keys = legend.map(shortened).map((name, index) => {
    const width = textWidth(name) + 34;
    if (x + width > WIDTH) [x, y] = [MARGIN, y + LEGEND_ROW];
    const key =
      element('rect', { x, y: y - 10, width: 12, height: 12, rx: 2, fill: colour(index) }) + label(name, x + 17, y);
    x += width;
    return key;
  });
  const height = y + 18 + bodyHeight;
  const content = [
    `<!-- ${SIGNATURE} -->`,
    element('style', {}, STYLE),
    element('rect', { class: 'paper', width: WIDTH, height }),
    label(excerpt(title, 96), MARGIN, 26, undefined, 'bold title'),
    ...keys,
    element('g', { transform: `translate(0 ${y + 18})` }, body.join('\n')),
  ];
  const size = { width: WIDTH, height, viewBox: `0 0 ${WIDTH} ${height}` };
  const attributes = { xmlns: NAMESPACE, class: 'chart', ...size, role: 'img', 'aria-label': excerpt(title, 96) };
  return { file, title, svg: `${element('svg', attributes, content.join('\n'))}\n` };
}
