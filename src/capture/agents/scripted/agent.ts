/** The scripted agent: the same for every driver. */

import { Failure, withPlace } from '../../../base/errors.js';
import { mapStrings } from '../../../base/json.js';
import { quotedAfter } from '../../../base/shell-line.js';
import { excerpt } from '../../../base/text.js';
import type { Call } from '../../../recording/call.js';
import type { Policy } from '../../../recording/format.js';
import { tidy } from '../../../recording/reply/search.js';
import { shellRequest } from '../../../spec/driver/compile.js';
import { type Plan, planCell } from '../../../spec/driver/plan.js';
import type { Variant } from '../../../spec/driver/schema.js';
import { placeholdersIn, render, type Values } from '../../../spec/driver/template.js';
import type { DirectCall, Step } from '../../../spec/scenario/scenario.js';
import type { Purpose } from '../../connection/connect.js';
import { expectOutcome, findInReplies, inlineImages, type Session } from '../../session.js';
import { serve, type Site } from '../../sites/server.js';
import type { Agent, TrialContext } from '../../trial-context.js';
import { callDirectly } from './direct-call.js';
import { elementOf, type Need } from './needs.js';
import { Observer, type Pauses, Rehearsal } from './observer.js';
import { PageWait } from './page-wait.js';

class StepFollower {
  private readonly kept = new Map<string, string>();
  private readonly guidesRead = new Set<object>();
  private readonly upstreams: Site[] = [];
  private readonly closedTabs = new Set<number>();

  constructor(
    private readonly session: Session,
    private readonly observer: Observer,
    private readonly page: PageWait,
    private readonly site: Site | undefined,
    private readonly screenshots: Buffer[],
  ) {}

  /** Throws at the first step that fails, naming its place. */
  async follow(steps: Step[], plan: Plan): Promise<void> {
    for (const [index, step] of steps.entries()) {
      try {
        await this.readGuidesFor(step, index);
        if (index === 0 && plan.start)
          await this.session.perform(plan.start, {}, { step: index, verb: 'start', startup: true });
        // A browser starts with the first call that needs it.
        const startup = (index === 0 && this.site !== undefined) || undefined;
        const calls = await this.take(step, plan, index, startup);
        if (steps[index + 1]?.verb !== 'dialog') this.refuseOpenDialog(calls);
        if (index === steps.length - 1) await this.observer.lookIfOwed(index);
      } catch (error) {
        throw withPlace(`${step.place}: ${step.verb}`, error);
      }
    }
  }

  async stop(): Promise<void> {
    await Promise.all(this.upstreams.map((upstream) => upstream.stop()));
  }

  private async readGuidesFor({ verb }: Step, step: number): Promise<void> {
    const { guides = [] } = this.session.driver.settings;
    for (const guide of guides.filter((each) => !this.guidesRead.has(each) && (each.for?.includes(verb) ?? true))) {
      this.guidesRead.add(guide);
      await this.session.perform(guide, {}, { step, verb: 'guide' });
    }
  }

  private needsOf({ verb, custom, args, targets, batch, wholePage }: Step): Need[] {
    if (batch) return batch.flatMap((each) => this.needsOf(each));
    const isGone = verb === 'gone' && !custom;
    const shown = !custom && (isGone || verb === 'see') && typeof args.text === 'string' ? [{ shows: args.text }] : [];
    const elements = Object.values(targets).map((target) => ({ target }));
    return this.withKept([...shown, ...elements]).map((need) => ({ ...need, isGone, wholePage }));
  }

  private async take(step: Step, plan: Plan, index: number, startup: boolean | undefined): Promise<Call[]> {
    const variant = plan.variants[index];
    const needs = this.needsOf(step);
    await this.observer.awaitPage(index, needs);
    if (!variant && !step.direct && !step.line) {
      await this.observer.require(needs, index);
      return [];
    }
    if (step.verb === 'snapshot' && !step.custom) {
      await this.observer.snapshot(index);
      return [];
    }
    const values = variant && { waitMs: plan.waitMs, ...(await this.valuesFor(step, variant, index)) };
    // With a dialog open, tools refuse to look.
    if (step.verb !== 'dialog' && this.site) await this.observer.lookIfOwed(Math.max(index - 1, 0));
    const purpose = { step: index, verb: step.verb, startup };
    const perform = (): Promise<Call[]> =>
      variant && values ? this.session.perform(variant, values, purpose) : this.call(step, purpose);
    const calls = await (step.effect === 'none' ? perform() : this.page.around(perform));
    this.observer.afterStep(this.site ? step.effect : 'none', calls);
    if (!step.custom && (step.verb === 'screenshot' || step.verb === 'responsive'))
      await this.collectPictures(step, calls, index);
    this.readReplies(step, calls);
    return calls;
  }

  private async call({ direct, line, args }: Step, purpose: Purpose): Promise<Call[]> {
    if (line) {
      const command = this.withKept(line.command, (value, start) => quotedAfter(start, value) as string);
      const call = await this.session.send(shellRequest(command), purpose);
      expectOutcome(call, line.fails, 'the command');
      return [call];
    }
    const asked = { ...this.withKept({ ...(direct as DirectCall), args }), written: args };
    return [await callDirectly(asked, this.session, purpose)];
  }

  /** `{{{{name}}}}` is the text `{{name}}` itself. `spelled` writes a value for the place after `start`. */
  private withKept<T>(value: T, spelled = (kept: string, _start: string): string => kept): T {
    return mapStrings(value, (text) =>
      text.replace(
        /\{\{(\{\{\w+\}\})\}\}|\{\{([^{}]+)\}\}/g,
        (whole, itself: string | undefined, name: string, at: number) => {
          const kept = this.kept.get(name);
          return itself ?? (kept === undefined ? whole : spelled(kept, text.slice(0, at)));
        },
      ),
    );
  }

