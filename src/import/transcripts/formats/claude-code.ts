/** Claude Code's log files and its `stream-json` output. Both have a line for each block of a message. */

import { countIn, type JsonObject, objectIn, objectsIn, textIn } from '../../../base/json.js';
import { sum } from '../../../base/lists.js';
import { excerpt } from '../../../base/text.js';
import type { Route } from '../../../capture/recognise/route.js';
import type { Turn } from '../../../recording/agent-run.js';
import { readBlock, readUsage } from '../../../wire/anthropic-messages.js';
import { type Content, isContent, textContent, textOf } from '../../../wire/message.js';
import { contextOf, type Usage } from '../../../wire/usage.js';
import type { Thread, Transcript } from '../transcript.js';
import {
  keysOf,
  repairedMessage,
  requestsIn,
  serviceIn,
  totalsIn,
  undercountsOutput,
  unpricedIn,
} from './claude-code-usage.js';
import type { Format, RecordReader } from './format.js';
import { claudeCodeParts, definitionParts } from './openings.js';

/** Records that cost nothing, or that repeat what others say. */
const WITHOUT_COST = new Set(
  `summary progress file-history-snapshot queue-operation rate_limit_event stream_event tool_progress
  tool_use_summary auth_status custom-title ai-title agent-name last-prompt permission-mode pr-link tag
  api-request api-request-blob api-request-route atis-latch call-started tools-used mode agent-color agent-setting
  attribution-snapshot bridge-session fork-context-ref worktree-state`.split(/\s+/),
);
/** The host's own error messages, which no provider billed. */
const SYNTHETIC = '<synthetic>';

const ERROR_TEXT = /^(API Error|Prompt is too long)/;
const CUT_SHORT = ['max_tokens', 'model_context_window_exceeded', 'refusal'];
const SAVED_REPLY =
  /^(<persisted-output>|Error: result \(.{1,60}\) exceeds maximum allowed tokens\. Output has been saved)/;
const SKILL_START = 'Base directory for this skill:';
/** What the user typed for the host, and not for the model. */
const HOST_COMMAND = /^<((local-)?command|bash)-/;

function recognises({ type, subtype, session_id, message }: JsonObject): boolean {
  if (type === 'system') return subtype === 'init' && typeof session_id === 'string';
  return (type === 'user' || type === 'assistant') && 'content' in objectIn(message);
}

function routeOf(name: string, args: JsonObject): Omit<Route, 'name'> {
  if (name === 'Bash' && typeof args.command === 'string') return { request: { type: 'shell', command: args.command } };
  if (name === 'Read' && typeof args.file_path === 'string') return { request: { type: 'read', path: args.file_path } };
  if (name === 'Skill') return { request: { type: 'tool', name, args }, skill: textIn(args.skill ?? args.command) };
  const [, server, tool = name] = /^mcp__(.+?)__(.+)$/.exec(name) ?? [];
  return { request: { type: 'tool', name: tool, args }, server };
}

function withoutLineNumbers(shown: Content[], { request }: Route): Content[] {
  if (request.type !== 'read') return shown;
  return shown.map((item) => (item.type === 'text' ? { ...item, text: item.text.replace(/^ *\d+[\t→]/gm, '') } : item));
}

class ClaudeCodeReader implements RecordReader {
  /** For a turn of several requests: the sum of the model's own, as a `result` line counts it. */
  private readonly summed = new Map<Turn, Usage>();
  /** By each key under which a later line may name it. */
  private readonly turnByKey = new Map<string, Turn>();
  /** The message id of each thread's last line, if that line is an answer. */
  private readonly answering = new Map<Thread, string>();
  /** The blocks of each thread's latest message: a resumed session writes lines again. */
  private readonly blocksSeen = new Map<Thread, Set<string>>();
  private readonly sidechainByLine = new Map<string, string>();
  private mainKey: string | undefined;
  /** The main turns of a stream that no `result` line has covered yet. */
  private unsettled: Turn[] = [];
  private settled = { context: 0, output: 0 };
  private session: unknown;
  private earlierUsd = 0;
  private mainModel = '';

  constructor(private readonly transcript: Transcript) {}

