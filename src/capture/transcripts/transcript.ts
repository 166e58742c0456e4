/** One transcript as it is read, in no host's format. Each host's reader tells it what happened. */

import { getOrAdd } from '../../base/lists.js';
import { excerpt } from '../../base/text.js';
import {
  type AgentRun,
  type RecordedModel,
  recordedModel,
  type Turn,
  type TurnSizes,
} from '../../recording/agent-run.js';
import type { Call, Request } from '../../recording/call.js';
import type { Meter } from '../../recording/meter.js';
import { type Catalog, providerId } from '../../spec/catalog/catalog.js';
import { appendBlocks, type Content, type Message, type ToolCall, type ToolResult } from '../../wire/message.js';
import { LenientReader } from '../../wire/reader.js';
import { NO_USAGE } from '../../wire/usage.js';
import type { Draft } from './draft/draft.js';
import { type KeepLimits, KeptCalls } from './kept-calls.js';
import { Notes } from './notes.js';
import type { Dialect } from './tools/dialect.js';
import type { Recogniser, Route } from './tools/recogniser.js';

const LONGEST_TASK = 500;
/** This is far more than any host runs at once. Past it, the oldest call is treated as having no reply. */
const MOST_WAITING = 500;

/** One conversation: the main one, or a subagent's. */
export interface Thread {
  subagent?: number;
  turn?: Turn;
  turns: number;
  cut?: boolean;
  /** The messages that wait for the first turn, or for the first turn after a compaction. */
  opening?: Message[];
}

export interface ImportSettings {
  catalog: Catalog;
  meter: Meter;
  limits: KeepLimits;
  dialects: Dialect[];
  signal: AbortSignal;
  draft?: Draft;
}

/** The trial's calls keep the pixels of a picture. Its price needs only its size. */
function withoutPixels(content: Content[]): Content[] {
  return content.map((item) => (item.type === 'image' ? { ...item, data: '' } : item));
}

function countsOf(turn: Turn): TurnSizes {
  return (turn.counted ??= { text: 0, calls: [] });
}

export class Transcript {
  readonly notes = new Notes();
  readonly reader = new LenientReader((type) => this.notes.count('unknown-block', type));
  readonly kept: KeptCalls;
  readonly main: Thread = { turns: 0 };
  task = '';
  startedAt: string | undefined;
  reportedUsd: number | undefined;
  /** Why the host says that the run failed. */
  failure: string | undefined;
  private readonly turns: Turn[] = [];
  private readonly models: RecordedModel[] = [];
  private readonly modelIndexes = new Map<string, number>();
  private readonly subagents = new Map<string, Thread>();
  private readonly waiting = new Map<string | undefined, Route & { call: ToolCall; turn: Turn; step: number }>();
  private messageCharacters = 0;

  constructor(
    readonly host: string,
    private readonly recogniser: Recogniser,
    private readonly settings: ImportSettings,
  ) {
    this.kept = new KeptCalls(settings.limits, settings.meter);
  }

  subagent(key: string): Thread {
    return getOrAdd(this.subagents, key, () => ({ subagent: this.subagents.size + 1, turns: 0 }));
  }

  noteTime(timestamp: unknown): void {
    if (this.startedAt || typeof timestamp !== 'string' || Number.isNaN(Date.parse(timestamp))) return;
    this.startedAt = new Date(timestamp).toISOString();
  }

  noteTask(text: string): void {
    this.task ||= excerpt(text, LONGEST_TASK);
  }

  openTurn(thread: Thread, modelId: string): Turn {
    const { subagent, cut, opening } = thread;
    const model = getOrAdd(this.modelIndexes, modelId, () => this.addModel(modelId));
    const turn = { model, subagent, usage: NO_USAGE, cut, opening };
    Object.assign(thread, { turn, turns: thread.turns + 1, cut: undefined, opening: undefined });
    this.turns.push(turn);
    return turn;
  }

  compacted(thread: Thread): void {
    if (!thread.cut) this.notes.count('compacted');
    thread.cut = true;
  }

  /** Adds what the model or the user said, apart from calls and results. */
  addContent(thread: Thread, role: Message['role'], given: Content[]): void {
    if (given.length === 0) return;
    const [content, turn] = [withoutPixels(given), thread.cut ? undefined : thread.turn];
    this.messageCharacters += JSON.stringify(content).length;
    if (this.messageCharacters <= this.settings.limits.characters / 2)
      return appendBlocks(turn ? (turn.added ??= []) : (thread.opening ??= []), role, content);
    this.notes.count('messages-counted');
    if (turn) countsOf(turn).text += this.settings.meter.content(content);
  }

  addCall({ turn }: Thread, call: ToolCall, route: Route): void {
    if (!turn) return;
    if (this.waiting.has(call.id)) this.giveUp(call.id);
    else if (this.waiting.size >= MOST_WAITING) this.giveUp(this.waiting.keys().next().value);
    this.waiting.set(call.id, { ...route, call, turn, step: Math.max(0, this.main.turns - 1) });
  }

  /** `ownReply` recovers the tool's reply from what the host showed to the model. */
  addResult(
    { id, content, isError }: Pick<ToolResult, 'id' | 'content' | 'isError'>,
    ownReply: (shown: Content[], request: Request) => Content[] = (shown) => shown,
  ): void {
    const asked = this.waiting.get(id);
    if (!asked) return;
    this.waiting.delete(id);
    const { call: written, request, server, turn, step } = asked;
    const [{ name, args }, { meter, draft }] = [written, this.settings];
    const reply = ownReply(content, request);
    const known = this.recogniser.recognise({ name, request, server }, reply);
    const call: Call = { step, verb: known.verb, request, reply, isError: isError || known.failed || undefined, ms: 0 };
    const index = this.kept.add(call, known.tool, this.recogniser.syntax);
    draft?.follow(call, known);
    if (this.kept.folded) {
      const size = meter.text(name + (typeof args === 'string' ? args : JSON.stringify(args)));
      countsOf(turn).calls.push({ call: index, request: size, reply: meter.content(content) });
      return;
    }
    // A call joins its message only now, so that calls and results are in the same order.
    const added = (turn.added ??= []);
    if (added[0]?.role !== 'assistant') added.unshift({ role: 'assistant', blocks: [] });
    added[0]?.blocks.push(written);
    appendBlocks(added, 'user', [{ type: 'result', id, name, content: withoutPixels(content), isError }]);
    (turn.results ??= []).push(index);
  }

  finish(): AgentRun {
    for (const id of this.waiting.keys()) this.giveUp(id);
    const { host, startedAt, reportedUsd, models, turns } = this;
    const { tools, folded } = this.kept;
    return { host, startedAt, models, turns, tools, folded, reportedUsd, notes: this.notes.warnings() };
  }

  private giveUp(id: string | undefined): void {
    this.notes.count('no-reply');
    this.addResult({ id, content: [], isError: true });
  }

  /** Returns the model's index. Several ids may name one model. */
  private addModel(id: string): number {
    const { catalog } = this.settings;
    const { provider } = catalog.model(catalog.usualModel(this.host));
    const model = catalog.knownModel(id) ?? { id: excerpt(providerId(id), 80) || 'unknown', provider };
    if (!this.models.some((known) => known.id === model.id)) this.models.push(recordedModel(model));
    return this.models.findIndex((known) => known.id === model.id);
  }
}
