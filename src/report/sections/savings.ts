/** Where a tool's tokens are, and what would remove them. */
import type { Advised, Dollars, Explained, Explanation } from '../../analysis/explain/explanation.js';
import type { Share } from '../../analysis/explain/shares.js';
import { sum } from '../../base/lists.js';
import { counted, isPriced, listed, listedUpTo, percent, whole } from '../../base/numbers.js';
import { excerpt } from '../../base/text.js';
import { type Block, type Inline, list, type Span, table } from '../document.js';
import { perThousand } from './money.js';
import { costText, monthText } from './ranking.js';

const LONGEST_NAME = 60;
const LONGEST_SUBJECT = 200;
const MOST_SCENARIOS = 4;
const MOST_OPENED = 3;
/** Markdown and HTML would drop plain spaces. */
const INDENT = '\u00a0\u00a0\u00a0';

/** How far a table opens the tree: the least share of all tokens that gets a row, and the most rows under one node. */
export const DETAIL = { short: { least: 0.03, children: 3, depth: 3 }, long: { least: 0.015, children: 8, depth: 9 } };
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

export function breakdownTable({ breakdown, tokens }: Explained, detail: Detail): Block[] {
  const otherwise = table(['Where the tokens are', 'Tokens', 'Share'], shareRows(breakdown, tokens, detail), 1);
  return tokens > 0 ? [{ tree: breakdown, otherwise }] : [];
}

function hostName({ host, model }: Pick<Dollars, 'host' | 'model'>, all: Pick<Dollars, 'host' | 'model'>[]): string {
  return all.some((other) => other.host === host && other.model !== model) ? `${host} with ${model}` : host;
}

function runsOf(explained?: Explained): string {
  return explained?.scenarios.length === 1 ? 'runs' : 'runs of each task';
}

function findingSpans({ selector }: Advised): Span[] {
  return selector ? [' To find it: ', { code: excerpt(selector, LONGEST_SUBJECT) }] : [];
}

function dollarsText(bills: Dollars[], amountText = perThousand): string {
  const priced = bills.filter(({ usd }) => isPriced(usd));
  return listed(priced.map((bill) => `${amountText(bill.usd)} in ${hostName(bill, bills)}`));
}

/** A shorter reply can cost more, where the host did not show the long one at all. */
function savedText(usd: number): string {
  return usd < 0 ? `costs ${perThousand(-usd)} more` : `saves ${perThousand(usd)}`;
}

export function savingEntry(finding: Advised, explained?: Explained): Inline {
  const { subject, advice, tokens, apart } = finding;
  const bills = explained?.standing ? [] : finding.bills;
  const share = explained?.tokens && !apart ? ` (${percent(tokens / explained.tokens)})` : '';
  const usd = bills.some((bill) => bill.usd < 0)
    ? dollarsText(bills, savedText)
    : dollarsText(bills).replace(/^./, 'saves $&');
  return [
    { strong: `${counted(tokens, 'token')}${share}:` },
    ` ${excerpt(subject, LONGEST_SUBJECT)}. ${advice}${usd && ` For 1,000 ${runsOf(explained)}, it ${usd}.`}`,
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

export function scopeText({ driver, scenarios, tokens, bills }: Explained): string {
  const names = listedUpTo(MOST_SCENARIOS, scenarios);
  const where =
    scenarios.length === 1
      ? `in ${names}`
      : `over ${counted(scenarios.length, 'task')} (${names}), with the up-front text counted in each`;
  const usd = dollarsText(bills);
  const runs = scenarios.length > 1 ? 'runs of each' : 'runs';
  const deferring = [...new Set(bills.filter(({ loaded }) => loaded).map(({ host }) => host))];
  const caveat =
    deferring.length > 0
      ? ` That is with every definition loaded. In ${listed(deferring)}, a session loads only the tools that it searches for, and so pays and saves less.`
      : '';
  return `${driver} uses ${counted(tokens, 'token')} ${where}.${usd && ` With the host's own prompt, the forecast for 1,000 ${runs} is ${usd}.${caveat}`}`;
}

/** In cents for a month or for 1,000 runs, so that the rows that are shown add up to the total that is shown. */
function centsOf(bills: Dollars[], { host, model }: Dollars): number {
  const { usd = 0, monthUsd = usd * 1000 } = bills.find((bill) => bill.host === host && bill.model === model) ?? {};
  return Math.round(monthUsd * 100);
}

function centsText(cents: number): string {
  return `${cents < 0 ? '−' : ''}$${(Math.abs(cents) / 100).toLocaleString('en-US', { minimumFractionDigits: 2 })}`;
}

function rankingTable(explained: Explained, ranked: Advised[]): Block[] {
  const { tokens, losslessTokens, judgementTokens, savedBills } = explained;
  const columns = savedBills.filter(({ usd }) => isPriced(usd));
  const parts = ranked.map((each, index) => ({
    words: [`${index + 1}. ${each.kind}`, each.owner, each.lossless ? 'lossless' : 'judgement'],
    amounts: [each.tokens, ...columns.map((column) => centsOf(each.bills, column))],
  }));
  const totalsOf = (): number[] =>
    [0, ...columns].map((_, at) => sum(parts.map(({ amounts }) => amounts[at] as number)));
  const shown = totalsOf();
  const all = [losslessTokens + judgementTokens, ...columns.map((column) => centsOf(savedBills, column))];
  const rest = all.map((amount, at) => amount - (shown[at] as number));
  if (rest[0]) parts.push({ words: ['Smaller changes', '', ''], amounts: rest });
  const total = {
    words: [`In all (${percent((all[0] as number) / tokens)} of the tokens)`, '', ''],
    amounts: totalsOf(),
  };
  return table(
    [
      'Change',
      'Owner',
      'Kind',
      'Tokens',
      ...columns.map((bill) => `Saves in ${hostName(bill, columns)}${bill.loaded ? ', if loaded' : ''}`),
    ],
    [...parts, total].map(({ words, amounts: [saved = 0, ...cents] }) => [
      ...words,
      whole(saved),
      ...cents.map(centsText),
    ]),
    3,
  );
}

const OWNERS = { tool: "For the tool's maker", page: "For the page's owner" };

export function savingBlocks(explained: Explained, all: Advised[]): Block[] {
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
    ? `Dollars are for ${explained.standing ? 'a month' : `1,000 ${runsOf(explained)}`}. `
    : '';
  const note = `${period}After a lossless change, the model is told the same as before. After one that needs judgement, check that your tasks still pass.`;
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
export const MORE_FINDINGS: Block = {
  note: [`${METHOD} For all the findings, run `, { code: 'toolmeter explain' }, " on the run's folder."],
};

export function largestSavingBlocks({ drivers, findings }: Explanation): Block[] {
  const blocks = drivers.flatMap((explained): Block[] => [
    { heading: explained.driver, level: 3 },
    { paragraph: scopeText(explained) },
    ...breakdownTable(explained, DETAIL.short),
    ...savingBlocks(explained, findings),
  ]);
  return blocks.length > 0 ? [...blocks, MORE_FINDINGS] : [];
}