  read(record: JsonObject): void {
    const type = textIn(record.type);
    this.transcript.noteTime(record.timestamp);
    this.transcript.folder ||= textIn(record.cwd);
    if (type === 'assistant') this.assistant(record);
    else if (type === 'user') this.user(record);
    else if (type === 'result') this.result(record);
    else if (type === 'attachment') this.attachment(record);
    else if (type === 'api-request-shape') this.shape(objectIn(record.shape));
    else if (type === 'cost-state') this.costState(record);
    else if (type === 'system') {
      if (record.subtype === 'compact_boundary') this.transcript.compacted(this.threadOf(record));
      if (record.subtype === 'api_retry')
        this.transcript.noteRetry(`${countIn(record.error_status) || ''} ${textIn(record.error)}`);
    } else if (!WITHOUT_COST.has(type)) this.transcript.notes.count('unknown-record', type);
  }

  repair(line: string): boolean {
    const record = repairedMessage(line);
    if (record) this.assistant(record);
    return !!record;
  }

  end(): void {
    if (this.unsettled.length === 0) return;
    this.transcript.notes.count('no-result-line');
    this.transcript.unfinished = 'the stream has no "result" line';
  }

  /** Only `rendered` is the text that the model saw. Older releases do not write it. */
  private attachment(record: JsonObject): void {
    const { transcript } = this;
    const thread = this.threadOf(record);
    const shown = objectsIn(record.rendered).flatMap(({ content }) => textContent(textIn(content)));
    if (thread.turn) transcript.addContent(thread, 'user', shown);
    else for (const part of claudeCodeParts(objectIn(record.attachment))) transcript.addOpeningPart(part);
  }

  /** A side request has no tools, and may come first. */
  private shape({ tools }: JsonObject): void {
    const { transcript } = this;
    if (transcript.holdsFirstRequest || transcript.main.turn || objectsIn(tools).length === 0) return;
    transcript.holdsFirstRequest = true;
    for (const part of definitionParts(tools)) transcript.addOpeningPart(part);
  }

  private costState({ totalCostUSD, modelUsage }: JsonObject): void {
    if (typeof totalCostUSD === 'number') this.transcript.reportedUsd = totalCostUSD;
    this.transcript.noteTotals('log', totalsIn(modelUsage));
    this.noteSearches(modelUsage);
  }

  /** The host makes a web search in a side call, so only its totals show one. */
  private noteSearches(modelUsage: unknown): void {
    if (Object.values(objectIn(modelUsage)).some((each) => countIn(objectIn(each).webSearchRequests) > 0))
      this.transcript.notes.count('unpriced-usage', 'web_search_requests');
  }

  private noteEnding(record: JsonObject, message: JsonObject): void {
    const said = objectsIn(message.content)
      .map(({ text }) => textIn(text))
      .join('');
    const isError = message.model === SYNTHETIC && (record.error || record.isApiErrorMessage || ERROR_TEXT.test(said));
    const stop = CUT_SHORT.find((reason) => reason === message.stop_reason);
    if (isError) this.transcript.failure = `it ended in an error: ${excerpt(said, 200)}`;
    else if (stop) this.transcript.failure = `the model stopped with "${stop}".`;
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
    const thread = this.threadOf(record);
    if (message.model !== SYNTHETIC) this.answer(record, message, thread);
    if (!thread.subagent) this.noteEnding(record, message);
  }

  private answer(record: JsonObject, message: JsonObject, thread: Thread): void {
    const { notes } = this.transcript;
    const id = textIn(message.id) || textIn(record.requestId) || textIn(record.uuid);
    // Every line of a message repeats its usage, with the output so far.
    const { own: usage, further } = requestsIn(objectIn(message.usage));
    const { inFile, identity } = keysOf(record, id, contextOf(usage), thread.subagent ?? 0);
    let turn = inFile.map((key) => this.turnByKey.get(key)).find(Boolean);
    if (id && !record.requestId && this.answering.get(thread) === id) turn ??= thread.turn;
    if (!turn) {
      turn = this.transcript.openTurn(thread, textIn(message.model), identity);
      if (!thread.subagent) this.mainModel = textIn(message.model);
      this.blocksSeen.set(thread, new Set());
      if (record.session_id !== undefined && !thread.subagent) this.unsettled.push(turn);
      if (record.session_id !== undefined && thread.subagent) notes.count('subagent-output');
    }
    for (const key of inFile) this.turnByKey.set(key, turn);
    if (turn === thread.turn) this.answering.set(thread, id);
    if (undercountsOutput(textIn(record.version))) notes.count('output-undercounted', textIn(record.version));
    for (const field of unpricedIn(objectIn(message.usage))) notes.count('unpriced-usage', field);
    turn.service = serviceIn(objectIn(message.usage)) ?? turn.service;
    this.transcript.noteFurther(turn, further);
    if (further.length > 0) this.summed.set(turn, readUsage(message.usage));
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
    if (thread.turn && (block.type === 'redacted_thinking' || block.thinking === '')) {
      thread.turn.hiddenThinking = true;
      return;
    }
    for (const read of readBlock(block, 'content', transcript.reader)) {
      if (isContent(read)) transcript.addContent(thread, 'assistant', [read]);
      // The provider runs the other kinds of call itself, and no line holds their results as the model saw them.
      else if (read.type !== 'call' || block.type !== 'tool_use') transcript.reader.leftOut(block);
      else transcript.addCall(thread, read, routeOf(read.name, objectIn(read.args)));
    }
  }

