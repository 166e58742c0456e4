/** Where a real run would not go as its bill says. */

import { groupBy } from '../../base/lists.js';
import { whole } from '../../base/numbers.js';
import type { Conversation } from '../../recording/call.js';
import { type Warning, warnIf } from '../../recording/warning.js';
import type { Pairing } from '../../spec/catalog/catalog.js';
import type { Exchange } from './hosted-call.js';
import { refusedImage } from './images.js';

/** The one warning that a forecast allows for. */
export const REPLY_SHORTENED = 'reply-shortened';
export const IMAGES_DROPPED = 'images-dropped';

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
        `${host.id} ${consequence}. That happens to ${length} ${length === 1 ? 'reply' : 'replies'} in a run. The shortest path counts ` +
        'only what the model is shown, and the forecast adds the turns that an agent spends to see more.',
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
    ...warnIf(
      peak > model.window,
      'over-window',
      `The context reaches ${whole(peak)} tokens, past ${model.id}'s window of ${whole(model.window)}. A real run would fail, or have to drop part of its history.`,
    ),
  ];
}
