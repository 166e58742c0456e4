/** The first screen of an inspection: what costs the most in one host, what is dropped, and what could go. */
import { stringify as toToml } from 'smol-toml';
import { stringify as toYaml } from 'yaml';
import type { Inspection } from '../../analysis/explain/inspection.js';
import type { Dropped, RankedItem } from '../../analysis/explain/ranking.js';
import type { Unused, UnusedItem } from '../../analysis/explain/unused.js';
import type { Month } from '../../analysis/price/month.js';
import type { Terms } from '../../analysis/price/terms.js';
import type { Cost } from '../../analysis/price/upfront.js';
import { sum } from '../../base/lists.js';
import { counted, dollars, isPriced, listedUpTo, whole } from '../../base/numbers.js';
import { type Block, list, section, table } from '../document.js';

const MOST_ROWS = 15;
const MOST_NAMED = 4;
const MOST_FILES = 5;
export const MONTH_COLUMNS = ['Tokens', 'Window', 'A month'];

type Figures = Pick<Cost, 'tokens' | 'windowShare' | 'monthUsd'>;

export function windowText(share: number): string {
  return `${(share * 100).toFixed(2)}%`;
}

export function monthCells({ tokens, windowShare, monthUsd }: Figures): string[] {
  const cells = [whole(Math.abs(tokens)), windowText(Math.abs(windowShare)), dollars(Math.abs(monthUsd), 'rough')];
  return cells.map((cell) => (tokens < 0 ? `−${cell}` : cell));
}

export function costText({ tokens, windowShare, monthUsd }: Figures): string {
  const usd = isPriced(monthUsd) ? ` and ${dollars(monthUsd, 'rough')} a month` : '';
  return `${counted(tokens, 'token')} in every request, which is ${windowText(windowShare)} of the window${usd}`;
}

export function monthText({ sessions, turns, from }: Month): string {
  const size = `${counted(Math.round(sessions), 'session')} of ${counted(Math.round(turns / sessions), 'turn')}`;
  return {
    assumption: `A month is assumed to be ${size}, at list prices. For your own, set "session" in toolmeter.yaml.`,
    config: `A month is ${size}, as "session" in your config says, at list prices.`,
    transcripts: `A month is ${size}, at the rate of your transcripts, and at list prices.`,
  }[from];
}

function costRows<Item extends Figures>(items: Item[], words: (item: Item) => string[]): string[][] {
  const shown = items.length > MOST_ROWS + 1 ? items.slice(0, MOST_ROWS) : items;
  const rest = items.slice(shown.length);
  const total = (key: keyof Figures): number => sum(rest.map((item) => item[key]));
  const figures = { tokens: total('tokens'), windowShare: total('windowShare'), monthUsd: total('monthUsd') };
  return [
    ...shown.map((item) => [...words(item), ...monthCells(item)]),
    ...(rest.length > 0 ? [[`${whole(rest.length)} more; --json lists them`, '', ...monthCells(figures)]] : []),
  ];
}

function itemName({ kind, name, path }: RankedItem | UnusedItem): string {
  if (kind === 'server' || kind === 'tools') return path ? `${name} (${path})` : name;
  return kind === 'file-tree' ? name : (path ?? name);
}

function itemKind({ kind, loadedTokens, isCut }: RankedItem): string {
  if (loadedTokens) return `server, deferred; ${whole(loadedTokens)} if all loaded`;
  return kind === 'wrapper' || kind === 'file-tree' ? '' : kind + (isCut ? ', cut' : '');
}

export function rankingBlocks(
  { ranking, month, files, servers, unreadFiles = 0 }: Inspection,
  { name }: Terms,
): Block[] {
  const failed = servers.filter(({ status }) => status === 'failed').length;
  const subject = files ? 'this project takes' : servers.length > 1 ? 'these servers take' : 'this server takes';
  const gap =
    (failed > 0 ? ` That leaves out ${counted(failed, 'server')} that failed.` : '') +
    (unreadFiles > 0 ? ` It lacks ${counted(unreadFiles, 'file')} that could not be read.` : '');
  const rows = costRows(ranking.items, (item) => [itemName(item), itemKind(item)]);
  return [
    {
      paragraph: [
        { strong: `With ${name}, ${subject} ${failed + unreadFiles > 0 ? 'at least ' : ''}${costText(ranking)}.` },
        gap,
      ],
    },
    ...table(['Item', 'Kind', ...MONTH_COLUMNS], rows, 2),
    { paragraph: monthText(month) },
  ];
}

export function droppedText({ host, paths, message }: Dropped): string {
  return `${listedUpTo(MOST_NAMED, paths)}, in ${host}: ${message}`;
}

function settingBlocks({ file, data }: Unused['settings'][number]): Block[] {
  const language = file.endsWith('.toml') ? 'toml' : /\.jsonc?$/.test(file) ? 'json' : 'yaml';
  const listing = { toml: toToml, yaml: toYaml, json: (value: unknown) => JSON.stringify(value, null, 2) }[language](
    data,
  );
  return [
    { paragraph: [file.endsWith('.md') ? 'Add to the front matter of ' : 'Merge into ', { code: file }, ':'] },
    { listing: listing.trim(), language },
  ];
}

export function unusedBlocks({ sessions, turns, days, unused, saving, settings }: Unused): Block[] {
  const evidence = `${counted(sessions, 'session')} with ${counted(turns, 'turn')}, over ${counted(days, 'day')}`;
  if (unused.length === 0)
    return section('Never used', [{ paragraph: `Every server, tool and skill was used in these ${evidence}.` }]);
  const rows = costRows(unused, (item) => [
    itemName(item),
    item.tools ? counted(item.tools.length, 'tool') : item.kind,
  ]);
  const isRefilled = saving.tokens < sum(unused.map(({ tokens }) => tokens)) - unused.length;
  const refilled = isRefilled
    ? ' That is less than they take, since other skills then get their descriptions back.'
    : '';
  const manual = unused.filter(({ hasSetting }) => !hasSetting).map(itemName);
  const others = settings.slice(MOST_FILES).map(({ file }) => file);
  return section('Never used', [
    {
      paragraph: [
        `These were not used in ${evidence}. `,
        { strong: `Turning them off saves ${costText(saving)}.` },
        refilled,
      ],
    },
    ...table(['Item', 'Kind', ...MONTH_COLUMNS], rows, 2),
    ...list(unused.flatMap(({ name, tools }) => (tools ? `Unused in ${name}: ${tools.join(', ')}.` : []))),
    ...settings.slice(0, MOST_FILES).flatMap(settingBlocks),
    ...list([
      ...(others.length > 0 ? [`--json also has the lines for ${listedUpTo(MOST_NAMED, others)}.`] : []),
      ...(manual.length > 0 ? [`toolmeter knows no setting of this host for ${listedUpTo(MOST_NAMED, manual)}.`] : []),
    ]),
    {
      paragraph: 'Nothing has been changed. Keep what is new, what is seldom needed, and what others in your team use.',
    },
  ]);
}
