/** What a report opens with: what was measured, the answer, one table and one chart. */
import type { Analysis } from '../../analysis/analyse.js';
import type { Cell } from '../../analysis/cell.js';
import type { Choice } from '../../analysis/choose/choose.js';
import type { Answer, Comparison } from '../../analysis/choose/comparison.js';
import type { Volume } from '../../analysis/choose/volume.js';
import type { Explanation } from '../../analysis/explain/explanation.js';
import { groupBy } from '../../base/lists.js';
import { counted, listed, percent } from '../../base/numbers.js';
import { byDriver, byScenario } from '../../recording/groups.js';
import { type Block, section } from '../document.js';
import type { Controls } from '../render/html.js';
import { answerBlocks } from './answer.js';
import { placeName } from './host-group.js';
import { timingCaution } from './machine.js';
import { breakdownTable, DETAIL, MORE_FINDINGS, savingBlocks } from './savings.js';
import { scopeOf, titleOf } from './scope.js';
import { costChart, hostTable, standingsTable } from './standings.js';
import { sessionBlocks } from './working-session.js';

export interface FirstScreen {
  title: string;
  words: Block[];
  /** A page has `controls` in their place. */
  figures: Block[];
  controls?: Controls;
  /** The table of hosts, which `controls` also has. */
  more: Block[];
}

function hostBlocks(choices: Choice[], volume: Volume): Block[] {
  return section('Host by host', hostTable(choices, volume));
}

function controlsFor({ comparison, summary }: Analysis, before: Block[], caution: Block[]): Controls {
  const { monthly, cells, isOneTool } = comparison;
  const { choices, volume } = monthly;
  const views = choices.map((choice) => {
    const own = [choice];
    // The answer for the run's own hosts is just above.
    const answer = isOneTool || choice.isOwn ? [] : answerBlocks(own, volume);
    return {
      host: choice.terms.host.id,
      model: choice.terms.model.id,
      blocks: [
        ...answer,
        ...standingsTable(own, volume),
        ...costChart(own, volume),
        ...sessionBlocks(summary, own, volume),
      ],
    };
  });
  const which = byScenario(cells).size === 1 ? '' : volume.isMix ? ', of all tasks together' : ', of each task';
  const after = isOneTool ? [] : [...caution, ...hostBlocks(choices, volume)];
  return {
    before,
    views,
    after,
    runsLabel: volume.session ? 'Sessions a day' : `Runs a day${which}`,
    runsADay: volume.runsADay ?? 0,
  };
}

function oneToolWords({ drivers: [explained] }: Explanation, cells: Cell[]): Block[] {
  const [largest] = explained?.breakdown.children ?? [];
  if (!explained || !largest) return [];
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
  const scope = isPart ? ` in ${counted(scenarios.length, 'large task')} of the run` : '';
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

function comparisonWords({ choices, volume }: Answer): Block[] {
  const own = choices.filter(({ isOwn }) => isOwn);
  const isNew = ({ verdict, tool }: Choice): boolean => verdict === 'use' && !own.some((each) => each.tool === tool);
  const elsewhere = [...groupBy(choices.filter(isNew), ({ tool }) => tool ?? '')].map(([tool, some]) => {
    // A host whose models all agree is named once.
    const isWhole = ({ terms }: Choice): boolean =>
      choices.every((each) => each.terms.host.id !== terms.host.id || some.includes(each));
    const places = new Set(some.map((each) => placeName(each, isWhole(each) ? [] : choices)));
    return `In ${listed([...places])}, use ${tool}.`;
  });
  const note = `The answer differs in some other hosts. ${elsewhere.join(' ')}`;
  return [...answerBlocks(own, volume), ...(elsewhere.length > 0 ? [{ note }] : [])];
}

function savingWords(explanation: Explanation, cells: Cell[]): Block[] {
  const { drivers, findings } = explanation;
  if (drivers.length === 0)
    return [
      {
        paragraph: [
          'These tasks are too large to explain here. Run ',
          { code: 'toolmeter explain' },
          " on the run's folder.",
        ],
      },
    ];
  return [
    ...oneToolWords(explanation, cells),
    ...drivers.flatMap((each) => [...breakdownTable(each, DETAIL.short), ...savingBlocks(each, findings)]),
    ...(findings.length > 0 ? [MORE_FINDINGS] : []),
  ];
}

export function firstScreen(analysis: Analysis): FirstScreen {
  const { comparison, savings } = analysis;
  const { cells, choices, volume, isOneTool } = comparison;
  const title = titleOf(cells);
  const scope = { note: scopeOf(analysis) };
  if (!comparison.hasResults) return { title, words: [scope, withoutAnswer(comparison)], figures: [], more: [] };

  const own = choices.filter(({ isOwn }) => isOwn);
  const caution = timingCaution(cells, analysis);
  const wordsFor = (answer: Answer): Block[] => [
    scope,
    ...(isOneTool ? savingWords(savings, cells) : comparisonWords(answer)),
  ];
  return {
    title,
    words: wordsFor(comparison),
    figures: [
      ...standingsTable(own, volume),
      ...(isOneTool ? [] : [...costChart(own, volume), ...caution]),
      ...sessionBlocks(analysis.summary, own, volume),
    ],
    controls: controlsFor(analysis, wordsFor(comparison.monthly), caution),
    more: isOneTool ? [] : hostBlocks(choices, volume),
  };
}
