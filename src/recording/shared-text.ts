/**
 * A real agent's messages repeat the arguments and replies of its calls, with what the host added to them. A stored
 * message keeps only those additions, and refers to the call for the rest.
 */
import * as z from 'zod';
import { objectIn } from '../base/json.js';
import { type Content, isContent, type MessageBlock } from '../wire/message.js';
import type { Turn } from './agent-run.js';
import type { Call } from './call.js';
import type { Request } from './call.js';
import type { Trial } from './format.js';

/** A host puts no more than this before a line, such as its number. */
const LONGEST_PREFIX = 32;
/** A shorter text takes less room than a reference to it. */
const SHORTEST_SHARED = 4;

/** A range of a reply's texts, taken together. With `escaped`, the host showed it inside a JSON string. */
const rangeSchema = z.tuple([z.int(), z.int(), z.literal('escaped').optional()]);
type TextRange = z.infer<typeof rangeSchema>;
/** A string is what the host added. */
const piecesSchema = z.array(z.union([z.string(), rangeSchema]));

function textsOf({ reply }: Call): string[] {
  return reply.flatMap((item) => (item.type === 'text' ? [item.text] : []));
}

function spelled(own: string, [from, to, escaped]: TextRange): string {
  return escaped ? JSON.stringify(own.slice(from, to)).slice(1, -1) : own.slice(from, to);
}

function piecesOf(shown: string, texts: string[]): z.infer<typeof piecesSchema> {
  const own = texts.join('');
  const pieces: z.infer<typeof piecesSchema> = [];
  let copied = 0;
  let searched = 0;
  const find = (range: TextRange, longestPrefix = Infinity): boolean => {
    const text = spelled(own, range);
    const offset = shown.slice(searched, searched + longestPrefix + text.length).indexOf(text);
    if (offset < 0) return false;
    searched += offset + text.length;
    if (text.length < SHORTEST_SHARED) return true;
    pieces.push(shown.slice(copied, searched - text.length), range);
    copied = searched;
    return true;
  };
  let from = 0;
  for (const text of texts) {
    const to = from + text.length;
    const lines = find([from, to]) || find([from, to, 'escaped']) ? [] : text.matchAll(/.*\n?/g);
    for (const { 0: line, index } of lines) find([from + index, from + index + line.length], LONGEST_PREFIX);
    from = to;
  }
  return [...pieces, shown.slice(copied)].filter(Boolean);
}

/** The request's arguments, or its one text. */
function requestValue(request: Request): unknown {
  return request.type === 'tool' ? request.args : request.type === 'shell' ? request.command : request.path;
}

/** `requestIn` names the argument that is the request's text. It is empty when the arguments are the request's own. */
type StoredBlock = MessageBlock & { requestIn?: string };
type StoredContent = Content & { pieces?: unknown };

function packBlock(block: MessageBlock, call: Call): StoredBlock {
  if (block.type === 'result') {
    const content = block.content.map((item): StoredContent => {
      if (item.type !== 'text') return item;
      const pieces = piecesOf(item.text, textsOf(call));
      return pieces.some(Array.isArray) ? { ...item, text: '', pieces } : item;
    });
    return { ...block, content };
  }
  if (block.type !== 'call') return block;
  const own = requestValue(call.request);
  if (JSON.stringify(block.args) === JSON.stringify(own)) return { ...block, args: null, requestIn: '' };
  const args = objectIn(block.args);
  const name = Object.keys(args).find((key) => args[key] === own);
  return name ? { ...block, args: { ...args, [name]: null }, requestIn: name } : block;
}

function unpackBlock(block: StoredBlock, call: Call): MessageBlock {
  if (block.type === 'result') {
    const content = block.content.map((item: StoredContent) => {
      if (!item.pieces) return item;
      const own = textsOf(call).join('');
      const texts = piecesSchema
        .parse(item.pieces)
        .map((piece) => (typeof piece === 'string' ? piece : spelled(own, piece)));
      return { ...item, text: texts.join('') };
    });
    return { ...block, content };
  }
  if (block.type !== 'call' || block.requestIn === undefined) return block;
  const own = requestValue(call.request);
  return { ...block, args: block.requestIn ? { ...objectIn(block.args), [block.requestIn]: own } : own };
}

/** Changes each block that stands for one call of the trial. A turn's calls and results are in the same order. */
function mapLinked(trial: Trial, change: (block: MessageBlock, call: Call) => MessageBlock): Trial {
  const inTurn = (turn: Turn): Turn => {
    const seen = { call: 0, result: 0 };
    const inBlock = (block: MessageBlock): MessageBlock => {
      const link = isContent(block) ? undefined : turn.results?.[seen[block.type]++];
      const call = typeof link === 'number' && trial.calls[link];
      return call ? change(block, call) : block;
    };
    return { ...turn, added: turn.added?.map((message) => ({ ...message, blocks: message.blocks.map(inBlock) })) };
  };
  return trial.agent ? { ...trial, agent: { ...trial.agent, turns: trial.agent.turns.map(inTurn) } } : trial;
}

export function packMessages(trial: Trial): Trial {
  return mapLinked(trial, packBlock);
}

/** The schema of a trial then drops the fields that held the references. */
export function unpackMessages(trial: Trial): Trial {
  return mapLinked(trial, unpackBlock);
}
