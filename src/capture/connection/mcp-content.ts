import type { ContentBlock } from '@modelcontextprotocol/sdk/types.js';
import { type Content, contentOfBytes } from '../../wire/message.js';

export function contentOf(block: ContentBlock): Content {
  switch (block.type) {
    case 'text':
      return { type: 'text', text: block.text };
    case 'image': {
      const content = contentOfBytes(Buffer.from(block.data, 'base64'));
      if (content.type !== 'binary') return content;
      throw new Error(
        `the server sent an image (${block.mimeType}) whose bytes are not a picture, so it has no price.`,
      );
    }
    case 'audio':
      return { type: 'binary', mimeType: block.mimeType, bytes: Buffer.byteLength(block.data, 'base64') };
    case 'resource': {
      const { resource } = block;
      if ('text' in resource) return { type: 'text', text: resource.text };
      return contentOfBytes(Buffer.from(resource.blob, 'base64'), resource.mimeType);
    }
    case 'resource_link':
      return { type: 'text', text: JSON.stringify(block) };
  }
}
