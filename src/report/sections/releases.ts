/** What changed from each release of a tool to the next. */
import type { ReleaseCause, Releases, ReleaseStep } from '../../analysis/choose/releases.js';
import { sum } from '../../base/lists.js';
import { counted, dollars, isPriced, listed, listedUpTo, signed, signedPercent, whole } from '../../base/numbers.js';
import { excerpt } from '../../base/text.js';
import { INSTRUCTIONS, type Part, PART_NAMES } from '../../recording/call.js';
import { type Block, details, table } from '../document.js';

const MOST_CAUSES = 6;
const MOST_NAMED = 3;

function shareText({ before, after }: ReleaseStep['tokens']): string {
  return before > 0 && after !== before ? ` (${signedPercent(after / before - 1)})` : '';
}

function causeName({ part, subjects, fate }: ReleaseCause): string {
  const names = listedUpTo(
    MOST_NAMED,
    subjects.map((each) => excerpt(each, 40)),
  );
  if (subjects[0] === INSTRUCTIONS) return 'The instructions';
  if (fate) return subjects.length > 1 ? `The tools ${names} were ${fate}` : `The tool ${names} was ${fate}`;
  if (part === 'upfront') return `The ${subjects.length > 1 ? 'definitions' : 'definition'} of ${names}`;
  return `The ${part === 'request' ? 'requests' : `${PART_NAMES[part as Part] ?? part} in the replies`} of ${names}`;
}

function causeTable({ causes, tokens }: ReleaseStep): Block[] {
  const shown = causes.slice(0, MOST_CAUSES);
  const rest = tokens.after - tokens.before - sum(shown.map((cause) => cause.tokens));
  const rows = shown.map((cause) => [causeName(cause), signed(cause.tokens)]);
  return table(['Cause', 'Tokens'], rest === 0 ? rows : [...rows, ['All other changes', signed(rest)]], 1);
}

function sentenceOf({ from, to, scenarios, broken, repaired, tokens, hosts }: ReleaseStep): Block {
  const change = tokens.after - tokens.before;
  const size =
    change === 0
      ? 'as many tokens'
      : `${counted(Math.abs(change), `${change > 0 ? 'more' : 'fewer'} token`)}${shareText(tokens)}`;
  const amounts = hosts
    .filter(({ before, after }) => isPriced(before + after))
    .map(
      (each) =>
        `from ${dollars(1000 * each.before)} to ${dollars(1000 * each.after)}${shareText(each)} in ${each.host} with ${each.model}`,
    );
  const figures = ` Tokens go from ${whole(tokens.before)} to ${whole(tokens.after)} in ${listedUpTo(MOST_NAMED, scenarios)}.${amounts.length > 0 ? ` What it adds goes ${listed(amounts)}.` : ''}`;
  return {
    paragraph: [
      { strong: `From ${from} to ${to}: ${scenarios.length > 0 ? size : 'no task can be compared'}.` },
      broken.length > 0 ? ` It no longer passes ${listedUpTo(MOST_NAMED, broken)}.` : '',
      repaired.length > 0 ? ` It now passes ${listedUpTo(MOST_NAMED, repaired)}.` : '',
      scenarios.length > 0 ? figures : '',
    ],
  };
}

export function releaseChanges({ steps }: Releases): Block[] {
  return [
    ...steps.flatMap((step) => [sentenceOf(step), ...causeTable(step)]),
    {
      note: 'Tokens are for one run of each task that both releases passed, with the up-front text counted in each. Dollars are forecasts for 1,000 such runs.',
    },
  ];
}

export function releaseDiffs({ steps }: Releases): Block[] {
  const blocks = steps.flatMap(({ to, causes }) =>
    causes
      .slice(0, MOST_CAUSES)
      .filter(({ diff }) => diff.length > 0)
      .flatMap((cause): Block[] => [
        { paragraph: `${to}: ${causeName(cause)}` },
        { listing: cause.diff.join('\n'), language: 'diff' },
      ]),
  );
  return details('The text that changed', blocks);
}
