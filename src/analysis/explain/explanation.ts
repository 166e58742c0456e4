/**
 * explain: where the tokens are, and what would remove them. It assumes that the agent would make the same calls after a
 * change, so a saving is measured by editing the recorded text and counting again.
 */

import { getOrAdd, groupBy, sum } from '../../base/lists.js';
import { isPriced, rounded } from '../../base/numbers.js';
import type { Conversation, ServerDefinitions, Upfront } from '../../recording/call.js';
import { byDriver } from '../../recording/groups.js';
import { type Cell, isWholeConversation } from '../cell.js';
import type { Volume } from '../choose/volume.js';
import type { Month } from '../price/month.js';
import { billerFor, type UpfrontBill } from '../price/upfront.js';
import { isAvailable } from '../price/bill.js';
import { defersTools } from '../price/opening.js';
import { price } from '../price/price.js';
import { type Terms, termsOf } from '../price/terms.js';
import { breakdownOf } from './breakdown.js';
import type { Evidence } from './change.js';
import { measureSavings, type Saving } from './savings.js';
import type { Share } from './shares.js';

/** A report and a gate explain only this much of each driver, so that they stay quick. */
const BRIEF = { findings: 5, scenarios: 20, tokens: 250_000 };

type Extent = 'whole' | 'brief';

export interface Dollars {
  model: string;
  host: string;
  /** The host defers definitions, and this is for a session that has loaded them all. */
  loaded?: true;
  /** A forecast for one run of each scenario. With no scenario, it is what `inspect` gives for a first turn. */
  usd: number;
  /** With no scenario, and in a report that is for a month. */
  monthUsd?: number;
}

export interface Advised extends Saving {
  driver: string;
  bills: Dollars[];
}

export interface Explained {
  driver: string;
  /** Every figure is a sum over these, each as a conversation of its own. It is empty for a server's definitions alone. */
  scenarios: string[];
  tokens: number;
  bills: Dollars[];
  losslessTokens: number;
  judgementTokens: number;
  /** What all of its findings save together, but for those that are `apart`. */
  savedBills: Dollars[];
  breakdown: Share;
  /** With no scenario: what it adds to every request, as `inspect` gives it. */
  standing?: { bills: UpfrontBill[]; month: Month; bodyTokens?: number; isUnsent?: boolean };
}

/** What `explain --json` prints. */
export interface Explanation {
  format: 1;
  /** By dollars on the first host, and then by tokens. */
  findings: Advised[];
  drivers: Explained[];
}

interface ExplainedTool extends Omit<Evidence, 'pairings'>, Pick<Explained, 'driver' | 'scenarios'> {
  /** The dollars of the conversations in each host. They are undefined on a host that cannot hold them. */
  priceOf: (conversations: Conversation[]) => (Dollars | undefined)[];
}

/** With no call, a host that defers definitions never loads one, so it is priced with all of them loaded. */
function pricings(conversations: Conversation[], all: Terms[]): { terms: Terms; loaded?: true }[] {
  const isUnused = conversations.every(({ calls, upfront }) => calls.length === 0 && upfront.tools);
  return all.map((terms) =>
    isUnused && defersTools(terms, conversations[0]?.upfront.tools?.length)
      ? { terms: termsOf({ model: terms.model, host: { ...terms.host, toolSearch: null } }, terms.at), loaded: true }
      : { terms },
  );
}

/** The forecast for one run of each conversation, and for its `runs` in a month. */
function forecaster(own: Conversation[], allTerms: Terms[], runs?: number[]): ExplainedTool['priceOf'] {
  const priced = pricings(own, allTerms);
  return (conversations) =>
    priced.map(({ terms, loaded }) => {
      const bills = conversations.map((conversation) => price({ conversation }, terms));
      if (!bills.every(isAvailable)) return undefined;
      return {
        model: terms.model.id,
        host: terms.host.id,
        loaded,
        usd: rounded(sum(bills.map(({ forecast }) => forecast.usd))),
        monthUsd: runs && rounded(sum(bills.map(({ forecast }, at) => forecast.usd * (runs[at] ?? 0)))),
      };
    });
}

