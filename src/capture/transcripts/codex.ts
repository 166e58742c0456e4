/** Codex's rollout files: `{timestamp, type, payload}` lines, with the usage in `token_count` events. */

import { countIn, isObject, type JsonObject, jsonIn, objectIn, objectsIn, textIn } from '../../base/json.js';
import { shellWord } from '../../base/shell-words.js';
import type { Request } from '../../recording/call.js';
import { type Content, textContent, textOf } from '../../wire/message.js';
import { openAiUsage, readContent, readRole } from '../../wire/openai-parts.js';
import type { Reader } from '../../wire/reader.js';
import { contextOf } from '../../wire/usage.js';
import type { Route } from './tools/recogniser.js';
import type { Transcript } from './transcript.js';

const RECORDS = ['session_meta', 'turn_context', 'response_item', 'event_msg', 'compacted'];
/** `token_usage_record` repeats what `token_count` says. */
const WITHOUT_COST = ['world_state', 'token_usage_record', 'ghost_snapshot'];
const SHELLS = ['shell', 'shell_command', 'exec_command', 'container.exec', 'local_shell'];
/** A fork starts with a copy of its parent's lines, all written at once, before any model could have answered. */
const COPY_MS = 1000;
/** What the host puts before a tool's own output. */
const HEADER = /^(?:(?:Exit code|Wall time|Chunk ID|Process|Original token count|Total output lines)\b.*\n)+Output:\n?/;

export function isCodex({ type, payload }: JsonObject): boolean {
  return RECORDS.includes(textIn(type)) && isObject(payload);
}

function commandOf(command: unknown): string {
  if (!Array.isArray(command)) return textIn(command);
  const words = command.map(textIn);
  return words.length === 3 && /^-l?c$/.test(words[1] ?? '') ? (words[2] ?? '') : words.map(shellWord).join(' ');
}

function routeOf(name: string, args: JsonObject): Route {
  if (SHELLS.includes(name)) return { request: { type: 'shell', command: commandOf(args.command ?? args.cmd) } };
  if (name === 'view_image') return { request: { type: 'read', path: textIn(args.path) } };
  const [, server, tool = name] = /^(?:mcp__)?(.+?)__(.+)$/.exec(name) ?? [];
  return { request: { type: 'tool', name: tool, args }, server };
}

/** An output is in the API's syntax, or in MCP's when it is a server's reply. */
function contentOf(output: unknown, reader: Reader): Content[] {
  return reader.content(isObject(output) ? output.content : output, 'output', (part, at) =>
    part.type === 'image' ? reader.image(part.data, at) : readContent([part], at, reader),
  );
}

