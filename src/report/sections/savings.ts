/** Where a tool's tokens are, and what would remove them. */
import type { Analysis } from '../../analysis/analyse.js';
import type { Advised, Dollars, Explained, Explanation } from '../../analysis/explain/explanation.js';
import type { Share } from '../../analysis/explain/shares.js';
import { sum } from '../../base/lists.js';
import { counted, isPriced, listed, listedUpTo, percent, USUAL_RUNS, whole } from '../../base/numbers.js';
import { excerpt } from '../../base/text.js';
import { type Amount, type Block, type Inline, list, type Span, table } from '../document.js';
import { amountOf, runsOf } from './money.js';
import { costText, monthText } from './ranking.js';
import { byHost } from './views.js';

const LONGEST_NAME = 60;
const LONGEST_SUBJECT = 200;
const MOST_SCENARIOS = 4;
const MOST_OPENED = 3;
/** Markdown and HTML would drop plain spaces. */
const INDENT = '\u00a0\u00a0\u00a0';

/** How far a table opens the tree: the least share of all tokens that gets a row, and the most rows under one node. */
const DETAIL = { short: { least: 0.03, children: 3, depth: 3 }, long: { least: 0.015, children: 8, depth: 9 } };
type Detail = (typeof DETAIL)['short'];

function shareRows({ children = [] }: Share, total: number, detail: Detail, depth = 0): Inline[][] {
  const inside = children.filter(({ apart }) => !apart);
  const shown =
    depth === 0
      ? inside
      : inside.slice(
          0,
          Math.min(detail.children, inside.findIndex(({ tokens }) => tokens < total * detail.least) >>> 0),
        );
  if (shown.length === 0 || depth >= detail.depth) return [];
  const hidden = inside.slice(shown.length);
  const rest = hidden.length > 1 ? [{ name: 'the rest', tokens: sum(hidden.map(({ tokens }) => tokens)) }] : hidden;
  const row = ({ name, tokens, apart }: Share): Inline[] => [
    INDENT.repeat(depth) + excerpt(name, LONGEST_NAME),
    whole(tokens),
    apart ? 'on some hosts' : percent(tokens / total),
  ];
  const inner = (share: Share, index: number): Inline[][] =>
    index < MOST_OPENED ? shareRows(share, total, detail, depth + 1) : [];
  return [
    ...shown.flatMap((share, index) => [row(share), ...inner(share, index)]),
    ...[...rest, ...children.filter(({ apart }) => apart)].map(row),
  ];
}

function breakdownTable({ breakdown, tokens }: Explained, detail: Detail): Block[] {
  const otherwise = table(['Where the tokens are', 'Tokens', 'Share'], shareRows(breakdown, tokens, detail), 1);
  return tokens > 0 ? [{ tree: breakdown, otherwise }] : [];
}

function hostName({ host, model }: Pick<Dollars, 'host' | 'model'>, all: Pick<Dollars, 'host' | 'model'>[]): string {
  return all.some((other) => other.host === host && other.model !== model) ? `${host} with ${model}` : host;
}

/** What the dollars of a saving are for. */
function periodOf({ standing, bills, scenarios }: Explained): Span[] {
  if (standing) return ['a month'];
  return bills[0]?.monthUsd === undefined ? runsOf(scenarios.length) : ['a month, with each run in a new session'];
}

function volumeUsd({ usd, monthUsd = usd * USUAL_RUNS }: Dollars): number {
  return monthUsd;
}

function findingSpans({ selector }: Advised): Span[] {
  return selector ? [' To find it: ', { code: excerpt(selector, LONGEST_SUBJECT) }] : [];
}

/** `wordsOf` gives the words before and after an amount. */
function dollarSpans(bills: Dollars[], wordsOf: (usd: number) => [string, string] = () => ['', '']): Span[] {
  const priced = bills.filter(({ usd }) => isPriced(usd));
  return priced.flatMap((bill, at) => {
    const [before, after] = wordsOf(bill.usd);
    const joint = at === 0 ? '' : at < priced.length - 1 ? ', ' : ' and ';
    return [joint + before, amountOf(Math.abs(volumeUsd(bill))), `${after} in ${hostName(bill, bills)}`];
  });
}

