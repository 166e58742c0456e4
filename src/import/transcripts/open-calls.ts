/** Joins each call of a transcript with its result, and books both to their turn. */

import type { Recogniser } from '../../capture/recognise/recogniser.js';
import type { Route } from '../../capture/recognise/route.js';
import type { ScriptCall, Turn } from '../../recording/agent-run.js';
import type { Call } from '../../recording/call.js';
import { appendBlocks, type Content, textOf, type ToolCall } from '../../wire/message.js';
import { KeptCalls } from './kept-calls.js';
import type { Notes } from './notes.js';
import type { ImportSettings } from './settings.js';

/** This is far more than any host runs at once. Past it, the oldest call is treated as having no reply. */
const MOST_WAITING = 500;

interface OpenCall {
  written: ToolCall;
  route: Route;
  turn: Turn;
  step: number;
}

/** A call with the tool's own reply, before it is known which verb it was. */
export type RoutedCall = Route & Pick<Call, 'reply' | 'isError'>;

export interface ShownResult {
  id?: string;
  isError?: boolean;
  /** The host saved the reply to a file, so the call worked, whatever the notice says. */
  isSaved?: boolean;
  /** What the model was shown. */
  content: Content[];
  /** Recovers the tool's reply from that. */
  ownReply?: (shown: Content[], route: Route) => Content[];
  /** It loaded tool definitions that the transcript does not hold. */
  loadsTools?: boolean;
  /** The call was a script, which made these calls. */
  made?: RoutedCall[];
}

/** The trial's calls keep the pixels of a picture. Its price needs only its size. */
export function withoutPixels(content: Content[]): Content[] {
  return content.map((item) => (item.type === 'image' ? { ...item, data: '' } : item));
}

export function countsOf(turn: Turn): NonNullable<Turn['counted']> {
  return (turn.counted ??= { text: 0, calls: [] });
}

export class OpenCalls {
  readonly kept: KeptCalls;
  /** By tool. */
  readonly owners = new Map<string, string>();
  private readonly waiting = new Map<string | undefined, OpenCall>();
  /** Some hosts send a skill's body after the result of the call that loads it. */
  private skills: { asked: OpenCall; outcome: ShownResult; hasBody?: true }[] = [];

  constructor(
    private readonly recogniser: Recogniser,
    private readonly notes: Notes,
    private readonly settings: ImportSettings,
  ) {
    this.kept = new KeptCalls(settings.limits, settings.meter);
  }

  ask(asked: OpenCall): void {
    this.settings.uses?.call(asked.route, asked.written.args);
    if (this.waiting.has(asked.written.id)) this.giveUp(asked.written.id);
    else if (this.waiting.size >= MOST_WAITING) this.giveUp(this.waiting.keys().next().value);
    this.waiting.set(asked.written.id, asked);
  }

  answer(outcome: ShownResult): void {
    const asked = this.waiting.get(outcome.id);
    if (!asked) return;
    this.waiting.delete(outcome.id);
    if (asked.route.skill) this.skills.push({ asked, outcome });
    else this.book(asked, outcome);
  }

  /** False when no call has just loaded a skill. */
  addSkillBody(body: Content[], id?: string): boolean {
    const load = this.skills.find(({ outcome, hasBody }) => (id ? outcome.id === id : !hasBody));
    if (load)
      Object.assign(load, { hasBody: true, outcome: { ...load.outcome, content: [...load.outcome.content, ...body] } });
    return !!load;
  }

  closeSkills(): void {
    for (const { asked, outcome } of this.skills.splice(0)) this.book(asked, outcome);
  }

  finish(): void {
    for (const id of this.waiting.keys()) this.giveUp(id);
    this.closeSkills();
  }

  private giveUp(id: string | undefined): void {
    this.notes.count('no-reply');
    this.answer({ id, content: [], isError: true });
  }

  /** Returns the call's index in the trial. */
  private keep(made: RoutedCall, step: number, isSaved?: boolean): number {
    const { request, reply } = made;
    const known = this.recogniser.recognise(made, reply);
    const isError = (!isSaved && (made.isError || known.failed)) || undefined;
    const call: Call = { step, verb: known.verb, request, reply, isError, ms: 0 };
    if (known.owner) this.owners.set(known.tool, known.owner);
    this.settings.draft?.follow(call, known, made.server);
    return this.kept.add(call, known.tool, this.recogniser.syntax);
  }

  private book({ written, route, turn, step }: OpenCall, outcome: ShownResult): void {
    const { id, content, isError, isSaved, made = [] } = outcome;
    const { name, args } = written;
    for (const call of made) this.settings.uses?.call(call);
    const reply = outcome.ownReply?.(content, route) ?? content;
    const keepSingle = (): number =>
      this.keep({ ...(made[0] ?? route), reply, isError: isError || made[0]?.isError }, step, isSaved);
    const keepInScript = (call: RoutedCall): ScriptCall => ({
      call: this.keep(call, step),
      characters: textOf(call.reply).length,
    });
    const link = made.length > 1 ? made.map(keepInScript) : keepSingle();
    if (outcome.loadsTools && typeof link === 'number') turn.search ??= link;
    if (this.kept.folded) {
      const { meter } = this.settings;
      const request = meter.text(name + (typeof args === 'string' ? args : JSON.stringify(args)));
      countsOf(turn).calls.push({ call: link, request, reply: meter.content(content) });
      return;
    }
    // A call joins its message only now, so that calls and results are in the same order.
    const added = (turn.added ??= []);
    if (added[0]?.role !== 'assistant') added.unshift({ role: 'assistant', blocks: [] });
    added[0]?.blocks.push(written);
    appendBlocks(added, 'user', [{ type: 'result', id, name, content: withoutPixels(content), isError }]);
    (turn.results ??= []).push(link);
  }
}
