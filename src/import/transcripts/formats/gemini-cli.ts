/** Gemini CLI's sessions: a header and a line for each state of a message, or in older releases one JSON object. */

import { countIn, isObject, type JsonObject, objectIn, objectsIn, textIn } from '../../../base/json.js';
import { excerpt } from '../../../base/text.js';
import type { Route } from '../../../capture/recognise/route.js';
import { type Content, textContent, textOf } from '../../../wire/message.js';
import { openAiUsage } from '../../../wire/openai-parts.js';
import type { Reader } from '../../../wire/reader.js';
import type { Transcript } from '../transcript.js';
import type { Format, RecordReader } from './format.js';

const WITHOUT_COST = ['info', 'warning'];
const WRAPPING = /^<untrusted_context>\n|\n<\/untrusted_context>$/g;
const FAILED_COMMAND = /^Exit Code: [1-9]/m;
/** What the host puts around a command's own output. */
const COMMAND_FRAME =
  /^(Command: [^]*?\n)?Output: |(\n(Error|Exit Code|Signal|Background PIDs|Process Group PGID): .*)+$/g;

function recognises({ sessionId, projectHash }: JsonObject): boolean {
  return typeof sessionId === 'string' && typeof projectHash === 'string';
}

export function routeOf({ name, args: given, displayName }: JsonObject): Omit<Route, 'name'> {
  const args = objectIn(given);
  if (name === 'run_shell_command') return { request: { type: 'shell', command: textIn(args.command) } };
  if (name === 'read_file') return { request: { type: 'read', path: textIn(args.file_path ?? args.absolute_path) } };
  const [, joinedServer, joinedTool = textIn(name)] = /^mcp_([^_]+)_(.+)$/.exec(textIn(name)) ?? [];
  const [, tool = joinedTool, server = joinedServer] = /^(\S+) \((.+) MCP Server\)$/.exec(textIn(displayName)) ?? [];
  return {
    request: { type: 'tool', name: tool, args },
    server,
    skill: name === 'activate_skill' ? textIn(args.name) : undefined,
  };
}

function contentOf(parts: unknown, reader: Reader): Content[] {
  return reader.content(parts, 'parts', ({ text, inlineData, functionResponse }, at): Content[] => {
    if (isObject(inlineData)) return reader.image(inlineData.data, at);
    if (!isObject(functionResponse)) return textContent(textIn(text));
    const { output, error, ...others } = objectIn(functionResponse.response);
    const said = output ?? error ?? others;
    return [...textContent(textIn(said) || JSON.stringify(said)), ...contentOf(functionResponse.parts, reader)];
  });
}

function ownReply(shown: Content[], { request }: Route): Content[] {
  return shown.map((item) => {
    if (item.type !== 'text') return item;
    const text = item.text.replace(WRAPPING, '');
    return { ...item, text: request.type === 'shell' ? text.replace(COMMAND_FRAME, '') : text };
  });
}

class GeminiCliReader implements RecordReader {
  private session = '';
  private readonly seen = new Set<unknown>();
  /** The host writes an answer again whenever one of its calls moves on, so only the last state is read. */
  private latest: JsonObject | undefined;

  constructor(private readonly transcript: Transcript) {}

  read(record: JsonObject): void {
    this.transcript.noteTime(record.startTime ?? record.timestamp);
    this.session ||= textIn(record.sessionId);
    for (const message of objectsIn(record.messages ?? objectIn(record.$set).messages)) this.message(message);
    if (typeof record.type === 'string') this.message(record);
  }

  end(): void {
    if (this.latest) this.answer(this.latest);
    this.latest = undefined;
  }

  private message(message: JsonObject): void {
    const { transcript } = this;
    const type = textIn(message.type);
    if (this.latest && message.id === this.latest.id) this.latest = { ...this.latest, ...message };
    // A user's message with results repeats those of the calls before it.
    const isRepeat = this.seen.has(message.id) || objectsIn(message.content).some((part) => part.functionResponse);
    if (message.id !== undefined) this.seen.add(message.id);
    if (isRepeat || WITHOUT_COST.includes(type)) return;
    this.end();
    if (type === 'gemini') {
      this.latest = message;
      return;
    }
    const content = contentOf(message.content, transcript.reader);
    if (type === 'error') transcript.failure = `it ended in an error: ${excerpt(textOf(content), 200)}`;
    else if (type !== 'user') transcript.notes.count('unknown-record', type);
    else {
      transcript.addContent(transcript.main, 'user', content);
      if (!/^(<session_context>|\/)/.test(textOf(content))) transcript.notePrompt(textOf(content));
    }
  }

  private answer({ id: messageId, timestamp, model, tokens, content, toolCalls }: JsonObject): void {
    const { transcript } = this;
    const { main, reader } = transcript;
    const of = (key: string): number => countIn(objectIn(tokens)[key]);
    // Older releases may write a turn's calls as a message of their own, with no usage.
    if (isObject(tokens) || !main.turn) {
      const usage = {
        input: of('input') + of('tool'),
        cached: of('cached'),
        written: 0,
        output: of('output') + of('thoughts'),
      };
      // The host copies a resumed session to a file of its newer format, and keeps the old one.
      const identity = [[textIn(messageId) || this.session, textIn(timestamp) || this.session, usage.input]];
      transcript.openTurn(main, textIn(model), identity).usage = openAiUsage(usage);
    }
    transcript.addContent(main, 'assistant', contentOf(content, reader));
    for (const call of objectsIn(toolCalls)) {
      const id = textIn(call.id);
      const route = routeOf(call);
      const shown = contentOf(call.result, reader);
      transcript.addCall(main, { type: 'call', id, name: textIn(call.name), args: call.args ?? {} }, route);
      if (call.name === 'google_web_search') transcript.notes.count('unpriced-usage', 'web searches');
      const isError =
        call.status !== 'success' || (route.request.type === 'shell' && FAILED_COMMAND.test(textOf(shown)));
      if (call.result) transcript.calls.answer({ id, content: shown, isError, ownReply });
    }
  }
}

export const GEMINI_CLI: Format = { host: 'gemini-cli', recognises, Reader: GeminiCliReader };
