/**
 * Decides when a page has settled. The page is active when its content changes, when the agent acts, and when a request
 * that it needed is answered. It has settled once all that was pending at its last activity has ended, and a short quiet
 * time has passed. A poll or a clock that starts after that activity is not waited for.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import { sum } from '../../base/lists.js';
import { listed } from '../../base/numbers.js';
import { excerpt } from '../../base/text.js';
import { HORIZON_MS, type PageTraffic } from './traffic.js';

const SAMPLE_MS = 40;
/** A page that took long to load, or a busy machine, also has longer gaps between its steps. */
const QUIET = { leastMs: 100, mostMs: 1000, shareOfLoad: 0.25 };
/** A longer timer that comes with a message most often removes it again. */
const MESSAGE_HORIZON_MS = 900;
const LOADING_LINE = /^\W*(loading|please wait)\b.{0,24}$/im;

interface Timer {
  setAt: number;
  delay: number;
  repeats?: boolean;
}

/** One document, as assets/page-probe.js reads it. Times are those of `Date.now()`. */
export interface Sample {
  startedAt: number;
  /** The last change of any kind to the DOM. */
  touchedAt: number;
  actedAt: number;
  isParsing: boolean;
  text: string;
  /** The values and labels of its controls. */
  labels: string;
  controls: number;
  hasSpinner: boolean;
  timers: Timer[];
}

/** It gives undefined while a document is being replaced. With `whenIdle`, it first lets queued work run. */
export type Sampler = (whenIdle: boolean) => Promise<Sample[] | undefined>;

/** The text that the next step is about. */
export interface Words {
  text: string;
  /** The wait also lasts until they are `shown`, or `gone`. With `first`, it ends as soon as they are shown. */
  until?: 'shown' | 'gone' | 'first';
}

export interface Settled {
  text: string;
  /** When the content last changed. */
  changedAt: number;
  /** The page showed the words during the wait, and no longer does. */
  lostWords: boolean;
  timedOut?: boolean;
  /** What kept the page from settling within the limit. */
  moving?: string;
}

/** Numbers are left out, since clocks and counters change them all the time. */
function linesOf(text: string): string[] {
  return text.replace(/\d+/g, '0').split('\n');
}

function holds(text: string, words: string | undefined): boolean {
  const plain = (each: string): string => each.toLowerCase().replace(/\s+/g, '');
  return !!words && plain(text).includes(plain(words));
}

/** A timer that repeats is due at its first tick after the activity. */
function dueAt({ setAt, delay, repeats }: Timer, activeAt: number): number {
  return setAt + delay * (repeats ? Math.max(1, Math.ceil((activeAt - setAt) / delay)) : 1);
}

const latest = (times: number[]): number => times.reduce((a, b) => Math.max(a, b), 0);

export class Settler {
  private content = { key: '', text: '', earlierText: '', changedAt: 0 };
  /** The start of the agent's last action, and the end of its last call. */
  private action = { startedAt: 0, endedAt: 0 };
  /** The start of a document whose content has kept it from settling once already. */
  private restless: number | undefined;

  constructor(
    private readonly traffic: PageTraffic,
    private readonly sample: Sampler,
  ) {}

  beforeAction(): void {
    this.traffic.onAction();
    this.action.startedAt = Date.now();
  }

  afterAction(): void {
    this.action.endedAt = Date.now();
  }

  async settle(limitMs: number, signal: AbortSignal, { text: words, until }: Partial<Words> = {}): Promise<Settled> {
    const deadline = Date.now() + limitMs;
    const hadWords = holds(this.content.text, words);
    let sawWords = false;
    let changes = 0;
    for (let index = 0; ; index++) {
      const samples = await this.sample(index > 0);
      if (samples && this.follow(samples, index === 0) && index > 0) changes++;
      const { text, changedAt } = this.content;
      const hasWords = !!samples?.some((each) => holds(`${each.text} ${each.labels}`, words));
      sawWords ||= hasWords;
      const settled = { text, changedAt, lostWords: sawWords && !hasWords };
      if (until === 'first' && hasWords) return settled;
      const isMessage = hasWords && !hadWords && !!samples?.every(({ startedAt }) => startedAt < this.action.startedAt);
      const isBusy = !samples || this.isBusy(samples, isMessage ? MESSAGE_HORIZON_MS : HORIZON_MS, limitMs);
      const awaitsWords = until === 'gone' ? hasWords : !!until && !sawWords && !!samples?.length;
      if (!isBusy && !awaitsWords) return settled;
      if (Date.now() >= deadline)
        return { ...settled, timedOut: true, moving: isBusy ? this.giveUp(samples, changes) : undefined };
      await sleep(SAMPLE_MS, undefined, { signal });
    }
  }

