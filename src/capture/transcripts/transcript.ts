/** One transcript as it is read, in no host's format. Each host's reader tells it what happened. */

import type { Block, Media } from '../../analysis/billing/prompt.js';
import { excerpt } from '../../base/text.js';
import type { AgentRun, AgentTurn } from '../../recording/agent-run.js';
import type { Call, Content, Request } from '../../recording/call.js';
import { type Catalog, providerId } from '../../spec/catalog/catalog.js';
import type { Model } from '../../spec/catalog/model.js';
import type { Draft } from './draft/draft.js';
import { KeptCalls, type Room } from './kept-calls.js';
import { Ledger } from './ledger.js';
import { Notes } from './notes.js';
import type { Recogniser } from './tools/recogniser.js';

const LONGEST_TASK = 500;
/** Far more than any host runs at once. Past it, the oldest call is taken to have had no reply. */
const MOST_WAITING = 500;

/** One conversation: the main one, or a subagent's. */
export interface Thread {
  subagent?: number;
  turn?: AgentTurn;
  turns: number;
  cut?: boolean;
}

export interface Asked {
  id: string;
  /** The name and the arguments as the model wrote them. */
  name: string;
  args: unknown;
  request: Request;
  /** The MCP server, for a call to one. */
  server?: string;
}

export interface Answered {
  /** What the model was shown. */
  shown: Content[];
  /** The tool's own reply, where the host dressed it up. */
  reply?: (request: Request) => Content[];
  isError?: boolean;
}

export interface Reading {
  catalog: Catalog;
  recogniser: Recogniser;
  room: Room;
  draft?: Draft;
}

export function mediaOf(content: Content[]): Media[] {
  return content.filter((item) => item.type !== 'binary');
}

export class Transcript {
  readonly ledger = new Ledger();
  readonly notes = new Notes();
  readonly kept: KeptCalls;
  readonly main: Thread = { turns: 0 };
  task = '';
  startedAt: string | undefined;
  reportedUsd: number | undefined;
  /** Why the host says that the run failed. */
  failure: string | undefined;
  private readonly subagents = new Map<string, Thread>();
  private readonly waiting = new Map<string, Asked & { turn: AgentTurn; step: number }>();
  private readonly models = new Map<string, Model>();

  constructor(
    readonly host: string,
    private readonly reading: Reading,
  ) {
    this.kept = new KeptCalls(reading.room);
  }

  subagent(key: string): Thread {
    if (!this.subagents.has(key)) this.subagents.set(key, { subagent: this.subagents.size + 1, turns: 0 });
    return this.subagents.get(key) as Thread;
  }

  dated(timestamp: unknown): void {
    if (this.startedAt || typeof timestamp !== 'string' || Number.isNaN(Date.parse(timestamp))) return;
    this.startedAt = new Date(timestamp).toISOString();
  }

  tasked(text: string): void {
    this.task ||= excerpt(text, LONGEST_TASK);
  }

  openTurn(thread: Thread, modelId: string): AgentTurn {
    const model = this.modelFor(modelId);
    thread.turn = this.ledger.open({ model, api: model.api }, { subagent: thread.subagent, cut: thread.cut });
    thread.cut = undefined;
    thread.turns++;
    return thread.turn;
  }

  compacted(thread: Thread): void {
    if (!thread.cut) this.notes.count('compaction');
    thread.cut = true;
  }

  /** Text before a thread's first turn, or after a compaction, is part of where the next turn starts from. */
  said({ turn, cut }: Thread, blocks: Block[]): void {
    if (turn && !cut) this.ledger.addText(turn, blocks);
  }

  asked({ turn }: Thread, call: Asked): void {
    if (!turn) return;
    const [oldest = ''] = this.waiting.keys();
    if (this.waiting.has(call.id)) this.unanswered(call.id);
    else if (this.waiting.size >= MOST_WAITING) this.unanswered(oldest);
    this.waiting.set(call.id, { ...call, turn, step: Math.max(0, this.main.turns - 1) });
  }

  /** False when no call waits for this reply. */
  answered(id: string, { shown, reply, isError }: Answered): boolean {
    const asked = this.waiting.get(id);
    if (!asked) return false;
    this.waiting.delete(id);
    const { name, args, request, turn, step } = asked;
    const { recogniser, draft } = this.reading;
    const content = reply?.(request) ?? shown;
    const known = recogniser.recognise(asked, content);
    const failed = isError || known.failed || undefined;
    const call: Call = { step, verb: known.verb, request, reply: content, isError: failed, ms: 0 };
    const index = this.kept.add(call, known.tool, recogniser.syntax);
    const result: Block = { type: 'result', name, content: mediaOf(shown), isError };
    this.ledger.addCall(turn, index, [{ type: 'call', name, args }], [result]);
    draft?.follow(call, known);
    return true;
  }

  finish(): AgentRun {
    for (const id of this.waiting.keys()) this.unanswered(id);
    const { host, startedAt, reportedUsd, ledger, kept } = this;
    const { tools, folded } = kept;
    const models = ledger.models(this.usualModel());
    return { host, startedAt, models, turns: ledger.turns, tools, folded, reportedUsd, notes: this.notes.sentences() };
  }

  private unanswered(id: string): void {
    this.notes.count('unanswered');
    this.answered(id, { shown: [], isError: true });
  }

  private usualModel(): Model {
    const { catalog } = this.reading;
    return catalog.model(catalog.host(this.host).model);
  }

  private modelFor(id: string): Model {
    let model = this.models.get(id) ?? this.reading.catalog.knownModel(id);
    if (!model) {
      const usual = this.usualModel();
      model = { ...usual, id: excerpt(providerId(id), 80) || 'unknown', pricedAs: undefined, price: undefined };
      this.notes.add(`The model "${model.id}" is not in the catalog, so our estimates are those for ${usual.id}.`);
    }
    this.models.set(id, model);
    return model;
  }
}
