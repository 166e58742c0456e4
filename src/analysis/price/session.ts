/**
 * What a tool adds to one long session of other work. Its listing is paid on every turn, its skill or search once, and
 * each reply on every later turn, until the host compacts the history.
 */
import { sum } from '../../base/lists.js';
import type { Compaction } from '../../spec/catalog/host.js';
import { usageOf } from './cache.js';
import { type Step, stepsOf, usdOfSteps, withListing, withoutTool } from './forecast.js';
import { contextTokensOf, LOADS_TOOL, type Path, type PathTurn } from './path.js';
import type { Start } from './starts.js';
import type { Terms } from './terms.js';

/** Nobody has measured how long a model's summary is. It decides only how soon the next compaction comes. */
const SUMMARY_TOKENS = 4000;
/** Sessions differ in size. With one size, a few tokens would decide whether a tool adds a whole compaction or none. */
const SIZES = Array.from({ length: 40 }, (_, index) => 0.5 + (index + 0.5) / 40);

/** The turns of other work, and what each adds to the history. */
export interface Work {
  turns: number;
  tokensPerTurn: number;
}

export interface SessionPlan {
  /** The tool's listing, with no turns. */
  opening: Path;
  /** Each run of a task, at its place among the turns of other work, which are undefined. */
  entries: (Path | undefined)[];
  work: Work;
}

export interface SessionCost {
  addedUsd: number;
  /** The whole session, with the other work. */
  usd: number;
  /** How many more there are than without the tool. */
  compactions: number;
  peakContext: number;
}

interface SessionStep extends Step {
  isTools: boolean;
}

/** Each item, as often as it says, spread evenly through one list. */
export function spreadOut<T>(counts: [item: T, count: number][]): T[] {
  return counts
    .flatMap(([item, count]) => Array.from({ length: count }, (_, index) => ({ item, at: (index + 0.5) / count })))
    .sort((a, b) => a.at - b.at)
    .map(({ item }) => item);
}

/** `loading` is what all the tasks together need of the tool, in place of what each would load for itself. */
export function planOf(opening: Path, runs: [Path, number][], loading: PathTurn[], work: Work): SessionPlan {
  const loaded = new Set<string>();
  const done = new Set<Path>();
  let hasGrown = false;
  const entries = spreadOut<Path | undefined>([[undefined, work.turns], ...runs]).map((run) => {
    if (!run || run.turns.length === 0) return run;
    const wanted = [...loading, ...run.turns.filter(({ loads }) => loads !== LOADS_TOOL)];
    const turns = wanted
      .filter(({ loads }) => loads === undefined || !loaded.has(loads))
      .map((turn) => (hasGrown ? { ...turn, definitions: 0 } : turn));
    for (const { loads } of turns) if (loads) loaded.add(loads);
    hasGrown ||= turns.some(({ definitions }) => definitions);
    const isRepeat = done.has(run);
    done.add(run);
    return { ...run, turns, isRepeat };
  });
  return { opening: { ...opening, turns: [] }, entries, work };
}

export function sessionTokens({ opening, entries }: SessionPlan): number {
  return contextTokensOf({ ...opening, turns: entries.flatMap((run) => run?.turns ?? []) });
}

/** The steps between one compaction and the next. */
function stretchesOf(
  steps: SessionStep[],
  first: number,
  compaction: Compaction | undefined,
  countsTool: boolean,
): SessionStep[][] {
  const stretches: SessionStep[][] = [[]];
  let context = first;
  for (const step of steps) {
    const counts = countsTool || !step.isTools;
    if (compaction && counts && context >= compaction.at && stretches[0]?.[0]) {
      stretches.push([]);
      context = first + SUMMARY_TOKENS + compaction.keeps;
    }
    stretches.at(-1)?.push(step);
    if (counts) context += step.history + (step.definitions ?? 0);
  }
  return stretches;
}

/** The model reads the history once more and writes a summary, which is then written to the cache. */
function compactionUsd({ at, keeps }: Compaction, { model, host, setup, usdOf }: Terms): number {
  const pairing = { model, host: { ...host, cache: setup.cache } };
  return (
    usdOf(usageOf({ context: at, shared: at, output: SUMMARY_TOKENS }, pairing)) +
    usdOf(usageOf({ context: SUMMARY_TOKENS + keeps, shared: 0, output: 0 }, pairing))
  );
}

function stepsIn({ entries, work }: SessionPlan, { host }: Terms): SessionStep[] {
  const { habits } = host.forecast;
  const other = {
    turns: 1,
    output: habits.prosePerTurn + habits.extraCallOutput,
    history: work.tokensPerTurn,
    isTools: false,
  };
  return entries
    .flatMap((run): SessionStep[] => (run ? stepsOf(run, habits).map((step) => ({ ...step, isTools: true })) : [other]))
    .map((step) => ({ ...step, history: step.history + step.turns * host.context.reminderTokens }));
}

/** With `unmoved`, the host counts from that start, and only the other work, to decide when it compacts. */
function play(steps: SessionStep[], start: Start, terms: Terms, unmoved?: Start): Omit<SessionCost, 'addedUsd'> {
  const { context, keepExchanges } = terms.host;
  const { compaction } = context;
  const stretches = stretchesOf(steps, (unmoved ?? start).firstRequest, compaction, !unmoved);
  const resumed = start.firstRequest + SUMMARY_TOKENS + (compaction?.keeps ?? 0);
  const startOf = (index: number): Start => (index === 0 ? start : { firstRequest: resumed, warmTokens: resumed });
  const compactions = stretches.length - 1;
  const ofTurns = sum(stretches.map((own, index) => usdOfSteps(startOf(index), own, terms)));
  const peaks = stretches.map(
    (own, index) =>
      startOf(index).firstRequest + sum(own.slice(-(keepExchanges ?? Infinity)).map(({ history }) => history)),
  );
  return {
    usd: ofTurns + (compaction ? compactions * compactionUsd(compaction, terms) : 0),
    compactions,
    peakContext: Math.max(...peaks),
  };
}

/**
 * One session of this exact size, against the same without the tool. Without `movesCompaction`, the host compacts where
 * it would without the tool, so that more text always costs more.
 */
export function costOfSession(plan: SessionPlan, start: Start, terms: Terms, movesCompaction = true): SessionCost {
  const steps = stepsIn(plan, terms);
  const bare = withListing(start, withoutTool(plan.opening));
  const own = play(steps, withListing(start, plan.opening), terms, movesCompaction ? undefined : bare);
  const other = play(
    steps.filter(({ isTools }) => !isTools),
    bare,
    terms,
  );
  return { ...own, addedUsd: own.usd - other.usd, compactions: own.compactions - other.compactions };
}

/** The mean over sessions whose other work is smaller and larger than the plan says. */
export function meanCostOfSession(plan: SessionPlan, start: Start, terms: Terms): SessionCost {
  const costs = SIZES.map((size) =>
    costOfSession({ ...plan, work: { ...plan.work, tokensPerTurn: plan.work.tokensPerTurn * size } }, start, terms),
  );
  const mean = (key: keyof SessionCost): number => sum(costs.map((cost) => cost[key])) / costs.length;
  return {
    // An earlier compaction can save a little more than a short listing costs.
    addedUsd: Math.max(0, mean('addedUsd')),
    usd: mean('usd'),
    compactions: mean('compactions'),
    peakContext: mean('peakContext'),
  };
}
