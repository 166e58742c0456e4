/** Codex's rollout files: `{timestamp, type, payload}` lines, with the usage in `token_count` events. */

import { exactJsonIn } from '../../../base/exact-json.js';
import { countIn, isObject, jsonIn, type JsonObject, objectIn, objectsIn, textIn } from '../../../base/json.js';
import { shellWord } from '../../../base/shell-words.js';
import { excerpt } from '../../../base/text.js';
import type { Route } from '../../../capture/recognise/route.js';
import type { Service } from '../../../recording/price.js';
import { type Content, textContent, textOf } from '../../../wire/message.js';
import { openAiUsage, readContent, readRole } from '../../../wire/openai-parts.js';
import type { Reader } from '../../../wire/reader.js';
import { contextOf, excess, NO_USAGE, summed, type Usage } from '../../../wire/usage.js';
import type { RoutedCall } from '../open-calls.js';
import type { Transcript } from '../transcript.js';
import type { Identity } from '../ledger.js';
import { Fork } from './codex-fork.js';
import type { Format, RecordReader } from './format.js';
import { codexParts, definitionParts } from './openings.js';

const RECORDS = ['session_meta', 'turn_context', 'response_item', 'event_msg', 'compacted'];
/** `token_usage_record` repeats what `token_count` says. */
const WITHOUT_COST = ['world_state', 'token_usage_record', 'ghost_snapshot'];
const SHELLS = ['shell', 'shell_command', 'exec_command', 'container.exec', 'local_shell'];
/** A request has only a few lines before its usage. */
const MOST_WAITING = 1000;
/** What the host puts before a tool's own output. */
const HEADER =
  /^(?:Command: [^]*?\n(?=Chunk ID|Wall time))?(?:(?:Exit code|Wall time|Chunk ID|Process|Original token count|Total output lines|Script)\b.*\n)+Output:\n?/;
const FAILED = /^(?:(?:Exit code:|Process exited with code) [1-9]|Script failed)/m;
/** In code mode, one tool runs a script, and the other waits for one that takes long. */
const SCRIPT_TOOLS = ['exec', 'wait'];
const LOCAL_PROVIDERS = ['ollama', 'lmstudio', 'oss'];
const STANDARD_TIERS = ['', 'default', 'auto'];

function recognises({ type, payload }: JsonObject): boolean {
  return RECORDS.includes(textIn(type)) && isObject(payload);
}

export function commandOf(command: unknown): string {
  if (!Array.isArray(command)) return textIn(command);
  const words = command.map(textIn);
  return words.length === 3 && /^-l?c$/.test(words[1] ?? '') ? (words[2] ?? '') : words.map(shellWord).join(' ');
}

function routeOf(name: string, args: JsonObject): Omit<Route, 'name'> {
  if (SHELLS.includes(name)) return { request: { type: 'shell', command: commandOf(args.command ?? args.cmd) } };
  if (name === 'view_image') return { request: { type: 'read', path: textIn(args.path) } };
  const [, server, tool = name] = /^(?:mcp__)?(.+?)__(.+)$/.exec(name) ?? [];
  return { request: { type: 'tool', name: tool, args }, server };
}

/** An output is in the API's syntax, or in MCP's when it is a server's reply. */
export function contentOf(output: unknown, reader: Reader): Content[] {
  return reader.content(isObject(output) ? output.content : output, 'output', (part, at) =>
    part.type === 'image' ? reader.image(part.data, at) : readContent([part], at, reader),
  );
}