/** The host shows an MCP reply as the JSON of its content, and once did the same with a shell's output. */
function ownReply(shown: Content[], request: Request, reader: Reader): Content[] {
  return shown.flatMap((item) => {
    if (item.type !== 'text') return [item];
    const text = item.text.replace(HEADER, '');
    const json = /^(\[\{"|\{"output":)/.test(text) ? jsonIn(text) : undefined;
    if (isObject(json) && 'metadata' in json) return textContent(textIn(json.output));
    const isMcp = request.type === 'tool' && objectsIn(json).some(({ type }) => type === 'text' || type === 'image');
    return isMcp ? contentOf(json, reader) : textContent(text);
  });
}

export class CodexReader {
  private model = '';
  private total: JsonObject = {};
  private copiedUntil: number | undefined;
  /** What the open turn has so far. Releases differ in which of the two they write first. */
  private has = { items: false, usage: false };
  private itemsFirst = false;

  constructor(private readonly transcript: Transcript) {}

  read(record: JsonObject): void {
    const [type, payload] = [textIn(record.type), objectIn(record.payload)];
    const at = Date.parse(textIn(record.timestamp));
    this.transcript.noteTime(record.timestamp);
    if (type === 'session_meta') {
      const isFork = payload.forked_from_id || objectIn(objectIn(payload.source).subagent).thread_spawn;
      this.copiedUntil ??= isFork ? at + COPY_MS : Number.NEGATIVE_INFINITY;
    } else if (type === 'turn_context') {
      this.model = textIn(payload.model) || this.model;
      this.endTurn();
    } else if (this.copiedUntil !== undefined && at <= this.copiedUntil) {
      if (payload.type === 'token_count') this.total = objectIn(objectIn(payload.info).total_token_usage);
      this.transcript.notes.count('forked');
    } else if (type === 'response_item') this.item(payload);
    else if (type === 'compacted') this.compacted();
    else if (type !== 'event_msg') this.unknown(type);
    else if (payload.type === 'token_count') this.usage(objectIn(payload.info));
    else if (payload.type === 'user_message') this.transcript.noteTask(textIn(payload.message));
  }

  end(): void {}

  private unknown(type: string): void {
    if (!WITHOUT_COST.includes(type)) this.transcript.notes.count('unknown-record', type);
  }

  private compacted(): void {
    this.transcript.compacted(this.transcript.main);
    this.endTurn();
  }

  private endTurn(): void {
    if (this.has.usage) this.has = { items: false, usage: false };
  }

  private enter(what: 'items' | 'usage'): void {
    if (this.has.usage && (what === 'usage' || this.itemsFirst)) this.endTurn();
    if (!this.has.items && !this.has.usage) this.transcript.openTurn(this.transcript.main, this.model);
    this.itemsFirst ||= what === 'usage' && this.has.items;
    this.has[what] = true;
  }

  private usage(info: JsonObject): void {
    const [before, total] = [this.total, objectIn(info.total_token_usage)];
    // The event is sent again whenever a rate limit moves. Only a new total means a new request.
    const isRepeat = (['input_tokens', 'output_tokens'] as const).every((key) => total[key] === before[key]);
    if (isRepeat && isObject(info.total_token_usage)) return;
    if (isObject(info.total_token_usage)) this.total = total;
    const last = info.last_token_usage;
    const of = (key: string): number =>
      countIn(isObject(last) ? last[key] : countIn(total[key]) - countIn(before[key]));
    const usage = openAiUsage({
      input: of('input_tokens'),
      cached: of('cached_input_tokens'),
      written: of('cache_write_input_tokens'),
      output: of('output_tokens'),
    });
    if (contextOf(usage) === 0) return;
    this.enter('usage');
    const { turn } = this.transcript.main;
    // Reasoning is stored encrypted, and is sent back to the model with the rest of the history.
    if (turn) Object.assign(turn, { usage, reasoningTokens: of('reasoning_output_tokens') || undefined });
  }

  private item(item: JsonObject): void {
    const { transcript } = this;
    const [type, id] = [textIn(item.type), textIn(item.call_id) || textIn(item.id)];
    if (type === 'message') {
      if (item.role === 'assistant') this.enter('items');
      else this.endTurn();
      transcript.addContent(transcript.main, readRole(item.role), contentOf(item.content, transcript.reader));
    } else if (type === 'reasoning' || type === 'web_search_call') this.enter('items');
    else if (type.startsWith('compaction')) this.compacted();
    else if (type.endsWith('_output')) {
      const shown = contentOf(item.output ?? JSON.stringify(item.tools), transcript.reader);
      const isError = /^(?:Exit code:|Process exited with code) [1-9]/m.test(HEADER.exec(textOf(shown))?.[0] ?? '');
      transcript.addResult({ id, content: shown, isError }, (_, request) =>
        ownReply(shown, request, transcript.reader),
      );
    } else if (type.endsWith('_call')) {
      this.enter('items');
      const namespace = textIn(item.namespace)
        .replace(/(?<!__)$/, '__')
        .replace(/^__$/, '');
      const own = textIn(item.name) || type.replace(/_call$/, '');
      const name = own.startsWith(namespace) ? own : namespace + own;
      const args = item.arguments ?? item.input ?? item.action ?? {};
      const value = typeof args === 'string' ? jsonIn(args) : args;
      const route = routeOf(name, isObject(value) ? value : { input: args });
      transcript.addCall(transcript.main, { type: 'call', id, name, args }, route);
    } else this.unknown(type);
  }
}
