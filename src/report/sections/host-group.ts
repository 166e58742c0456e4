/** Words for the hosts that have the same answer. */
import type { Choice } from '../../analysis/choose/choose.js';
import type { Outcome } from '../../analysis/choose/pair.js';
import type { Volume } from '../../analysis/choose/volume.js';
import { listed, percent } from '../../base/numbers.js';

export interface HostGroup {
  choices: [Choice, ...Choice[]];
  volume: Volume;
  name: (some: Choice[]) => string;
}

/** A host by its name, and with its model where the name alone would not do. */
export function placeName({ terms: { host, model, caveats } }: Choice, all: Choice[]): string {
  const isShared = all.filter(({ terms }) => terms.host.id === host.id).length > 1;
  const remarks = [...(isShared ? [model.id] : []), ...caveats];
  return remarks.length > 0 ? `${host.id} (${remarks.join(', ')})` : host.id;
}

/** One figure for each host, which is named if the group has several. */
export function byHost(some: Choice[], { choices, name }: HostGroup, textOf: (choice: Choice) => string): string {
  return listed(some.map((each) => `${textOf(each)}${choices.length > 1 ? ` in ${name([each])}` : ''}`));
}

/** How much less the cheaper of the two adds. */
export function savedIn({ usd }: Outcome): string {
  return percent(1 - Math.min(...usd) / Math.max(...usd) || 0);
}