  private user(record: JsonObject): void {
    const { transcript } = this;
    const thread = this.threadOf(record);
    const { reader } = transcript;
    this.answering.delete(thread);
    if (record.isCompactSummary === true) transcript.compacted(thread);
    const { content } = objectIn(record.message);
    // With a table of deferred tools, even an empty one, a reference to one is not reported as unknown.
    const blocks = reader.content(content, 'content', (block, at) => readBlock(block, at, reader, new Map()));
    const searches = objectsIn(content).filter((block) =>
      objectsIn(block.content).some(({ type }) => type === 'tool_reference'),
    );
    for (const block of blocks) {
      if (block.type !== 'result') continue;
      const loadsTools = searches.some(({ tool_use_id }) => tool_use_id === block.id);
      const isSaved = SAVED_REPLY.test(textOf(block.content));
      transcript.calls.answer({ ...block, loadsTools, isSaved, ownReply: withoutLineNumbers });
    }
    const said = blocks.filter(isContent);
    const text = textOf(blocks);
    const source = textIn(record.sourceToolUseID);
    if ((source || text.startsWith(SKILL_START)) && transcript.calls.addSkillBody(said, source)) return;
    transcript.addContent(thread, 'user', said);
    const isPrompt = !thread.subagent && !record.isMeta && record.isCompactSummary !== true;
    if (isPrompt && !HOST_COMMAND.test(text)) transcript.notePrompt(text);
  }

  /** A stream's messages are written before their output is counted. Only this line has the total. */
  private result(record: JsonObject): void {
    const { transcript, unsettled } = this;
    this.answering.clear();
    if (record.session_id !== this.session) this.earlierUsd = transcript.reportedUsd ?? 0;
    this.session = record.session_id;
    if (typeof record.total_cost_usd === 'number') transcript.reportedUsd = this.earlierUsd + record.total_cost_usd;
    const subtype = textIn(record.subtype);
    const total = readUsage(record.usage);
    const cause = subtype.startsWith('error') ? subtype : excerpt(textIn(record.result), 200) || subtype;
    if (record.is_error === true || subtype.startsWith('error'))
      transcript.failure ??= `the host ended with "${cause}".`;
    transcript.unfinished = undefined;
    for (const field of unpricedIn(objectIn(record.usage))) transcript.notes.count('unpriced-usage', field);
    // A stream's messages are written before the provider says how they were served.
    for (const turn of unsettled) turn.service ??= serviceIn(objectIn(record.usage));
    this.noteSearches(record.modelUsage);
    const byModel = totalsIn(record.modelUsage);
    // Only the main conversation's usage says how many of its writes were for an hour.
    const totals = byModel.length > 0 || !this.mainModel ? byModel : [[this.mainModel, total] as [string, Usage]];
    const main = totals.find(([model]) => model.startsWith(this.mainModel));
    if (main) main[1].cacheWrite1h ||= total.cacheWrite1h;
    transcript.noteTotals(textIn(record.session_id), totals);
    const last = unsettled.at(-1);
    if (!last || contextOf(total) + total.output === 0) return;
    const written = unsettled.map((turn) => this.summed.get(turn) ?? turn.usage);
    const context = sum(written.map(contextOf));
    const output = sum(written.map((usage) => usage.output));
    // With several prompts in one stream, the line may cover the earlier ones too.
    const isRunningTotal = contextOf(total) === this.settled.context + context;
    const missing = Math.max(0, total.output - (isRunningTotal ? this.settled.output : 0) - output);
    if (!isRunningTotal && contextOf(total) < context) transcript.notes.count('usage-mismatch');
    last.usage = { ...last.usage, output: last.usage.output + missing };
    this.settled = { context: this.settled.context + context, output: this.settled.output + output + missing };
    this.unsettled = [];
  }
}

export const CLAUDE_CODE: Format = { host: 'claude-code', recognises, Reader: ClaudeCodeReader };