export function savingEntry(finding: Advised, explained?: Explained): Inline {
  const { subject, advice, tokens, apart } = finding;
  const bills = explained?.standing ? [] : finding.bills;
  const share = explained?.tokens && !apart ? ` (${percent(tokens / explained.tokens)})` : '';
  // A shorter reply can cost more, where the host did not show the long one at all.
  const isMixed = bills.some((bill) => bill.usd < 0);
  const usd = isMixed
    ? dollarSpans(bills, (each) => (each < 0 ? ['costs ', ' more'] : ['saves ', '']))
    : dollarSpans(bills);
  const period = explained ? periodOf(explained) : runsOf(Infinity);
  return [
    { strong: `${counted(tokens, 'token')}${share}:` },
    ` ${excerpt(subject, LONGEST_SUBJECT)}. ${advice}`,
    ...(usd.length > 0 ? [' For ', ...period, `, it ${isMixed ? '' : 'saves '}`, ...usd, '.'] : []),
    ...findingSpans(finding),
  ];
}

function standingBlocks(
  { driver, tokens }: Explained,
  { bills, month, bodyTokens, isUnsent }: NonNullable<Explained['standing']>,
): Block[] {
  const entries = bills.map((bill) => {
    const { loaded, deferred } = bill;
    const host = hostName(bill, bills);
    if (loaded.tokens === 0) return `${host} does not send it.`;
    if (isUnsent) return `${host} does not send it from here. If it did, it would take ${costText(loaded)}.`;
    if (!deferred || deferred.tokens >= loaded.tokens) return `In ${host}, it takes ${costText(loaded)}.`;
    return `In ${host}, which defers definitions, it takes ${costText(deferred)}. With every definition loaded, it would take ${costText(loaded)}.`;
  });
  const body =
    bodyTokens === undefined
      ? ''
      : ` Of those, its body has ${whole(bodyTokens)}, which are paid for only from the turn in which it is used.`;
  return [
    {
      paragraph: `${driver} ${bodyTokens === undefined && !isUnsent ? `uses ${counted(tokens, 'token')} before any call` : `has ${counted(tokens, 'token')}`}.${body}`,
    },
    ...list(entries),
    { paragraph: monthText(month) },
  ];
}

function scopeText(explained: Explained): Span[] {
  const { driver, scenarios, tokens, bills } = explained;
  const names = listedUpTo(MOST_SCENARIOS, scenarios);
  const where =
    scenarios.length === 1
      ? `in ${names}`
      : `over ${counted(scenarios.length, 'task')} (${names}), with the up-front text counted in each`;
  const usd = dollarSpans(bills);
  const deferring = [...new Set(bills.filter(({ loaded }) => loaded).map(({ host }) => host))];
  const caveat =
    deferring.length > 0
      ? ` That is with every definition loaded. In ${listed(deferring)}, a session loads only the tools that it searches for, and so pays and saves less.`
      : '';
  const forecast = [
    " With the host's own prompt, the forecast for ",
    ...periodOf(explained),
    ' is ',
    ...usd,
    `.${caveat}`,
  ];
  return [`${driver} uses ${counted(tokens, 'token')} ${where}.`, ...(usd.length > 0 ? forecast : [])];
}

/** `cents` are rounded so that the rows that are shown add up to the total that is shown. */
function centsAmount(cents: number, usd: number): Amount {
  const amount = `${cents < 0 ? '−' : ''}$${(Math.abs(cents) / 100).toLocaleString('en-US', { minimumFractionDigits: 2 })}`;
  return { amount, value: usd, as: 'cents' };
}

