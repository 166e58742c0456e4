/** What the page needs to show any two cells side by side. A text or picture that repeats is there once. */

import type { Cell } from '../../analysis/cell.js';
import { isModelImage } from '../../base/image.js';
import { getOrAdd } from '../../base/lists.js';
import { whole } from '../../base/numbers.js';
import { printable } from '../../base/text.js';
import { type Call, type Part, requestText, type Upfront } from '../../recording/call.js';
import { splitParts } from '../../recording/reply/parts.js';
import { stepInWords } from '../sections/step-words.js';
import { statusText } from '../sections/results.js';

/** `text` and `picture` are indexes into the payloads. */
export type ReplyPiece = { part: Part; text: number } | { picture: number; caption: string };

export interface ExploredCall {
  step: number;
  request: string;
  cost: string;
  pieces: ReplyPiece[];
}

export interface ExploredCell {
  scenario: string;
  label: string;
  outcome: string;
  steps: string[];
  upfront: { cost: string; text: number };
  calls: ExploredCall[];
}

export interface ExplorerData {
  cells: ExploredCell[];
  payloads: string[];
}

function upfrontText({ agent, tokens, ranked }: Cell): string {
  const isUnknown = tokens.upfront === 0 && (!ranked || (agent && !agent.run.live));
  return isUnknown ? 'not known' : `${whole(tokens.upfront)} tokens`;
}

export function explorerData(all: Cell[]): ExplorerData {
  const indexes = new Map<string, number>();
  const stored = (payload: string): number => getOrAdd(indexes, payload, () => indexes.size);
  const upfronts = new Map<Upfront, number>();
  const piecesOf = (call: Call, { driver }: Cell): ReplyPiece[] =>
    call.reply.flatMap((content): ReplyPiece[] => {
      if (content.type === 'text') {
        return splitParts(content.text, call, driver.syntax.parts).map(({ part, text }) => ({
          part,
          text: stored(printable(text)),
        }));
      }
      if (content.type === 'binary')
        return [{ part: 'other', text: stored(`[${content.mimeType}, ${content.bytes} bytes]`) }];
      const caption = `A picture of ${content.width}×${content.height}`;
      if (!content.data || !isModelImage(content.mimeType))
        return [{ part: 'image', text: stored(`[${caption}, not kept]`) }];
      return [{ picture: stored(`data:${content.mimeType};base64,${content.data}`), caption }];
    });

  const cells = all
    .filter(({ driver }) => !driver.reference)
    .map((cell): ExploredCell => {
      const { upfront, calls, reason } = cell.trial;
      return {
        scenario: cell.scenario.name,
        label: cell.driver.label,
        outcome: cell.ranked ? `${whole(cell.tokens.total)} tokens` : printable(`${statusText(cell)}: ${reason}`),
        steps: cell.scenario.steps.map(stepInWords),
        upfront: {
          cost: upfrontText(cell),
          text: getOrAdd(upfronts, upfront, () =>
            stored(
              printable(
                [...(upfront.tools ?? []).map((tool) => JSON.stringify(tool)), upfront.instructions].join('\n'),
              ),
            ),
          ),
        },
        calls: cell.costs.map((cost, index) => {
          const call = calls[index] as Call;
          const time = cell.latencies.length > 0 ? `, ${whole(call.ms)} ms` : '';
          const request = printable(requestText(call.request));
          return {
            step: call.step,
            request,
            cost: `request ${whole(cost.request)}, reply ${whole(cost.reply)} tokens${time}`,
            pieces: [
              ...piecesOf(call, cell),
              ...(call.structured ? [{ part: 'structured' as const, text: stored(printable(call.structured)) }] : []),
            ],
          };
        }),
      };
    });
  return { cells, payloads: [...indexes.keys()] };
}
