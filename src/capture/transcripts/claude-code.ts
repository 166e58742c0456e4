/** Claude Code's log files and its `stream-json` output. Both have a line for each block of a message. */

import { type JsonObject, objectIn, objectsIn, textIn } from '../../base/json.js';
import { sum } from '../../base/lists.js';
import type { Turn } from '../../recording/agent-run.js';
import type { Request } from '../../recording/call.js';
import { readBlock, readUsage } from '../../wire/anthropic-messages.js';
import { type Content, isContent, textOf } from '../../wire/message.js';
import { contextOf } from '../../wire/usage.js';
import type { Route } from './tools/recogniser.js';
import type { Thread, Transcript } from './transcript.js';

/** Records that cost nothing, and `attachment`, whose text the host rewrites before a model sees it. */
const WITHOUT_COST = new Set(
  `summary attachment progress file-history-snapshot queue-operation rate_limit_event stream_event tool_progress
  tool_use_summary auth_status custom-title ai-title agent-name last-prompt permission-mode pr-link tag`.split(/\s+/),
);
/** The host's own error messages, which no provider billed. */
const SYNTHETIC = '<synthetic>';

export function isClaudeCode({ type, message }: JsonObject): boolean {
  return (type === 'user' || type === 'assistant') && 'content' in objectIn(message);
}

function routeOf(name: string, args: JsonObject): Route {
  if (name === 'Bash' && typeof args.command === 'string') return { request: { type: 'shell', command: args.command } };
  if (name === 'Read' && typeof args.file_path === 'string') return { request: { type: 'read', path: args.file_path } };
  const [, server, tool = name] = /^mcp__(.+?)__(.+)$/.exec(name) ?? [];
  return { request: { type: 'tool', name: tool, args }, server };
}

function withoutLineNumbers(shown: Content[], request: Request): Content[] {
  if (request.type !== 'read') return shown;
  return shown.map((item) => (item.type === 'text' ? { ...item, text: item.text.replace(/^ *\d+[\t→]/gm, '') } : item));
}

export class ClaudeCodeReader {
  private readonly turnById = new Map<string, Turn>();
  /** The blocks of each thread's latest message: a resumed session writes lines again. */
  private readonly blocksSeen = new Map<Thread, Set<string>>();
  private readonly sidechainByLine = new Map<string, string>();
  private mainKey: string | undefined;
  /** The main turns of a stream that no `result` line has covered yet. */
  private unsettled: Turn[] = [];
  private settled = { context: 0, output: 0 };
  private session: unknown;
  private earlierUsd = 0;

  constructor(private readonly transcript: Transcript) {}

  read(record: JsonObject): void {
    const type = textIn(record.type);
    this.transcript.noteTime(record.timestamp);
    if (type === 'assistant') this.assistant(record);
    else if (type === 'user') this.user(record);
    else if (type === 'result') this.result(record);
    else if (type === 'system') {
      if (record.subtype === 'compact_boundary') this.transcript.compacted(this.threadOf(record));
    } else if (!WITHOUT_COST.has(type)) this.transcript.notes.count('unknown-record', type);
  }

  end(): void {
    if (this.unsettled.length > 0) this.transcript.notes.count('no-result-line');
  }

  private threadOf(record: JsonObject): Thread {
    let key = textIn(record.parent_tool_use_id);
    if (record.isSidechain === true) {
      // Older logs name no agent, and only the chain of parents tells two subagents apart.
      const root = record.parentUuid === null ? textIn(record.uuid) : '';
      key = textIn(record.agentId) || this.sidechainByLine.get(textIn(record.parentUuid)) || root || 'sidechain';
      if (!record.agentId && record.uuid) this.sidechainByLine.set(textIn(record.uuid), key);
    }
    // A subagent's own file, imported alone, is its own main conversation.
    this.mainKey ??= key;
    return key === this.mainKey || key === '' ? this.transcript.main : this.transcript.subagent(key);
  }