function rankingTable(explained: Explained, ranked: Advised[]): Block[] {
  const { tokens, losslessTokens, judgementTokens, savedBills } = explained;
  const columns = savedBills.filter(({ usd }) => isPriced(usd));
  const usdIn = (bills: Dollars[]): number[] =>
    columns.map(({ host, model }) =>
      sum(bills.filter((bill) => bill.host === host && bill.model === model).map(volumeUsd)),
    );
  const parts = ranked.map((each, index) => ({
    words: [`${index + 1}. ${each.kind}`, each.owner, each.lossless ? 'lossless' : 'judgement'],
    saved: each.tokens,
    usd: usdIn(each.bills),
  }));
  const total = {
    words: [`In all (${percent((losslessTokens + judgementTokens) / tokens)} of the tokens)`, '', ''],
    saved: losslessTokens + judgementTokens,
    usd: usdIn(savedBills),
  };
  const rest = {
    words: ['Smaller changes', '', ''],
    saved: total.saved - sum(parts.map(({ saved }) => saved)),
    usd: total.usd.map((all, at) => all - sum(parts.map(({ usd }) => usd[at] ?? 0))),
  };
  if (rest.saved) parts.push(rest);
  const centsOf = (row: typeof total, at: number): number =>
    row === total ? sum(parts.map((part) => centsOf(part, at))) : Math.round((row.usd[at] ?? 0) * 100);
  return table(
    [
      'Change',
      'Owner',
      'Kind',
      'Tokens',
      ...columns.map((bill) => `Saves in ${hostName(bill, columns)}${bill.loaded ? ', if loaded' : ''}`),
    ],
    [...parts, total].map((row) => [
      ...row.words,
      whole(row.saved),
      ...row.usd.map((usd, at) => centsAmount(centsOf(row, at), usd)),
    ]),
    3,
  );
}

const OWNERS = { tool: "For the tool's maker", page: "For the page's owner" };

function savingBlocks(explained: Explained, all: Advised[]): Block[] {
  const own = all.filter((finding) => finding.driver === explained.driver);
  if (own.length === 0) return [{ paragraph: 'toolmeter found nothing here that would clearly save tokens.' }];
  const ranked = own.filter(({ apart }) => !apart);
  const entries = ranked.map((finding, index) => ({
    owner: finding.owner,
    entry: [
      { strong: `No. ${index + 1}:` },
      ` ${excerpt(finding.subject, LONGEST_SUBJECT)}. ${finding.advice}`,
      ...findingSpans(finding),
    ],
  }));
  const titled = (title: string, some: Inline[]): Block[] =>
    some.length > 0 ? [{ paragraph: { strong: title } }, ...list(some)] : [];
  const period = explained.savedBills.some(({ usd }) => isPriced(usd))
    ? ['Dollars are for ', ...periodOf(explained), '. ']
    : [];
  const note = [
    ...period,
    'After a lossless change, the model is told the same as before. After one that needs judgement, check that your tasks still pass.',
  ];
  return [
    ...(ranked.length > 0 ? [...rankingTable(explained, ranked), { note }] : []),
    ...Object.entries(OWNERS).flatMap(([owner, title]) =>
      titled(
        explained.standing ? 'What to change' : title,
        entries.filter((each) => each.owner === owner).map(({ entry }) => entry),
      ),
    ),
    ...titled(
      'For some hosts only, and so in no total',
      own.filter(({ apart }) => apart).map((each) => savingEntry(each, explained)),
    ),
  ];
}

const METHOD =
  'Each saving was measured by making the change to the recorded text and counting again, after the changes before it, so the savings add up. A host may defer a definition or drop a key itself, and then the saving is worth little there.';

export function explanationBlocks({ drivers, findings }: Explanation): Block[] {
  return [
    ...drivers.flatMap((explained) => [
      ...(explained.standing ? standingBlocks(explained, explained.standing) : [{ paragraph: scopeText(explained) }]),
      ...breakdownTable(explained, DETAIL.long),
      ...savingBlocks(explained, findings),
    ]),
    ...(findings.length > 0 ? [{ paragraph: METHOD }] : []),
  ];
}

/** A report has only the largest findings. */
const MORE_FINDINGS: Block = {
  note: [`${METHOD} For all the findings, run `, { code: 'toolmeter explain' }, " on the run's folder."],
};

export function largestSavingBlocks({ savings, comparison }: Analysis): Block[] {
  const { drivers = [] } = savings.get(comparison.lead.terms) ?? {};
  const blocks = drivers.flatMap((explained, at): Block[] => {
    return [
      ...(comparison.isOneTool ? [] : [{ heading: explained.driver, level: 3 } as const]),
      // The report has the whole bill already.
      { paragraph: scopeText({ ...explained, bills: [] }) },
      ...breakdownTable(explained, DETAIL.short),
      ...byHost(comparison, ({ terms }) => {
        const { drivers: all, findings } = savings.get(terms) as Explanation;
        return savingBlocks(all[at] as Explained, findings);
      }),
    ];
  });
  return blocks.length > 0 ? [...blocks, MORE_FINDINGS] : [];
}
