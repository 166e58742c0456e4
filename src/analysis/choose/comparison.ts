/** The choice of tool on each host that a report covers. */
import { byDriver } from '../../recording/groups.js';
import type { Cell } from '../cell.js';
import type { MeasuredRun } from '../measure.js';
import { hasPrice } from '../price/rates.js';
import { type Terms, termsOf } from '../price/terms.js';
import { type Choice, choose } from './choose.js';
import { inOneConfiguration } from './configuration.js';
import { tokensOf } from './totals.js';
import { type Volume, volumeOf } from './volume.js';

/** Past this, only each host's usual model is priced besides the run's own. */
const MOST_FOR_EVERY_MODEL = { cells: 100, tokens: 1_000_000 };
/** What a page starts with when toolmeter.yaml has no `runsPerDay`. */
const USUAL_RUNS_A_DAY = 10;

export interface HostChoice extends Choice {
  /** The run itself was priced for this host and model. */
  isOwn: boolean;
}

export interface Answer {
  volume: Volume;
  /** The run's own come first. */
  choices: HostChoice[];
}

export interface Comparison extends Answer {
  /** The cells that the answer could rest on, and those of them that the user's volume has runs for. */
  eligible: Cell[];
  cells: Cell[];
  /** Some result can be priced and compared. */
  hasResults: boolean;
  isOneTool: boolean;
  /** The same answer in dollars for a month, for a page on which the reader sets the runs a day. */
  monthly: Answer;
}

/** When several tools compete and the user named no host or model, the measured ones follow the run's own. */
function otherTerms(cells: Cell[], { terms, catalog, header, at }: MeasuredRun): Terms[] {
  const { models, hosts } = header.pricing;
  if (models.length + hosts.length > 0 || byDriver(cells).size < 2) return [];
  const isSmall = cells.length <= MOST_FOR_EVERY_MODEL.cells && tokensOf(cells).total <= MOST_FOR_EVERY_MODEL.tokens;
  return catalog
    .measuredPairings()
    .filter(({ model }) => hasPrice(model, at))
    .filter(({ host, model }) => !terms.some((own) => own.host.id === host.id && own.model.id === model.id))
    .filter(({ host, model }) => isSmall || model.id === catalog.usualModel(host.id))
    .map((pairing) => termsOf(pairing, at));
}

export function comparisonOf(eligible: Cell[], run: MeasuredRun, hosts: 'own' | 'all'): Comparison {
  const given = volumeOf(run.header.pricing, eligible, run.cells);
  const cells = eligible.filter((cell) => given.weightOf(cell) > 0);
  const hasResults = cells.some(({ ranked, pageDifference }) => ranked && !pageDifference);
  const all = [...run.terms, ...(hosts === 'all' && hasResults ? otherTerms(cells, run) : [])];
  const configured = inOneConfiguration(cells);
  const answerFor = (volume: Volume): Answer => ({
    volume,
    choices: all.map((terms) => ({ ...choose(configured, terms, volume), isOwn: run.terms.includes(terms) })),
  });
  const answer = answerFor(given);
  const monthly = given.runsADay ? answer : answerFor(volumeOf({ runsPerDay: USUAL_RUNS_A_DAY }, cells));
  return { ...answer, eligible, cells, hasResults, isOneTool: byDriver(cells).size === 1, monthly };
}
