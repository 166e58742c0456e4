/** Each scenario, call by call. */

import type { Cell } from '../../analysis/cell.js';
import { byScenario } from '../../analysis/compare.js';
import { outputSchemaTokens, replyTokens } from '../../analysis/count/trial.js';
import { PART_NAMES } from '../../analysis/explain/breakdown.js';
import { jsonIn } from '../../base/json.js';
import { sum } from '../../base/lists.js';
import { counted, whole } from '../../base/numbers.js';
import { excerpt } from '../../base/text.js';
import { type Call, PARTS, replyText, requestText } from '../../recording/call.js';
import type { CallCost } from '../../recording/meter.js';
import { type Block, type Inline, table } from '../document.js';
import { statusText } from './results.js';

/** GitHub stops rendering a very long page; report.html has every call. */
const MOST_CALLS = 100;
const MOST_OPEN_CELLS = 8;
const MOST_CELLS = 60;

export function outputSchemaText(tokens: number): string {
  return `Its output schemas take ${counted(tokens, 'more token')} in a host that shows them.`;
}

function partsText({ parts }: CallCost, call: Call): string {
  const names = {
    ...PART_NAMES,
    ...(parts.other > 0 &&
      /^\s*[[{]/.test(replyText(call)) &&
      jsonIn(replyText(call)) !== undefined && { other: 'JSON' }),
  };
  const present = PARTS.filter((part) => parts[part] > 0).sort((a, b) => parts[b] - parts[a]);
  return present.map((part) => `${names[part]} ${whole(parts[part])}`).join(', ');
}

function cellBlocks(cell: Cell): Block[] {
  const { driver, trial, costs, snapshots } = cell;
  const total = (key: 'count' | 'bytes' | 'nodes' | 'tokens'): number => sum(snapshots.map((each) => each[key]));
  const late = trial.upfront.details?.filter(({ afterCalls }) => afterCalls).length ?? 0;
  const schemas = sum([...outputSchemaTokens(trial.upfront).values()]);
  const facts = [
    cell.ranked ? `${whole(cell.tokens.upfront)} tokens up front` : statusText(cell),
    ...(trial.upfront.tools ? [counted(trial.upfront.tools.length, 'tool')] : []),
    ...(late > 0 ? [`${whole(late)} of them added after a call`] : []),
    ...(trial.flags?.length ? [`started with ${trial.flags.join(' ')}`] : []),
    ...(trial.workarounds?.length ? [`a workaround for ${trial.workarounds.join(', ')}`] : []),
    ...(total('count') > 0
      ? [
          `${counted(total('count'), 'snapshot')} read (${counted(total('bytes'), 'byte')}, ${counted(total('nodes'), 'node')}, ${counted(total('tokens'), 'token')})`,
        ]
      : []),
  ];
  const rows = costs.slice(0, MOST_CALLS).flatMap((cost, index): Inline[][] => {
    const call = trial.calls[index];
    if (!call) return [];
    const time = cell.latencies.length > 0 ? `${whole(call.ms)}${call.startup ? ' (start-up)' : ''}` : '';
    const request = { code: excerpt(cell.steadier.readable(requestText(call.request)), 90) };
    return [
      [String(call.step + 1), request, partsText(cost, call), whole(cost.request), whole(replyTokens(cost)), time],
    ];
  });
  return [
    {
      paragraph: [
        { strong: `${driver.label}:` },
        ` ${facts.join('; ')}.${schemas > 0 ? ` ${outputSchemaText(schemas)}` : ''}`,
      ],
    },
    ...table(['Step', 'Call', "The reply's parts", 'Request', 'Reply', 'ms'], rows, 3),
    ...(costs.length > MOST_CALLS
      ? [{ paragraph: `report.html has ${counted(costs.length - MOST_CALLS, 'more call')}.` }]
      : []),
  ];
}

export function callBlocks(all: Cell[]): Block[] {
  const cells = all.filter(({ driver, status }) => !driver.reference && (status === 'passed' || status === 'failed'));
  if (cells.length > MOST_CELLS) return [{ paragraph: 'report.html has the calls of every task.' }];
  return [...byScenario(cells)].flatMap(([name, own]): Block[] => {
    const task = own[0]?.scenario.task;
    const blocks = [...(task ? [{ paragraph: task }] : []), ...own.flatMap(cellBlocks)];
    return cells.length > MOST_OPEN_CELLS ? [{ folded: name, blocks }] : [{ heading: name, level: 3 }, ...blocks];
  });
}
