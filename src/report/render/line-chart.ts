import type { Block } from '../document.js';
import { colour, element, frame, label, shortened, ticksUpTo, tickText, WIDTH } from './svg.js';

const LEFT = 72;
const PLOT_HEIGHT = 170;
const PANEL_HEIGHT = PLOT_HEIGHT + 78;
const MOST_DOTS = 40;
const DASHES = [undefined, '7 4', '2 4'];

export interface Series {
  name: string;
  points: [x: number, y: number][];
}

export interface Panel {
  title: string;
  xLabel: string;
  lines: Series[];
}

function drawPanel({ title, xLabel, lines }: Panel, legend: string[], width: number): string {
  const points = lines.flatMap((line) => line.points);
  const xs = [...new Set(points.map(([x]) => x))].sort((a, b) => a - b);
  const [first = 0, last = 1] = [xs[0], xs.at(-1)];
  const yTicks = ticksUpTo(points.reduce((most, [, y]) => Math.max(most, y), 0));
  const across = (x: number): number => LEFT + ((x - first) / (last - first || 1)) * (width - LEFT - 28);
  const up = (y: number): number => 28 + PLOT_HEIGHT * (1 - y / (yTicks.at(-1) as number));
  const spaced = xs.reduce<number[]>(
    (kept, x) => (kept.length === 0 || across(x) - across(kept.at(-1) as number) >= 34 ? [...kept, x] : kept),
    [],
  );
  const drawn = lines.map(({ name, points: own }) => {
    const index = legend.indexOf(name);
    const path = own.map(([x, y]) => `${across(x).toFixed(1)},${up(y).toFixed(1)}`).join(' ');
    const dots =
      own.length > MOST_DOTS
        ? []
        : own.map(([x, y]) => element('circle', { cx: across(x), cy: up(y), r: 3, fill: colour(index) }));
    // Dashes keep a line visible when another lies on top of it.
    const stroke = { stroke: colour(index), 'stroke-width': 2, 'stroke-dasharray': DASHES[index % DASHES.length] };
    return element('polyline', { points: path, fill: 'none', ...stroke }) + dots.join('');
  });
  return [
    label(shortened(title), 16, 14, undefined, 'bold'),
    ...yTicks.map(
      (y) =>
        element('line', { class: 'grid', x1: LEFT, x2: width - 28, y1: up(y), y2: up(y) }) +
        label(tickText(y), LEFT - 8, up(y) + 4, 'end'),
    ),
    ...spaced.map((x) => label(tickText(x), across(x), PLOT_HEIGHT + 46, 'middle')),
    label(xLabel, (LEFT + width - 28) / 2, PLOT_HEIGHT + 63, 'middle'),
    ...drawn,
  ].join('\n');
}

/** Panels two to a row, under one legend. Every y axis starts at 0. Whatever has no points is left out. */
export function lineChart(file: string, title: string, all: Panel[]): Block[] {
  const panels = all
    .map((panel) => ({ ...panel, lines: panel.lines.filter(({ points }) => points.length > 0) }))
    .filter(({ lines }) => lines.length > 0);
  if (panels.length === 0) return [];
  const legend = [...new Set(panels.flatMap(({ lines }) => lines.map(({ name }) => name)))];
  const columns = Math.min(panels.length, 2);
  const body = panels.map((panel, index) => {
    const transform = `translate(${((index % columns) * WIDTH) / columns} ${Math.floor(index / columns) * PANEL_HEIGHT})`;
    return element('g', { transform }, drawPanel(panel, legend, WIDTH / columns));
  });
  return [{ chart: frame(file, title, legend, body, Math.ceil(panels.length / columns) * PANEL_HEIGHT) }];
}
