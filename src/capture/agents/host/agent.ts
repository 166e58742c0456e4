/** The user's own host, which uses one tool until it ends or reaches a limit. */
import { createInterface } from 'node:readline';
import { Failure } from '../../../base/errors.js';
import { exactJsonIn } from '../../../base/exact-json.js';
import { counted, dollars, listed } from '../../../base/numbers.js';
import { excerpt } from '../../../base/text.js';
import { type Call, requestText } from '../../../recording/call.js';
import type { Trial } from '../../../recording/format.js';
import { warnIf } from '../../../recording/warning.js';
import { OutputTail } from '../../../system/servers.js';
import { textOf } from '../../../wire/message.js';
import { contextOf } from '../../../wire/usage.js';
import { type Dialect, dialectOf } from '../../recognise/dialect.js';
import type { Agent, TrialContext } from '../../trial-context.js';
import { OUT_OF_MONEY, ProviderError, TOO_LONG } from '../model/provider.js';
import { actionsOf, openToolbox, type Toolbox, withSite } from '../model/toolbox.js';
import { Relay } from './relay.js';
import { type Limits, offerTool, serverNameOf, startUsersHost, type UsersHost } from './start.js';
import type { HostStream, StreamState } from './stream.js';

/** A host that has been silent for this long, or for half its time, is waiting for its provider. */
const SILENCE_SECONDS = 60;
const BUSY = /rate.?limit\w*|too many requests|overloaded\w*|"?status(Code)?"?[=:] ?(429|5\d\d)/i;
const NO_ACCESS =
  /\b40[1-4]\b|log ?in|logged in|sign(ed)? ?in|authenticat|unauthori[sz]ed|api.key|credit balance|(usage|session|weekly) limit|hit your limit/i;

export interface HostSettings {
  host: UsersHost;
  allowed: string[];
  limits: Limits;
  newStream(server: string, dialect: Dialect): HostStream;
  spentUsd(state: StreamState): number;
}

export class HostAgent implements Agent {
  private stream: HostStream | undefined;
  private toolbox: Toolbox | undefined;
  private relay: Relay | undefined;
  private readonly stop = new AbortController();
  private lastLineAt = performance.now();
  private wasStopped = false;
  /** opencode tells of a retry only in its log. */
  private loggedRetry: string | undefined;
  private program: string | undefined;

  constructor(
    private readonly settings: HostSettings,
    private readonly task: string,
    private readonly flags: string[],
  ) {}

  async act(context: TrialContext): Promise<void> {
    const { host, allowed, limits } = this.settings;
    const { driver, site } = context.setup;
    const { toolbox, session } = await openToolbox(context, this.flags, allowed);
    const relay = new Relay(toolbox, context.sandbox);
    const stream = this.settings.newStream(serverNameOf(driver.name), dialectOf(driver.name, driver.settings));
    Object.assign(this, { toolbox, relay, stream });
    const tool = offerTool(session, relay, host);
    this.program = tool.program;
    const child = startUsersHost(
      host,
      tool,
      `${withSite(this.task, site)}\n\nUse ${tool.phrase} for this.`,
      limits,
      context.sandbox,
    );
    const errors = new OutputTail();
    errors.follow(child.stderr);
    createInterface({ input: child.stderr }).on(
      'line',
      (line) => (this.loggedRetry = BUSY.exec(line)?.[0] ?? this.loggedRetry),
    );
    const lines = createInterface({ input: child.stdout });
    lines.on('line', (line) => this.read(line, stream));
    const ended = new AbortController();
    const signal = AbortSignal.any([context.signal, this.stop.signal]);
    const end = (): void => void (this.wasStopped = child.kill('SIGKILL'));
    signal.addEventListener('abort', () => endGroup(child.pid, end), { once: true, signal: ended.signal });
    if (signal.aborted) endGroup(child.pid, end);
    const timer = setTimeout(() => this.stop.abort(this.lateness(stream.state)), limits.seconds * 1000);
    void relay
      .serve(AbortSignal.any([signal, ended.signal]))
      .catch((error: unknown) => ended.signal.aborted || this.stop.abort(error));
    const { exitCode, signal: killedBy, code } = await child;
    ended.abort();
    clearTimeout(timer);
    signal.throwIfAborted();

    const { failure, unfinished, turns } = stream.state;
    const how = code ?? killedBy ?? `exit code ${exitCode}`;
    if (failure || exitCode !== 0 || turns.length === 0)
      throw this.faultOf(
        failure ??
          `it ended with ${how}${turns.length > 0 ? '' : ' and no answer'}.${await errors.sentence('It said')}`,
        stream.state,
      );
    if (tool.server && !relay.isListed) throw new ProviderError("it never asked for the server's tools.", true);
    if (unfinished) throw new ProviderError(`it stopped by itself, and ${unfinished}.`, false);
  }

