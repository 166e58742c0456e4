/** The settings that tuning tried, and those to use. */
import { stringify } from 'yaml';
import type { Analysis } from '../../analysis/analyse.js';
import type { SettingCost, Tried } from '../../analysis/choose/tuning.js';
import { textIn } from '../../base/json.js';
import { dollars, isPriced, listed, listedUpTo, percent, signedPercent, whole } from '../../base/numbers.js';
import { shellWord } from '../../base/shell-words.js';
import { type Block, type Inline, list, table } from '../document.js';

const MOST_LOST = 6;

function nameOf({ tuning }: Tried): string {
  return tuning.names.join(' + ');
}

function changeText(change: number): string {
  return Math.abs(change) >= 0.0005 ? ` (${signedPercent(change)})` : '';
}

function figures({ forecasts, tokens }: SettingCost): string[] {
  return [
    ...forecasts.map(({ amount, change }) =>
      isPriced(amount) ? dollars(amount, 'rough') + changeText(change) : 'no forecast',
    ),
    whole(tokens.amount) + changeText(tokens.change),
  ];
}

function savingText({ forecasts, tokens }: SettingCost): string {
  const inDollars = forecasts
    .filter(({ change }) => isPriced(change))
    .map(({ change, terms }) => `${percent(Math.min(change, 0))} in ${terms.host.id}`);
  return inDollars.length > 0
    ? `lowers what the tool adds by ${listed(inDollars)}`
    : `saves ${percent(tokens.change)} of the tokens`;
}

function lossOf({ tuning: { loses = [] }, lostTools }: Tried): string {
  const tools = `the ${lostTools.length > 1 ? 'tools' : 'tool'} ${listedUpTo(MOST_LOST, lostTools)}`;
  return [...loses, ...(lostTools.length > 0 ? [tools] : [])].join('; ');
}

function settingBlocks(best: Tried, label: string): Block[] {
  const loss = lossOf(best) ? ` It takes away ${lossOf(best)}.` : ' The driver does not say what it takes away.';
  const { specifier, settings } = best.tuning;
  const flags = [settings.extraArgs ?? []].flat().map((word) => shellWord(textIn(word)));
  const file = { name: `${label.replace(/[@#]/g, '-')}-tuned`, extends: specifier, ...settings };
  return [
    {
      paragraph: [
        ...(best.isWorthIt ? [] : [{ strong: 'Keep the defaults: no saving here is worth having.' }, ' ']),
        { strong: `The cheapest that still passes is ${nameOf(best)}:` },
        ` it ${savingText(best)}.`,
        loss,
        ...(flags.length > 0
          ? [
              best.isWorthIt ? ' Start the tool with ' : ' To try it all the same, start the tool with ',
              { code: flags.join(' ') },
              '.',
            ]
          : []),
        ' To measure it, save this as tuned.yaml, and pass --driver tuned.yaml.',
      ],
    },
    { listing: stringify(file).trimEnd(), language: 'yaml' },
  ];
}

function policyText(tried: Tried): Inline {
  const effect = tried.failure ? `did not pass (${tried.failure})` : tried.saves ? savingText(tried) : 'saves nothing';
  return [
    { strong: "The agent's policy is no setting of the tool." },
    ` With --observe ${tried.observe}, the agent searches the page before it takes a whole snapshot, which ${effect}. That is a best case, since a script knows what to search for.`,
  ];
}

export function tuningBlocks({ tuning, terms }: Analysis): Block[] {
  return tuning.flatMap(({ label, volume, defaults, tried, best }): Block[] => {
    const period = volume.runsADay ? 'a month' : '1,000 runs';
    const settings = tried.filter(({ observe }) => !observe);
    const rows = settings.map((each) =>
      each.failure
        ? [`${nameOf(each)} (not kept: ${each.failure})`, ...terms.map(() => ''), '']
        : [nameOf(each), ...figures(each)],
    );
    const none =
      settings.length > 0
        ? 'No setting both passed and lowered the forecast on every host.'
        : 'The driver lists no setting of the tool.';
    return [
      { heading: `Tuning ${label}`, level: 2 },
      ...(best ? settingBlocks(best, label) : [{ paragraph: none }]),
      ...table(
        ['Setting', ...terms.map((each) => `Adds in ${period}, ${each.name}`), 'Tokens'],
        [['default', ...figures(defaults)], ...rows],
        1,
      ),
      ...list(
        settings
          .filter((each) => each.tuning.names.length === 1 && lossOf(each))
          .map((each) => `${nameOf(each)} takes away ${lossOf(each)}.`),
      ),
      ...tried.filter(({ observe }) => observe).map((each) => ({ paragraph: policyText(each) })),
    ];
  });
}
