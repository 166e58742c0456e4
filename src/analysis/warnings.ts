import { requestText } from '../recording/call.js';
import { byDriver } from '../recording/groups.js';
import { warnIf, type Warning } from '../recording/warning.js';
import { textOf } from '../wire/message.js';
import type { Cell } from './cell.js';
import { instabilityText } from './count/stability.js';
import { agentWarnings } from './price/agents/round.js';

export function warningsOf(cell: Cell): Warning[] {
  const { trial, instability, bills, rounds, pageDifference, conversation, errorReply, fluent } = cell;
  const pauses = (trial.status === 'passed' ? trial.calls : []).flatMap(({ step, pauseMs }) =>
    pauseMs ? [`${pauseMs} ms at step ${step + 1}`] : [],
  );
  const binary = rounds
    .flatMap((round) => round.trial.calls)
    .flatMap(({ reply }) => reply)
    .flatMap((content) => (content.type === 'binary' ? [content.mimeType] : []));
  const all = [
    // A real agent's trials are expected to differ.
    ...warnIf(
      instability && !trial.agent,
      'unstable',
      `Unstable: ${instability && instabilityText(instability)}. Look for text that changes from run to run.`,
    ),
    ...warnIf(
      pageDifference,
      'different-pages',
      `Not ranked, because its trials met very different pages: ${pageDifference}. If the steps change the site, reset it with "before".`,
    ),
    ...warnIf(
      errorReply,
      'error-reply',
      `The reply at step ${(errorReply?.step ?? 0) + 1} reads as an error (“${errorReply?.text}”), so this is no cost of the task. If the reply is right, give the step a "shows".`,
    ),
    ...warnIf(
      fluent && !fluent.ranked,
      'fluent-failed',
      `It did not pass in the fluent style, so its steps are used for that too: ${fluent?.trial.reason}`,
    ),
    ...warnIf(
      pauses.length,
      'late-content',
      `The agent waited for late content (${pauses.join(', ')}). Pauses are not in the latency.`,
    ),
    ...warnIf(
      binary.length,
      'binary-content',
      `Replies held ${[...new Set(binary)].join(', ')}, which has no price in tokens and is not counted.`,
    ),
    ...Object.entries(conversation.inShells ?? {}).map(([host, { failure }]) => ({
      code: 'host-shell',
      message: failure
        ? `It fails with the variables that ${host} sets in its shell: ${failure}`
        : `It prints otherwise with the variables that ${host} sets in its shell. That host's bill is for what it printed there.`,
    })),
    ...rounds.flatMap((round) => round.trial.notes ?? []),
    ...rounds.flatMap(({ agent }) => (agent ? agentWarnings(agent) : [])),
    ...rounds.flatMap(({ trial: other }) =>
      warnIf(
        other.agent && other !== trial && other.reason,
        'trial-not-passed',
        `Trial ${other.round + 1} did not pass (${other.reason})`,
      ),
    ),
    ...bills.flatMap(({ warnings }) => warnings),
  ];
  return [...new Map(all.map((warning) => [warning.message, warning])).values()];
}

function sameBytes(first: Cell, second: Cell | undefined): boolean {
  if (second?.scenario !== first.scenario || !first.ranked || !second.ranked) return false;
  if (Math.abs(first.tokens.total - second.tokens.total) > 2 || first.tokens.images !== second.tokens.images)
    return false;
  const bytes = ({ trial: { upfront, calls }, steadier }: Cell): string =>
    steadier.readable(
      [
        JSON.stringify(upfront),
        ...calls.flatMap(({ request, reply, structured }) => [requestText(request), textOf(reply), structured]),
      ].join('\n'),
    );
  return bytes(first) === bytes(second);
}

/** Configurations that are meant to differ, and gave the model the same bytes throughout. */
export function ineffectiveSettings(cells: Cell[]): string[] {
  const drivers = [...byDriver(cells.filter(({ status, agent }) => status !== 'unsupported' && !agent))];
  return drivers.flatMap(([label, own], index) => {
    const twin = drivers
      .slice(0, index)
      .find(([, other]) => other.length === own.length && own.every((cell, at) => sameBytes(cell, other[at])));
    return twin
      ? [`${label} gave the model the same bytes as ${twin[0]}: if their settings differ, that changed nothing here.`]
      : [];
  });
}