/** Shorter definitions save nothing while they are deferred, so they are priced as loaded. */
function standingDollars({ model, host, loaded, deferred }: UpfrontBill): Dollars {
  const isDeferred = !!deferred && deferred.tokens < loaded.tokens;
  return { model, host, loaded: isDeferred || undefined, usd: loaded.firstTurnUsd, monthUsd: loaded.monthUsd };
}

function withAmounts(bill: Dollars, amountOf: (key: 'usd' | 'monthUsd') => number): Dollars {
  return {
    ...bill,
    usd: rounded(amountOf('usd')),
    monthUsd: bill.monthUsd === undefined ? undefined : rounded(amountOf('monthUsd')),
  };
}

/** Scenarios mostly have equal definitions. As one object, they are changed and counted once. */
function withSharedDefinitions(conversations: Conversation[]): Conversation[] {
  const upfronts = new Map<string, Upfront>();
  return conversations.map((each) => {
    const upfront = getOrAdd(upfronts, JSON.stringify(each.upfront), () => each.upfront);
    return upfront === each.upfront ? each : { ...each, upfront };
  });
}

function byDollars(a: Advised, b: Advised): number {
  const usdOf = ({ bills }: Advised): number => {
    const { usd = 0, monthUsd = usd } = bills.find((bill) => isPriced(bill.usd)) ?? {};
    return monthUsd;
  };
  return usdOf(b) - usdOf(a) || b.tokens - a.tokens;
}

function explainOne(subject: ExplainedTool, allTerms: Terms[], mostFindings?: number): [Explained, Advised[]] {
  const { driver, scenarios, syntax } = subject;
  const conversations = withSharedDefinitions(subject.conversations);
  // One change starts from what the last one left, so most states are asked for twice.
  const known = new Map<Conversation[], (Dollars | undefined)[]>();
  const priced = (all: Conversation[]): (Dollars | undefined)[] => getOrAdd(known, all, () => subject.priceOf(all));
  const billsOf = (all: Conversation[], less?: Conversation[]): Dollars[] =>
    priced(all).flatMap((bill, index) =>
      bill ? withAmounts(bill, (key) => (bill[key] ?? 0) - ((less && priced(less)[index]?.[key]) ?? 0)) : [],
    );

  const measured = measureSavings({ conversations, syntax, pairings: allTerms });
  const findings = measured.map(({ saving, before, after }) => ({ ...saving, driver, bills: billsOf(before, after) }));
  const savedBills = billsOf(conversations).map((bill, index) =>
    withAmounts(bill, (key) => sum(findings.map(({ bills, apart }) => (apart ? 0 : (bills[index]?.[key] ?? 0))))),
  );
  const saved = (lossless: boolean): number =>
    sum(measured.map(({ saving }) => (saving.lossless === lossless && !saving.apart ? saving.tokens : 0)));
  const breakdown = breakdownOf(driver, conversations, syntax);
  const totals = {
    tokens: breakdown.tokens,
    bills: billsOf(conversations),
    losslessTokens: saved(true),
    judgementTokens: saved(false),
    savedBills,
  };
  return [{ driver, scenarios, ...totals, breakdown }, findings.sort(byDollars).slice(0, mostFindings)];
}

function explanationOf(subjects: ExplainedTool[], terms: Terms[], mostFindings?: number): Explanation {
  const all = subjects.map((subject) => explainOne(subject, terms, mostFindings));
  const findings = all.flatMap(([, own]) => own).sort(byDollars);
  return { format: 1, findings, drivers: all.map(([explained]) => explained) };
}

/** Text that is in every request, with no call to it. `billsOf` prices it after any change. */
export interface StandingText extends ServerDefinitions {
  billsOf: (upfront: Upfront) => UpfrontBill[];
  /** For a skill. A change to its body saves only in the sessions that use it, and so has no price for a month. */
  bodyTokens?: number;
  /** No host sends it from the working directory, so its price is what it would cost. */
  isUnsent?: boolean;
}

