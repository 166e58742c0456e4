import { type Timing, timingOf } from '../analysis/latency.js';

export function whole(value: number): string {
  return Math.round(value).toLocaleString('en-US');
}

export function signed(value: number): string {
  return `${value < 0 ? '−' : '+'}${whole(Math.abs(value))}`;
}

export function percent(fraction: number): string {
  const value = Math.abs(fraction) * 100;
  return `${value < 10 ? value.toFixed(1) : whole(value)}%`;
}

export function dollars(usd: number): string {
  return `$${usd.toLocaleString('en-US', { minimumFractionDigits: 2, maximumFractionDigits: usd < 1 ? 4 : 2 })}`;
}

export function counted(count: number, noun: string): string {
  return `${whole(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function listed(items: string[]): string {
  return new Intl.ListFormat('en-GB').format(items);
}

export function duration(ms: number): string {
  return Math.abs(ms) < 1000 ? `${whole(ms)} ms` : `${(ms / 1000).toFixed(2)} s`;
}

export function spread({ median, min, max, interval }: Timing): string {
  const [low, high] = interval ?? [min, max];
  return min === max ? whole(median) : `${whole(median)} (${whole(low)}–${whole(high)})`;
}

/** The median in milliseconds, with its interval, or its range when the rounds are too few for one. */
export function times(samples: number[]): string {
  return samples.length > 0 ? spread(timingOf(samples)) : 'not measured';
}
