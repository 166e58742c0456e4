/** A run's report, for someone who has one minute: the answer first, and the details folded after it. */

import type { Analysis } from '../analysis/analyse.js';
import type { Cell } from '../analysis/cell.js';
import type { MeasuredRun } from '../analysis/measure.js';
import { groupBy } from '../base/lists.js';
import { listed, whole } from '../base/numbers.js';
import { contentionDigest } from './contention.js';
import { type Block, details, type Inline, list, section } from './document.js';
import type { Controls } from './render/html.js';
import { agentBlocks, agentDigest } from './sections/agent-report.js';
import { billBlocks } from './sections/bills.js';
import { callBlocks } from './sections/calls.js';
import { tokenFindings } from './sections/findings.js';
import { type FirstScreen, firstScreen } from './sections/first-screen.js';
import { methodBlocks } from './sections/method.js';
import { releaseChanges, releaseDiffs } from './sections/releases.js';
import { capabilityBlocks, releaseBlocks, resultBlocks, statusText, sweepBlocks } from './sections/results.js';
import { largestSavingBlocks } from './sections/savings.js';
import { scopeOf } from './sections/scope.js';
import { liveLead } from './sections/agent-trials.js';
import { sessionLead } from './sections/sessions.js';
import { throughBlocks } from './sections/through.js';
import { tuningBlocks } from './sections/tuning.js';
import { controlsOf } from './sections/views.js';

/** A folder of sessions can have hundreds. */
const MOST_REMARKS = 20;
/** More remarks than this are folded. */
const MOST_OPEN_REMARKS = 5;

function partialNotice({ partial, missingShards }: MeasuredRun): Block[] {
  const cause =
    missingShards.length > 0
      ? `It lacks shard ${listed(missingShards)}.`
      : 'The run was cut off, and only the finished trials are here. Do not choose a tool by it.';
  return partial ? [{ paragraph: [{ strong: 'This report is partial.' }, ` ${cause}`] }] : [];
}

/** A remark that applies to several cells is shown once. */
function remarks(cells: Cell[], textsOf: (cell: Cell) => string[]): Inline[] {
  const all = cells.flatMap((cell) => textsOf(cell).map((text) => ({ text, cell })));
  return [...groupBy(all, ({ text }) => text)].map(([text, entries]) => {
    const byLabel = [...groupBy(entries, ({ cell }) => cell.driver.label)];
    const who = byLabel.map(
      ([label, own]) =>
        `${label} in ${own.length > 4 ? `${own.length} ${own[0]?.cell.agent && !own[0].cell.agent.run.live ? 'sessions' : 'tasks'}` : listed(own.map(({ cell }) => cell.scenario.name))}`,
    );
    // What is said of a whole import is stored with its first session.
    return text.startsWith('This import ') ? text : [{ strong: `${who.join('; ')}:` }, ` ${text}`];
  });
}

function reasonOf(cell: Cell): string[] {
  const { reason } = cell.trial;
  return reason ? [cell.status === 'not-measured' ? reason : `${statusText(cell)}: ${reason}`] : [];
}

function warningTexts({ warnings }: Cell): string[] {
  return warnings.map(({ message }) => message);
}

function firstScreenOf(analysis: Analysis): FirstScreen {
  const { subject, cells } = analysis;
  const plain = (title: string, opening: Block[]): FirstScreen => ({ title, opening, more: [], brief: [] });
  if (subject === 'tools') return firstScreen(analysis);
  if (analysis.releases) {
    const chart = releaseBlocks(analysis.comparison.eligible);
    const words = [{ note: scopeOf(analysis) }, ...releaseChanges(analysis.releases), ...chart];
    return plain(`What changed in ${analysis.releases.tool}?`, words);
  }
  if (subject === 'tuning') return plain('Which settings are cheapest?', tuningBlocks(analysis));
  if (subject === 'agents') return plain('What real agents spent', [...liveLead(analysis), ...sessionLead(analysis)]);
  const timed =
    cells.length > 0 ? [{ paragraph: 'This run has only a reference driver, which has times and no tokens.' }] : [];
  return plain('toolmeter report', [...timed, ...resultBlocks(cells)]);
}

function remarkSection(heading: string, entries: Inline[]): Block[] {
  return entries.length > MOST_OPEN_REMARKS
    ? details(`${heading} (${whole(entries.length)})`, list(entries))
    : section(heading, list(entries));
}

export interface Report extends Pick<FirstScreen, 'title' | 'opening'> {
  top: Block[];
  controls?: Controls;
  body: Block[];
  /** A page shows the calls side by side in their place. */
  calls: Block[];
  method: Block[];
}

export function reportOf(analysis: Analysis): Report {
  const { cells, groups, comparison, summary } = analysis;
  const { main, capabilities, sweep } = groups;
  const { title, opening, more } = firstScreenOf(analysis);
  const opensWithSavings = comparison.hasAnswer && comparison.isOneTool;
  const folded = [
    ...details('Where the tokens are, and what would save them', opensWithSavings ? [] : largestSavingBlocks(analysis)),
    ...details('Tokens and time, task by task', [...tokenFindings(comparison), ...resultBlocks(main)]),
    ...details('Dollars, task by task', billBlocks(analysis)),
    ...(analysis.releases ? releaseDiffs(analysis.releases) : details('Cost by release', releaseBlocks(main))),
    ...details('Cost by page size', sweepBlocks(sweep)),
    ...details('Capabilities', capabilityBlocks(capabilities)),
  ];
  const body: Block[] = [
    ...throughBlocks(analysis, 'all'),
    ...more,
    ...agentBlocks(analysis),
    ...remarkSection(
      analysis.header.kind === 'import' ? 'What did not finish' : 'What did not pass',
      remarks(cells, reasonOf),
    ),
    ...remarkSection('Warnings', [...remarks(cells, warningTexts), ...summary.notes]),
    { heading: 'Details', level: 2 },
    ...folded,
  ];
  return {
    title,
    top: [{ heading: title, level: 1 }, ...partialNotice(analysis)],
    opening,
    controls: controlsOf(comparison),
    body,
    calls: details('Call by call', callBlocks(main)),
    method: details('Versions and method', methodBlocks(analysis)),
  };
}

/** What the terminal shows at the end of a run. */
export function digestBlocks(analysis: Analysis): Block[] {
  if (analysis.crowd) return contentionDigest(analysis.crowd);
  const { cells, groups, summary } = analysis;
  const { main, capabilities, sweep } = groups;
  const { opening, brief } = firstScreenOf(analysis);
  const failed = cells.filter(({ status }) => status === 'failed');
  const all = [
    ...remarks(failed, reasonOf),
    ...remarks(cells, warningTexts),
    ...summary.notes,
    ...remarks(
      cells.filter((cell) => !failed.includes(cell)),
      reasonOf,
    ),
  ];
  const hidden = all.splice(MOST_REMARKS).length;
  return [
    ...partialNotice(analysis),
    ...opening,
    ...agentDigest(analysis),
    ...throughBlocks(analysis, 'users'),
    ...brief,
    ...(main.length > 0 ? [] : [...sweepBlocks(sweep), ...capabilityBlocks(capabilities)]),
    ...list(hidden > 0 ? [...all, `The report has ${whole(hidden)} more of these.`] : all),
  ];
}
