/** How a live agent worked, beside the replay of the same task. */
import { largest, sum } from '../../../base/lists.js';
import { excerpt } from '../../../base/text.js';
import type { Action } from '../../../recording/agent-run.js';
import { LOOKS, requestText } from '../../../recording/call.js';
import type { Style } from '../../../recording/format.js';
import type { Cell, Round } from '../../cell.js';

/** What an agent does in steps, and what it does in their place when it is fluent. */
const OF_STEPS = ['snapshot'];
const OF_FLUENT = ['find', 'batch'];
const NOT_THE_TOOLS = ['host', 'snapshotFile'];
const SHOWN_REQUEST = 400;

export interface Departure {
  /** From 1. */
  trial: number;
  /** The actions that it shared with the replay. A look at the page is none. */
  after: number;
  /** Its next action, and the replay's. Each is absent where there was no more. */
  did?: string;
  replay?: string;
  /** It was the right action, and failed. */
  failed?: true;
}

/** The path of the page that it opens. Each trial's site has its own port. */
function pageOf({ verb, request }: Action): string | undefined {
  return verb === 'goto'
    ? /https?:\/\/[^/\s"']+([^\s"'?#]*)/.exec(requestText(request))?.[1]?.replace(/\/$/, '')
    : undefined;
}

function departureOf({ trial, steadier }: Round, replay: Cell): Departure | undefined {
  const isAction = ({ verb, request }: Action): boolean => request.type !== 'read' && !LOOKS.includes(verb);
  const own = trial.agent?.live?.actions?.filter(isAction) ?? [];
  const wanted = replay.trial.calls.filter(isAction);
  const nameOf = ({ request }: Action): string =>
    request.type === 'tool' ? request.name : requestText(request).split(' ', 2).join(' ');
  // A step that calls a tool directly has no verb that a real call could be known by.
  const isSame = (a?: Action, b?: Action): boolean =>
    !!a && !!b && (a.verb === b.verb || nameOf(a) === nameOf(b)) && pageOf(a) === pageOf(b);
  const after = (own.length > wanted.length ? own : wanted).findIndex(
    (_, at) => !isSame(own[at], wanted[at]) || (own[at]?.isError && !wanted[at]?.isError),
  );
  if (after < 0) return undefined;
  const shown = (action?: Action): string | undefined =>
    action && steadier.readable(excerpt(requestText(action.request), SHOWN_REQUEST));
  const failed = isSame(own[after], wanted[after]) || undefined;
  return { trial: trial.round + 1, after, did: shown(own[after]), replay: shown(wanted[after]), failed };
}

/** Each trial is held against whichever of the two replays it followed for longer. */
export function departuresOf(rounds: Round[], replay: Cell): Departure[] {
  const replays = [replay, ...(replay.fluent?.ranked ? [replay.fluent] : [])];
  return rounds.flatMap((round) => {
    const all = round.trial.agent?.live?.actions ? replays.map((each) => departureOf(round, each)) : [];
    return all.includes(undefined) ? [] : (largest(all, (each) => each?.after ?? 0) ?? []);
  });
}

/** Either sign is enough: as many calls in a turn as the fluent replay makes, or searches and forms in place of snapshots. */
export function styleOf(rounds: Round[], { fluent, driver }: Cell): Style | undefined {
  const actions = rounds.flatMap(({ trial }) => trial.agent?.live?.actions ?? []);
  if (!fluent?.ranked || actions.length === 0) return undefined;
  const turnsWithTool = ({ trial, agent }: Round): number =>
    agent?.run.turns.filter(({ calls }) =>
      calls.some(({ call }) => !NOT_THE_TOOLS.includes(trial.calls[call]?.verb ?? '')),
    ).length ?? 0;
  const turns = sum(rounds.map(turnsWithTool));
  const halfway = (1 + fluent.trial.calls.length / fluent.turns) / 2;
  const countOf = (verbs: string[]): number => actions.filter(({ verb }) => verbs.includes(verb)).length;
  if ((halfway > 1 && turns > 0 && actions.length / turns >= halfway) || countOf(OF_FLUENT) > countOf(OF_STEPS))
    return 'fluent';
  // Such a stream does not show which calls one script made together.
  const hidesTurns = rounds.some(({ agent }) => agent?.hasOnlyTotals);
  return hidesTurns && driver.transport === 'mcp' && countOf(OF_STEPS) === 0 ? undefined : 'steps';
}
