/** The tools, calls and texts that a host is tried with. */
import type { Call, Request } from '../../../recording/call.js';
import { PROBE_PROGRAM, type Subject } from '../../../recording/host-run.js';
import { type Content, type ToolDefinition, textContent } from '../../../wire/message.js';

export const SERVER = 'probe-server';
export const SHORT_TEXT = 'The item was checked.';
export const SKILL_DESCRIPTION = 'Checks the items of a stock list.';
/** Those that a host may remove. The probe's first tool has each of them. */
export const KEYWORDS = ['$schema', 'additionalProperties', 'title', 'default', 'minimum', 'format'];

const TASK = 'Check the items.';
const LINE_LENGTH = 200;

export function toolName(index: number): string {
  return `check_item_${String(index).padStart(2, '0')}`;
}

function probeTool(index: number): ToolDefinition {
  const properties = {
    item: { type: 'string', description: 'The name of the item' },
    ...(index === 0 && {
      count: { type: 'number', title: 'Count', default: 1, minimum: 0 },
      link: { type: 'string', format: 'uri' },
      options: { type: 'object', properties: {}, additionalProperties: false },
    }),
  };
  const input_schema = {
    type: 'object',
    properties,
    required: ['item'],
    ...(index > 0 && { additionalProperties: false }),
  };
  const $schema = 'http://json-schema.org/draft-07/schema#';
  return {
    name: toolName(index),
    description: 'Check one item of the stock',
    input_schema: { ...input_schema, $schema },
  };
}

export function serverWith(count: number, instructions = ''): Subject {
  return {
    task: TASK,
    server: SERVER,
    upfront: { instructions, tools: Array.from({ length: count }, (_, index) => probeTool(index)) },
  };
}

export const NO_TOOL: Subject = { task: TASK, server: SERVER, upfront: { instructions: '' } };
export const SKILL: Subject = {
  ...NO_TOOL,
  upfront: {
    instructions: `---\nname: probe-skill\ndescription: ${SKILL_DESCRIPTION}\n---\n\nRun the program once for each item.\n`,
  },
};

/** Each call has a `number` of its own, since a host may stop a model that repeats itself. */
export function probeCall(
  type: Request['type'],
  number: number,
  reply: string | Content[],
  more?: Partial<Call>,
): Call {
  const isText = typeof reply === 'string';
  const requests: Record<Request['type'], Request> = {
    tool: { type: 'tool', name: toolName(1), args: { item: `item ${number}` } },
    shell: { type: 'shell', command: `${PROBE_PROGRAM} check ${number}` },
    read: { type: 'read', path: `item-${number}.${isText ? 'txt' : 'png'}` },
  };
  return {
    step: 0,
    verb: 'check',
    ms: 0,
    request: requests[type],
    reply: isText ? textContent(reply) : reply,
    ...more,
  };
}

export function blankImage(width: number, height: number): Content {
  return { type: 'image', mimeType: 'image/png', width, height, data: '' };
}

/** By what each has much of, for its length. A host may not count a short text, so `tokens` is only as dense as a snapshot. */
const FILLERS = { characters: 'another ', tokens: 'one item, 12 ', bytes: 'информация ' };

/** Each line starts and ends with its number, so that any part of the text can be told from the others. */
export function longText(length: number, unit: keyof typeof FILLERS = 'characters'): string {
  const line = (_: unknown, index: number): string =>
    `${`L${index} `.padEnd(LINE_LENGTH - 7, FILLERS[unit])} ${String(index).padStart(5, '0')}\n`;
  return Array.from({ length: Math.ceil(length / LINE_LENGTH) }, line)
    .join('')
    .slice(-length);
}

export function manyLines(count: number): string {
  return Array.from({ length: count }, (_, index) => `${index.toString(36).padStart(3, '0')}\n`).join('');
}

/** The least index at which `holds` is true, given that it then stays true. It is `length` if there is none. */
export async function firstIndex(
  length: number,
  holds: (index: number) => boolean | Promise<boolean>,
): Promise<number> {
  let low = 0;
  let high = length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (await holds(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** How many characters of a text's start, or of its end, are in what the model is shown. A few may match by chance. */
export async function keptOf(text: string, shown: string, side: 'start' | 'end' = 'start'): Promise<number> {
  const part = (length: number): string => (side === 'start' ? text.slice(0, length) : text.slice(-length));
  const kept = await firstIndex(text.length, (index) => !shown.includes(part(index + 1).trim()));
  return kept < 50 ? 0 : kept;
}
