/** One live trial: a fresh tool and browser, the model's calls, and the scenario's own checks. */
import { messageOf } from '../../../base/errors.js';
import { counted } from '../../../base/numbers.js';
import type { AgentRun } from '../../../recording/agent-run.js';
import type { Status } from '../../../recording/format.js';
import { verify } from '../../checks/verify.js';
import { type Setting, Stage } from '../../stage.js';
import { type Outcome, untried } from '../../trial.js';
import { Conversation, type Player } from './conversation.js';
import { ProviderError } from './provider.js';
import { Toolbox } from './toolbox.js';

export interface Play {
  player: Player;
  /** The host and port that answers. */
  endpoint: string;
  allowed: string[];
}

export interface LiveOutcome extends Outcome {
  /** Why the provider broke the trial off. */
  fault?: ProviderError;
}

function agentRun(
  { ledger, answer, corrections }: Conversation,
  tools: string[],
  { player, endpoint }: Play,
): AgentRun {
  return {
    host: player.host.id,
    models: ledger.models(player.model),
    turns: ledger.turns,
    tools,
    live: { endpoint, answer },
    notes:
      corrections > 0
        ? [`A trial had ${counted(corrections, 'malformed action')}, each answered with a correction.`]
        : [],
  };
}

export async function liveTrial(setting: Setting, task: string, flags: string[], play: Play): Promise<LiveOutcome> {
  const { scenario, driver, site, signal } = setting;
  site?.log?.splice(0);
  // The model writes its own options, which must not be guarded as a script's values are.
  const settings = { ...driver.settings, endOfOptions: undefined, refuses: undefined };
  const stage = new Stage({ ...setting, driver: { ...driver, settings } });
  const conversation = new Conversation(play.player);
  let toolbox: Toolbox | undefined;
  let [status, reason, fault]: [Status, string?, ProviderError?] = ['passed'];
  try {
    try {
      const session = await stage.open(flags);
      toolbox = new Toolbox(session, driver, play.allowed);
      await conversation.hold(site ? `${task}\n\nThe site is at ${site.base}` : task, toolbox, signal);
      await verify(scenario, { session, site, screenshots: toolbox.screenshots });
    } catch (error) {
      if (error instanceof ProviderError && error.kind !== 'too-long') fault = error;
      // Money was spent, so even a trial that says nothing of the model is recorded.
      status = fault || signal.aborted ? 'not-measured' : 'failed';
      const cause = signal.aborted ? 'the run was stopped.' : messageOf(error);
      reason = `${status === 'not-measured' ? 'not measured: ' : stage.session ? '' : 'the tool did not start: '}${cause}`;
    }
    const { trial } = untried(setting, status, reason);
    const { connection, connectMs = 0, calls = [] } = stage.session ?? {};
    const tools = [...(toolbox?.tools ?? [])];
    return {
      trial: {
        ...trial,
        version: connection?.version,
        flags,
        upfront: toolbox?.upfront ?? trial.upfront,
        connectMs,
        calls: calls.slice(0, tools.length),
        agent: agentRun(conversation, tools, play),
      },
      secrets: stage.secrets(),
      fault,
    };
  } finally {
    await stage.close();
  }
}
