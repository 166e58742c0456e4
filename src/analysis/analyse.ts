/**
 * analysis: turns a recording into one finished result, which every output only reads. It assumes only what the
 * recording and the catalog say, and does not look at the machine, so the same recording gives the same result anywhere.
 */
import { objectIn } from '../base/json.js';
import type { Header } from '../recording/format.js';
import { byDriver } from '../recording/groups.js';
import type { Merged } from '../recording/merge.js';
import type { Catalog } from '../spec/catalog/catalog.js';
import type { Cell } from './cell.js';
import { type Comparison, comparisonOf } from './choose/comparison.js';
import { chooseSetUp, type CrowdChoice } from './choose/crowd.js';
import { perSessionOf } from './choose/per-session.js';
import { type PriceList, priceListOf } from './choose/price-list.js';
import { type Releases, releasesOf } from './choose/releases.js';
import { type SamePages, samePagesOf } from './choose/same-pages.js';
import { type Through, throughOf } from './choose/through.js';
import { type Tuned, tuningOf } from './choose/tuning.js';
import { tasksAmong } from './choose/volume.js';
import { contentionOf } from './count/contention.js';
import { explainByHost, type Explanation } from './explain/explanation.js';
import { measure, type MeasuredRun } from './measure.js';
import type { AgentRound } from './price/agents/round.js';
import { type LivePair, livePairsOf } from './price/agents/paired.js';
import { type Sessions, sessionsOf } from './price/agents/sessions.js';
import { type LiveCell, trialsOf } from './price/agents/trials.js';
import type { Terms } from './price/terms.js';
import { type Summary, summaryOf } from './summary.js';

export type AgentCell = Cell & { agent: AgentRound };

/** A real agent's cells are in none of these: they are not ranked against a replay's. */
export type Groups = Record<'main' | 'capabilities' | 'sweep', Cell[]>;

export interface Analysis extends MeasuredRun {
  /** What the run is about, and so what its report opens with. */
  subject: 'tools' | 'releases' | 'tuning' | 'agents' | 'reference';
  groups: Groups;
  comparison: Comparison;
  /** The largest savings of each compared tool, on each compared host. */
  savings: Map<Terms, Explanation>;
  samePages: SamePages;
  /** For the main tasks. A large run has them only on its own hosts and the user's. */
  priceLists: PriceList[];
  tuning: Tuned[];
  through: Through[];
  releases?: Releases;
  agents: AgentCell[];
  live: LiveCell[];
  livePairs: LivePair[];
  sessions?: Sessions;
  /** For a run of `contend`. */
  crowd?: CrowdChoice;
  summary: Summary;
}

function grouped(cells: Cell[]): Groups {
  const capabilities = cells.filter(({ scenario }) => scenario.tags.includes('capability'));
  const sized = cells.filter((cell) => cell.scenario.size !== undefined && !capabilities.includes(cell));
  const sweep = new Set(sized.map(({ scenario }) => scenario.size)).size > 1 ? sized : [];
  return { main: cells.filter((cell) => !capabilities.includes(cell) && !sweep.includes(cell)), capabilities, sweep };
}

/** The main tasks, if there are any. A task that the user says is run belongs with them, whatever its tags. */
function eligibleOf(all: Cell[], { pricing }: Header): Cell[] {
  const tools = byDriver(all).size > 1 ? tasksAmong(all) : all;
  const { main } = grouped(tools);
  const isRun = ({ scenario }: Cell): boolean =>
    Object.hasOwn(objectIn(pricing.session?.tasks ?? pricing.runsPerDay), scenario.name);
  return main.length > 0 ? tools.filter((cell) => isRun(cell) || main.includes(cell)) : tools;
}

/** Counting can take seconds, so `betweenCells` gives the caller a turn. */
export async function analyse(
  recording: Merged,
  catalog: Catalog,
  betweenCells?: () => Promise<void>,
): Promise<Analysis> {
  const run = await measure(recording, catalog, betweenCells);
  const { header, cells, terms } = run;
  const replays = cells.filter(({ agent }) => !agent);
  const agents = cells.filter((cell): cell is AgentCell => cell.agent !== undefined);
  const live = agents.flatMap((cell) => {
    const trials = trialsOf(cell, run);
    return trials ? [{ cell, trials }] : [];
  });
  const livePairs = livePairsOf(live.map(({ cell }) => cell));
  const tuning = tuningOf(run);
  const tools = replays.filter(({ driver }) => !driver.reference && !driver.tuning);
  const eligible = eligibleOf(tools, header);
  // A live run's own table has what matters of its replays.
  const isOfTools = eligible.length > 0 && live.length === 0;
  const releases = isOfTools && tuning.length === 0 ? releasesOf(eligible, terms) : undefined;
  const ofTools = releases ? 'releases' : 'tools';
  const subject = tuning.length > 0 ? 'tuning' : isOfTools ? ofTools : agents.length > 0 ? 'agents' : 'reference';
  const comparison = comparisonOf(eligible, run, subject === 'tools' ? 'all' : 'own');
  const comparedTerms = comparison.choices.map((each) => each.terms);
  const through = throughOf(eligible, comparedTerms);
  const groups = grouped(replays);
  const sessions = sessionsOf(agents);
  const choices = subject === 'tools' && !comparison.isOneTool ? comparison.choices : [];
  const { session } = header.pricing;
  const perSession = session && perSessionOf(tools, session, comparedTerms);
  return {
    ...run,
    subject,
    groups,
    comparison,
    savings: explainByHost(comparison.cells, comparedTerms, comparison.volume),
    samePages: samePagesOf(comparison.cells),
    priceLists: comparison.choices
      .filter((each) => comparison.isSmall || each.isOwn || each === comparison.lead)
      .map((each) => priceListOf(groups.main, each.terms)),
    tuning,
    through,
    releases,
    agents,
    live,
    livePairs,
    sessions,
    crowd: header.kind === 'contend' ? chooseSetUp(contentionOf(recording)) : undefined,
    summary: summaryOf(run, { choices, through, releases, perSession, live, livePairs, sessions }),
  };
}
