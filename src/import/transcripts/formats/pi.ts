/** pi's sessions: a header, and a line for each message. Branches that the user left were paid for too. */

import { countIn, type JsonObject, objectIn, objectsIn, textIn } from '../../../base/json.js';
import { excerpt } from '../../../base/text.js';
import type { Route } from '../../../capture/recognise/route.js';
import { type Content, textContent, textOf } from '../../../wire/message.js';
import type { Transcript } from '../transcript.js';
import type { Format, RecordReader } from './format.js';

const WITHOUT_COST = ['session', 'model_change', 'thinking_level_change', 'custom', 'label', 'session_info'];
const CUT_SHORT = ['error', 'aborted', 'length'];

function recognises({ type, id, cwd }: JsonObject): boolean {
  return type === 'session' && typeof id === 'string' && typeof cwd === 'string';
}

function routeOf(name: string, args: JsonObject): Omit<Route, 'name'> {
  if (name === 'bash') return { request: { type: 'shell', command: textIn(args.command) } };
  return { request: name === 'read' ? { type: 'read', path: textIn(args.path) } : { type: 'tool', name, args } };
}

class PiReader implements RecordReader {
  constructor(private readonly transcript: Transcript) {}

  read(record: JsonObject): void {
    const { transcript } = this;
    const type = textIn(record.type);
    transcript.noteTime(record.timestamp);
    if (type === 'message') this.message(objectIn(record.message));
    else if (type === 'custom_message') this.message(record);
    else if (type === 'compaction' || type === 'branch_summary') transcript.compacted(transcript.main);
    else if (!WITHOUT_COST.includes(type)) transcript.notes.count('unknown-record', type);
  }

  private contentOf(content: unknown): Content[] {
    const { reader } = this.transcript;
    return reader.content(content, 'content', (block): Content[] => {
      if (block.type === 'image') return reader.image(block.data);
      if (block.type === 'thinking') return [{ type: 'text', text: textIn(block.thinking), thinking: true }];
      if (block.type === 'toolCall') return [];
      return block.type === 'text' ? textContent(textIn(block.text)) : reader.leftOut(block);
    });
  }

  private message(message: JsonObject): void {
    const { transcript } = this;
    // A command that the user ran has `output` in place of `content`.
    const content = this.contentOf(message.content ?? message.output);
    if (message.role === 'assistant') return this.answer(message, content);
    if (message.role === 'toolResult')
      return transcript.calls.answer({ id: textIn(message.toolCallId), content, isError: message.isError === true });
    transcript.addContent(transcript.main, 'user', content);
    if (message.role === 'user') transcript.notePrompt(textOf(content));
  }

  private answer(message: JsonObject, content: Content[]): void {
    const { transcript } = this;
    const usage = objectIn(message.usage);
    if (transcript.isCopy(message.responseId ? `${textIn(message.responseId)} ${countIn(message.timestamp)}` : ''))
      return;
    const of = (key: string): number => countIn(usage[key]);
    transcript.openTurn(transcript.main, textIn(message.model)).usage = {
      input: of('input'),
      cacheWrite: of('cacheWrite'),
      cacheWrite1h: Math.min(of('cacheWrite1h'), of('cacheWrite')),
      cacheRead: of('cacheRead'),
      output: of('output'),
    };
    const { total } = objectIn(usage.cost);
    if (typeof total === 'number') transcript.reportedUsd = (transcript.reportedUsd ?? 0) + total;
    transcript.addContent(transcript.main, 'assistant', content);
    for (const block of objectsIn(message.content).filter(({ type }) => type === 'toolCall')) {
      const id = textIn(block.id);
      const name = textIn(block.name);
      const args = objectIn(block.arguments);
      transcript.addCall(transcript.main, { type: 'call', id, name, args }, routeOf(name, args));
    }
    const stop = CUT_SHORT.find((reason) => reason === message.stopReason);
    if (stop)
      transcript.failure = `the model stopped with "${stop}". ${excerpt(textIn(message.errorMessage), 200)}`.trim();
  }
}

export const PI: Format = { host: 'pi', recognises, Reader: PiReader };