  private assistant(record: JsonObject): void {
    const message = objectIn(record.message);
    if (message.model === SYNTHETIC) return;
    const thread = this.threadOf(record);
    const id = textIn(message.id) || textIn(record.requestId) || textIn(record.uuid);
    let turn = this.turnById.get(id);
    if (!turn) {
      turn = this.transcript.openTurn(thread, textIn(message.model));
      if (id) this.turnById.set(id, turn);
      this.blocksSeen.set(thread, new Set());
      if ('session_id' in record && !thread.subagent) this.unsettled.push(turn);
      if ('session_id' in record && thread.subagent) this.transcript.notes.count('subagent-output');
    }
    // Every line of a message repeats its usage, with the output so far.
    const usage = readUsage(message.usage);
    const output = Math.max(usage.output, turn.usage.output);
    turn.usage = { ...(contextOf(usage) > 0 ? usage : turn.usage), output };
    if (turn !== thread.turn) return;
    const blocks =
      typeof message.content === 'string' ? [{ type: 'text', text: message.content }] : objectsIn(message.content);
    for (const block of blocks) this.written(block, thread);
  }

  private written(block: JsonObject, thread: Thread): void {
    const seen = this.blocksSeen.get(thread);
    const key = textIn(block.id) || JSON.stringify(block);
    if (seen?.has(key)) return;
    seen?.add(key);
    const { transcript } = this;
    for (const read of readBlock(block, 'content', transcript.reader)) {
      if (isContent(read)) transcript.addContent(thread, 'assistant', [read]);
      // The provider runs the other kinds of call itself, and no line holds their results as the model saw them.
      else if (read.type !== 'call' || block.type !== 'tool_use') transcript.reader.leftOut(block);
      else transcript.addCall(thread, read, routeOf(read.name, objectIn(read.args)));
    }
  }

  private user(record: JsonObject): void {
    const [{ transcript }, thread] = [this, this.threadOf(record)];
    const { reader } = transcript;
    if (record.isCompactSummary === true) transcript.compacted(thread);
    const blocks = reader.content(objectIn(record.message).content, 'content', (block, at) =>
      readBlock(block, at, reader),
    );
    for (const block of blocks) if (block.type === 'result') transcript.addResult(block, withoutLineNumbers);
    transcript.addContent(thread, 'user', blocks.filter(isContent));
    const isTask = !thread.subagent && !record.isMeta && record.isCompactSummary !== true;
    if (isTask && !/^<(local-)?command-/.test(textOf(blocks))) transcript.noteTask(textOf(blocks));
  }

  /** A stream's messages are written before their output is counted. Only this line has the total. */
  private result(record: JsonObject): void {
    const { transcript, unsettled } = this;
    if (record.session_id !== this.session) this.earlierUsd = transcript.reportedUsd ?? 0;
    this.session = record.session_id;
    if (typeof record.total_cost_usd === 'number') transcript.reportedUsd = this.earlierUsd + record.total_cost_usd;
    transcript.failure = record.is_error === true ? `the host ended with "${textIn(record.subtype)}".` : undefined;
    const last = unsettled.at(-1);
    const total = readUsage(record.usage);
    if (!last || contextOf(total) + total.output === 0) return;
    const context = sum(unsettled.map(({ usage }) => contextOf(usage)));
    const output = sum(unsettled.map(({ usage }) => usage.output));
    // With several prompts in one stream, the line may cover the earlier ones too.
    const isRunningTotal = contextOf(total) === this.settled.context + context;
    const missing = Math.max(0, total.output - (isRunningTotal ? this.settled.output : 0) - output);
    if (!isRunningTotal && contextOf(total) !== context) transcript.notes.count('usage-mismatch');
    last.usage = { ...last.usage, output: last.usage.output + missing };
    this.settled = { context: this.settled.context + context, output: this.settled.output + output + missing };
    this.unsettled = [];
  }
}
