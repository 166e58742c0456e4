/** From the result of an MCP call to a reply. */
import { CallToolResultSchema, type ContentBlock } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import { Failure } from '../../base/errors.js';
import { exactJson } from '../../base/exact-json.js';
import { objectIn, objectsIn } from '../../base/json.js';
import { largest } from '../../base/lists.js';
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

function isBase64(block: ContentBlock): boolean {
  return block.type === 'image' || (block.type === 'resource' && 'blob' in block.resource);
}

/** A resource or a prompt in the shape of a tool's result. */
function asToolResult(result: unknown, tool: string): unknown {
  const { contents, messages } = objectIn(result);
  if (tool === FETCHES.resource)
    return { content: objectsIn(contents).map((resource) => ({ type: 'resource', resource })) };
  return tool === FETCHES.prompt ? { content: objectsIn(messages).map(({ content }) => content) } : result;
}

/** A result may leave its content out when it has none. One that has it under another name was not understood. */
const RESULT_KEYS = ['content', 'structuredContent', 'isError', '_meta', 'resultType'];

/** The field that is wrong. Of the kinds of block, the one with the fewest complaints is the one that was meant. */
function wrongField({ path, ...issue }: z.core.$ZodIssue): string {
  const kinds = issue.code === 'invalid_union' ? issue.errors : [];
  const meant = kinds.filter((issues) => !issues.some((each) => each.path[0] === 'type'));
  const [inner] = largest(meant, ({ length }) => -length) ?? [];
  return inner ? wrongField({ ...inner, path: [...path, ...inner.path] }) : `"${path.join('.')}" (${issue.message})`;
}

function parsed(result: unknown): z.infer<typeof resultSchema> {
  const { data, error } = resultSchema.safeParse(result);
  if (error)
    throw new Failure(`the server's result is malformed at ${wrongField(error.issues[0] as z.core.$ZodIssue)}.`);
  const { content, structuredContent, ...others } = objectIn(result);
  const stray = Object.keys(others).find((key) => !RESULT_KEYS.includes(key));
  if (stray && content === undefined && structuredContent === undefined)
    throw new Failure(
      `the server's result is malformed: it has "${stray}" and no "content", so a host would show nothing.`,
    );
  return data;
}

export function replyOf(result: unknown, tool: string): Reply {
  refuseDeepNesting(result);
  const { content, structuredContent = null, isError } = parsed(asToolResult(result, tool));
  const reply = content.map(contentOf);
  return {
    reply,
    decoded: content.some((block, index) => isBase64(block) && reply[index]?.type === 'text') || undefined,
    structured: structuredContent === null ? undefined : exactJson(structuredContent),
    isError: isError || undefined,
  };
}
