/** What a bridge, a proxy or a prefix saves, against the same driver without it. */
import { sum } from '../../base/lists.js';
import { rounded } from '../../base/numbers.js';
import { byDriver } from '../../recording/groups.js';
import type { Cell } from '../cell.js';
import { isAvailable } from '../price/bill.js';
import { price } from '../price/price.js';
import type { Terms } from '../price/terms.js';
import { inOneConfiguration } from './configuration.js';
import { sharedWith } from './field.js';
import { CLEAR_LEAD } from './pair.js';
import { shortestOf } from './spend.js';
import { fluentTotals } from './style.js';
import { tokensOf, totalsOf } from './totals.js';

/** Dollars are for one run of each task, in a new session. A loss is a negative saving. */
export interface HostSaving {
  host: string;
  model: string;
  /** What the driver adds by itself. */
  addedUsd: number;
  savedUsd: number;
  savedFluentUsd?: number;
  /** How many more turns in each run would cancel a saving. */
  extraTurns?: number;
  /** The dollars point the other way than they would if the host showed all of the text. */
  isFromHiddenText?: true;
}

export interface Through {
  label: string;
  of: string;
  name: string;
  /** The tasks that pass both ways. Every figure is over these. */
  scenarios: string[];
  /** The tasks that pass only without it. */
  lost: string[];
  tokens: { before: number; after: number };
  /** The part of the saving that is pictures which the model no longer gets. */
  lostImageTokens: number;
  /** A host that cannot run both, or has no price, is left out. */
  hosts: HostSaving[];
}

function savingOn(terms: Terms, before: Cell[], after: Cell[]): HostSaving[] {
  const contest = { terms, weightOf: () => 1, margin: CLEAR_LEAD };
  const plain = totalsOf('', before, contest);
  const fronted = totalsOf('', after, contest);
  if (!plain.spend || !fronted.spend) return [];
  const savedUsd = rounded(plain.spend.addedUsd - fronted.spend.addedUsd);
  const [fluentBefore, fluentAfter] = [plain, fronted].map((each) => fluentTotals(each, contest)?.spend?.addedUsd);
  const bills = after.map((cell) => price(cell, terms)).filter(isAvailable);
  const turnUsd = sum(bills.map(({ extraTurnUsd }) => extraTurnUsd));
  const fairly = rounded(plain.spend.fair.addedUsd - fronted.spend.fair.addedUsd);
  const isHidden = bills
    .concat(before.map((cell) => price(cell, terms)).filter(isAvailable))
    .some((bill) => shortestOf(bill).turns.some(({ shortened }) => shortened));
  return [
    {
      host: terms.host.id,
      model: terms.model.id,
      addedUsd: rounded(plain.spend.addedUsd),
      savedUsd,
      savedFluentUsd: fluentBefore && fluentAfter && rounded(fluentBefore - fluentAfter),
      extraTurns: savedUsd > 0 && turnUsd > 0 ? Number((savedUsd / turnUsd).toFixed(2)) : undefined,
      isFromHiddenText: (isHidden && fairly * savedUsd < 0) || undefined,
    },
  ];
}

export function throughOf(cells: Cell[], allTerms: Terms[]): Through[] {
  if (!cells.some(({ driver }) => driver.through)) return [];
  const tools = byDriver(inOneConfiguration(cells));
  const didTask = ({ ranked, errorReply }: Cell): boolean => ranked && !errorReply;
  return [...tools].flatMap(([label, own]) => {
    const { through } = own[0]?.driver ?? {};
    if (!through) return [];
    const passed = (tools.get(through.of) ?? []).filter(didTask);
    const tried = sharedWith(own, passed);
    const after = tried.filter((cell) => didTask(cell) && !cell.pageDifference);
    const before = sharedWith(passed, after);
    const names = (some: Cell[]): string[] => some.map(({ scenario }) => scenario.name);
    return {
      label,
      ...through,
      scenarios: names(after),
      lost: names(tried.filter((cell) => !didTask(cell))),
      tokens: { before: tokensOf(before).total, after: tokensOf(after).total },
      lostImageTokens: Math.max(0, tokensOf(before).images - tokensOf(after).images),
      hosts: allTerms.flatMap((terms) => savingOn(terms, before, after)),
    };
  });
}