  /** Whether the content has changed since the last sample. */
  private follow(samples: Sample[], isFirst: boolean): boolean {
    const text = samples.map((each) => each.text).join('\n');
    const key = `${sum(samples.map(({ controls }) => controls))} ${linesOf(text).join()}`;
    const hasChanged = key !== this.content.key;
    // Nothing was sampled during the tool's call, so the page's own note of the time is used.
    const changedAt = isFirst ? latest(samples.map(({ touchedAt }) => touchedAt)) : Date.now();
    this.content = hasChanged ? { key, text, earlierText: this.content.text, changedAt } : { ...this.content, text };
    return hasChanged;
  }

  private saysLoading(samples: Sample[]): boolean {
    return samples.some(({ hasSpinner, text }) => hasSpinner || LOADING_LINE.test(text));
  }

  private isBusy(samples: Sample[], horizonMs: number, limitMs: number): boolean {
    const now = Date.now();
    const isRestless = samples.some(({ startedAt }) => startedAt === this.restless);
    const actedAt = latest(samples.map((each) => each.actedAt));
    const activeAt = latest([actedAt, this.traffic.last.at, isRestless ? 0 : this.content.changedAt]);
    const loadMs = activeAt - Math.max(actedAt, this.action.startedAt);
    const quietMs = Math.min(Math.max(QUIET.leastMs, loadMs * QUIET.shareOfLoad), QUIET.mostMs);
    // What starts within the quiet time is taken as a result of the activity.
    const cutoff = Math.max(activeAt + quietMs, this.action.endedAt);
    if (samples.some(({ isParsing }) => isParsing) || this.traffic.awaited(cutoff).length > 0) return true;

    const timers = samples.flatMap((each) => each.timers);
    const canGoOn = (timer: Timer): boolean => timer.delay <= limitMs && (timer.repeats || dueAt(timer, 0) > now);
    if (!isRestless && this.saysLoading(samples) && (this.traffic.open.size > 0 || timers.some(canGoOn))) return true;

    const awaited = timers.filter(({ setAt, delay }) => setAt <= cutoff && delay <= horizonMs);
    return now < Math.max(activeAt + quietMs, latest(awaited.map((timer) => dueAt(timer, activeAt))) + QUIET.leastMs);
  }

  /** Names what is still moving, and stops waiting for it from now on. A timer alone is not worth a warning. */
  private giveUp(samples: Sample[] | undefined, changes: number): string | undefined {
    if (!samples) return 'it did not respond';
    const { traffic, content } = this;
    const unanswered = traffic.awaited(0);
    const endless = Date.now() - traffic.last.at < QUIET.mostMs && unanswered.length === 0 && traffic.last.request;
    for (const { shape } of endless ? [endless] : unanswered) traffic.restless.add(shape);
    const earlier = new Set(linesOf(content.earlierText));
    const line = content.text.split('\n').find((each) => each.trim() && !earlier.has(linesOf(each).join()));
    const isChanging = changes > 1 && Date.now() - content.changedAt < HORIZON_MS;
    const isLoading = unanswered.length === 0 && this.saysLoading(samples);
    if (isChanging || this.saysLoading(samples)) this.restless = latest(samples.map(({ startedAt }) => startedAt));
    const last = line ?? content.text.trim().split('\n').at(-1) ?? '';
    const causes = [
      unanswered.length > 0 && `${listed([...new Set(unanswered.map(({ name }) => name))].slice(0, 3))} had no answer`,
      endless && `it kept sending requests, such as ${endless.name}`,
      isChanging && `its content kept changing, last at “${excerpt(last, 80)}”`,
      isLoading && 'it still showed that it was loading',
    ].filter((cause) => typeof cause === 'string');
    return causes.join('; ') || undefined;
  }
}
