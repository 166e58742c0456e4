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
import { appendBlocks, type Content, type Message, type ToolCall } from '../../wire/message.js';
import { LenientReader } from '../../wire/reader.js';
import { NO_USAGE, type Usage } from '../../wire/usage.js';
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
  task = '';
  startedAt: string | undefined;
  reportedUsd: number | undefined;
  /** Why the host says that the run failed. */
  failure: string | undefined;
  /** How the transcript shows that the run was still going. */
  unfinished: string | undefined;
  holdsFirstRequest = false;
  /** The host says that its models run on the user's own machine. */
  isLocal = false;
  private readonly id = Symbol();
  private readonly openingParts: OpeningPart[] = [];
  private readonly totals = new Map<string, [model: string, usage: Usage][]>();
  private readonly turns: Turn[] = [];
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

  /** What the user asked of the model. The first prompt is the task. */
  notePrompt(text: string): void {
    if (text === '') return;
    this.task ||= excerpt(text, LONGEST_TASK);
    this.unfinished = 'the model did not answer the last prompt';
    this.addOpeningPart({ kind: 'task', text });
  }

  openTurn(thread: Thread, modelId: string): Turn {
    const { subagent, cut, opening } = thread;
    // A run that goes on has got over what came before.
    if (thread === this.main) this.failure = this.unfinished = undefined;
    this.calls.closeSkills();
    const turn = { model: this.modelIndex(modelId), subagent, usage: NO_USAGE, cut, opening };
    Object.assign(thread, { turn, turns: thread.turns + 1, cut: undefined, opening: undefined });
    this.turns.push(turn);
    return turn;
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

  compacted(thread: Thread): void {
    if (!thread.cut) this.notes.count('compacted');
    thread.cut = true;
  }

  /** Adds what the model or the user said, apart from calls and results. */
  addContent(thread: Thread, role: Message['role'], given: Content[]): void {
    if (given.length === 0) return;
    const content = withoutPixels(given);
    const turn = thread.cut ? undefined : thread.turn;
    if (this.hasRoomFor(JSON.stringify(content)))
      return appendBlocks(turn ? (turn.added ??= []) : (thread.opening ??= []), role, content);
    this.notes.count('messages-counted');
    if (turn) countsOf(turn).text += this.settings.meter.content(content);
  }

  /** The first request's parts that are the user's own. The rest of it is the host's. */
  addOpeningPart(part: OpeningPart): void {
    if (this.main.turns > 0) return;
    const { kind, name, text = '', tools = [] } = part;
    const whole = text + (tools.length > 0 ? JSON.stringify(tools) : '');
    this.openingParts.push(this.hasRoomFor(whole) ? part : { kind, name, counted: this.settings.meter.text(whole) });
  }

  addCall({ turn }: Thread, written: ToolCall, route: Omit<Route, 'name'>): void {
    if (!turn) return;
    if (turn === this.main.turn) this.unfinished = "it ends with a call, and not with the model's answer";
    this.calls.ask({ written, route: { name: written.name, ...route }, turn, step: Math.max(0, this.main.turns - 1) });
  }

  /** The host's totals by model. Those under one key replace each other, and those under different keys add up. */
  noteTotals(key: string, totals: [model: string, usage: Usage][]): void {
    if (totals.length > 0) this.totals.set(key, totals);
  }

  /** Whether an earlier file of the same folder had this request. */
  isCopy(request: string): boolean {
    const { firstSeenIn } = this.settings;
    const isCopy = !!firstSeenIn && request !== '' && getOrAdd(firstSeenIn, request, () => this.id) !== this.id;
    if (isCopy) this.notes.count('copied');
    return isCopy;
  }

  finish(): AgentRun {
    this.calls.finish();
    const { host, startedAt, reportedUsd, models, turns, notes } = this;
    const totals = [...this.totals.values()].flat().map(([id, usage]) => ({ model: this.modelIndex(id), usage }));
    const further = [...this.further.values()].flat();
    const beyond = beyondTurns(totals, [...turns, ...further]);
    const unlisted = [...further, ...beyond];
    if (beyond.length > 0) notes.count('unlisted-usage');
    if (totals.length > 0) notes.forget('subagent-output');
    // A run that failed before its first answer names no model.
    if (models.length === 0) this.modelIndex(this.settings.catalog.usualModel(host));
    const { tools, folded } = this.calls.kept;
    return {
      host,
      startedAt,
      models,
      turns,
      tools,
      owners: [...this.calls.owners].map(([tool, owner]) => ({ tool, owner })),
      unlisted: unlisted.length > 0 ? unlisted : undefined,
      firstRequest: this.holdsFirstRequest ? this.openingParts : undefined,
      folded,
      reportedUsd,
      notes: notes.warnings(),
    };
  }

  private hasRoomFor(text: string): boolean {
    this.messageCharacters += text.length;
    return this.messageCharacters <= this.settings.limits.characters / 2;
  }

  private modelIndex(id: string): number {
    return getOrAdd(this.modelIndexes, id, () => this.addModel(id));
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
