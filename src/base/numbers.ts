const WHOLE = new Intl.NumberFormat('en-US');
const DECIMAL: Intl.NumberFormat[] = [];
const LIST = new Intl.ListFormat('en-GB');

export function whole(value: number): string {
  return WHOLE.format(Math.round(value));
}

export function signed(value: number): string {
  return `${value < 0 ? '−' : '+'}${whole(Math.abs(value))}`;
}

export function percent(fraction: number): string {
  const value = Math.abs(fraction) * 100;
  return `${value < 10 ? value.toFixed(1) : whole(value)}%`;
}

/** An amount that no price list gives. Every sum with it is unknown too, and JSON writes it as null. */
export const NO_PRICE = Number.NaN;

export function isPriced(usd: number): boolean {
  return !Number.isNaN(usd);
}

/** Dollars are for this many runs, unless the user says how many a month has. */
export const USUAL_RUNS = 1000;

type Precision = 'exact' | 'rough';

/** report.html runs this function's own text, so it can use nothing from outside itself. */
export function decimalsOf(usd: number, precision: Precision): 0 | 2 | 4 {
  return precision === 'rough' ? (usd >= 10 ? 0 : 2) : usd < 1 ? 4 : 2;
}

/** The one dollar format. A `rough` amount is a forecast, in which cents would claim a precision that it lacks. */
export function dollars(usd: number, precision: Precision = 'exact'): string {
  if (Number.isNaN(usd)) return 'no listed price';
  const digits = decimalsOf(usd, precision);
  DECIMAL[digits] ??= new Intl.NumberFormat('en-US', { minimumFractionDigits: digits, maximumFractionDigits: digits });
  return `$${DECIMAL[digits].format(usd)}`;
}

/** The least and the most of some amounts, or the one amount that they all are. */
export function dollarRange(amounts: number[]): string {
  return [...new Set([Math.min(...amounts), Math.max(...amounts)].map((usd) => dollars(usd)))].join(' to ');
}

/** A fraction by which something grew or fell, as in +12% or −3.0%. */
export function signedPercent(change: number): string {
  return `${change < 0 ? '−' : '+'}${percent(change)}`;
}

export function counted(count: number, noun: string): string {
  return `${whole(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function listed(items: string[]): string {
  return LIST.format(items);
}

/** The first few items, and how many more there are. */
export function listedUpTo(most: number, items: string[]): string {
  const more = items.length - most;
  return listed([...items.slice(0, most), ...(more > 0 ? [`${whole(more)} more`] : [])]);
}

export function duration(ms: number): string {
  return Math.abs(ms) < 1000 ? `${whole(ms)} ms` : `${(ms / 1000).toFixed(2)} s`;
}

/** Rounds to billionths, which keeps floating-point error out of a summary. */
export function rounded(value: number): number {
  return Math.round(value * 1e9) / 1e9;
}
