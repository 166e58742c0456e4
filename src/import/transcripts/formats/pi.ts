/** pi's sessions: a header, and a line for each message. Branches that the user left were paid for too. */

import { countIn, isObject, type JsonObject, objectIn, objectsIn, textIn } from '../../../base/json.js';
import { excerpt } from '../../../base/text.js';
import type { Route } from '../../../capture/recognise/route.js';
import { type Content, textContent, textOf } from '../../../wire/message.js';
import type { Usage } from '../../../wire/usage.js';
import type { Turn } from '../../../recording/agent-run.js';
import type { Identity } from '../ledger.js';
import type { Transcript } from '../transcript.js';
import type { Format, RecordReader } from './format.js';

const WITHOUT_COST = ['session', 'model_change', 'thinking_level_change', 'custom', 'label', 'session_info', 'usage'];
/** With `--mode json`, these repeat what a `message_end` says, or cost nothing. */
const EVENT =
  /^((agent|turn|tool_execution|auto_retry|summarization_retry)_\w+|message_(start|update)|compaction_start|queue_update|\w+_changed)$/;
const CUT_SHORT = ['error', 'aborted', 'length'];

function recognises({ type, id, cwd }: JsonObject): boolean {
  return type === 'session' && typeof id === 'string' && typeof cwd === 'string';
}

function routeOf(name: string, args: JsonObject): Omit<Route, 'name'> {
  if (name === 'bash') return { request: { type: 'shell', command: textIn(args.command) } };
  if (name === 'read') return { request: { type: 'read', path: textIn(args.path) } };
  const [, server, tool = name] = /^mcp__(.+?)__(.+)$/.exec(name) ?? [];
  return { request: { type: 'tool', name: tool, args }, server };
}

function usageIn(counts: unknown): Usage {
  const of = (key: string): number => countIn(objectIn(counts)[key]);
  return {
    input: of('input'),
    cacheWrite: of('cacheWrite'),
    cacheWrite1h: Math.min(of('cacheWrite1h'), of('cacheWrite')),
    cacheRead: of('cacheRead'),
    output: of('output'),
  };
}

/** A fork keeps each line's id and time. Not every provider gives an id of its own. */
function identityOf({ id, timestamp }: JsonObject, message: JsonObject): Identity {
  const counts = Object.values(usageIn(message.usage));
  return [
    [textIn(message.responseId), countIn(message.timestamp)],
    [textIn(id), textIn(timestamp), ...counts],
    // A stream's lines have neither.
    [id === undefined ? countIn(message.timestamp) || undefined : undefined, ...counts],
  ];
}

class PiReader implements RecordReader {
  private model = '';

  constructor(private readonly transcript: Transcript) {}

  read(record: JsonObject): void {
    const { transcript } = this;
    const type = textIn(record.type);
    if (EVENT.test(type)) return;
    if (type === 'entry_appended') return this.read(objectIn(record.entry));
    if (type === 'message_end') return this.read({ ...record, type: 'message' });
    if (type === 'compaction_end')
      return record.result ? this.read({ ...objectIn(record.result), type: 'compaction' }) : undefined;
    transcript.noteTime(record.timestamp);
    transcript.folder ||= textIn(record.cwd);
    if (type === 'model_change') this.model = textIn(record.modelId);
    const message = type === 'message' ? objectIn(record.message) : record;
    // A summary, a tool and an extension can each make a request of their own.
    if (message.role !== 'assistant' && isObject(message.usage)) {
      const model = textIn(message.model) || this.model;
      this.charge(transcript.addSideRequest(model, usageIn(message.usage), identityOf(record, message)), message);
    }
    if (type === 'message' || type === 'custom_message') this.message(message, record);
    else if (type === 'compaction' || type === 'branch_summary')
      transcript.compacted(transcript.main, isObject(record.usage));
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

  private message(message: JsonObject, line: JsonObject): void {
    const { transcript } = this;
    // A command that the user ran has `output` in place of `content`.
    const content = this.contentOf(message.content ?? message.output);
    if (message.role === 'system') return;
    if (message.role === 'assistant') return this.answer(message, content, line);
    if (message.role === 'toolResult')
      return transcript.calls.answer({ id: textIn(message.toolCallId), content, isError: message.isError === true });
    transcript.addContent(transcript.main, 'user', content);
    if (message.role === 'user') transcript.notePrompt(textOf(content));
  }

  private charge(request: Turn, { usage }: JsonObject): void {
    this.transcript.noteCost(request, objectIn(objectIn(usage).cost).total);
  }

  private answer(message: JsonObject, content: Content[], line: JsonObject): void {
    const { transcript } = this;
    this.model = textIn(message.model);
    const turn = transcript.openTurn(transcript.main, this.model, identityOf(line, message));
    turn.usage = usageIn(message.usage);
    this.charge(turn, message);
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
