/** Bars and trees as plain markup, which stays readable at any width and needs no script. */
import type { Share } from '../../analysis/explain/shares.js';
import { percent, whole } from '../../base/numbers.js';
import { escapeXml, excerpt } from '../../base/text.js';
import type { Bar, Bars, Inline } from '../document.js';
import { endOf, noteOf } from './bar-chart.js';
import { colour } from './svg.js';

/** A smaller part of the whole is not opened further, which keeps the page small. */
const LEAST_OPENED = 0.002;

function span(className: string, from: number, length: number, paint = ''): string {
  const [left, width] = [from, length].map((share) => (share * 100).toFixed(2));
  return `<span class="${className}" style="left:${left}%;width:${width}%${paint && `;background:${paint}`}"></span>`;
}

export function barsFigure(
  title: string,
  { legend, groups, caption = title }: Bars,
  inline: (text: Inline) => string,
): string {
  const longest = Math.max(...groups.flatMap(({ bars }) => bars.map(endOf))) || 1;
  const row = (bar: Bar): string => {
    let from = 0;
    const parts = bar.values.map((value, index) =>
      span('fill', (from += value) / longest - value / longest, value / longest, colour(index)),
    );
    const range = bar.range ? span('range', bar.range[0] / longest, (bar.range[1] - bar.range[0]) / longest) : '';
    return `<div class="bar"><span class="name">${escapeXml(bar.name)}</span><span class="track">${parts.join('')}${range}</span><span class="value">${inline(noteOf(bar))}</span></div>`;
  };
  const keys = legend.map(
    (name, index) => `<span><i style="background:${colour(index)}"></i>${escapeXml(name)}</span>`,
  );
  const body = groups.map(
    ({ name, bars }) => (name ? `<p class="group">${escapeXml(name)}</p>` : '') + bars.map(row).join('\n'),
  );
  return `<figure><figcaption>${inline(caption)}</figcaption>${keys.length > 0 ? `<p class="legend">${keys.join(' ')}</p>` : ''}${body.join('\n')}</figure>`;
}

/** Each part's bar lies under its parent's, as in a flame graph. */
export function treeFigure(top: Share): string {
  const total = top.tokens || 1;
  const level = ({ children = [] }: Share, start: number, depth: number, paint?: string): string => {
    let from = start;
    const rows = children.map((part, index) => {
      const own = paint ?? colour(index);
      const track = part.apart ? '' : span('fill', from / total, part.tokens / total, own);
      const value = `${whole(part.tokens)} <small>${part.apart ? 'on some hosts' : percent(part.tokens / total)}</small>`;
      const name = `<span class="name" style="--depth:${depth}">${escapeXml(excerpt(part.name, 100))}</span>`;
      const cells = `${name}<span class="track">${track}</span><span class="value">${value}</span>`;
      const inner = part.tokens >= total * LEAST_OPENED ? level(part, from, depth + 1, own) : '';
      from += part.apart ? 0 : part.tokens;
      return inner
        ? `<details><summary class="bar">${cells}</summary>${inner}</details>`
        : `<div class="bar">${cells}</div>`;
    });
    return rows.join('');
  };
  const caption = `Where the ${whole(top.tokens)} tokens of ${top.name} are, in one run of each task. Open a row to see its parts.`;
  return `<figure class="tree"><figcaption>${escapeXml(caption)}</figcaption>${level(top, 0, 0)}</figure>`;
}
