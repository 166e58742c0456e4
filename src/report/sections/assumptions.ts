/** What a forecast assumes, and how far it has been off. */
import type { Choice } from '../../analysis/choose/choose.js';
import type { Terms } from '../../analysis/price/terms.js';
import { whole } from '../../base/numbers.js';

const ORIGINS = {
  config: 'the set-up in toolmeter.yaml',
  transcript: 'the set-up in your transcript or live run',
  typical: 'a typical set-up',
  bare: 'the host with nothing added',
};
const LIFETIMES = { '5m': ', and five-minute cache writes', '1h': ', and one-hour cache writes', none: '' };

export function percentRange(values: number[]): string {
  return `${[...new Set([Math.min(...values), Math.max(...values)].map(whole))].join(' to ')}%`;
}

export function setupText({ model, setup }: Terms): string {
  const lifetime = model.cache.automatic ? '' : LIFETIMES[setup.cache];
  return `${ORIGINS[setup.origin]}: a first request of ${whole(setup.firstRequest)} tokens before the tool, with ${whole(setup.warmTokens)} of them already in the cache${lifetime}`;
}

export function setupNote({ terms: { setup } }: Choice): string {
  const style = setup.style ? `, with your agent's style, "${setup.style}"` : '';
  return `It assumes a first request of ${whole(setup.firstRequest)} tokens (${ORIGINS[setup.origin]}${style}).`;
}

/** Real bills were compared only for single runs whose set-up was known. */
export function errorNote({ terms: { name, host }, session, field }: Choice): string {
  const { checks } = host.forecast;
  if (checks.length === 0 || session) return 'Such a forecast has not been compared with real bills.';
  const range = field.entrants.some(({ own }) => own.spend?.range)
    ? ` The range held ${percentRange(checks.map(({ inRange }) => inRange))} of those bills.`
    : '';
  const error = percentRange(checks.map(({ addedMedian }) => addedMedian));
  return `Against real runs of ${name}, with their set-up known and one call a turn, what a tool adds was ${error} off at the median.${range}`;
}