  evidence({ upfront, status }: Trial): Partial<Trial> {
    const { stream, flags, relay } = this;
    if (!stream) return { flags };
    const { id, version, ownSettings } = this.settings.host;
    const { agent, calls } = stream.finish();
    const live = {
      endpoint: `${id} ${version}`.trim(),
      answer: stream.state.answer,
      inHost: true,
      actions: actionsOf(relay?.calls ?? []),
    };
    const notes = [
      ...agent.notes,
      ...warnIf(
        ownSettings.length,
        'own-settings',
        `These parts of your own set-up were not kept out: ${listed(ownSettings)}.`,
      ),
      ...warnIf(
        this.wasStopped,
        'host-stopped',
        'toolmeter stopped the host, so a request that was on its way is not in the bill.',
      ),
    ];
    const doubt = this.doubtOn(status, calls);
    const verdict = doubt && ({ status: 'not-measured', reason: `not measured: ${doubt}` } as const);
    return { flags, upfront: this.toolbox?.upfront ?? upfront, calls, agent: { ...agent, live, notes }, ...verdict };
  }

  /** Why this outcome says nothing about the tool, if it does not. */
  private doubtOn(status: Trial['status'], calls: Call[]): string | undefined {
    const { program, relay, settings } = this;
    if (status === 'passed' && !relay?.answeredAt) return 'the agent did the task without the tool.';
    const { denial } = settings.host.launch;
    const isDenied = ({ request, reply }: Call): boolean =>
      request.type === 'shell' &&
      !!program &&
      request.command.includes(program) &&
      !!denial &&
      textOf(reply).includes(denial);
    const denied = status === 'failed' ? calls.find(isDenied) : undefined;
    return denied && `the host did not allow ${excerpt(requestText(denied.request), 200)}, and the task then failed.`;
  }

  private read(line: string, stream: HostStream): void {
    const { host, limits } = this.settings;
    const { state } = stream;
    const turnsBefore = state.turns.length;
    stream.add(exactJsonIn(line));
    if (state.turns.length > turnsBefore) this.lastLineAt = performance.now();
    if (host.launch.limits === 'own') return;
    const reached = (limit: string): void => this.stop.abort(new Failure(`it reached the limit of ${limit}.`));
    if (host.launch.limits !== 'calls' && this.settings.spentUsd(state) >= limits.usd) reached(dollars(limits.usd));
    if (!state.unfinished) return;
    if (host.launch.limits === 'calls') {
      if (Math.max(state.turns.filter(({ results }) => results).length, this.relay?.calls.length ?? 0) > limits.turns)
        reached(counted(limits.turns, 'call'));
    } else if (state.turns.filter(({ usage }) => contextOf(usage) > 0).length >= limits.turns)
      reached(counted(limits.turns, 'turn'));
  }

  /** Time that went to the provider says nothing about the tool. */
  private lateness({ retried = this.loggedRetry, turns }: StreamState): Error {
    const { seconds } = this.settings.limits;
    const silence = (performance.now() - Math.max(this.lastLineAt, this.relay?.answeredAt ?? 0)) / 1000;
    if (retried)
      return this.faultOf(`it spent a part of its ${seconds} s on the provider's errors: ${retried}`, { turns });
    if (turns.length === 0 || silence > Math.min(SILENCE_SECONDS, seconds / 2))
      return this.faultOf(`it got no answer from the model in the last ${Math.round(silence)} s of its ${seconds}.`, {
        turns,
      });
    return new Failure(`it reached the limit of ${seconds} s.`);
  }

  /** Only a limit, or a conversation that has grown too long, can be the tool's doing. */
  private faultOf(cause: string, { turns }: Pick<StreamState, 'turns'>): Error {
    const { limits, host } = this.settings;
    const { turns: ofTurns, usd: ofDollars } = host.launch.endings;
    if (ofTurns && cause.includes(ofTurns))
      return new Failure(`it reached the limit of ${counted(limits.turns, 'turn')}.`);
    if (ofDollars && cause.includes(ofDollars)) return new Failure(`it reached the limit of ${dollars(limits.usd)}.`);
    if (turns.length > 0 && TOO_LONG.test(cause)) return new Failure('the conversation outgrew the model.');
    return new ProviderError(excerpt(cause, 600), NO_ACCESS.test(cause) || OUT_OF_MONEY.test(cause));
  }
}

/** A host's launcher may have started the real program, which holds the pipes. The sandbox ends whatever has left the group. */
function endGroup(pid: number | undefined, endOwn: () => void): void {
  endOwn();
  try {
    if (pid) process.kill(-pid, 'SIGKILL');
  } catch {
    // The group has ended already.
  }
}
