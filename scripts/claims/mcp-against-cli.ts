/** Claims 1 to 3: what Playwright MCP costs beside playwright-cli. */

import type { Cell } from '../../src/analysis/cell.js';
import { countTokens } from '../../src/analysis/count/text.js';
import { taskTokens } from '../../src/analysis/count/trial.js';
import { imageTokens } from '../../src/analysis/price/images.js';
import { viewIn } from '../../src/capture/agents/scripted/needs.js';
import type { Model } from '../../src/spec/catalog/model.js';
import type { Content } from '../../src/wire/message.js';
import { callsOf, type Era, type Evidence } from './evidence.js';
import { fraction, inTokens, largest, middle, ratio, times, tokens } from './figures.js';
import { CLI, MCP } from './runs.js';
import { ALL, atLeast, atMost, between, LEEWAY } from './threshold.js';
import type { Check, Claim, Figure } from './verdict.js';

export const MARCH_SOURCE = 'comparisons of March 2026 (MCP 0.0.68, CLI 0.1.1)';
export const MARCH_RELEASES =
  `Then is MCP ${MCP.past.version} and CLI ${CLI.past.version}; ` +
  `now is MCP ${MCP.now.version} and CLI ${CLI.now.version}.`;

const EVERYDAY_TASKS = ['screenshot', 'login', 'checkout'];
const FOURFOLD = atLeast(4 / LEEWAY, times);

function mcpOverCli(task: string, count = (cell: Cell): number => cell.tokens.total): Check['read'] {
  return (evidence, era) =>
    ratio(count(evidence.passed('tasks', task, MCP[era])), count(evidence.passed('tasks', task, CLI[era])));
}

export const fourTimes: Claim = {
  number: 1,
  title: 'MCP costs 4 times the CLI',
  words:
    'One task takes about 4 times the tokens through Playwright MCP that it takes through playwright-cli: 114,000 against 27,000.',
  source: 'TestCollab, February 2026; widely repeated',
  method: `${MARCH_RELEASES} The totals depend on the task, so only the ratio is judged. Each ratio is MCP's tokens over the CLI's, with up-front text unless it says otherwise.`,
  parts: [
    {
      what: `The median ratio of the tasks ${EVERYDAY_TASKS.join(', ')}`,
      threshold: FOURFOLD,
      read: (evidence, era) => middle(EVERYDAY_TASKS.map((task) => mcpOverCli(task)(evidence, era))),
    },
  ],
  conditions: [
    ...EVERYDAY_TASKS.map((task) => ({ what: `The ${task} task alone`, read: mcpOverCli(task) })),
    {
      what: 'The screenshot task, without up-front text',
      read: mcpOverCli('screenshot', (cell) => taskTokens(cell.tokens)),
    },
    {
      what: 'The checkout, when the agent always looks through MCP and looks as little as it can through the CLI',
      read: (evidence: Evidence, era: Era) =>
        ratio(
          evidence.passed('always', 'checkout', MCP[era]).tokens.total,
          evidence.passed('lean', 'checkout', CLI[era]).tokens.total,
        ),
    },
    { what: 'Screenshots of three 100-row pages that the agent need not read', read: mcpOverCli('tour') },
  ].map((condition) => ({ ...condition, threshold: FOURFOLD })),
};

const PAGE_ACTIONS = ['goto', 'click'];
const FIELD_EDITS = ['fill', 'select', 'check'];
const FEW_DOZEN = 5 * 12;

function withTreeInline(verbs: string[]): Check['read'] {
  return (evidence, era) => {
    const cell = evidence.passed('tasks', 'checkout', MCP[era]);
    const calls = callsOf(cell, verbs);
    return fraction(calls.filter((call) => viewIn(call, cell.driver.syntax)).length, calls.length);
  };
}

