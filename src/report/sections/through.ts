/** What each bridge, proxy or prefix saves. */
import type { HostSaving, Through } from '../../analysis/choose/through.js';
import { counted, listed, listedUpTo, percent, signedPercent, whole } from '../../base/numbers.js';
import { type Block, section, table } from '../document.js';
import { perThousand } from './money.js';

const MOST_NAMED = 4;
const METHOD =
  "Each figure is the forecast for 1,000 runs of each task that passes both ways, in new sessions, after the host's own limits and cache. A script reads any format, and a model may not: the last column says how many more turns in each run would cancel the saving.";

function changeText(savedUsd: number, addedUsd?: number): string {
  if (perThousand(Math.abs(savedUsd)) === perThousand(0)) return 'saves nothing';
  const share = addedUsd ? ` (${percent(Math.abs(savedUsd) / addedUsd)})` : '';
  return savedUsd > 0 ? `saves ${perThousand(savedUsd)}${share}` : `costs ${perThousand(-savedUsd)}${share} more`;
}

function savingText({ savedUsd, addedUsd, isFromHiddenText }: HostSaving): string {
  return changeText(savedUsd, addedUsd) + (isFromHiddenText ? ', only because the host hides text' : '');
}

function passingText({ scenarios, lost, of }: Through): string {
  if (lost.length > 0) return `${listedUpTo(MOST_NAMED, lost)} no longer ${lost.length > 1 ? 'pass' : 'passes'}`;
  if (scenarios.length === 0) return `there is nothing to compare, since ${of} passed no task`;
  return (
    ['the task still passes', 'both tasks still pass'][scenarios.length - 1] ??
    `all ${counted(scenarios.length, 'task')} still pass`
  );
}

function sentenceOf(through: Through, ownHosts: number): Block {
  const { of, name, scenarios, lost, tokens, lostImageTokens, hosts } = through;
  const pictures =
    lostImageTokens > 0
      ? ` The model no longer gets ${counted(lostImageTokens, 'token')} of pictures, which counts as saved.`
      : '';
  const change = tokens.after / tokens.before - 1;
  const share = change === 0 ? '' : ` (${signedPercent(change)})`;
  const dollars = hosts.slice(0, ownHosts).map((each) => `${savingText(each)} in ${each.host}`);
  const scope = lost.length > 0 ? `In ${listedUpTo(MOST_NAMED, scenarios)} alone, tokens` : 'Tokens';
  const figures = ` ${scope} go from ${whole(tokens.before)} to ${whole(tokens.after)}${share}.${dollars.length > 0 ? ` For 1,000 runs${scenarios.length > 1 ? ' of each' : ''}, it ${listed(dollars)}.` : ''}`;
  return {
    paragraph: [
      { strong: `${of} through ${name}: ${passingText(through)}.` },
      scenarios.length > 0 ? figures + pictures : '',
    ],
  };
}

function rowOf({ label }: Through, saving: HostSaving): string[] {
  const { host, model, addedUsd, savedFluentUsd, extraTurns } = saving;
  const turns = extraTurns === undefined ? '' : extraTurns < 0.1 ? 'under 0.1' : extraTurns.toFixed(1);
  const fluent = savedFluentUsd === undefined ? '' : changeText(savedFluentUsd);
  return [label, host, model, perThousand(addedUsd), savingText(saving), fluent, turns];
}

/** The run's own hosts come first in each list. */
export function throughBlocks(all: Through[], ownHosts: number): Block[] {
  const head = ['Tool', 'Host', 'Model', 'Adds without it', 'With it', 'If fluent', 'Turns that cancel it'];
  const figures = table(
    head,
    all.flatMap((each) => each.hosts.map((saving) => rowOf(each, saving))),
    3,
  );
  return section('As it is, and through something else', [
    ...all.map((each) => sentenceOf(each, ownHosts)),
    ...figures,
    ...(figures.length > 0 ? [{ note: METHOD }] : []),
  ]);
}
