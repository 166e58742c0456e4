/** What a report opens with: what was measured, one answer, one table and one chart. */
import type { Analysis } from '../../analysis/analyse.js';
import type { Cell } from '../../analysis/cell.js';
import type { Choice } from '../../analysis/choose/choose.js';
import type { Comparison } from '../../analysis/choose/comparison.js';
import type { Explained } from '../../analysis/explain/explanation.js';
import { counted, listed, percent } from '../../base/numbers.js';
import { byDriver, byScenario } from '../../recording/groups.js';
import { type Block, section } from '../document.js';
import { answerBlock } from './answer.js';
import { timingCaution } from './machine.js';
import { largestSavingBlocks } from './savings.js';
import { scopeOf, titleOf } from './scope.js';
import { snapshotBlocks } from './snapshots.js';
import { costChart, hostTable, standingsNote, standingsTable, wholeBillBlocks } from './standings.js';
import { byHost } from './views.js';
import { sessionBlocks } from './working-session.js';

const TOO_LARGE = [
  'These tasks are too large to explain here. Run ',
  { code: 'toolmeter explain' },
  " on the run's folder.",
];

export interface FirstScreen {
  title: string;
  opening: Block[];
  /** What comes next in a report's files. */
  more: Block[];
  /** The part of that which a terminal shows too. */
  brief: Block[];
}

function oneToolWords([explained]: Explained[], cells: Cell[]): Block[] {
  const [largest] = explained?.breakdown.children ?? [];
  if (!explained) return [{ paragraph: TOO_LARGE }];
  if (!largest) return [];
  const { driver, tokens, losslessTokens, judgementTokens, scenarios } = explained;
  const isPart = scenarios.length < cells.filter(({ ranked }) => ranked).length;
  const savings = [
    ...(losslessTokens > 0 ? [`lossless changes would save ${percent(losslessTokens / tokens)}`] : []),
    ...(judgementTokens > 0
      ? [
          `changes that need judgement would save ${losslessTokens > 0 ? 'a further ' : ''}${percent(judgementTokens / tokens)}`,
        ]
      : []),
  ];
  const each = scenarios.length > 1 ? ' in one run of each task' : '';
  const scope = isPart ? ` in ${counted(scenarios.length, 'large task')} of the run` : each;
  const lead = `${driver} uses ${counted(tokens, 'token')}${scope}, and ${percent(largest.tokens / tokens)} of them are its ${largest.name.toLowerCase()}.`;
  return [{ paragraph: [{ strong: lead }, savings.length > 0 ? ` Of the total, ${savings.join(', and ')}.` : ''] }];
}

function withoutAnswer({ cells, choices }: Comparison): Block {
  const differing = [...byScenario(cells.filter(({ pageDifference }) => pageDifference)).keys()];
  const [only, another] = byDriver(cells).keys();
  const failed = another ? 'No tool passed any task' : `${only} passed no task`;
  const unpassed = choices[0]?.reason === 'not-measured' ? 'Nothing could be measured' : failed;
  const cause = differing.length > 0 ? `In ${listed(differing)}, the trials met very different pages` : unpassed;
  return { paragraph: { strong: `${cause}, so there is ${another ? 'nothing to compare' : 'no cost to give'}.` } };
}

/** So that nobody takes one host's answer for that of all. */
function otherAnswers(own: Choice, { choices }: Comparison): Block[] {
  const others = choices.filter(({ verdict, tool }) => verdict === 'use' && tool !== own.tool);
  const hosts = [
    ...new Set(
      others.map(({ terms }) =>
        terms.host.id === own.terms.host.id ? `${terms.host.id} with another model` : terms.host.id,
      ),
    ),
  ];
  const what = own.tool ? 'Another tool wins' : 'There is a clear winner';
  return hosts.length > 0 ? [{ note: `${what} in ${listed(hosts)}. The report has every host.` }] : [];
}

export function firstScreen(analysis: Analysis): FirstScreen {
  const { comparison, savings, samePages, summary, header } = analysis;
  const { cells, choices, volume, isOneTool, lead } = comparison;
  const title = titleOf(cells);
  const scope = { note: scopeOf(analysis) };
  if (!comparison.hasAnswer) return { title, opening: [scope, withoutAnswer(comparison)], more: [], brief: [] };

  const answer = byHost(comparison, (choice) => [
    ...(isOneTool ? [] : [answerBlock(choice, volume)]),
    standingsTable(choice, volume, samePages),
    ...(isOneTool ? [] : costChart(choice, volume)),
    standingsNote(choice, volume, samePages),
    ...(isOneTool ? [] : otherAnswers(choice, comparison)),
  ]);
  const words = isOneTool ? oneToolWords(savings.get(lead.terms)?.drivers ?? [], cells) : [];
  const ofOneTool = isOneTool
    ? section('Where the tokens are, and what would save them', largestSavingBlocks(analysis))
    : [];
  const session = byHost(comparison, (choice) => sessionBlocks(summary, choice, volume));
  const hosts = section('Host by host', hostTable(choices, volume));
  const caution = isOneTool ? [] : timingCaution(cells, analysis);
  const isNamed = header.pricing.models.length + header.pricing.hosts.length > 0;
  return {
    title,
    opening: [scope, ...words, ...answer],
    more: [
      ...session,
      ...ofOneTool,
      ...snapshotBlocks(samePages),
      ...section(
        'The whole bill',
        byHost(comparison, (choice) => wholeBillBlocks(choice, volume)),
      ),
      ...hosts,
      ...caution,
    ],
    brief: [...session, ...ofOneTool, ...(isNamed ? hosts : []), ...caution],
  };
}
