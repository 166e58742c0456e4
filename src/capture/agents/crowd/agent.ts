/** Several agents that use one tool at the same time, in one set-up. */

import { Failure, withPlace } from '../../../base/errors.js';
import type { Crowd } from '../../../recording/crowd.js';
import type { Trial } from '../../../recording/format.js';
import type { CrowdSetup } from '../../../spec/driver/contention.js';
import type { Target } from '../../../spec/target.js';
import { BrowserWatch } from '../../../system/browser-watch.js';
import { OWNER_VARIABLE } from '../../../system/lock/owner.js';
import { memoryMiB } from '../../../system/processes.js';
import { freePort } from '../../../system/servers.js';
import { timed } from '../../clock.js';
import { connect } from '../../connection/connect.js';
import type { Session } from '../../session.js';
import { cookiesSent, SIGN_IN } from '../../sites/crowd.js';
import type { Site } from '../../sites/server.js';
import type { Agent, TrialContext } from '../../trial-context.js';
import { judgeTask } from './judge.js';
import { CrowdMember, type PendingTask } from './member.js';

/** Waits for all, even when one throws, so that none starts a process after the clean-up. */
async function together(crowd: CrowdMember[], act: (agent: CrowdMember) => Promise<void>): Promise<void> {
  const acts = crowd.map(act);
  await Promise.allSettled(acts);
  await Promise.all(acts);
}

async function playRound(crowd: CrowdMember[], { lock }: CrowdSetup): Promise<void> {
  if (lock) return together(crowd, (agent) => agent.takeTurn());
  // A model thinks between its calls, and meanwhile the others act. So all navigate, and only then all look.
  await together(crowd, (agent) => agent.navigate());
  await together(crowd, (agent) => agent.look());
}

/** Real agents seldom call in the same instant. Navigations that do not collide raise no error, and still do harm. */
async function playStaggered(crowd: CrowdMember[], { lock }: CrowdSetup): Promise<void> {
  for (const agent of crowd) await (lock ? agent.takeTurn() : agent.navigate());
  if (!lock) await together(crowd, (agent) => agent.look());
}

export class CrowdAgent implements Agent {
  private readonly crowd: CrowdMember[] = [];
  private readonly tasks: PendingTask[] = [];
  private readonly measured: Pick<Crowd, 'elapsedMs' | 'memoryMiB'> = { elapsedMs: 0 };

  constructor(
    private readonly setup: CrowdSetup,
    private readonly site: Required<Site>,
    private readonly agents: number,
    private readonly rounds: number,
  ) {}

  async act(context: TrialContext): Promise<void> {
    const { crowd, setup, tasks, measured } = this;
    // A new browser may belong to another agent, so one watch covers all the sessions.
    const browsers = new BrowserWatch(context.sandbox);
    // The agents arrive one after another, so that no race decides whose cookie a shared browser keeps.
    while (crowd.length < this.agents) await this.arrive(context, browsers);
    tasks.push(...crowd.map((agent) => agent.begin('order-0')));
    await playStaggered(crowd, setup);
    for (let round = 1; round <= this.rounds; round++) {
      tasks.push(...crowd.map((agent) => agent.begin(`order-${round}`)));
      measured.elapsedMs += (await timed(() => playRound(crowd, setup))).ms;
      browsers.expectAlive();
      measured.memoryMiB = Math.max(memoryMiB(context.sandbox.processes()) ?? 0, measured.memoryMiB ?? 0) || undefined;
    }
  }

  evidence({ status, reason }: Trial, { sandbox }: TrialContext): Partial<Trial> {
    const withoutPaths = (text: string | undefined): string | undefined => text?.replaceAll(sandbox.root, '…');
    const finished = status === 'passed' ? this.tasks : [];
    const names = this.crowd.map(({ name }) => name);
    const tasks = finished.map((task, index) => {
      const verdict = judgeTask(task, names, this.site.log, this.setup.driver.syntax);
      return { ...verdict, error: withoutPaths(verdict.error), staggered: index < this.agents };
    });
    const crowd = { ...emptyCrowd(this.setup, this.agents), ...this.measured, tasks };
    return { reason: withoutPaths(reason), calls: finished.flatMap(({ calls }) => calls), crowd };
  }

  /** The first agent starts whatever is shared. */
  private async connectTool(agent: string, context: TrialContext): Promise<Session> {
    const { shares } = this.setup;
    const [first] = context.sessions;
    if (first && shares === 'connection') return first;
    if (first && shares === 'server')
      return context.open(first.compiled, { ...first.compiled.target, program: undefined } as Target);
    const compiled = await context.compile([], { agent, port: await freePort() });
    return context.open(compiled, compiled.target);
  }

  private async arrive(context: TrialContext, browsers: BrowserWatch): Promise<void> {
    const { setup, site } = this;
    const index = this.crowd.length;
    const name = `agent-${index + 1}`;
    const tool = await this.connectTool(name, context).catch((error: unknown) => {
      throw index === 0 ? error : withPlace(`the tool did not start for ${name}`, error);
    });
    const lock = setup.lock
      ? await connect({ transport: 'cli', env: { [OWNER_VARIABLE]: name }, skills: [] }, context)
      : undefined;
    const agent = new CrowdMember(name, index, new URL(site.base).origin, tool, lock);
    browsers.expectAlive();
    const [error] = (await agent.signIn()).errors;
    if (agent.startsBrowser) browsers.forget('ended');
    if (setup.keepsBrowser) browsers.follow();
    // The first agent is alone, so its failure is not contention. A later agent's failure shows again in its tasks.
    if (index === 0 && (error || cookiesSent(site.log, name, SIGN_IN).length === 0))
      throw new Failure(`one agent alone could not open its page: ${error ?? 'the server received no request.'}`);
    this.crowd.push(agent);
  }
}

export function emptyCrowd({ name, description, lock = false }: CrowdSetup, agents: number): Crowd {
  return { setup: name, description, lock, agents, tasks: [], elapsedMs: 0 };
}
