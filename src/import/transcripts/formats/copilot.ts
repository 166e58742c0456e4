/** Copilot CLI's `events.jsonl`: `{type, data}` lines. Older releases give usage only as totals, when a session ends. */

import { countIn, isObject, type JsonObject, objectIn, objectsIn, textIn } from '../../../base/json.js';
import { excerpt } from '../../../base/text.js';
import type { Route } from '../../../capture/recognise/route.js';
import { type Content, textContent } from '../../../wire/message.js';
import { openAiUsage } from '../../../wire/openai-parts.js';
import type { Usage } from '../../../wire/usage.js';
import type { Identity } from '../ledger.js';
import type { Thread, Transcript } from '../transcript.js';
import type { Format, RecordReader } from './format.js';

const ONE_HOUR_SECONDS = 3600;
/** A credit is a cent, and the log counts billionths of a credit. */
const NANO_CREDITS_A_DOLLAR = 1e11;
const SEARCH_TOOL = 'tool_search_tool';
const SIDE_CALL = /^conversation-(sampling|background|compaction)$/;
const EXIT_LINE = /\n?<[^<>\n]* with exit code (\d+)>$/;

function recognises({ type, data }: JsonObject): boolean {
  return /^(session\.(start|resume)|assistant\.message)$/.test(textIn(type)) && isObject(data);
}

function routeOf({ name, arguments: given, mcpServerName, mcpToolName }: JsonObject): Omit<Route, 'name'> {
  const args = isObject(given) ? given : { input: given };
  if (name === 'bash') return { request: { type: 'shell', command: textIn(args.command) } };
  if (name === 'view') return { request: { type: 'read', path: textIn(args.path) } };
  return {
    request: { type: 'tool', name: textIn(mcpToolName ?? name), args },
    server: textIn(mcpServerName) || undefined,
    skill: name === 'skill' ? textIn(args.skill) : undefined,
  };
}

function usageIn(counts: JsonObject): Usage {
  const { inputTokens: input, cacheReadTokens: cached, cacheWriteTokens: written, outputTokens: output } = counts;
  const usage = openAiUsage({ input, cached, written, output });
  return { ...usage, cacheWrite1h: countIn(counts.cacheTtlSeconds) === ONE_HOUR_SECONDS ? usage.cacheWrite : 0 };
}

function withoutExitLine(shown: Content[]): Content[] {
  return shown.map((item) => (item.type === 'text' ? { ...item, text: item.text.replace(EXIT_LINE, '') } : item));
}

class CopilotReader implements RecordReader {
  private model = '';
  private charged = 0;
  /** The threads whose latest request has had its usage, which is written before its messages. */
  private readonly metered = new Set<Thread>();
  private readonly searches = new Set<string>();

  constructor(private readonly transcript: Transcript) {}

  /** The host has over a hundred kinds of event, and only these cost anything. */
  read({ id, type, data: given, timestamp, agentId }: JsonObject): void {
    const { transcript } = this;
    const data = objectIn(given);
    const key = textIn(agentId ?? data.parentToolCallId);
    const thread = key ? transcript.subagent(key) : transcript.main;
    const identity = [[textIn(id), textIn(timestamp)]];
    transcript.noteTime(timestamp);
    transcript.folder ||= textIn(objectIn(data.context).cwd);
    if (!key) this.model = textIn(data.selectedModel ?? data.newModel) || this.model;
    if (type === 'session.shutdown' || type === 'session.usage_checkpoint') this.charge(countIn(data.totalNanoAiu));
    // What follows a result or a prompt is a new request, whether or not its usage was written.
    if (type === 'tool.execution_complete' || type === 'user.message') this.metered.delete(thread);
    if (type === 'session.usage_record') this.usage(objectIn(data.usage), thread, identity);
    else if (type === 'assistant.message') this.answer(data, thread, identity);
    else if (type === 'tool.execution_complete') this.result(data);
    else if (type === 'user.message') {
      transcript.addContent(thread, 'user', textContent(textIn(data.transformedContent ?? data.content)));
      if (!key && !data.source) transcript.notePrompt(textIn(data.content));
    } else if (type === 'skill.invoked') {
      const body = textContent(textIn(data.content));
      if (!transcript.calls.addSkillBody(body)) transcript.addContent(thread, 'user', body);
    } else if (type === 'session.compaction_complete' && data.success !== false) transcript.compacted(thread, true);
    else if (type === 'session.shutdown') this.shutdown(data);
    else if (!key && (type === 'session.error' || type === 'abort'))
      transcript.failure = `it was stopped: ${excerpt(textIn(data.message ?? data.reason), 200)}`;
  }

  /** A running total, which some releases start again when a session is resumed. */
  private charge(total: number): void {
    if (total === 0) return;
    const added = total < this.charged ? total : total - this.charged;
    this.transcript.reportedUsd = (this.transcript.reportedUsd ?? 0) + added / NANO_CREDITS_A_DOLLAR;
    this.charged = total;
  }

  private usage(counts: JsonObject, given: Thread, identity: Identity): void {
    const { transcript } = this;
    const kind = textIn(counts.interactionType);
    const thread = SIDE_CALL.test(kind) ? transcript.subagent(kind) : given;
    transcript.openTurn(thread, textIn(counts.model) || this.model, identity).usage = usageIn(counts);
    this.metered.add(thread);
  }

  private answer(data: JsonObject, thread: Thread, identity: Identity): void {
    const { transcript } = this;
    if (!this.metered.has(thread)) transcript.openTurn(thread, textIn(data.model) || this.model, identity);
    const thinking = textContent(textIn(data.reasoningText)).map((item) => ({ ...item, thinking: true }));
    transcript.addContent(thread, 'assistant', [...thinking, ...textContent(textIn(data.content))]);
    for (const request of objectsIn(data.toolRequests)) {
      const id = textIn(request.toolCallId);
      const name = textIn(request.name);
      if (name === SEARCH_TOOL) this.searches.add(id);
      transcript.addCall(thread, { type: 'call', id, name, args: request.arguments ?? {} }, routeOf(request));
    }
  }

  private result({ toolCallId, success, result, error }: JsonObject): void {
    const id = textIn(toolCallId);
    const text = textIn(objectIn(result).content ?? objectIn(error).message);
    this.transcript.calls.answer({
      id,
      content: textContent(text),
      isError: success === false || Number(EXIT_LINE.exec(text)?.[1]) > 0,
      loadsTools: this.searches.delete(id),
      ownReply: withoutExitLine,
    });
  }

  private shutdown({ modelMetrics, shutdownType, errorReason }: JsonObject): void {
    const metrics = Object.entries(objectIn(modelMetrics));
    this.transcript.noteTotals(
      'session',
      metrics.map(([model, each]) => [model, usageIn(objectIn(objectIn(each).usage))]),
    );
    if (shutdownType === 'error')
      this.transcript.failure ??= `it ended in an error: ${excerpt(textIn(errorReason), 200)}`;
  }
}

export const COPILOT: Format = { host: 'copilot', recognises, Reader: CopilotReader };
