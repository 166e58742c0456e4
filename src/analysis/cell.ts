/** One scenario through one driver, over all its rounds. */
import { oncePerObject, recordOf, sum } from '../base/lists.js';
import { excerpt } from '../base/text.js';
import type { SnapshotSizes } from '../recording/agent-run.js';
import { type Call, type Conversation, LOOKS, type Need, requestText } from '../recording/call.js';
import type { DriverInfo, ScenarioInfo, Status, Trial } from '../recording/format.js';
import type { Warning } from '../recording/warning.js';
import type { Catalog } from '../spec/catalog/catalog.js';
import type { ErrorReply } from './count/error-reply.js';
import { type Timed, timed, type Timing, timingOf } from './count/latency.js';
import { type CountedRound, countRounds } from './count/round.js';
import { instabilitiesOf, type Instability } from './count/stability.js';
import { outputSchemaTokens, snapshotSizes, taskTokens } from './count/trial.js';
import { type AgentRound, agentRound } from './price/agents/round.js';
import { sizedRun } from './price/agents/turn-sizes.js';
import { type Bill, type Estimate, isAvailable } from './price/bill.js';
import { price } from './price/price.js';
import { callsByTurn } from './price/shared-turns.js';
import type { Terms } from './price/terms.js';

/** A request is shown in one line, so only its start is read. */
const SHOWN_REQUEST = 400;
/** Their picture is only saved, unless the step views it. */
const SAVING_VERBS = ['screenshot', 'responsive'];

const PARTIAL_LOOKS = ['find', 'diff'];

/** The steps that an agent takes for the sake of their reply. */
const READING_STEP = /^(diff|tabs|evaluate|console|network|cookies|do|call|run)\b/;

export interface Round extends CountedRound {
  conversation: Conversation;
  /** For a real agent, imported or live. */
  agent?: AgentRound;
}

/** Its trial, costs and tokens are those of the median round, or of the round that did not pass. */
export interface Cell extends Round, Timed {
  scenario: ScenarioInfo;
  driver: DriverInfo;
  version: string;
  status: Status;
  /** It passed and has tokens, so it may take part in ratios and rankings. */
  ranked: boolean;
  rounds: Round[];
  instability?: Instability;
  /** How the trials of its scenario met very different pages, if they did. The scenario is then in no ranking. */
  pageDifference?: string;
  /** It passed, but a reply that nothing checks reads as an error. It then counts as not done in a comparison. */
  errorReply?: ErrorReply;
  /** The same task in the fluent style, if it had such a round. */
  fluent?: Cell;
  /** The turns that make calls. */
  turns: number;
  /** The time of a call that changes nothing, if it was sampled after this task. */
  warm?: Timing;
  /** The tokens without the up-front text. */
  taskTokens: number;
  /** Only some hosts show these, so they are in no other count. */
  outputSchemas: { tokens: number; byTool: Record<string, number> };
  /** All that the agent read, summed. */
  snapshots: SnapshotSizes;
  /** Each snapshot of a whole page, with the last step that changed the page. */
  pagesRead: (SnapshotSizes & { afterStep: number })[];
  /** The start of each call's request, without what changes from run to run. */
  requests: string[];
  /** The task fails on a host that drops pictures. */
  needsPictures: boolean;
  /** The index of the run that the cell came from. */
  run: number;
  /** On the run's own terms, where the host can run the tool. */
  bills: (Bill | Estimate)[];
  warnings: Warning[];
}

export interface Pricing {
  catalog: Catalog;
  /** The hosts and models that the run is priced for. */
  terms: Terms[];
  /** The day whose prices apply. */
  at: Date;
}

function needsOf({ steps, checked = [] }: ScenarioInfo): Need[] {
  return steps.map((step, index) => {
    if (step.startsWith('snapshot')) return 'all';
    if (checked.includes(index) || /^(see|gone)\b/.test(step)) return 'text';
    return READING_STEP.test(step) ? 'all' : 'none';
  });
}

function roundOf(
  round: CountedRound,
  scenario: ScenarioInfo,
  driver: DriverInfo,
  { catalog, terms, at }: Pricing,
): Round {
  const { trial } = round;
  return {
    ...round,
    conversation: {
      task: scenario.task,
      server: driver.name,
      upfront: trial.upfront,
      calls: trial.calls,
      needs: trial.agent || scenario.steps.length === 0 ? undefined : needsOf(scenario),
    },
    agent: trial.agent && agentRound(sizedRun(trial.agent, trial.calls, catalog), round.costs, terms, at),
  };
}

/** A long transcript is kept only in part, and a subagent's calls are not one conversation. */
export function isWholeConversation({ agent }: Round): boolean {
  return !agent?.run.folded && !agent?.subagents.count;
}

/** A real agent's first bill is the provider's own. The rest estimate the same calls on another model or host. */
export function billsOf(round: Round, terms: Terms[]): Cell['bills'] {
  const { trial, agent } = round;
  const unwanted = [agent?.bill, agent?.run.unasked];
  const isWanted = ({ model, host }: Terms): boolean =>
    !unwanted.some((names) => names?.model === model.id && names.host === host.id);
  const wanted = trial.status === 'passed' && isWholeConversation(round) ? terms.filter(isWanted) : [];
  return [...(agent ? [agent.bill] : []), ...wanted.map((each) => price(round, each)).filter(isAvailable)];
}

function timesOf(trials: Trial[], run: number): Timed {
  const timeOf = ({ calls }: Trial, startup: boolean): number =>
    sum(calls.filter((call) => !!call.startup === startup).map(({ ms }) => ms));
  const latencies = trials.map((trial) => timeOf(trial, false));
  const startups = trials.map((trial) => trial.connectMs + timeOf(trial, true));
  return timed(latencies, startups, [run]);
}

