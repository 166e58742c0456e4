/** Each scenario, call by call. */

import type { Cell } from '../../analysis/cell.js';
import { jsonIn } from '../../base/json.js';
import { counted, whole } from '../../base/numbers.js';
import { excerpt } from '../../base/text.js';
import { type Call, PART_NAMES, PARTS, replyText } from '../../recording/call.js';
import { byScenario } from '../../recording/groups.js';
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
  const late = trial.upfront.details?.filter(({ afterCalls }) => afterCalls).length ?? 0;
  const schemas = cell.outputSchemas.tokens;
  const facts = [
    cell.ranked ? `${whole(cell.tokens.upfront)} tokens up front` : statusText(cell),
    ...(trial.upfront.tools ? [counted(trial.upfront.tools.length, 'tool')] : []),
    ...(late > 0 ? [`${whole(late)} of them added after a call`] : []),
    ...(trial.flags?.length ? [`started with ${trial.flags.join(' ')}`] : []),
    ...(trial.workarounds?.length ? [`a workaround for ${trial.workarounds.join(', ')}`] : []),
    ...(snapshots.count > 0
      ? [
          `${counted(snapshots.count, 'snapshot')} read (${counted(snapshots.bytes, 'byte')}, ${counted(snapshots.nodes, 'node')}, ${counted(snapshots.tokens, 'token')})`,
        ]
      : []),
  ];
  const rows = costs.slice(0, MOST_CALLS).flatMap((cost, index): Inline[][] => {
    const call = trial.calls[index];
    if (!call) return [];
    const time = cell.latencies.length > 0 ? `${whole(call.ms)}${call.startup ? ' (start-up)' : ''}` : '';
    const request = { code: excerpt(cell.requests[index] ?? '', 90) };
    return [[String(call.step + 1), request, partsText(cost, call), whole(cost.request), whole(cost.reply), time]];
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