/** The host shows an MCP reply as the JSON of its content, and once did the same with a shell's output. */
function ownReply(shown: Content[], { request }: Route, reader: Reader): Content[] {
  return shown.flatMap((item) => {
    if (item.type !== 'text') return [item];
    const text = item.text.replace(HEADER, '');
    const json = /^(\[\{"|\{"output":)/.test(text) ? jsonIn(text) : undefined;
    if (isObject(json) && 'metadata' in json) return textContent(textIn(json.output));
    const isMcp = request.type === 'tool' && objectsIn(json).some(({ type }) => type === 'text' || type === 'image');
    return isMcp ? contentOf(json, reader) : textContent(text);
  });
}

/** A call that a script made. */
function madeCall(item: JsonObject, reader: Reader): RoutedCall | undefined {
  const server = textIn(item.server);
  const name = textIn(item.tool);
  const isError = item.status === 'failed';
  if (item.type === 'CommandExecution') {
    const request = { type: 'shell', command: commandOf(item.command) } as const;
    return { name: 'exec_command', request, reply: textContent(textIn(item.aggregated_output)), isError };
  }
  if (item.type !== 'McpToolCall') return undefined;
  const request = { type: 'tool', name, args: objectIn(item.arguments) } as const;
  return { name: `mcp__${server}__${name}`, server, request, reply: contentOf(item.result, reader), isError };
}

export function usageIn(counts: JsonObject): Usage {
  const { input_tokens: input, cached_input_tokens: cached, cache_write_input_tokens: written } = counts;
  return openAiUsage({ input, cached, written, output: counts.output_tokens });
}

class CodexReader implements RecordReader {
  private model = '';
  private service: Service | undefined;
  private total: JsonObject = {};
  private session = '';
  private fork: Fork | undefined;
  /** Lines wait for the next usage, which alone tells whether their request is a copy. */
  private readonly waiting: JsonObject[] = [];
  private identity: Identity = [];
  /** What the open turn has so far. Releases differ in which of the two they write first. */
  private has = { items: false, usage: false };
  private itemsFirst = false;
  /** By model: the growth of the running total, which also covers a request whose line is damaged. */
  private readonly spent = new Map<string, Usage>();
  /** The calls that have no output yet, by id. */
  private readonly open = new Map<string, { isScript: boolean; failed?: boolean }>();
  private usesScripts = false;
  private isRunning = false;
  private unansweredPrompt = '';
  private made: RoutedCall[] = [];

  constructor(private readonly transcript: Transcript) {}

  read(record: JsonObject): void {
    const { transcript } = this;
    const type = textIn(record.type);
    const payload = objectIn(record.payload);
    const at = Date.parse(textIn(record.timestamp));
    transcript.noteTime(record.timestamp);
    if (type === 'session_meta') transcript.isLocal = LOCAL_PROVIDERS.includes(textIn(payload.model_provider));
    if (type === 'session_meta' && !this.fork) {
      transcript.folder = textIn(payload.cwd);
      this.session = textIn(payload.id);
      this.fork = new Fork(payload, at);
    } else if (this.fork?.isCopy(type, payload, at) && type !== 'turn_context') {
      if (payload.type === 'token_count') this.total = objectIn(objectIn(payload.info).total_token_usage ?? this.total);
      transcript.notes.count('forked');
    } else if (type !== 'session_meta') {
      this.waiting.push(record);
      const info = payload.type === 'token_count' && payload.info;
      const isUsage = isObject(info) && !this.isRepeat(info);
      if (isUsage) this.identity = this.identityOf(info, textIn(record.timestamp));
      if (isUsage || this.waiting.length >= MOST_WAITING) this.readWaiting();
    }
  }

  /** A fork gives a copy a new time, and keeps the running total. */
  private identityOf({ total_token_usage: total, last_token_usage: last }: JsonObject, time: string): Identity {
    const counts = [total, last].flatMap((each) => Object.values(usageIn(objectIn(each))));
    if (!isObject(total)) return [[this.session || 'no session', time, ...counts]];
    return [this.session || time, ...new Set(this.fork?.ancestors)].map((session) => [session, ...counts]);
  }

  private readWaiting(): void {
    for (const record of this.waiting.splice(0)) {
      const type = textIn(record.type);
      const payload = objectIn(record.payload);
      if (type === 'turn_context') {
        this.model = textIn(payload.model) || this.model;
        this.noteTier(payload);
        this.endTurn();
      } else if (type === 'response_item') this.item(payload);
      else if (type === 'compacted') this.compacted();
      else if (type === 'event_msg') this.event(payload);
      else this.unknown(type);
    }
  }

  end(): void {
    this.readWaiting();
    this.transcript.noteTotals('rollout', [...this.spent]);
    if (this.isRunning) this.transcript.unfinished ??= 'its last task has no end';
  }

  private event(event: JsonObject): void {
    const { transcript } = this;
    const type = textIn(event.type);
    if (type === 'token_count') this.usage(objectIn(event.info));
    else if (type === 'user_message') this.prompt(textIn(event.message));
    else if (type === 'item_completed') this.completed(objectIn(event.item));
    else if (type === 'thread_settings_applied')
      this.noteTier({ service_tier: '', ...objectIn(event.thread_settings) });
    else if (type === 'turn_aborted') transcript.failure = `it was stopped (${textIn(event.reason) || 'aborted'}).`;
    else if (type === 'task_started' || type === 'task_complete') this.isRunning = type === 'task_started';
    const error = type === 'error' ? event : type === 'task_complete' && event.error;
    if (error) transcript.failure = `it ended in an error: ${excerpt(textIn(objectIn(error).message), 200)}`;
  }

  /** Some releases write a prompt as an event and as an item. */
  private prompt(text: string): void {
    if (text !== this.unansweredPrompt) this.transcript.notePrompt(text);
    this.unansweredPrompt = text;
  }

  /** A tier holds until another is set. It is the one that was asked for: no line says which one served. */
  private noteTier({ service_tier }: JsonObject): void {
    const tier = textIn(service_tier);
    if (service_tier !== undefined) this.service = STANDARD_TIERS.includes(tier) ? undefined : { tier };
  }

  private completed(item: JsonObject): void {
    if (item.type === 'UserMessage')
      return this.prompt(
        objectsIn(item.content)
          .map(({ text }) => textIn(text))
          .join('\n'),
      );
    const direct = this.open.get(textIn(item.id));
    const made = madeCall(item, this.transcript.reader);
    if (direct) direct.failed = made?.isError;
    else if (made && this.usesScripts) this.made.push(made);
  }

  private unknown(type: string): void {
    if (!WITHOUT_COST.includes(type)) this.transcript.notes.count('unknown-record', type);
  }

  private compacted(): void {
    this.transcript.compacted(this.transcript.main, true);
    this.endTurn();
  }

  private endTurn(): void {
    if (this.has.usage) this.has = { items: false, usage: false };
  }

  private enter(what: 'items' | 'usage'): void {
    if (this.has.usage && (what === 'usage' || this.itemsFirst)) this.endTurn();
    if (!this.has.items && !this.has.usage)
      this.transcript.openTurn(this.transcript.main, this.model, this.identity.splice(0)).service = this.service;
    this.itemsFirst ||= what === 'usage' && this.has.items;
    this.has[what] = true;
    this.unansweredPrompt = '';
  }

  /** The event is sent again whenever a rate limit moves. Only a new total means a new request. */
  private isRepeat({ total_token_usage: total }: JsonObject): boolean {
    return isObject(total) && ['input_tokens', 'output_tokens'].every((key) => total[key] === this.total[key]);
  }

  private usage(info: JsonObject): void {
    const before = this.total;
    const total = objectIn(info.total_token_usage);
    if (this.isRepeat(info)) return;
    if (isObject(info.total_token_usage)) this.total = total;
    const last = info.last_token_usage;
    const growth = excess(usageIn(total), usageIn(before));
    const usage = isObject(last) ? usageIn(last) : growth;
    if (contextOf(usage) === 0) return;
    // The first total may hold an earlier session.
    const counted = before.input_tokens === undefined ? usage : growth;
    this.spent.set(this.model, summed([this.spent.get(this.model) ?? NO_USAGE, counted]));
    const reasoning = isObject(last)
      ? last.reasoning_output_tokens
      : countIn(total.reasoning_output_tokens) - countIn(before.reasoning_output_tokens);
    this.enter('usage');
    const { turn } = this.transcript.main;
    // Reasoning is stored encrypted, and is sent back to the model with the rest of the history.
    if (turn) Object.assign(turn, { usage, reasoningTokens: countIn(reasoning) || undefined });
  }

  private item(item: JsonObject): void {
    const { transcript } = this;
    const type = textIn(item.type);
    const id = textIn(item.call_id) || textIn(item.id);
    if (type === 'message') {
      if (item.role === 'assistant') this.enter('items');
      else this.endTurn();
      const content = contentOf(item.content, transcript.reader);
      for (const part of content.flatMap((each) => codexParts(textOf([each])))) transcript.addOpeningPart(part);
      transcript.addContent(transcript.main, readRole(item.role), content);
    } else if (type === 'additional_tools') {
      transcript.holdsFirstRequest ||= !transcript.main.turn;
      for (const part of definitionParts(item.tools)) transcript.addOpeningPart(part);
    } else if (type === 'reasoning' || type === 'web_search_call') {
      this.enter('items');
      if (type !== 'reasoning') transcript.notes.count('unpriced-usage', 'web searches');
    } else if (type.startsWith('compaction')) this.compacted();
    else if (type.endsWith('_output')) {
      const shown = contentOf(item.output ?? JSON.stringify(item.tools), transcript.reader);
      const { isScript, failed } = this.open.get(id) ?? {};
      this.open.delete(id);
      transcript.calls.answer({
        id,
        content: shown,
        isError: failed || FAILED.test(HEADER.exec(textOf(shown))?.[0] ?? ''),
        ownReply: (_, route) => ownReply(shown, route, transcript.reader),
        made: isScript ? this.made.splice(0) : [],
      });
    } else if (type.endsWith('_call')) {
      this.enter('items');
      const namespace = textIn(item.namespace)
        .replace(/(?<!__)$/, '__')
        .replace(/^__$/, '');
      const own = textIn(item.name) || type.replace(/_call$/, '');
      const name = own.startsWith(namespace) ? own : namespace + own;
      const args = item.arguments ?? item.input ?? item.action ?? {};
      const value = typeof args === 'string' ? exactJsonIn(args) : args;
      const route = routeOf(name, isObject(value) ? value : { input: args });
      const isScript = SCRIPT_TOOLS.includes(own);
      this.usesScripts ||= isScript;
      this.open.set(id, { isScript });
      transcript.addCall(transcript.main, { type: 'call', id, name, args }, route);
    } else this.unknown(type);
  }
}

export const CODEX: Format = { host: 'codex', recognises, Reader: CodexReader };