function needsPictures({ calls }: Trial, { viewed }: ScenarioInfo): boolean {
  const pictured = calls.filter(({ reply }) => reply.some(({ type }) => type === 'image'));
  return pictured.some(({ verb, step }) => !SAVING_VERBS.includes(verb) || viewed?.includes(step));
}

/** Tasks on one site meet the same pages, and reading a page is slow. */
const readOnce = oncePerObject<SnapshotSizes | undefined>();

function sizesOf(call: Call, driver: DriverInfo): SnapshotSizes | undefined {
  const read = (): SnapshotSizes | undefined => snapshotSizes([call], driver.syntax)[0];
  const [only, other] = call.reply;
  if (only?.type !== 'text' || other || call.masked || !driver.syntax.page) return read();
  return readOnce(driver, `${call.verb} ${call.request.type} ${only.text}`, read);
}

function pagesReadIn(calls: Call[], snapshots: (SnapshotSizes | undefined)[]): Cell['pagesRead'] {
  let afterStep = -1;
  return calls.flatMap(({ verb, step, request }, index) => {
    if (request.type !== 'read' && !LOOKS.includes(verb) && !SAVING_VERBS.includes(verb)) afterStep = step;
    const sizes = snapshots[index];
    return sizes?.count === 1 && !PARTIAL_LOOKS.includes(verb) ? { ...sizes, afterStep } : [];
  });
}

function otherwiseInShells(
  trials: Trial[],
  [first]: Round[],
  scenario: ScenarioInfo,
  driver: DriverInfo,
): Conversation['inShells'] {
  const differs = (trial: Trial): boolean =>
    trial.status === 'failed' ||
    (!!first && instabilitiesOf(countRounds([first.trial, trial], scenario, driver)).length > 0);
  const others = trials.filter((trial) => trial.host && differs(trial));
  const entries = others.map(({ host = '', calls, reason }) => [host, { calls, failure: reason }] as const);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** The fluent round ran in one shell only. Where the tool prints otherwise, its calls there share the same turns. */
function withTurnsOf({ calls: fluent }: Trial, inShells: Conversation['inShells']): Conversation['inShells'] {
  const shared = (calls: Call[]): Call[] =>
    calls.length === fluent.length ? calls.map((call, at) => ({ ...call, sharesTurn: fluent[at]?.sharesTurn })) : calls;
  const entries = Object.entries(inShells ?? {}).map(
    ([host, each]) => [host, { ...each, calls: shared(each.calls) }] as const,
  );
  return inShells && Object.fromEntries(entries);
}

type CellContext = Pricing & { timed: boolean; run: number };

export function cellOf(scenario: ScenarioInfo, driver: DriverInfo, trials: Trial[], context: CellContext): Cell {
  const roundsOf = (some: Trial[]): Round[] =>
    countRounds(some, scenario, driver).map((round) => roundOf(round, scenario, driver, context));
  const rounds = roundsOf(trials.filter(({ host, style }) => !host && !style));
  const inShells = otherwiseInShells(trials, rounds, scenario, driver);
  for (const { conversation } of rounds) conversation.inShells = inShells;
  const [fluent] = roundsOf(trials.filter(({ style, status }) => style && status !== 'not-measured'));
  if (fluent) fluent.conversation.inShells = withTurnsOf(fluent.trial, inShells);
  return {
    ...cellOfRounds(scenario, driver, rounds, context),
    fluent: fluent && cellOfRounds(scenario, driver, [fluent], { ...context, timed: false }),
  };
}

function cellOfRounds(scenario: ScenarioInfo, driver: DriverInfo, rounds: Round[], context: CellContext): Cell {
  // A live trial that the provider interrupted says nothing about the others.
  const measured = rounds.filter(({ trial }) => !trial.agent || trial.status !== 'not-measured');
  const counted = measured.length > 0 ? measured : rounds;
  const byTotal = counted.toSorted((a, b) => a.tokens.total - b.tokens.total);
  const shown = counted.find(({ trial }) => trial.status !== 'passed') ?? (byTotal[(byTotal.length - 1) >> 1] as Round);
  const { trial, tokens, steadier } = shown;
  const ranked = trial.status === 'passed' && !driver.reference;
  const isImported = trial.agent && !trial.agent.live;
  const isTimed = context.timed && trial.status === 'passed' && !isImported;
  const warmMs = isTimed ? rounds.at(-1)?.trial.warmMs : undefined;
  const schemas = outputSchemaTokens(trial.upfront);
  const ofCalls = trial.calls.map((call) => sizesOf(call, driver));
  const snapshots = [...ofCalls, trial.agent?.folded?.snapshots];
  return {
    ...shown,
    ...timesOf(isTimed ? counted.map((round) => round.trial) : [], context.run),
    scenario,
    driver,
    version: driver.version ?? trial.version ?? 'unknown',
    status: trial.status,
    ranked,
    rounds,
    instability: ranked ? instabilitiesOf(rounds)[0] : undefined,
    turns: callsByTurn(trial.calls).length,
    warm: warmMs && timingOf(warmMs),
    taskTokens: taskTokens(tokens),
    outputSchemas: { tokens: sum([...schemas.values()]), byTool: Object.fromEntries(schemas) },
    snapshots: recordOf(['count', 'bytes', 'nodes', 'tokens'], (key) => sum(snapshots.map((each) => each?.[key] ?? 0))),
    pagesRead: pagesReadIn(trial.calls, ofCalls),
    requests: trial.calls.map(({ request }) => steadier.readable(excerpt(requestText(request), SHOWN_REQUEST))),
    needsPictures: needsPictures(trial, scenario),
    run: context.run,
    bills: driver.reference ? [] : billsOf(shown, context.terms),
    warnings: [],
  };
}
