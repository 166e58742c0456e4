/** Takes a scenario's steps through one tool. */
import { UnsupportedError, withPlace } from '../../../base/errors.js';
import type { Call } from '../../../recording/call.js';
import { shellRequest } from '../../../spec/driver/compile.js';
import { cannotAnswer, type Plan } from '../../../spec/driver/plan.js';
import type { Variant } from '../../../spec/driver/schema.js';
import { placeholdersIn, render, type Values } from '../../../spec/driver/template.js';
import type { DirectCall, Step } from '../../../spec/scenario/scenario.js';
import type { Purpose } from '../../connection/connect.js';
import type { Mock } from '../../page/mocks.js';
import { expectOutcome, expectSuccess, type Session } from '../../session.js';
import type { TrialContext } from '../../trial-context.js';
import { clearDialog, isAnswered } from './dialogs.js';
import { callDirectly } from './direct-call.js';
import { followsChoice, formAt, stepsAhead } from './foresight.js';
import { Kept } from './kept.js';
import { elementOf, isMet, type Need, refuseWrongRef } from './needs.js';
import type { Observer } from './observer.js';
import type { PageWait } from './page-wait.js';
import { picturesOf, readReplies } from './replies.js';
import { ComputedValues } from './values.js';

/** After these, a field shows what the site has stored, and not what was typed. */
const LOADS_AFRESH = ['goto', 'reload'];

export class StepFollower {
  private readonly kept = new Kept();
  private readonly computed: ComputedValues;
  private readonly guidesRead = new Set<object>();
  private typed: string[] = [];

  constructor(
    private readonly steps: Step[],
    private readonly plan: Plan,
    private readonly session: Session,
    private readonly observer: Observer,
    private readonly page: PageWait,
    private readonly context: TrialContext,
  ) {
    this.computed = new ComputedValues(context.setup.site, context.sandbox.workDir);
  }

  /** Throws at the first step that fails, naming its place. */
  async follow(): Promise<void> {
    const { steps, observer } = this;
    for (let index = 0; index < steps.length; ) {
      const step = steps[index] as Step;
      try {
        await this.getReadyFor(step, index);
        index += await this.advance(step, index);
        if (index === steps.length) await observer.lookIfOwed(index - 1);
      } catch (error) {
        throw withPlace(`${step.place}: ${step.verb}`, error);
      }
    }
  }

  stop(): Promise<void> {
    return this.computed.stop();
  }

  /** Reads the guides that the step needs, and starts the tool before the first step. */
  private async getReadyFor({ verb }: Step, step: number): Promise<void> {
    const { session, plan } = this;
    const { discovery } = session.connection;
    if (step === 0 && discovery) {
      const call = await session.send(discovery, { step, verb: 'guide' });
      expectSuccess(call);
      session.turns.need(call);
    }
    const { guides = [] } = session.driver.settings;
    for (const guide of guides.filter((each) => !this.guidesRead.has(each) && (each.for?.includes(verb) ?? true))) {
      this.guidesRead.add(guide);
      session.turns.need(...(await session.perform(guide, {}, { step, verb: 'guide' })));
    }
    if (step > 0 || !plan.start) return;
    const calls = await session.perform(plan.start, {}, { step, verb: 'start', startup: true });
    // With no browser to open, an agent makes this call to learn what the tool has.
    if (!this.context.setup.site) session.turns.need(...calls);
  }

  /** Takes a step, or a form that starts with it. It returns how many steps that was. */
  private async advance(step: Step, index: number): Promise<number> {
    const { observer, session, context } = this;
    await observer.awaitPage(index, this.needsOf(step));
    const form = await this.formAt(step, index);
    const calls = await this.take(form?.step ?? step, form?.variant ?? this.plan.variants[index], index);
    const count = form?.step.batch?.length ?? 1;
    const { dialogs } = context.watch ?? {};
    if (this.steps[index + count]?.verb === 'dialog') return count;
    const answers = await clearDialog(calls, index, session, this.page, dialogs);
    if (answers.length > 0) observer.afterStep('changes', answers);
    dialogs?.forgetClosed();
    return count;
  }

  private async formAt(step: Step, index: number): Promise<{ step: Step; variant: Variant } | undefined> {
    const form = this.session.turns.areShared && formAt(this.steps, index, this.plan, this.session.driver);
    if (!form) return undefined;
    const view = await this.observer.require(this.needsOf(step), index, this.needsAhead(index));
    // A field may appear only once another is filled.
    const isSeen = (need: Need): boolean => isMet(need, { ...view, staleText: true });
    const unseen = form.fields.findIndex((field, at) => at > 0 && !this.needsOf(field).every(isSeen));
    const batch = unseen < 0 ? form.fields : form.fields.slice(0, unseen);
    return batch.length > 1
      ? { step: { ...step, verb: 'batch', args: {}, targets: {}, batch }, variant: form.variant }
      : undefined;
  }

