/** What the agent knows of the page, and when it pays to look. It knows only what it has been charged for. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Call } from '../../../recording/call.js';
import type { Policy } from '../../../recording/format.js';
import type { PageNode } from '../../../recording/reply/page.js';
import { variantFor } from '../../../spec/driver/plan.js';
import type { Variant } from '../../../spec/driver/schema.js';
import { placeholdersIn } from '../../../spec/driver/template.js';
import type { Effect } from '../../../spec/scenario/steps.js';
import { findInReplies, type Session } from '../../session.js';
import { isMet, type Need, problemWith, type View, viewIn } from './needs.js';

const POLL_MS = 200;
const PAUSE_FACTOR = 1.25;
const PAUSE_MARGIN_MS = 300;

/** By step: how long to wait before a look, as rehearsals of the cell have shown. It is kept for the later rounds. */
export type Pauses = Map<number, { pauseMs: number; wholePage?: boolean }>;

export class Observer {
  /** A look came too early, so this trial is a rehearsal. */
  rehearsal = false;
  private view: View | undefined;
  /** The look that gave the view, and what has been found in it. */
  private source: { step: number; endedAt: number; served: Need[] } | undefined;
  private lookOwed = false;

  constructor(
    private readonly session: Session,
    private readonly policy: Policy,
    private readonly pauses: Pauses,
    private readonly waitMs: number,
  ) {}

  /** Updates the view from a step's replies. */
  afterStep(effect: Effect, calls: Call[]): void {
    const last = calls.at(-1);
    const inline = last && viewIn(last, this.session.driver.syntax);
    this.source = undefined;
    if (effect === 'none' && !inline) return;
    this.lookOwed = this.policy === 'always' && !inline;
    const earlier =
      effect === 'changes' || !this.view
        ? undefined
        : { ...this.view, staleText: effect === 'edits' || this.view.staleText };
    // A diff after an edit adds nothing to refs that still hold.
    this.view = inline && (inline.scope === 'page' || !earlier) ? inline : earlier;
  }

  /** Takes the look that the `always` policy requires. It is delayed until now so that one look can serve the next step too. */
  async settle(step: number): Promise<void> {
    if (this.lookOwed) await this.snapshot(step);
  }

  async snapshot(step: number): Promise<void> {
    await this.look(step, undefined);
  }

  /** The nodes in which the needs are met, looking if they have not been seen on the page as it now is. */
  async require(needs: Need[], step: number): Promise<PageNode[]> {
    const met = (): boolean => needs.every((need) => isMet(need, this.view));
    if (this.lookOwed || !met()) {
      // The page was just read and the content was missing, so wait before that read.
      const lookedAlready = this.source && this.view?.scope === 'page' && !this.pauses.has(step);
      if (!lookedAlready) await this.look(step, this.pauses.get(step)?.wholePage ? undefined : needs);
      if (!met()) await this.rehearse(needs, step);
    }
    this.source?.served.push(...needs);
    return this.view?.nodes ?? [];
  }

  private leanLook(needs: Need[] | undefined): { variant: Variant; text?: string } | undefined {
    const [need, ...others] = needs ?? [];
    if (this.policy !== 'lean' || !need) return undefined;
    const text = others.length > 0 ? undefined : 'text' in need ? need.text : need.name;
    const variant = variantFor(this.session.driver, 'text' in need ? 'findText' : 'findElement', { text });
    const searches = placeholdersIn(variant).some(({ name }) => name === 'text');
    return variant && !variant.unsupported && (text || !searches)
      ? { variant, text: searches ? text : undefined }
      : undefined;
  }

  private async look(step: number, needs: Need[] | undefined, pauseMs = this.pauses.get(step)?.pauseMs): Promise<void> {
    const { driver, options } = this.session;
    const lean = this.leanLook(needs);
    const variant = lean?.variant ?? variantFor(driver, 'snapshot', {});
    this.lookOwed = false;
    if (!variant) return;
    if (pauseMs) await sleep(pauseMs, undefined, { signal: options.signal });
    const purpose = { step, verb: lean ? 'find' : 'snapshot' };
    let last = (
      await this.session.perform(variant, { text: lean?.text }, { ...purpose, pauseMs: pauseMs || undefined })
    ).at(-1) as Call;
    const pattern = driver.settings.replies?.snapshotFile;
    const link = pattern && !viewIn(last, driver.syntax) && findInReplies([last], pattern);
    if (link) last = await this.session.read(link, 'text', { step, verb: 'snapshot' });
    const nodes = viewIn(last, driver.syntax)?.nodes ?? [];
    this.view = { nodes, scope: !lean ? 'page' : lean.text ? 'part' : 'elements', searched: lean?.text };
    this.source = { step, endedAt: performance.now(), served: [] };
  }

  /** Polls to learn how late the content is. Polls change later replies, which is why the trial is then discarded. */
  private async rehearse(needs: Need[], step: number): Promise<void> {
    this.rehearsal = true;
    const missed = this.source ?? { step, endedAt: performance.now(), served: [] };
    const wasLean = this.view?.scope !== 'page';
    const deadline = performance.now() + this.waitMs;
    let polls = 0;
    for (; ; polls++) {
      await this.look(step, undefined, polls === 0 ? 0 : POLL_MS);
      const unmet = needs.find((need) => !isMet(need, this.view));
      if (!unmet) break;
      if (performance.now() > deadline) throw new Error(problemWith(unmet, this.view?.nodes ?? [], this.waitMs));
    }
    const waited = performance.now() - missed.endedAt;
    // The earlier look can wait instead, unless the content that it found has gone by now.
    const at = missed.served.every((need) => isMet(need, this.view)) ? missed.step : step;
    const known = this.pauses.get(at);
    const pauseMs = Math.ceil((((known?.pauseMs ?? 0) + waited) * PAUSE_FACTOR + PAUSE_MARGIN_MS) / 100) * 100;
    // A lean look that misses after a pause too cannot show this, so the whole page is read instead.
    this.pauses.set(at, { pauseMs, wholePage: known?.wholePage || (wasLean && polls === 0 && !!known) });
    this.source = { ...missed, step: at };
  }
}
