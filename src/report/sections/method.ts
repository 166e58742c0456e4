import type { MeasuredRun } from '../../analysis/measure.js';
import { counted, listedUpTo, whole } from '../../base/numbers.js';
import { type Header, type Policy, REFERENCE_TOKENIZER, type ScenarioInfo } from '../../recording/format.js';
import type { Block } from '../document.js';
import { originText } from './machine.js';

const MOST_NAMED = 6;
const POLICY_TEXT: Record<Policy, string> = {
  needed: 'it looks at the page only when the next step needs something that it has not seen there',
  always: 'it looks at the page after every step that can change it',
  lean: 'it looks only when it must, with the cheapest look that the driver has. This is a best case, since a script knows what to ask for',
  fluent:
    'it searches the page where it can, fills a form in one call, and puts calls in one turn when they need nothing from each other',
};

const IMPORTED =
  "An imported run has the provider's usage, once for each message, at list prices. Nothing checked that it did its task, and it has no times. Tool definitions are in no count of reference tokens.";
const RECORDED =
  'The calls are those of a real client, recorded by the proxy. Nothing checked that they did their task.';
const LIVE =
  "In a live trial the model chose the calls, and the scenario's checks decided success outside the tool. The shortest path is one replay of the scenario's steps, billed with a cold cache; a later trial may find the provider's cache warm.";

function checksText({ scenarios }: Header): string[] {
  const outside = scenarios.filter(({ checks }) => checks.length > 0);
  const byReply = scenarios.filter((each) => !outside.includes(each) && each.checked?.length);
  const groups: [ScenarioInfo[], string][] = [
    [outside, 'toolmeter checked the outcome itself, outside the tool'],
    [byReply, "the tool's replies had to show what the steps expected, and nothing was checked outside the tool"],
    [
      scenarios.filter((each) => !outside.includes(each) && !byReply.includes(each)),
      'passing means only that no call failed',
    ],
  ];
  const which = (some: ScenarioInfo[]): string =>
    some.length === scenarios.length && some.length > 1
      ? 'every task'
      : listedUpTo(
          MOST_NAMED,
          some.map(({ name }) => name),
        );
  return groups.flatMap(([some, text]) => (some.length > 0 ? `In ${which(some)}, ${text}.` : []));
}

function replayMethod({ header, runs, cells }: MeasuredRun): string[] {
  const hasBrowser = runs.some(({ machine }) => machine.browser);
  const policy = ` Under the policy "${header.observe}", ${POLICY_TEXT[header.observe]}. It finds elements only in text that it was charged for.`;
  const turns = header.drivers.length > 1 ? ', in which the tools took turns to go first' : '';
  const rounds =
    header.rounds > 1
      ? ` There were ${whole(header.rounds)} rounds${turns}, and tokens are those of the median round.`
      : '';
  const times = `Start-up is the time to start the tool${hasBrowser ? ' and take the first step, which starts the browser' : ''}. Latency is the sum of the other calls. No model's time is in either.`;
  return [
    `A script took each task's steps, and no model was used.${hasBrowser ? policy : ''}`,
    ...checksText(header),
    `Each trial had a fresh tool${hasBrowser ? ' and browser' : ''}.${rounds}`,
    ...(cells.some(({ fluent }) => fluent)
      ? [`One more round, untimed, was in the fluent style: ${POLICY_TEXT.fluent}.`]
      : []),
    ...(header.shell
      ? [`A CLI ran with the variables that ${header.shell} sets in its shell, unless a warning says otherwise.`]
      : []),
    ...(cells.some(({ warm }) => warm)
      ? ['"One call" is the median time of a call that changes nothing, repeated after a task.']
      : []),
    ...(cells.some(({ latencies }) => latencies.length > 0) ? [times] : []),
  ];
}

export function methodBlocks(run: MeasuredRun): Block[] {
  const { header, runs, cells, catalog } = run;
  const images = cells.some(({ tokens }) => tokens.images > 0)
    ? ' An image counts by its pixels: 1.2 tokens for each 32×32 patch.'
    : '';
  const rows = header.drivers.map(({ label, version, transport, reference, tree }) => [
    label,
    version ?? cells.find(({ driver, trial }) => driver.label === label && trial.version)?.version ?? 'unknown',
    reference ? 'reference: no tokens and no rank' : transport === 'mcp' ? 'MCP server' : 'CLI',
    tree.length > 0 ? `${counted(tree.length, 'package')}, listed in the recording` : '',
  ]);
  return [
    { table: { head: ['Tool', 'Version', 'Kind', 'Resolved to'], rows, textColumns: 4 } },
    {
      list: [
        ...new Set(runs.map(originText)),
        ...(header.kind === 'replay' ? replayMethod(run) : []),
        ...(header.kind === 'record' ? [RECORDED] : []),
        ...(cells.some(({ agent }) => agent && !agent.run.live) ? [IMPORTED] : []),
        ...(cells.some(({ agent }) => agent?.run.live) ? [LIVE] : []),
        `Tokens are counted with ${REFERENCE_TOKENIZER}, the same for every model.${images} Dollars use an estimate of each model's own tokens.`,
        [
          'Prices are from ',
          { code: '@pydantic/genai-prices' },
          ` ${catalog.pricesVersion}, as they stood on the day of the run, and from catalog/prices.yaml${header.pricing.overrides ? ', with the changes in toolmeter.yaml' : ''}.`,
        ],
      ],
    },
  ];
}
