/** The choice of tool on each host that a report covers. */
import { byDriver } from '../../recording/groups.js';
import type { Pairing } from '../../spec/catalog/catalog.js';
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

export interface HostChoice extends Choice {
  /** The run itself was priced for this host and model. */
  isOwn: boolean;
}

export interface Comparison {
  volume: Volume;
  /** The run's own come first. */
  choices: HostChoice[];
  /** The one that a report opens with. */
  lead: HostChoice;
  /** A report has every task's dollars on every host only if it is small. */
  isSmall: boolean;
  /** The cells that the answer could rest on, and those of them that the user's volume has runs for. */
  eligible: Cell[];
  cells: Cell[];
  /** Some result can be priced and compared, and the report is about that. The reader of its page then chooses the host. */
  hasAnswer: boolean;
  isOneTool: boolean;
}

function isSamePairing(a: Pairing, b: Pairing): boolean {
  return a.host.id === b.host.id && a.model.id === b.model.id;
}

/** The user's: the first that they named, or else that of their transcript, or else the one that their project shows. */
function leadPairing({ terms, catalog, header, at }: MeasuredRun): Pairing {
  const { models, hosts, shown } = header.pricing;
  const known = models.length > 0 ? [] : hosts.length > 0 ? hosts.slice(0, 1) : catalog.hostNames;
  const host =
    known.find((name) => catalog.pairing(name).host.forecast.setup.origin === 'transcript') ??
    known.find((name) => name === shown?.host);
  if (!host) return terms[0] as Terms;
  const model = host === shown?.host && shown.model ? catalog.knownModel(shown.model) : undefined;
  return catalog.pairing(host, model && hasPrice(model, at) ? model : undefined);
}

/** When several tools compete and the user named no host or model, the measured ones follow the run's own. */
function otherTerms(cells: Cell[], isSmall: boolean, { terms, catalog, header, at }: MeasuredRun): Terms[] {
  const { models, hosts } = header.pricing;
  if (models.length + hosts.length > 0 || byDriver(cells).size < 2) return [];
  return catalog
    .measuredPairings()
    .filter(({ model }) => hasPrice(model, at))
    .filter(({ host, model }) => !terms.some((own) => isSamePairing(own, { host, model })))
    .filter(({ host, model }) => isSmall || model.id === catalog.usualModel(host.id))
    .map((pairing) => termsOf(pairing, at));
}

export function comparisonOf(eligible: Cell[], run: MeasuredRun, hosts: 'own' | 'all'): Comparison {
  const volume = volumeOf(run.header.pricing, eligible, run.cells);
  const cells = eligible.filter((cell) => volume.weightOf(cell) > 0);
  const hasResults = cells.some(({ ranked, pageDifference }) => ranked && !pageDifference);
  const isSmall = cells.length <= MOST_FOR_EVERY_MODEL.cells && tokensOf(cells).total <= MOST_FOR_EVERY_MODEL.tokens;
  const hasAnswer = hosts === 'all' && hasResults;
  const all = [...run.terms, ...(hasAnswer ? otherTerms(cells, isSmall, run) : [])];
  const users = hasAnswer ? leadPairing(run) : (all[0] as Terms);
  if (!all.some((terms) => isSamePairing(terms, users))) all.push(termsOf(users, run.at));
  const configured = inOneConfiguration(cells);
  const choices = all.map((terms) => ({ ...choose(configured, terms, volume), isOwn: run.terms.includes(terms) }));
  const lead = choices.find(({ terms }) => isSamePairing(terms, users)) as HostChoice;
  return { volume, choices, lead, isSmall, eligible, cells, hasAnswer, isOneTool: byDriver(cells).size === 1 };
}
