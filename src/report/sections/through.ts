/** What each bridge, proxy or prefix saves. */
import type { Analysis } from '../../analysis/analyse.js';
import type { HostSaving, Through } from '../../analysis/choose/through.js';
import type { Terms } from '../../analysis/price/terms.js';
import { counted, listedUpTo, percent, signedPercent, USUAL_RUNS, whole } from '../../base/numbers.js';
import { type Amount, type Block, type Inline, section, type Span, table } from '../document.js';
import { amountOf, countOf, perThousand } from './money.js';
import { byHost } from './views.js';

const MOST_NAMED = 4;
const METHOD =
  " runs of each task that passes both ways, in new sessions, after the host's own limits and cache. A script reads any format, and a model may not: the last column says how many more turns in each run would cancel the saving.";

/** From the dollars of one run of each task. */
type Scale = (usd: number) => Span;

function changeText(scale: Scale, savedUsd: number, addedUsd?: number): Span[] {
  if (perThousand(Math.abs(savedUsd)) === perThousand(0)) return ['saves nothing'];
  const share = addedUsd ? ` (${percent(Math.abs(savedUsd) / addedUsd)})` : '';
  return savedUsd > 0 ? ['saves ', scale(savedUsd), share] : ['costs ', scale(-savedUsd), `${share} more`];
}

function savingText(scale: Scale, { savedUsd, addedUsd, isFromHiddenText }: HostSaving): Span[] {
  return [...changeText(scale, savedUsd, addedUsd), isFromHiddenText ? ', only because the host hides text' : ''];
}

function passingText({ scenarios, lost, of }: Through): string {
  if (lost.length > 0) return `${listedUpTo(MOST_NAMED, lost)} no longer ${lost.length > 1 ? 'pass' : 'passes'}`;
  if (scenarios.length === 0) return `there is nothing to compare, since ${of} passed no task`;
  return (
    ['the task still passes', 'both tasks still pass'][scenarios.length - 1] ??
    `all ${counted(scenarios.length, 'task')} still pass`
  );
}

function sentenceOf(through: Through, { host, model }: Terms, runs: Span, scale: Scale): Block {
  const { of, name, scenarios, lost, tokens, lostImageTokens, hosts } = through;
  const pictures =
    lostImageTokens > 0
      ? ` The model no longer gets ${counted(lostImageTokens, 'token')} of pictures, which counts as saved.`
      : '';
  const change = tokens.after / tokens.before - 1;
  const share = change === 0 ? '' : ` (${signedPercent(change)})`;
  const own = hosts.find((each) => each.host === host.id && each.model === model.id);
  const dollars = own
    ? [
        ' For ',
        runs,
        ` runs${scenarios.length > 1 ? ' of each' : ''}, it `,
        ...savingText(scale, own),
        ` in ${own.host}.`,
      ]
    : [];
  const scope = lost.length > 0 ? `In ${listedUpTo(MOST_NAMED, scenarios)} alone, tokens` : 'Tokens';
  const figures = ` ${scope} go from ${whole(tokens.before)} to ${whole(tokens.after)}${share}.`;
  return {
    paragraph: [
      { strong: `${of} through ${name}: ${passingText(through)}.` },
      ...(scenarios.length > 0 ? [figures, ...dollars, pictures] : []),
    ],
  };
}

function rowOf({ label }: Through, saving: HostSaving, scale: Scale): Inline[] {
  const { host, model, addedUsd, savedFluentUsd, extraTurns } = saving;
  const turns = extraTurns === undefined ? '' : extraTurns < 0.1 ? 'under 0.1' : extraTurns.toFixed(1);
  const fluent = savedFluentUsd === undefined ? '' : changeText(scale, savedFluentUsd);
  return [label, host, model, scale(addedUsd), savingText(scale, saving), fluent, turns];
}

export function throughBlocks({ through: all, comparison }: Analysis, hosts: 'all' | 'users'): Block[] {
  const { terms: users } = comparison.lead;
  const isShown = ({ host, model }: HostSaving): boolean =>
    hosts === 'all' || (host === users.host.id && model === users.model.id);
  // These savings are not weighed by a month's mix, so a page's runs a day do not apply to them.
  const following = (amount: Amount): Span => (comparison.volume.runsADay ? amount.amount : amount);
  const runs = following(countOf(USUAL_RUNS));
  const scale: Scale = (usd) => following(amountOf(usd * USUAL_RUNS));
  const head = ['Tool', 'Host', 'Model', 'Adds without it', 'With it', 'If fluent', 'Turns that cancel it'];
  const figures = table(
    head,
    all.flatMap((each) => each.hosts.filter(isShown).map((saving) => rowOf(each, saving, scale))),
    3,
  );
  return section('As it is, and through something else', [
    ...byHost(comparison, ({ terms }) => all.map((each) => sentenceOf(each, terms, runs, scale))),
    ...figures,
    ...(figures.length > 0 ? [{ note: ['Each figure is the forecast for ', runs, METHOD] }] : []),
  ]);
}
