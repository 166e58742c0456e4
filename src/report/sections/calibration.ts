/** What `calibrate` prints. */
import type { Played } from '../../analysis/price/calibration/comparison.js';
import type { Terms } from '../../analysis/price/terms.js';
import { largest, sum } from '../../base/lists.js';
import { percent, signed, whole } from '../../base/numbers.js';
import { type Block, list, section, table } from '../document.js';

const LOOK_UP_NAMES = {
  needed: 'just the tools that it needs',
  namesFirst: 'the names first',
  all: "all of the server's tools",
};

export function signedPercent(fraction: number): string {
  return `${fraction < 0 ? '−' : '+'}${(Math.abs(fraction) * 100).toFixed(2)}%`;
}

function nameOf({ scenario, driver, lookUp }: Played): string {
  return `${scenario}, ${driver}${lookUp ? `, printing ${LOOK_UP_NAMES[lookUp]}` : ''}`;
}

function turnBlocks(played: Played): Block[] {
  const rows = played.sent.map((sent, index) => {
    const billed = played.billed[index] ?? 0;
    return [whole(index + 1), whole(sent), whole(billed), signed(billed - sent)];
  });
  return section(nameOf(played), table(['Turn', 'Sent', 'Billed', 'Difference'], rows, 0));
}

export function comparisonBlocks(all: Played[], terms: Terms, remarks: string[]): Block[] {
  const rows = all.map((each) => [
    nameOf(each),
    whole(sum(each.sent)),
    whole(sum(each.billed)),
    signedPercent(each.error),
  ]);
  const worst = largest(all, (each) => Math.abs(each.error));
  const verdict = worst
    ? `The largest error is ${percent(worst.error)}, in ${nameOf(worst)}. Both columns are toolmeter's count of tokens.`
    : '';
  return [
    ...all.flatMap(turnBlocks),
    ...section(`The whole input, for ${terms.name}`, [
      ...table(['Run', 'Sent', 'Billed', 'Error'], rows, 1),
      { paragraph: verdict },
    ]),
    ...section('Notes', list([...remarks, ...new Set(all.flatMap(({ notes }) => notes))])),
  ];
}
