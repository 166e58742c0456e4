/** What each tool adds to the user's working session. */
import type { Choice } from '../../analysis/choose/choose.js';
import type { PerSession } from '../../analysis/choose/per-session.js';
import type { Volume } from '../../analysis/choose/volume.js';
import type { Summary } from '../../analysis/summary.js';
import { dollars, listed, listedUpTo, percent, whole } from '../../base/numbers.js';
import { type Block, type Inline, list, section } from '../document.js';
import { amountOf } from './money.js';

const HEAD = ['Tool', 'Adds to a session', 'A month', 'Tokens left behind', 'Of the window', 'Compactions added'];
const MOST_NAMED = 3;

function figuresOf(each: PerSession, { terms, leftOut }: Choice, volume: Volume): Inline[] {
  const { addedUsd, monthUsd, tokens, windowShare, compactions, missing } = each;
  const canRun = !leftOut.some(({ tool, why }) => tool === each.driver && why === 'host-cannot-run');
  if (Number.isNaN(tokens))
    return [missing[0] && canRun ? `cannot do ${listedUpTo(MOST_NAMED, missing)}` : 'cannot run', '', '', '', ''];
  return [
    dollars(addedUsd, 'rough'),
    // A page's control counts sessions only when the answer is for them.
    volume.session ? amountOf(monthUsd) : dollars(monthUsd, 'rough'),
    whole(tokens),
    percent(windowShare),
    terms.host.context.compaction ? compactions.toFixed(1) : 'not known',
  ];
}

function windowText(choice: Choice): string {
  const { window, compaction } = choice.terms.host.context;
  return `${choice.terms.host.id} has a window of ${whole(window)} tokens${compaction ? ` and compacts at ${whole(compaction.at)}` : ''}.`;
}

export function sessionBlocks({ perSession = [] }: Summary, choice: Choice, volume: Volume): Block[] {
  const entries = perSession.filter(
    ({ host, model }) => host === choice.terms.host.id && model === choice.terms.model.id,
  );
  const [first] = entries;
  if (!first) return [];
  const rows = entries.map((each) => [each.driver, ...figuresOf(each, choice, volume)]);
  const { notRun } = first;
  const work = volume.session?.tokensPerTurn ?? choice.terms.host.forecast.habits.tokensPerTurn;
  const note = [
    'The listing is paid on every turn, a skill or search once, and each reply on every later turn until the host compacts. The tokens are all that the tool adds, before any compaction.',
    windowText(choice),
    `The figures are means over sessions whose other work adds about ${whole(work)} tokens a turn, with one call a turn.`,
    ...(notRun.length > 0 ? [`They leave out ${listed(notRun)}, which this run does not have.`] : []),
  ];
  return section('In one working session', [
    { table: { head: HEAD, rows, textColumns: 1, isSummary: true } },
    { note: note.join(' ') },
    ...list(
      entries.flatMap((each) => each.warnings.map(({ message }) => `${each.driver} in ${each.host}: ${message}`)),
    ),
  ]);
}
