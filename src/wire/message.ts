/**
 * wire: what passes between a model and its provider. It assumes that every API says the same few things in a syntax
 * of its own, so there is one Message and one Usage, and one file for each API translates. Nothing here counts tokens.
 */
import * as z from 'zod';
import { isModelImage, sniffImage } from '../base/image.js';
import { decodeText } from '../base/text.js';

export const toolDefinitionSchema = z.object({
  name: z.string(),
  description: z.string().optional(),
  input_schema: z.record(z.string(), z.unknown()),
  strict: z.boolean().optional(),
});
export type ToolDefinition = z.infer<typeof toolDefinitionSchema>;

export const contentSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string(), thinking: z.boolean().optional() }),
  z.object({
    type: z.literal('image'),
    mimeType: z.string(),
    width: z.number(),
    height: z.number(),
    /** The bytes in base64. It is empty when only the size was kept. */
    data: z.string(),
    /** OpenAI's `detail` setting. */
    detail: z.string().optional(),
  }),
  /** Audio and binary files. No host prices these as text, so they are named in a warning and not counted. */
  z.object({ type: z.literal('binary'), mimeType: z.string(), bytes: z.number() }),
]);
export type Content = z.infer<typeof contentSchema>;

/** `args` is the value, or the text that the model wrote when an API gives that. */
const callSchema = z.object({
  type: z.literal('call'),
  id: z.string().optional(),
  name: z.string(),
  args: z.unknown(),
});
export type ToolCall = z.infer<typeof callSchema>;

const resultSchema = z.object({
  type: z.literal('result'),
  id: z.string().optional(),
  name: z.string(),
  content: z.array(contentSchema),
  isError: z.boolean().optional(),
  /** The deferred definitions that a search loaded. */
  tools: z.array(toolDefinitionSchema).optional(),
});
export type ToolResult = z.infer<typeof resultSchema>;

export const messageSchema = z.object({
  role: z.enum(['system', 'user', 'assistant']),
  name: z.string().optional(),
  blocks: z.array(z.discriminatedUnion('type', [...contentSchema.options, callSchema, resultSchema])),
});
export type Message = z.infer<typeof messageSchema> & {
  /** An answer as its API gave it, to be sent back unchanged. It is not recorded. */
  native?: unknown;
};
export type MessageBlock = Message['blocks'][number];

/** One request to a model. */
export interface Prompt {
  messages: Message[];
  tools: ToolDefinition[];
  toolChoice?: 'auto' | 'none' | 'any' | { name: string };
  /** Parallel calls are turned off. */
  serialCalls?: boolean;
  outputSchema?: { name?: string; description?: string; schema: unknown };
  thinking?: 'enabled' | 'adaptive';
  /** The lifetime of each cache breakpoint, where the API has them. */
  cacheMarks?: ('5m' | '1h')[];
}

export function textContent(text: string): Content[] {
  return text ? [{ type: 'text', text }] : [];
}

/** An image, the text of an SVG, or else only the size of the bytes. */
export function contentOfBytes(bytes: Buffer, mimeType = 'application/octet-stream'): Content {
  const image = sniffImage(bytes);
  if (image) return { type: 'image', ...image, data: bytes.toString('base64') };
  const text = decodeText(bytes);
  return text?.includes('<svg') ? { type: 'text', text } : { type: 'binary', mimeType, bytes: bytes.length };
}

/** Consecutive blocks of one role are one message. */
export function appendBlocks(messages: Message[], role: Message['role'], blocks: MessageBlock[]): void {
  const last = messages.at(-1);
  if (last?.role === role) last.blocks.push(...blocks);
  else messages.push({ role, blocks: [...blocks] });
}

/** What an API accepts of some content. No API takes empty text, or a file that is not a common kind of image. */
export function sendable(content: Content[]): Exclude<Content, { type: 'binary' }>[] {
  const pieces = content.flatMap((item): Exclude<Content, { type: 'binary' }>[] => {
    // A lone surrogate makes the whole request invalid JSON.
    if (item.type === 'text')
      return item.text.trim() ? [{ ...item, text: item.text.replace(/\p{Cs}/gu, '\ufffd') }] : [];
    const isShown = item.type === 'image' && isModelImage(item.mimeType);
    return [isShown ? item : { type: 'text', text: `(${item.mimeType}, not shown)` }];
  });
  return pieces.length > 0 ? pieces : [{ type: 'text', text: '(no output)' }];
}

export function isContent(block: MessageBlock): block is Content {
  return block.type !== 'call' && block.type !== 'result';
}

/** The text of some blocks, without any thinking. */
export function textOf(blocks: MessageBlock[], separator = '\n'): string {
  return blocks.flatMap((block) => (block.type === 'text' && !block.thinking ? [block.text] : [])).join(separator);
}

/** A tool that takes one text, such as a shell or a file reader. */
export function simpleTool(name: string, argument: string, description: string): ToolDefinition {
  const input_schema = { type: 'object', properties: { [argument]: { type: 'string' } }, required: [argument] };
  return { name, description, input_schema };
}
