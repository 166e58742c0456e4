import type { ContentBlock } from '@modelcontextprotocol/sdk/types.js';
import { imageSize } from 'image-size';
import type { Content } from '../../recording/call.js';

/** An image where the bytes are one; otherwise just their size. */
export function binaryContent(bytes: Buffer, mimeType?: string): Content {
  try {
    const { width, height, type } = imageSize(bytes);
    const known = type === 'jpg' ? 'image/jpeg' : `image/${type}`;
    return { type: 'image', mimeType: known, width, height, data: bytes.toString('base64') };
  } catch {
    return { type: 'binary', mimeType: mimeType ?? 'application/octet-stream', bytes: bytes.length };
  }
}

export function contentOf(block: ContentBlock): Content {
  switch (block.type) {
    case 'text':
      return { type: 'text', text: block.text };
    case 'image': {
      const content = binaryContent(Buffer.from(block.data, 'base64'));
      if (content.type === 'image') return content;
      throw new Error(
        `the server sent an image (${block.mimeType}) whose bytes are not a picture, so it has no price.`,
      );
    }
    case 'audio':
      return { type: 'binary', mimeType: block.mimeType, bytes: Buffer.byteLength(block.data, 'base64') };
    case 'resource': {
      const { resource } = block;
      if ('text' in resource) return { type: 'text', text: resource.text };
      return binaryContent(Buffer.from(resource.blob, 'base64'), resource.mimeType);
    }
    case 'resource_link':
      return { type: 'text', text: JSON.stringify(block) };
  }
}
