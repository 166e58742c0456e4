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

/** Rounds to billionths, which keeps floating-point error out of a summary. */
export function rounded(value: number): number {
  return Math.round(value * 1e9) / 1e9;
}
