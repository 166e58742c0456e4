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

/** The index of a text in the call's reply, and then `whole`, `escaped` as in a JSON string, or the index of a line. */
const referenceSchema = z.tuple([z.int(), z.union([z.enum(['whole', 'escaped']), z.int()])]);
type Reference = z.infer<typeof referenceSchema>;
/** A string is what the host added. */
const piecesSchema = z.array(z.union([z.string(), referenceSchema]));

class ReplyTexts {
  private readonly texts: string[];
  private readonly lines: string[][];

  constructor({ reply }: Call) {
    this.texts = reply.map((item) => (item.type === 'text' ? item.text : ''));
    this.lines = this.texts.map((text) => text.split('\n'));
  }

  at([item, part]: Reference): string {
    const text = (typeof part === 'number' ? this.lines[item]?.[part] : this.texts[item]) ?? '';
    return part === 'escaped' ? JSON.stringify(text).slice(1, -1) : text;
  }

  piecesOf(shown: string): z.infer<typeof piecesSchema> {
    const pieces: z.infer<typeof piecesSchema> = [];
    let copied = 0;
    let searched = 0;
    const find = (reference: Reference, longestPrefix = Infinity): boolean => {
      const text = this.at(reference);
      const offset = shown.slice(searched, searched + longestPrefix + text.length).indexOf(text);
      if (offset < 0) return false;
      searched += offset + text.length;
      if (text.length < SHORTEST_SHARED) return true;
      pieces.push(shown.slice(copied, searched - text.length), reference);
      copied = searched;
      return true;
    };
    for (const [item, lines] of this.lines.entries()) {
      if (find([item, 'whole']) || find([item, 'escaped'])) continue;
      for (const line of lines.keys()) {
        // An empty line is found anywhere, so the search goes on from the start of the host's next line.
        if (find([item, line], LONGEST_PREFIX))
          searched += shown.slice(searched, searched + LONGEST_PREFIX).indexOf('\n') + 1;
      }
    }
    return [...pieces, shown.slice(copied)].filter(Boolean);
  }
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
      const pieces = new ReplyTexts(call).piecesOf(item.text);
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
      const own = new ReplyTexts(call);
      const texts = piecesSchema.parse(item.pieces).map((piece) => (typeof piece === 'string' ? piece : own.at(piece)));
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
    if (!turn.added) return turn;
    const seen = { call: 0, result: 0 };
    const inBlock = (block: MessageBlock): MessageBlock => {
      const link = isContent(block) ? undefined : turn.results?.[seen[block.type]++];
      const call = typeof link === 'number' && trial.calls[link];
      return call ? change(block, call) : block;
    };
    return { ...turn, added: turn.added.map((message) => ({ ...message, blocks: message.blocks.map(inBlock) })) };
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
