/** One transcript as it is read, in no host's format. Each host's reader tells it what happened. */

import { getOrAdd } from '../../base/lists.js';
import { excerpt } from '../../base/text.js';
import type { Recogniser } from '../../capture/recognise/recogniser.js';
import type { Route } from '../../capture/recognise/route.js';
import {
  type AgentRun,
  LOCAL,
  type OpeningPart,
  type RecordedModel,
  recordedModel,
  type Turn,
} from '../../recording/agent-run.js';
import { isRegional, providerId } from '../../spec/catalog/catalog.js';
import { appendBlocks, type Content, type Message, textOf, type ToolCall } from '../../wire/message.js';
import { LenientReader } from '../../wire/reader.js';
import { combined, contextOf, excess, NO_USAGE, type Usage } from '../../wire/usage.js';
import type { Identity } from './ledger.js';
import { Notes } from './notes.js';
import { countsOf, OpenCalls, withoutPixels } from './open-calls.js';
import type { ImportSettings } from './settings.js';
import { beyondTurns, type ModelUsage } from './totals.js';

const LONGEST_TASK = 500;

/** One conversation: the main one, or a subagent's. */
export interface Thread {
  subagent?: number;
  turn?: Turn;
  turns: number;
  cut?: boolean;
  /** The messages that wait for the first turn, or for the first turn after a compaction. */
  opening?: Message[];
}

export class Transcript {
  readonly notes = new Notes();
  readonly reader = new LenientReader((type) => this.notes.count('unknown-block', type));
  readonly calls: OpenCalls;
  readonly main: Thread = { turns: 0 };
  readonly turns: Turn[] = [];
  task = '';
  /** The model's last words. */
  answer: string | undefined;
  /** The provider's last error, after which the host tried again. */
  retried: string | undefined;
  startedAt: string | undefined;
  /** The folder that the session worked in. */
  folder = '';
  reportedUsd: number | undefined;
  /** Why the host says that the run failed. */
  failure: string | undefined;
  /** How the transcript shows that the run was still going. */
  unfinished: string | undefined;
  holdsFirstRequest = false;
  /** The host says that its models run on the user's own machine. */
  isLocal = false;
  private readonly openingParts: OpeningPart[] = [];
  private readonly totals = new Map<string, [model: string, usage: Usage][]>();
  private readonly sideRequests: Turn[] = [];
  /** Each request that an earlier file has too, with that file's record of it. */
  private readonly copies = new Map<Turn, { usage: Usage }>();
  /** It is the same for all the copies of a session. */
  private firstRequest: { usage: Usage } | undefined;
  private readonly further = new Map<Turn, ModelUsage[]>();
  private readonly models: RecordedModel[] = [];
  private readonly modelIndexes = new Map<string, number>();
  private readonly subagents = new Map<string, Thread>();
  private messageCharacters = 0;

  constructor(
    readonly host: string,
    recogniser: Recogniser,
    private readonly settings: ImportSettings,
  ) {
    this.calls = new OpenCalls(recogniser, this.notes, settings);
  }

  subagent(key: string): Thread {
    return getOrAdd(this.subagents, key, () => ({ subagent: this.subagents.size + 1, turns: 0 }));
  }

  noteTime(timestamp: unknown): void {
    if (this.startedAt || typeof timestamp !== 'string' || Number.isNaN(Date.parse(timestamp))) return;
    this.startedAt = new Date(timestamp).toISOString();
  }

  /** What the host says that one request cost. */
  noteCost(request: Turn | undefined, usd: unknown): void {
    if (typeof usd === 'number' && !this.isLeftOut(request)) this.reportedUsd = (this.reportedUsd ?? 0) + usd;
  }

  noteRetry(cause: string): void {
    this.retried = excerpt(cause, 200) || 'an error';
  }

  /** What the user asked of the model. The first prompt is the task. */
  notePrompt(text: string): void {
    if (text === '') return;
    if (this.settings.limits.characters > 0) this.task ||= excerpt(text, LONGEST_TASK);
    this.unfinished = 'the model did not answer the last prompt';
    this.addOpeningPart({ kind: 'task', text });
  }

