/** Where a real run would not go as its bill says. */

import { groupBy } from '../../base/lists.js';
import { whole } from '../../base/numbers.js';
import type { Conversation } from '../../recording/call.js';
import { type Warning, warnIf } from '../../recording/warning.js';
import type { Pairing } from '../../spec/catalog/catalog.js';
import type { Host } from '../../spec/catalog/host.js';
import type { Exchange } from './hosted-call.js';
import { refusedImage } from './images.js';

export const REPLY_SHORTENED = 'reply-shortened';
export const OVER_WINDOW = 'over-window';
export const IMAGES_DROPPED = 'images-dropped';

export function windowWarning(subject: string, peak: number, { id, context: { window, compaction } }: Host): Warning[] {
  const outcome = compaction
    ? `${id} compacts its history at ${whole(compaction.at)} of a window of ${whole(window)}, which loses detail and is not in this bill.`
    : `That is past the window of ${whole(window)}, so it would fail, or have to drop part of its history.`;
  return warnIf(
    peak > (compaction?.at ?? window),
    OVER_WINDOW,
    `The ${subject} does not fit: its context is forecast to reach ${whole(peak)} tokens. ${outcome}`,
  );
}

export function billWarnings(
  { calls }: Conversation,
  exchanges: Exchange[],
  peak: number,
  { model, host }: Pairing,
): Warning[] {
  const consequences = groupBy(
    exchanges.flatMap(({ shortened }) => shortened?.consequence ?? []),
    String,
  );
  const refused = refusedImage(
    exchanges.flatMap(({ result }) => result.content.filter((item) => item.type === 'image')),
    model,
  );
  return [
    ...[...consequences].map(([consequence, { length }]) => ({
      code: REPLY_SHORTENED,
      message:
        `${host.id} ${consequence}. That happens to ${length} ${length === 1 ? 'reply' : 'replies'} in a run. The bill has ` +
        'the turns that read the rest where a step needs all of it, and a search where it needs one text.',
    })),
    ...warnIf(
      exchanges.some(({ lostImages }) => lostImages),
      IMAGES_DROPPED,
      `${host.id} drops images, so the model does not see them, and the bill does not count them.`,
    ),
    ...warnIf(
      host.read.addOn && calls.some(({ request }) => request.type === 'read'),
      'no-read-tool',
      `${host.id} cannot read the files that this tool links to. The bill assumes an added tool that can.`,
    ),
    ...warnIf(
      refused,
      'image-refused',
      `${model.id} refuses ${refused}, so a real run in ${host.id} would fail there.`,
    ),
    ...windowWarning('run', peak, host),
  ];
}