export const treeAfterEveryAction: Claim = {
  number: 2,
  title: 'MCP sends the tree after every action',
  words:
    "After every action MCP puts the page's accessibility tree in the context, where the CLI gives a path of a few dozen tokens.",
  source: MARCH_SOURCE,
  method: `${MARCH_RELEASES} The task is the checkout. An action is a navigation or a click, and a diff of the tree counts as the tree.`,
  parts: [
    { what: "MCP's actions whose reply holds the tree", threshold: ALL, read: withTreeInline(PAGE_ACTIONS) },
    {
      what: "The most that the CLI's reply to an action spends on the snapshot",
      threshold: between(1, FEW_DOZEN, tokens),
      read: (evidence, era) =>
        largest(
          callsOf(evidence.passed('tasks', 'checkout', CLI[era]), PAGE_ACTIONS).map(({ cost }) =>
            inTokens(cost.parts.snapshot),
          ),
        ),
    },
  ],
  conditions: [
    {
      what: 'Replies of MCP that hold the tree, when editing a field is an action too',
      threshold: ALL,
      read: withTreeInline([...PAGE_ACTIONS, ...FIELD_EDITS]),
    },
    {
      what: "MCP's actions followed by the tree, when the agent always looks",
      threshold: ALL,
      read(evidence, era) {
        const cell = evidence.passed('always', 'checkout', MCP[era]);
        const { calls } = cell.trial;
        const actions = [...calls.keys()].filter((index) => PAGE_ACTIONS.includes(calls[index]?.verb ?? ''));
        const isFollowed = (index: number): boolean =>
          calls
            .slice(index, calls[index + 1]?.verb === 'snapshot' ? index + 2 : index + 1)
            .some((call) => viewIn(call, cell.driver.syntax));
        return fraction(actions.filter(isFollowed).length, actions.length);
      },
    },
    {
      what: "The CLI's whole reply to an action, at the median",
      threshold: atMost(FEW_DOZEN, tokens),
      read: (evidence, era) =>
        middle(
          callsOf(evidence.passed('tasks', 'checkout', CLI[era]), PAGE_ACTIONS).map(({ cost }) => inTokens(cost.reply)),
        ),
    },
  ],
};

type Picture = Extract<Content, { type: 'image' }>;
const TENS_OF_THOUSANDS = atLeast(20_000, tokens);

function picturesOf(evidence: Evidence, era: Era): Picture[] {
  const cells = [evidence.passed('tasks', 'screenshot', MCP[era]), evidence.passed('abilities', 'full-page', MCP[era])];
  return cells
    .flatMap((cell) => callsOf(cell, ['screenshot']))
    .flatMap(({ reply }) => reply.filter((content) => content.type === 'image'));
}

function costliest(pictures: Picture[], models: Model[]): Figure {
  return largest(
    pictures.flatMap((picture) =>
      models.map((model) => inTokens(imageTokens(picture, model), `${picture.width}×${picture.height} on ${model.id}`)),
    ),
  );
}

export const expensiveScreenshot: Claim = {
  number: 3,
  title: 'A screenshot costs tens of thousands',
  words: 'A single screenshot, returned inline, can take tens of thousands of tokens.',
  source: MARCH_SOURCE,
  method: `${MARCH_RELEASES} MCP returns the product catalogue twice, as the viewport and as the full page, and the more expensive picture counts. It is priced by the provider's published rule for images. The claim was made about coding agents, so their models decide it.`,
  parts: [
    {
      what: "On the default hosts' models",
      threshold: TENS_OF_THOUSANDS,
      read: (evidence, era) =>
        costliest(
          picturesOf(evidence, era),
          evidence
            .run('tasks')
            .catalog.pairings([], [])
            .map(({ model }) => model),
        ),
    },
  ],
  conditions: [
    {
      what: 'On the model in the catalog that counts the most tokens for it',
      threshold: TENS_OF_THOUSANDS,
      read: (evidence, era) => costliest(picturesOf(evidence, era), evidence.run('tasks').catalog.models),
    },
    {
      what: 'When a host hands the model its base64 as text',
      threshold: TENS_OF_THOUSANDS,
      read: (evidence, era) =>
        largest(
          picturesOf(evidence, era).map(({ data, width, height }) => inTokens(countTokens(data), `${width}×${height}`)),
        ),
    },
  ],
};
