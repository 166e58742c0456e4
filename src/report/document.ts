/**
 * report: turns the analysis into words and pictures, and decides nothing. It assumes that any text may be hostile, so a
 * section returns blocks of plain text, and each renderer escapes them for its own medium.
 */

import type { Share } from '../analysis/explain/shares.js';

/** A figure that grows with the volume, as text and as a number, so that a page can work it out again. */
export type Amount = { amount: string; value: number; as: 'dollars' | 'cents' | 'count' };
export type Span = string | { code: string } | { strong: string } | Amount;
export type Inline = Span | Span[];

export interface Chart {
  /** The file's name in a run's folder. */
  file: string;
  title: string;
  svg: string;
  /** For a bar chart, which a terminal and a narrow page draw in their own ways. */
  bars?: Bars;
}

export interface Bar {
  name: string;
  /** One value for each entry of the legend. A bar with none shows only its note. */
  values: number[];
  range?: [low: number, high: number];
  /** The text after the bar. The default is the sum of the values. */
  note?: Inline;
}

export interface Bars {
  legend: string[];
  groups: { name: string; bars: Bar[] }[];
  /** A page shows it in place of the title. */
  caption?: Inline;
  /** It goes before each number on the axis. */
  unit?: string;
}

export interface Table {
  head: string[];
  rows: Inline[][];
  /** How many columns, from the left, hold words. The rest hold numbers. */
  textColumns: number;
  /** A narrow page shows each row as a card, so that nothing is out of view. */
  isSummary?: boolean;
}

export interface View {
  host: string;
  model: string;
  blocks: Block[];
}

export type Block =
  | { heading: string; level: 1 | 2 | 3 }
  | { paragraph: Inline }
  | { list: Inline[] }
  | { table: Table }
  | { chart: Chart }
  | { listing: string; language: string }
  | { folded: string; blocks: Block[]; isSection?: boolean }
  /** A page draws the tree, to be opened level by level. Other media show `otherwise`. */
  | { tree: Share; otherwise: Block[] }
  /** A page shows the view that its controls choose. Other media show `otherwise`. */
  | { views: View[]; otherwise: Block[] }
  /** Small print. */
  | { note: Inline };

export function plainText(inline: Inline): string {
  return [inline]
    .flat()
    .map((span) =>
      typeof span === 'string' ? span : 'code' in span ? span.code : 'amount' in span ? span.amount : span.strong,
    )
    .join('');
}

export function chartsIn(blocks: Block[]): Chart[] {
  return blocks.flatMap((block) =>
    'chart' in block
      ? [block.chart]
      : 'folded' in block
        ? chartsIn(block.blocks)
        : 'otherwise' in block
          ? chartsIn(block.otherwise)
          : [],
  );
}

/** Nothing when there is nothing to put under the heading. */
export function section(heading: string, blocks: Block[]): Block[] {
  return blocks.length > 0 ? [{ heading, level: 2 }, ...blocks] : [];
}

/** A section that starts closed, where the medium allows. */
export function details(heading: string, blocks: Block[]): Block[] {
  return blocks.length > 0 ? [{ folded: heading, blocks, isSection: true }] : [];
}

/** Nothing when there are no entries. */
export function list(entries: Inline[]): Block[] {
  return entries.length > 0 ? [{ list: entries }] : [];
}

/** Nothing when there are no rows. */
export function table(head: string[], rows: Inline[][], textColumns: number): Block[] {
  return rows.length > 0 ? [{ table: { head, rows, textColumns } }] : [];
}