  /** A copy of an earlier file's request is read like any other, and then left out. */
  openTurn(thread: Thread, modelId: string, identity: Identity): Turn {
    const { subagent, cut, opening } = thread;
    // A run that goes on has got over what came before.
    if (thread === this.main) this.failure = this.unfinished = undefined;
    this.calls.closeSkills();
    const turn = { model: this.modelIndex(modelId), subagent, usage: NO_USAGE, cut, opening };
    Object.assign(thread, { turn, turns: thread.turns + 1, cut: undefined, opening: undefined });
    this.turns.push(turn);
    this.identify(turn, identity);
    return turn;
  }

  /** A request that is in no conversation, such as one for a summary. */
  addSideRequest(modelId: string, usage: Usage, identity: Identity): Turn {
    const request = { model: this.modelIndex(modelId), usage };
    this.sideRequests.push(request);
    this.identify(request, identity);
    return request;
  }

  isLeftOut(turn: Turn | undefined): boolean {
    return !!turn && !this.settings.showsCopies && this.copies.has(turn);
  }

  /** It had requests, and earlier files have them all. */
  get isCopy(): boolean {
    return (
      !this.settings.showsCopies &&
      this.copies.size > 0 &&
      [...this.turns, ...this.sideRequests].every((turn) => this.isLeftOut(turn) || contextOf(turn.usage) === 0)
    );
  }

  /** The requests that the provider made inside a turn, after its first. They replace any that were noted for it. */
  noteFurther(turn: Turn, requests: [model: string, usage: Usage][]): void {
    if (requests.length === 0) return;
    const { model, service } = turn;
    const further = requests.map(([id, usage]) => {
      const own = id ? this.modelIndex(id) : model;
      return { model: own, usage, service: own === model ? service : { regional: service?.regional } };
    });
    this.further.set(turn, further);
  }

  compacted(thread: Thread, hasUsage = false): void {
    if (!thread.cut) this.notes.count('compacted');
    if (!thread.cut && !hasUsage && !this.isLeftOut(thread.turn)) this.notes.count('summary-unbilled');
    thread.cut = true;
  }

  /** Adds what the model or the user said, apart from calls and results. */
  addContent(thread: Thread, role: Message['role'], given: Content[]): void {
    if (given.length === 0 || (role === 'assistant' && this.isLeftOut(thread.turn))) return;
    if (role === 'user') this.settings.uses?.said(textOf(given));
    if (role === 'assistant' && thread === this.main) this.answer = textOf(given) || this.answer;
    const content = withoutPixels(given);
    const turn = thread.cut ? undefined : thread.turn;
    if (this.hasRoomFor(() => JSON.stringify(content)))
      return appendBlocks(turn ? (turn.added ??= []) : (thread.opening ??= []), role, content);
    if (this.settings.limits.characters > 0) this.notes.count('messages-counted');
    if (turn) countsOf(turn).text += this.settings.meter.content(content);
  }

  /** The first request's parts that are the user's own. The rest of it is the host's. */
  addOpeningPart(part: OpeningPart): void {
    if (this.main.turns > 0) return;
    const { kind, name, text = '', tools = [] } = part;
    const whole = text + (tools.length > 0 ? JSON.stringify(tools) : '');
    this.openingParts.push(
      this.hasRoomFor(() => whole) ? part : { kind, name, counted: this.settings.meter.text(whole) },
    );
  }

  addCall({ turn }: Thread, written: ToolCall, route: Omit<Route, 'name'>): void {
    if (!turn) return;
    if (turn === this.main.turn) this.unfinished = "it ends with a call, and not with the model's answer";
    if (this.isLeftOut(turn)) return;
    this.calls.ask({ written, route: { name: written.name, ...route }, turn, step: Math.max(0, this.main.turns - 1) });
  }

