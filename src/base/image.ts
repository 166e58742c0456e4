import { imageSize } from 'image-size';
import type { ImageSize } from '../analysis/billing/images.js';

/** PNG, JPEG, GIF and WebP, the formats that models take. An SVG is text to them. */
const SIGNATURE = /^(\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF[^]{4}WEBP)/;

/** Undefined when the bytes are not a picture that a model could take. */
export function sizeOfImage(bytes: Buffer): ImageSize | undefined {
  if (!SIGNATURE.test(bytes.toString('latin1', 0, 12))) return undefined;
  try {
    // image-size reads on past the end of a short view, into whatever else shares Node's buffer pool.
    const { width, height } = imageSize(new Uint8Array(bytes));
    return width > 0 && height > 0 ? { width, height } : undefined;
  } catch {
    return undefined;
  }
}
