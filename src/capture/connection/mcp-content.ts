/** From the result of an MCP call to a reply. */
import { CallToolResultSchema, type ContentBlock } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import { Failure } from '../../base/errors.js';
import { exactJson } from '../../base/exact-json.js';
import { declaredImage } from '../../base/image.js';
import { objectIn, objectsIn } from '../../base/json.js';
import { decodeText } from '../../base/text.js';
import { FETCHES } from '../../recording/call.js';
import { type Content, contentOfBytes } from '../../wire/message.js';
import type { Reply } from './connection.js';
import { refuseDeepNesting } from './messages.js';

/** From revision 2026-07-28, structured content may be any JSON value. */
const resultSchema = CallToolResultSchema.extend({ structuredContent: z.unknown().optional() });

function contentOf(block: ContentBlock): Content {
  switch (block.type) {
    case 'text':
      return { type: 'text', text: block.text };
    case 'image': {
      const content = contentOfBytes(Buffer.from(block.data, 'base64'));
      if (content.type !== 'binary') return content;
      throw new Failure(
        `the server sent an image (${block.mimeType}) whose bytes are not a picture, so it has no price.`,
      );
    }
    case 'audio':
      return { type: 'binary', mimeType: block.mimeType, bytes: Buffer.byteLength(block.data, 'base64') };
    case 'resource': {
      const { resource } = block;
      if ('text' in resource) return { type: 'text', text: resource.text };
      const bytes = Buffer.from(resource.blob, 'base64');
      const text = decodeText(bytes);
      return text === undefined ? contentOfBytes(bytes, resource.mimeType) : { type: 'text', text };
    }
    case 'resource_link': {
      const { name, uri, description } = block;
      return { type: 'text', text: `[Resource link: ${name}] ${uri}${description ? ` (${description})` : ''}` };
    }
  }
}

/** A baseline of format 1 counted a link as JSON, an SVG by its size, and no other text in base64. */
function formerContentOf(block: ContentBlock, content: Content): Content {
  if (block.type === 'resource_link') return { type: 'text', text: JSON.stringify(block) };
  const blob = block.type === 'resource' && 'blob' in block.resource ? block.resource.blob : undefined;
  const data = block.type === 'image' ? block.data : blob;
  if (data === undefined || content.type !== 'text') return content;
  const image = declaredImage(Buffer.from(data, 'base64'));
  return image ? { type: 'image', ...image, data: '' } : { type: 'text', text: '' };
}

/** A resource or a prompt in the shape of a tool's result. */
function asToolResult(result: unknown, tool: string): unknown {
  const { contents, messages } = objectIn(result);
  if (tool === FETCHES.resource)
    return { content: objectsIn(contents).map((resource) => ({ type: 'resource', resource })) };
  return tool === FETCHES.prompt ? { content: objectsIn(messages).map(({ content }) => content) } : result;
}

export function replyOf(result: unknown, tool: string): Reply {
  refuseDeepNesting(result);
  const { content, structuredContent = null, isError } = resultSchema.parse(asToolResult(result, tool));
  const reply = content.map(contentOf);
  const former = content.map((block, index) => formerContentOf(block, reply[index] as Content));
  return {
    reply,
    structured: structuredContent === null ? undefined : exactJson(structuredContent),
    formerReply: former.some((item, index) => item !== reply[index])
      ? former.map((item) => (item.type === 'image' ? { ...item, data: '' } : item))
      : undefined,
    isError: isError || undefined,
  };
}