  /** The host's totals by model. Those under one key replace each other, and those under different keys add up. */
  noteTotals(key: string, totals: [model: string, usage: Usage][]): void {
    if (totals.length > 0) this.totals.set(key, totals);
  }

  finish(): AgentRun {
    this.calls.finish();
    const { host, startedAt, reportedUsd, models, notes } = this;
    for (const [copy, original] of this.copies) {
      // One of the two files may have been copied while the answer was still being written.
      original.usage = combined(original.usage, copy.usage, Math.max);
      copy.repeated = true;
    }
    const isKept = (turn: Turn): boolean => !this.isLeftOut(turn);
    const furtherOf = (turn: Turn): ModelUsage[] =>
      (this.further.get(turn) ?? []).map((each) => ({ ...each, repeated: turn.repeated }));
    const beyond = this.beyondRequests([...this.turns, ...this.sideRequests, ...this.turns.flatMap(furtherOf)]);
    const unlisted = [...this.turns.filter(isKept).flatMap(furtherOf), ...this.sideRequests.filter(isKept), ...beyond];
    if (beyond.length > 0 && !notes.has('totals-only')) notes.count('unlisted-usage');
    if (this.totals.size > 0) notes.forget('subagent-output');
    if (beyond.length > 0) notes.forget('summary-unbilled');
    // A run that failed before its first answer names no model.
    if (models.length === 0) this.modelIndex(this.settings.model ?? this.settings.catalog.usualModel(host));
    const { tools, folded } = this.calls.kept;
    return {
      host,
      startedAt,
      models,
      turns: this.turns.filter(isKept),
      tools,
      owners: [...this.calls.owners].map(([tool, owner]) => ({ tool, owner })),
      unlisted: unlisted.length > 0 ? unlisted : undefined,
      firstRequest: this.holdsFirstRequest ? this.openingParts : undefined,
      folded,
      reportedUsd,
      notes: notes.warnings(),
    };
  }

  private identify(request: Turn, identity: Identity): void {
    const original = this.settings.ledger?.originalOf(identity, request);
    this.firstRequest ??= original ?? request;
    if (!original) return;
    this.copies.set(request, original);
    this.notes.count(this.settings.showsCopies ? 'repeated' : 'copied');
  }

  /** What the host's totals hold beyond the requests, as far as no copy of this session has shown it already. */
  private beyondRequests(requests: ModelUsage[]): ModelUsage[] {
    const { ledger, showsCopies } = this.settings;
    const totals = [...this.totals.values()].flat().map(([id, usage]) => ({ model: this.modelIndex(id), usage }));
    const parts = beyondTurns(totals, requests).flatMap((share) => {
      const id = this.models[share.model]?.id ?? '';
      const usage = (this.firstRequest && ledger?.claimBeyond(this.firstRequest, id, share.usage)) ?? share.usage;
      return [
        { ...share, usage },
        ...(showsCopies ? [{ ...share, usage: excess(share.usage, usage), repeated: true }] : []),
      ];
    });
    return parts.filter(({ usage }) => contextOf(usage) + usage.output > 0);
  }

  private hasRoomFor(text: () => string): boolean {
    const room = this.settings.limits.characters / 2;
    return this.messageCharacters < room && (this.messageCharacters += text().length) <= room;
  }

  private modelIndex(id: string): number {
    return getOrAdd(this.modelIndexes, id, () => this.addModel(id || (this.settings.model ?? '')));
  }

  /** Returns the model's index. Several ids may name one model. */
  private addModel(id: string): number {
    const { catalog } = this.settings;
    const provider = this.isLocal ? LOCAL : catalog.model(catalog.usualModel(this.host)).provider;
    const model = catalog.knownModel(id) ?? { id: excerpt(providerId(id), 80) || 'unknown', provider };
    if (!this.models.some((known) => known.id === model.id)) this.models.push(recordedModel(model));
    const index = this.models.findIndex((known) => known.id === model.id);
    // Only the host's totals may name the endpoint.
    if (isRegional(id)) Object.assign(this.models[index] as RecordedModel, { regional: true });
    return index;
  }
}
