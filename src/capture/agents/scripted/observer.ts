/** What the agent knows of the page, and when it pays to look. It knows only what it has been charged for. */
import { setTimeout as sleep } from 'node:timers/promises';
import { Failure, ForeseenError } from '../../../base/errors.js';
import type { Call } from '../../../recording/call.js';
import type { Policy } from '../../../recording/format.js';
import { PageTree } from '../../../recording/reply/tree.js';
import { variantFor } from '../../../spec/driver/plan.js';
import type { Variant } from '../../../spec/driver/schema.js';
import type { Values } from '../../../spec/driver/template.js';
import type { Effect } from '../../../spec/scenario/steps.js';
import type { Purpose } from '../../connection/connect.js';
import type { Settled } from '../../page/settle.js';
import { findInReplies, type Session } from '../../session.js';
import { isMet, type Need, problemWith, type View, viewIn, wordsOf } from './needs.js';
import type { PageWait } from './page-wait.js';
import { type Search, searchesFor, searchValues } from './searches.js';

const POLL_MS = 200;
const PAUSE_FACTOR = 1.25;
const PAUSE_MARGIN_MS = 300;

/**
 * By step: how long to wait before a look, as rehearsals of the cell have shown. It is kept for the later rounds.
 * `isBrief` marks a step whose content is gone by the time that the page has settled.
 */
export type Pauses = Map<number, { pauseMs: number; wholePage?: boolean; isBrief?: boolean }>;

/** The trial only showed when to look, and is not counted. */
export class Rehearsal extends ForeseenError {}

/** Makes a call that shows the page, and reads the file if the reply only links to one. */
export async function readPage(
  session: Session,
  variant: Variant,
  values: Values,
  purpose: Purpose,
): Promise<PageTree> {
  const { syntax, settings } = session.driver;
  let last = (await session.perform(variant, values, purpose)).at(-1) as Call;
  const pattern = settings.replies?.snapshotFile;
  const link = pattern && !viewIn(last, syntax) && findInReplies([last], pattern);
  if (link) last = await session.read(link, 'text', { step: purpose.step, verb: 'snapshot' });
  return viewIn(last, syntax)?.tree ?? new PageTree([]);
}

export class Observer {
  /** A look came too early, so this trial is a rehearsal. */
  rehearsal = false;
  private view: View | undefined;
  /** The look that gave the view, and what has been found in it. */
  private source: { step: number; endedAt: number; served: Need[] } | undefined;
  private lookOwed = false;
  /** When the view arrived, by `Date.now()`. */
  private viewAt = 0;
  /** How the wait before this step ended. */
  private settled: Settled | undefined;

  constructor(
    private readonly session: Session,
    private readonly page: PageWait,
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
    if (this.view === inline) this.viewAt = Date.now();
    // An edit changes the page, and leaves the refs valid.
    else if (effect === 'edits') this.viewAt = Infinity;
  }

  /** Waits for the page before a step. A view that is older than the settled page is dropped. */
  async awaitPage(step: number, [need]: Need[]): Promise<void> {
    const text = need && wordsOf(need);
    const awaited = need && 'shows' in need && !isMet(need, this.view) ? (need.isGone ? 'gone' : 'shown') : undefined;
    const until = this.pauses.get(step)?.isBrief ? 'first' : awaited;
    this.settled = await this.page.settle(step, text ? { text, until } : undefined);
    if (!this.view || until === 'first' || !this.settled || this.settled.changedAt <= this.viewAt) return;
    [this.view, this.source, this.lookOwed] = [undefined, undefined, this.policy === 'always'];
  }

  /** Takes the look that the `always` policy requires. It is delayed until now so that one look can serve the next step too. */
  async lookIfOwed(step: number): Promise<void> {
    if (this.policy === 'always') await this.awaitPage(step + 1, []);
    if (this.lookOwed) await this.snapshot(step);
  }

  async snapshot(step: number): Promise<void> {
    await this.look(step, undefined);
  }

