/** The output of `codex exec --json`. It has each call and its result, no requests, and usage only as a total at its end. */
import { type JsonObject, objectIn, textIn } from '../../../base/json.js';
import { commandsIn } from '../../../base/shell-words.js';
import { excerpt } from '../../../base/text.js';
import type { Route } from '../../../capture/recognise/route.js';
import { type Content, textContent } from '../../../wire/message.js';
import type { Transcript } from '../transcript.js';
import { commandOf, contentOf, usageIn } from './codex.js';
import type { Format, RecordReader } from './format.js';

const WITHOUT_COST = ['todo_list', 'error', 'reasoning'];

function routeOf(item: JsonObject): Route {
  const { type, command, server, tool } = item;
  if (type === 'command_execution') {
    const [only, ...others] = commandsIn(textIn(command)) ?? [];
    const line =
      only?.words.length === 3 && others.length === 0 && /^-l?c$/.test(only.words[1] ?? '') ? only.words : command;
    return { name: 'exec_command', request: { type: 'shell', command: commandOf(line) } };
  }
  if (type !== 'mcp_tool_call') return { name: textIn(type), request: { type: 'tool', name: textIn(type), args: {} } };
  const request = { type: 'tool', name: textIn(tool), args: objectIn(item.arguments) } as const;
  return { name: `mcp__${textIn(server)}__${request.name}`, server: textIn(server), request };
}

class CodexStreamReader implements RecordReader {
  private thread = '';
  private isRunning = false;
  private readonly open = new Set<string>();

  constructor(private readonly transcript: Transcript) {
    transcript.notes.count('totals-only');
  }

  read(record: JsonObject): void {
    const { transcript } = this;
    const type = textIn(record.type);
    if (type === 'thread.started') this.thread = textIn(record.thread_id);
    else if (type === 'turn.started') this.isRunning = true;
    else if (type.startsWith('item.')) this.item(objectIn(record.item), type === 'item.completed');
    else if (type === 'error') transcript.noteRetry(textIn(record.message));
    else if (type === 'turn.failed')
      transcript.failure = `it ended in an error: ${excerpt(textIn(objectIn(record.error).message), 200)}`;
    else if (type !== 'turn.completed') transcript.notes.count('unknown-record', type);
    else {
      // It is the thread's running total.
      transcript.noteTotals(this.thread, [['', usageIn(objectIn(record.usage))]]);
      transcript.unfinished = undefined;
      this.isRunning = false;
    }
  }

  end(): void {
    if (!this.isRunning) return;
    this.transcript.notes.count('no-total');
    this.transcript.unfinished = 'the stream has no "turn.completed" line';
  }

  private item(item: JsonObject, isComplete: boolean): void {
    const { transcript } = this;
    const { main } = transcript;
    const id = textIn(item.id);
    const type = textIn(item.type);
    if (WITHOUT_COST.includes(type) || (type === 'agent_message' && !isComplete)) return;
    if (!this.open.has(id)) transcript.openTurn(main, '', [[this.thread, id]]);
    if (type === 'agent_message') return transcript.addContent(main, 'assistant', textContent(textIn(item.text)));
    if (!this.open.has(id)) {
      const { name, ...route } = routeOf(item);
      const args = route.request.type === 'shell' ? { cmd: route.request.command } : objectIn(item.arguments);
      transcript.addCall(main, { type: 'call', id, name, args }, route);
      if (type === 'web_search') transcript.notes.count('unpriced-usage', 'web searches');
    }
    if (!isComplete) return void this.open.add(id);
    this.open.delete(id);
    transcript.calls.answer({
      id,
      content: this.replyOf(item),
      isError: item.status === 'failed' || item.status === 'declined',
    });
  }

  private replyOf({ aggregated_output, result, error }: JsonObject): Content[] {
    return result
      ? contentOf(result, this.transcript.reader)
      : textContent(textIn(aggregated_output ?? objectIn(error).message));
  }
}

export const CODEX_STREAM: Format = {
  host: 'codex',
  recognises: ({ type, thread_id }) => type === 'thread.started' && typeof thread_id === 'string',
  Reader: CodexStreamReader,
};
