/** Reading a request body. Unknown fields are ignored, and a known field of the wrong type is named in an error. */

import type { Media } from '../analysis/billing/prompt.js';
import { UserError } from '../base/errors.js';
import { isModelImage, sniffImage } from '../base/image.js';
import { isObject, type JsonObject } from '../base/json.js';

/** An image given by address or file id cannot be measured offline. */
const ASSUMED_IMAGE = { width: 1024, height: 1024 };

/** Collects what a count had to assume or leave out. */
export type Note = (text: string) => void;

export function objectAt(value: unknown, place: string): JsonObject {
  if (isObject(value)) return value;
  throw new UserError(`${place} must be an object.`);
}

export function textAt(value: unknown, place: string): string {
  if (typeof value === 'string') return value;
  throw new UserError(`${place} must be a string.`);
}

export function optionalText(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

export function optionalObject(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

/** Maps a list of objects, each with its place for errors, and flattens the results. */
export function eachAt<Item>(value: unknown, place: string, read: (item: JsonObject, place: string) => Item[]): Item[] {
  if (!Array.isArray(value)) throw new UserError(`${place} must be a list.`);
  return value.flatMap((item, index) => read(objectAt(item, `${place}[${index}]`), `${place}[${index}]`));
}

/** Every API takes content as a string, a list of parts, or nothing. */
export function contentAt<Item>(
  value: unknown,
  place: string,
  read: (part: JsonObject, place: string) => Item[],
): (Item | Media)[] {
  if (value === undefined || value === null || value === '') return [];
  return typeof value === 'string' ? [{ type: 'text', text: value }] : eachAt(value, place, read);
}

/** `source` is base64, with or without a `data:` prefix, or an address. */
export function imageAt(source: unknown, detail: unknown, place: string, note: Note): Media {
  const image = { type: 'image', detail: optionalText(detail) } as const;
  if (typeof source !== 'string' || /^(?!data:)[a-z]+:/i.test(source)) {
    note(`${place} is an image that is not in the request; counted as ${ASSUMED_IMAGE.width}×${ASSUMED_IMAGE.height}`);
    return { ...image, ...ASSUMED_IMAGE };
  }
  const size = sniffImage(Buffer.from(source.slice(source.indexOf(',') + 1), 'base64'));
  if (size && isModelImage(size.mimeType)) return { ...image, ...size };
  throw new UserError(`${place} does not hold a PNG, JPEG, GIF or WebP image.`);
}

export function leftOut(item: JsonObject, place: string, note: Note): never[] {
  note(`${place} (${optionalText(item.type) ?? 'no type'}) cannot be counted offline and is left out`);
  return [];
}