  private async valuesFor(step: Step, variant: Variant, index: number): Promise<Values> {
    const asked = placeholdersIn(variant).map(({ name }) => name);
    const needs = asked.includes('ref') ? this.needsOf(step) : [];
    const view = needs.length > 0 ? await this.observer.require(needs, index) : undefined;
    const ownValues = (each: Step): Values => {
      const values: Values = this.withKept({ ...each.args });
      for (const [slot, target] of Object.entries(this.withKept(each.targets))) {
        const element = view && elementOf(target, view);
        const { role = element?.role, name, nth } = target;
        Object.assign(values, slot === 'ref' ? { role, name, nth } : { toRole: role, toName: name, toNth: nth });
        values[slot] = element?.ref;
      }
      return values;
    };
    if (step.batch) return { items: step.batch.map((each) => render(variant.each?.[each.verb], ownValues(each))) };
    const values = ownValues(step);
    if (step.custom) return values;
    if (step.verb === 'goto' || step.verb === 'newTab') values.url = this.addressOf(String(values.url));
    if (asked.includes('upstream')) values.upstream = await this.upstreamFor(values);
    if (step.verb === 'selectTab' || step.verb === 'closeTab') values.serial = this.serialOf(Number(values.index));
    if (step.verb === 'closeTab') this.closedTabs.add(Number(values.serial));
    return values;
  }

  private addressOf(url: string): string {
    if (URL.canParse(url, this.site?.base)) return new URL(url, this.site?.base).href;
    throw new Failure(`${JSON.stringify(excerpt(url, 120))} is not an address.`);
  }

  /** For a tool that numbers tabs from 1 as they open, and never uses a number again. */
  private serialOf(index: number): number {
    return [...this.closedTabs]
      .sort((a, b) => a - b)
      .reduce((serial, closed) => (closed <= serial ? serial + 1 : serial), index + 1);
  }

  /** For a tool that can only send a route elsewhere: somewhere that answers as the step says. */
  private async upstreamFor({ status, body }: { status?: number; body?: string }): Promise<string> {
    const upstream = await serve(() => ({ status, body, headers: { 'access-control-allow-origin': '*' } }));
    this.upstreams.push(upstream);
    return upstream.base;
  }

  private async collectPictures(step: Step, calls: Call[], index: number): Promise<void> {
    const inline = calls.flatMap(inlineImages);
    this.screenshots.push(...inline);
    if (inline.length > 0) return;

    const links = calls.flatMap((call) => this.session.imageLinks(call));
    const paths = links.length > 0 ? links : [step.args.file].filter((file) => typeof file === 'string');
    if (paths.length === 0)
      throw new Failure('the tool reported success, and gave neither a picture nor a link to one.');
    for (const path of new Set(paths)) {
      this.screenshots.push(this.session.open(path));
      if (!step.view) continue;
      const { reply } = await this.session.read(path, 'image', { step: index, verb: step.verb });
      if (reply[0]?.type !== 'image') throw new Failure(`${path} is not a picture.`);
    }
  }

  private readReplies({ shows, keep = {} }: Step, calls: Call[]): void {
    if (shows === undefined && Object.keys(keep).length === 0) return;
    const text = calls.map((call) => this.session.withoutEcho(call)).join('\n');
    const had = `It had: ${excerpt(text, 300) || 'nothing'}`;
    if (shows !== undefined && !tidy(text).includes(tidy(this.withKept(shows)))) {
      throw new Failure(`the reply did not hold ${JSON.stringify(shows)}. ${had}`);
    }
    for (const [name, pattern] of Object.entries(keep)) {
      const found = findInReplies(calls, pattern);
      if (found === undefined)
        throw new Failure(`nothing in the reply matches /${pattern}/, to keep as ${name}. ${had}`);
      this.kept.set(name, found);
    }
  }

  /** With a dialog open, tools report success for steps that did nothing. */
  private refuseOpenDialog(calls: Call[]): void {
    const pattern = this.session.driver.settings.replies?.dialog;
    const dialog = pattern && findInReplies(calls.slice(-1), pattern);
    if (dialog) throw new Failure(`a dialog is open (${excerpt(dialog, 160)}). Answer it with a "dialog" step.`);
  }
}

export function scriptedAgent(steps: Step[], plan: Plan, policy: Policy, pauses: Pauses, waitMs: number): Agent {
  let page: PageWait | undefined;
  return {
    async act(context) {
      const session = await context.startTool(plan.flags);
      page = new PageWait(context, waitMs);
      const observer = new Observer(session, page, policy, pauses, waitMs);
      const follower = new StepFollower(session, observer, page, context.setup.site, context.screenshots);
      try {
        await follower.follow(steps, plan);
      } finally {
        await follower.stop();
      }
      if (observer.rehearsal) throw new Rehearsal();
    },
    evidence: () => ({ flags: plan.flags, workarounds: plan.workarounds, pages: page?.pages }),
  };
}

/** Starts the tool, and takes a few steps that are not measured. */
export async function takeSteps(steps: Step[], context: TrialContext, waitMs = 0): Promise<void> {
  const { driver, site } = context.setup;
  const plan = planCell({ steps, site }, driver);
  if ('unsupported' in plan) throw new Failure(plan.unsupported);
  try {
    await scriptedAgent(steps, plan, 'needed', new Map(), waitMs).act(context);
  } catch (error) {
    if (!(error instanceof Rehearsal)) throw error;
  }
}