  /** A view in which the needs are met. It looks if they have not been seen on the page as it now is, and then also for those `ahead`. */
  async require(needs: Need[], step: number, ahead: Need[] = []): Promise<View> {
    if (this.lookOwed || (await this.unmet(needs))) {
      // It learns from an earlier look that it needs another.
      if (this.view && !this.view.staleText) this.session.turns.need(this.view.from);
      // The page was just read and the content was missing, so wait before that read.
      const lookedAlready = this.source && this.view?.scope === 'page' && !this.pauses.has(step);
      if (!lookedAlready) await this.look(step, this.pauses.get(step)?.wholePage ? undefined : [...needs, ...ahead]);
      if (await this.unmet(needs)) await this.rehearse(needs, step);
    }
    this.source?.served.push(...needs);
    return this.view as View;
  }

  private async unmet(needs: Need[]): Promise<Need | undefined> {
    const { view } = this;
    const isContained = (need: Need): boolean =>
      'target' in need && !!need.target.within && (need.isGone || !isMet(need, view));
    // Once a field has been edited, the page may no longer be the one in the snapshot.
    if (view?.scope === 'page' && !view.staleText && needs.some(isContained))
      view.structures ??= await this.page.structures();
    return needs.find((need) => !isMet(need, view));
  }

  private async look(step: number, needs: Need[] | undefined, pauseMs = this.pauses.get(step)?.pauseMs): Promise<void> {
    const { driver, options } = this.session;
    const searches = searchesFor(needs ?? [], driver, this.policy);
    const whole = variantFor(driver, 'snapshot', {});
    const looks = searches.length > 0 ? searches : whole ? [{ variant: whole, texts: [] }] : [];
    this.lookOwed = false;
    if (looks.length === 0) return;
    if (pauseMs) await sleep(pauseMs, undefined, { signal: options.signal });
    const trees: PageTree[] = [];
    for (const search of looks as Search[]) {
      const purpose = {
        step,
        verb: searches.length > 0 ? 'find' : 'snapshot',
        pauseMs: (trees.length === 0 && pauseMs) || undefined,
      };
      trees.push(await readPage(this.session, search.variant, searchValues(search), purpose));
    }
    this.view = {
      tree: trees.length > 1 ? new PageTree(trees.flatMap(({ nodes }) => nodes)) : (trees[0] as PageTree),
      scope: searches.length === 0 ? 'page' : searches.some(({ texts }) => texts.length > 0) ? 'part' : 'elements',
      from: this.session.calls.at(-1),
    };
    this.source = { step, endedAt: performance.now(), served: [] };
    this.viewAt = Date.now();
    this.page.sawPage(step, this.view);
  }

  /** Polls to learn how late the content is. Polls change later replies, which is why the trial is then discarded. */
  private async rehearse(needs: Need[], step: number): Promise<void> {
    if (this.settled?.lostWords && !needs[0]?.isGone && !this.pauses.get(step)?.isBrief) {
      this.pauses.set(step, { pauseMs: 0, isBrief: true });
      throw new Rehearsal();
    }
    this.rehearsal = true;
    const missed = this.source ?? { step, endedAt: performance.now(), served: [] };
    const wasLean = this.view?.scope !== 'page';
    const deadline = performance.now() + (this.settled?.timedOut ? 0 : this.waitMs);
    let polls = 0;
    for (; ; polls++) {
      await this.look(step, undefined, polls === 0 ? 0 : POLL_MS);
      const unmet = await this.unmet(needs);
      if (!unmet) break;
      if (performance.now() > deadline) throw new Failure(problemWith(unmet, this.view as View, this.waitMs));
    }
    // The page had settled, so the search missed what was there.
    if (wasLean && polls === 0 && this.settled && !this.settled.timedOut)
      return void this.pauses.set(step, { pauseMs: 0, ...this.pauses.get(step), wholePage: true });
    const waited = performance.now() - missed.endedAt;
    // The earlier look can wait instead, unless the content that it found has gone by now.
    const at = missed.served.every((need) => isMet(need, this.view)) ? missed.step : step;
    const known = this.pauses.get(at);
    const pauseMs = Math.ceil((((known?.pauseMs ?? 0) + waited) * PAUSE_FACTOR + PAUSE_MARGIN_MS) / 100) * 100;
    // A lean look that misses after a pause too cannot show this, so the whole page is read instead.
    this.pauses.set(at, { ...known, pauseMs, wholePage: known?.wholePage || (wasLean && polls === 0 && !!known) });
    this.source = { ...missed, step: at };
  }
}
