/** Measures text by its length, in units of four bytes. The provider's own counts later say how many tokens those were. */
import { sum } from '../../base/lists.js';
import { requestText } from '../../recording/call.js';
import { type Meter, sumParts } from '../../recording/meter.js';
import { splitParts } from '../../recording/reply/parts.js';
import type { Content } from '../../wire/message.js';

const BYTES_A_UNIT = 4;
/** Providers charge about a token for this many pixels, up to a limit. */
const PICTURE = { pixels: 750, most: 1600 };

function lengthOf(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_A_UNIT);
}

function picturesIn(content: Content[]): number {
  const sizes = content.map((item) => (item.type === 'image' ? (item.width * item.height) / PICTURE.pixels : 0));
  return sum(sizes.map((size) => Math.ceil(Math.min(size, PICTURE.most))));
}

export const LENGTH_METER: Meter = {
  text: lengthOf,
  content: (content) =>
    picturesIn(content) + sum(content.map((item) => (item.type === 'text' ? lengthOf(item.text) : 0))),
  upfront: (upfront) => lengthOf(JSON.stringify(upfront)),
  call(call, { parts: rules }) {
    const parts = sumParts([{ image: picturesIn(call.reply) }]);
    for (const item of call.reply)
      for (const { part, text } of item.type === 'text' ? splitParts(item.text, call, rules) : [])
        parts[part] += lengthOf(text);
    return { request: lengthOf(requestText(call.request)), reply: sum(Object.values(parts)), parts, structured: 0 };
  },
  columns({ request }, { request: requests, reply, parts: { image: images } }) {
    const isFile = request.type === 'read';
    return { requests, replies: isFile ? 0 : reply - images, files: isFile ? reply - images : 0, images };
  },
  snapshots: () => undefined,
};