  private needsOf(step: Step): Need[] {
    const { verb, custom, args, targets, batch, wholePage } = step;
    if (batch) return batch.flatMap((each) => this.needsOf(each));
    const isGone = verb === 'gone' && !custom;
    const shown = !custom && (isGone || verb === 'see') && typeof args.text === 'string' ? [{ shows: args.text }] : [];
    const option = followsChoice(this.steps, step) ? String(args.value) : undefined;
    const elements = Object.values(targets).map((target) => ({ target, option }));
    return this.kept
      .fill([...shown, ...elements])
      .map((need) => ({ ...need, isGone, wholePage, typed: [...this.typed] }));
  }

  private needsAhead(index: number): Need[] {
    const ahead = this.session.turns.areShared ? stepsAhead(this.steps, index) : [];
    const known = ahead.filter(({ args, targets }) => !JSON.stringify([args.text, targets]).includes('{{'));
    return known.flatMap((step) => this.needsOf(step));
  }

  private async take(step: Step, variant: Variant | undefined, index: number): Promise<Call[]> {
    const { observer, session, context } = this;
    const { site } = context.setup;
    const verb = step.custom ? undefined : step.verb;
    session.turns.need(
      ...this.kept.sourcesOf(
        (step.batch ?? [step]).map(({ args, targets, line, direct }) => [args, targets, line, direct]),
      ),
    );
    if (verb === 'dialog' && (await isAnswered(step, context.watch?.dialogs))) return [];
    if (verb === 'dialog' && !variant) throw new UnsupportedError(cannotAnswer(session.driver));
    if (!variant && !step.custom) await observer.require(this.needsOf(step), index, this.needsAhead(index));
    if (verb === 'snapshot') await observer.snapshot(index);
    if ((!variant && !step.custom) || verb === 'snapshot') return [];

    const values: Values | undefined = variant && {
      waitMs: this.plan.waitMs,
      ...(await this.valuesFor(step, variant, index)),
    };
    // With a dialog open, tools refuse to look.
    if (verb !== 'dialog' && site) await observer.lookIfOwed(Math.max(index - 1, 0));
    // A browser starts with the first call that needs it.
    const purpose = { step: index, verb: step.verb, startup: (index === 0 && !!site) || undefined };
    const perform = (): Promise<Call[]> =>
      variant && values ? session.perform(variant, values, purpose) : this.call(step, purpose);
    if (verb === 'unroute') context.watch?.mocks.remove(String(values?.url));
    const calls = await (step.effect === 'none' ? perform() : this.page.around(perform));
    if (verb === 'route') context.watch?.mocks.add(this.kept.fill(step.args) as unknown as Mock);
    observer.afterStep(site ? step.effect : 'none', calls);
    this.noteTyping(step);
    if (verb === 'screenshot' || verb === 'responsive')
      context.screenshots.push(...(await picturesOf(step, index, calls, session)));
    readReplies(step, calls, session, this.kept);
    return calls;
  }

  private noteTyping(step: Step): void {
    const typing = (step.batch ?? [step]).filter(({ verb, custom }) => !custom && (verb === 'fill' || verb === 'type'));
    this.typed.push(...typing.map(({ args }) => this.kept.fill(String(args.value))));
    if (step.verb === 'press' && /^.$/u.test(String(step.args.key))) this.typed.push(String(step.args.key));
    if (LOADS_AFRESH.includes(step.verb)) this.typed = [];
  }

  private async call({ direct, line, args }: Step, purpose: Purpose): Promise<Call[]> {
    if (line) {
      const call = await this.session.send(shellRequest(this.kept.fillLine(line.command)), purpose);
      expectOutcome(call, line.fails, 'the command');
      return [call];
    }
    const asked = { ...this.kept.fill({ ...(direct as DirectCall), args }), written: args };
    return [await callDirectly(asked, this.session, purpose)];
  }

  private async valuesFor(step: Step, variant: Variant, index: number): Promise<Values> {
    const asked = placeholdersIn(variant).map(({ name }) => name);
    const needs = asked.includes('ref') ? this.needsOf(step) : [];
    const view = needs.length > 0 ? await this.observer.require(needs, index, this.needsAhead(index)) : undefined;
    this.session.turns.need(view?.from);
    const ownValues = (each: Step): Values => {
      const values: Values = this.kept.fill({ ...each.args });
      for (const [slot, target] of Object.entries(this.kept.fill(each.targets))) {
        const element = view && elementOf(target, view);
        if (element && this.session.driver.settings.refsByName) refuseWrongRef(element, view);
        const { role = element?.role, name, nth } = target;
        Object.assign(values, slot === 'ref' ? { role, name, nth } : { toRole: role, toName: name, toNth: nth });
        values[slot] = element?.ref;
      }
      return values;
    };
    if (step.batch) return { items: step.batch.map((each) => render(variant.each?.[each.verb], ownValues(each))) };
    const values = ownValues(step);
    return step.custom ? values : { ...values, ...(await this.computed.for(step.verb, values, asked)) };
  }
}
