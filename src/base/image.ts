import { createRequire } from 'node:module';
import { decodeText } from './text.js';

export interface Image {
  mimeType: string;
  width: number;
  height: number;
}

/** The formats that models accept. */
export function isModelImage(mimeType: string): boolean {
  return /^image\/(png|jpeg|gif|webp)$/.test(mimeType);
}

/** Undefined when the bytes are not a picture. An SVG is not one, because a model reads it as text. */
export function sniffImage(bytes: Buffer): Image | undefined {
  // Some formats have a signature so short that plain text can start with it.
  return decodeText(bytes) === undefined ? declaredImage(bytes) : undefined;
}

/** The format and size that a file's header gives. */
function declaredImage(bytes: Buffer): Image | undefined {
  // It has a file for each format, and most runs have no picture.
  const { imageSize } = createRequire(import.meta.url)('image-size') as typeof import('image-size');
  try {
    // Without the copy, image-size reads past the end of a short view into Node's shared buffer pool.
    const { type, width, height } = imageSize(new Uint8Array(bytes));
    return width > 0 && height > 0 ? { mimeType: `image/${type === 'jpg' ? 'jpeg' : type}`, width, height } : undefined;
  } catch {
    return undefined;
  }
}