export function explainStanding(texts: StandingText[], terms: Terms[], month: Month): Explanation {
  const subjects = texts.map(
    ({ server, upfront, billsOf, bodyTokens }): ExplainedTool => ({
      driver: server,
      scenarios: [],
      conversations: [{ server, upfront, task: '', calls: [] }],
      syntax: { parts: [] },
      priceOf: ([changed]) =>
        changed && bodyTokens === undefined ? billsOf(changed.upfront).map(standingDollars) : [],
    }),
  );
  const explanation = explanationOf(subjects, terms);
  const drivers = explanation.drivers.map((explained, index) => {
    const { upfront, billsOf, bodyTokens, isUnsent } = texts[index] as StandingText;
    return { ...explained, standing: { bills: billsOf(upfront), month, bodyTokens, isUnsent } };
  });
  return { ...explanation, drivers };
}

export function explainServers(servers: ServerDefinitions[], terms: Terms[], month: Month): Explanation {
  const billers = terms.filter(({ host }) => host.toolName !== null).map((each) => billerFor(each, month));
  const texts = servers.map((each) => ({
    ...each,
    billsOf: (upfront: Upfront) => billers.map((bill) => bill([{ server: each.server, upfront }])),
  }));
  return explainStanding(texts, terms, month);
}

function largestWithinLimits(cells: Cell[]): Cell[] {
  let room = BRIEF.tokens;
  const fits = ({ tokens: { total } }: Cell): boolean => total <= room && (room -= total) >= 0;
  const chosen = cells
    .toSorted((a, b) => b.tokens.total - a.tokens.total)
    .filter(fits)
    .slice(0, BRIEF.scenarios);
  return cells.filter((cell) => chosen.includes(cell));
}

/** Only a cell that passed is explained, since a saving in one that did not would not be earned. */
function subjectsOf(cells: Cell[], terms: Terms[], extent: Extent, volume?: Volume): ExplainedTool[] {
  return [...byDriver(cells.filter(({ ranked }) => ranked))].flatMap(([driver, all]): ExplainedTool[] => {
    const own = extent === 'brief' ? largestWithinLimits(all) : all;
    if (!own[0]) return [];
    const scenarios = own.map(({ scenario }) => scenario.name);
    const conversations = own.map(({ conversation }) => conversation);
    const priceOf = forecaster(
      conversations,
      own.every(isWholeConversation) ? terms : [],
      volume?.runsADay ? own.map(volume.weightOf) : undefined,
    );
    return [{ driver, scenarios, conversations, syntax: own[0].syntax, priceOf }];
  });
}

export function explainCells(cells: Cell[], terms: Terms[], extent: Extent): Explanation {
  return explanationOf(subjectsOf(cells, terms, extent), terms, extent === 'brief' ? BRIEF.findings : undefined);
}

/** The largest savings on each of the terms alone. They are measured once for all. */
export function explainByHost(cells: Cell[], all: Terms[], volume: Volume): Map<Terms, Explanation> {
  const whole = explanationOf(subjectsOf(cells, all, 'brief', volume), all);
  const narrowed = ({ host, model }: Terms): Explanation => {
    const own = (bills: Dollars[]): Dollars[] =>
      bills.filter((bill) => bill.host === host.id && bill.model === model.id);
    const ranked = whole.findings
      .map((finding) => ({ ...finding, bills: own(finding.bills) }))
      .filter(({ apart, bills }) => !apart || bills.some(({ usd }) => usd !== 0))
      .sort(byDollars);
    return {
      format: 1,
      findings: [...groupBy(ranked, ({ driver }) => driver).values()].flatMap((some) => some.slice(0, BRIEF.findings)),
      drivers: whole.drivers.map((each) => ({ ...each, bills: own(each.bills), savedBills: own(each.savedBills) })),
    };
  };
  return new Map(all.map((terms) => [terms, narrowed(terms)]));
}
