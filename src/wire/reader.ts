/** The two ways to read an API's JSON. Both ignore unknown fields. `place` names a field, as in `request.tools[0]`. */
import { UserError } from '../base/errors.js';
import { isModelImage } from '../base/image.js';
import { isObject, type JsonObject, textIn } from '../base/json.js';
import { type Content, contentOfBytes, textContent } from './message.js';

/** An image given by address or file id cannot be measured offline. */
const ASSUMED_IMAGE = { type: 'image', mimeType: 'image/png', width: 1024, height: 1024, data: '' } as const;

export function optionalText(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

/** `source` is base64, with or without a `data:` prefix. Undefined for an address or a file id. */
function inlineContent(source: unknown): Content | undefined {
  if (typeof source !== 'string' || /^(?!data:)[a-z]+:/i.test(source)) return undefined;
  return contentOfBytes(Buffer.from(source.slice(source.indexOf(',') + 1), 'base64'));
}

/** Reads a request that a user asks us to count. A known field of the wrong type is an error. */
export class Reader {
  /** `note` is told what had to be assumed or left out. */
  constructor(
    readonly note: (text: string) => void,
    readonly keepsThinking = false,
  ) {}

  object(value: unknown, place: string): JsonObject {
    return isObject(value) ? value : this.wrongType(place, 'an object', {});
  }

  text(value: unknown, place: string): string {
    return optionalText(value) ?? this.wrongType(place, 'a string', '');
  }

  /** Reads each object of a list, and flattens the results. */
  each<Item>(value: unknown, place: string, read: (item: JsonObject, place: string) => Item[]): Item[] {
    const items: unknown[] = Array.isArray(value) ? value : this.wrongType(place, 'a list', []);
    return items.flatMap((item, index) => read(this.object(item, `${place}[${index}]`), `${place}[${index}]`));
  }

  /** Every API takes content as a string, a list of parts, or nothing. */
  content<Item>(value: unknown, place: string, read: (part: JsonObject, place: string) => Item[]): (Item | Content)[] {
    return typeof value === 'string' ? textContent(value) : this.each(value ?? [], place, read);
  }

  image(source: unknown, place: string, detail?: string): Content[] {
    const image = inlineContent(source) ?? ASSUMED_IMAGE;
    if (image === ASSUMED_IMAGE)
      this.note(`${place} is an image that is not in the request; counted as ${image.width}×${image.height}`);
    if (image.type === 'image' && isModelImage(image.mimeType)) return [{ ...image, detail }];
    throw new UserError(`${place} does not hold a PNG, JPEG, GIF or WebP image.`);
  }

  leftOut(item: JsonObject, place: string): never[] {
    this.note(`${place} (${optionalText(item.type) ?? 'no type'}) cannot be counted offline and is left out`);
    return [];
  }

  protected wrongType<T>(place: string, expected: string, _fallback: T): T {
    throw new UserError(`${place} must be ${expected}.`);
  }
}

/** Reads a host's log or a gateway's answer, whose JSON changes without notice. `note` gets each type that is left out. */
export class LenientReader extends Reader {
  override image(source: unknown): Content[] {
    const content = inlineContent(source);
    return content ? [content] : this.leftOut({ type: 'image' });
  }

  override leftOut(item: JsonObject): never[] {
    this.note(textIn(item.type));
    return [];
  }

  protected override wrongType<T>(_place: string, _expected: string, fallback: T): T {
    return fallback;
  }
}
