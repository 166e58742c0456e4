/**
 * Watches the pages in a tool's browser through a connection of the harness's own. The tool gets no call from this, and
 * during its calls the watch only listens.
 */
import { readFileSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { PageNode } from '../../recording/reply/page.js';
import type { SavedState } from '../../spec/scenario/state.js';
import { watchSocketOf } from '../../system/browser-launch.js';
import { shippedPath } from '../../system/paths.js';
import type { Sandbox } from '../../system/sandbox.js';
import { DevTools, type Listeners } from './devtools.js';
import { Dialogs } from './dialogs.js';
import { Downloads } from './downloads.js';
import { Mocks } from './mocks.js';
import { type Sample, Settler } from './settle.js';
import { SignIn } from './sign-in.js';
import { type AccessibleNode, pageNodesOf } from './structure.js';
import { PageTraffic } from './traffic.js';

/** A page that is busy for longer is asked again. */
const ANSWER_MS = 5000;
const IDLE_MS = 500;
const STRUCTURE_MS = 20_000;
const PROBE = "window[Symbol.for('toolmeter.probe')]";

interface TargetInfo {
  type: string;
  url: string;
  browserContextId: string;
}

function inTime<T>(work: Promise<T>, limitMs: number): Promise<T | undefined> {
  return Promise.race([work, sleep(limitMs, undefined, { ref: false })]);
}

export class PageWatch {
  /** The first page had begun to load before the watch reached the browser. */
  wasLate = false;
  /** It has reached a browser. A driver that does not start `{{browser}}` has none. */
  isConnected = false;
  readonly downloads = new Downloads();
  readonly dialogs = new Dialogs();
  readonly mocks = new Mocks();
  readonly signIn: SignIn | undefined;
  private readonly traffic = new PageTraffic();
  readonly settler = new Settler(this.traffic, (whenIdle) => this.sample(whenIdle));
  private readonly probe = readFileSync(shippedPath('assets/page-probe.js'), 'utf8');
  /** By session: tabs, and frames that run in a process of their own. */
  private readonly targets = new Map<string, { devtools: DevTools; isTab: boolean }>();
  private readonly connections: DevTools[] = [];
  /** Each browser that starts connects to it. */
  private readonly server = createServer((socket) => void this.connect(socket));

  constructor({ browser }: Sandbox, state?: SavedState) {
    this.signIn = state && new SignIn(state);
    this.server.listen(watchSocketOf(browser));
  }

  /** A dialog stops its page, which then cannot be read and does not change. */
  get canRead(): boolean {
    return this.targets.size > 0 && ![...this.targets.keys()].some((session) => this.dialogs.isOpenIn(session));
  }

  /** For each tab. */
  async structures(): Promise<PageNode[][]> {
    const tabs = [...this.targets].filter(([, { isTab }]) => isTab && this.canRead);
    const trees = tabs.map(([session, { devtools }]) =>
      inTime(devtools.send<{ nodes: AccessibleNode[] }>('Accessibility.getFullAXTree', {}, session), STRUCTURE_MS),
    );
    return (await Promise.all(trees)).map((tree) => pageNodesOf(tree?.nodes ?? []));
  }

  close(): void {
    this.server.close();
    for (const devtools of this.connections) devtools.close();
  }

  private async connect(socket: Socket): Promise<void> {
    const prepared: Promise<unknown>[] = [];
    let isHolding = false;
    const listeners: Listeners = {
      'Target.attachedToTarget': ({ sessionId, targetInfo }: { sessionId: string; targetInfo: TargetInfo }) => {
        if (!isHolding && targetInfo.url.startsWith('http')) this.wasLate = true;
        prepared.push(this.prepare(devtools, sessionId, targetInfo));
      },
      'Target.detachedFromTarget': ({ sessionId }: { sessionId: string }) => this.targets.delete(sessionId),
      // The first document is held until its tab is watched and signed in. Disabling lets it go.
      'Fetch.requestPaused': ({ requestId }: { requestId: string }) =>
        void Promise.all(prepared)
          .then(() => devtools.send('Fetch.continueRequest', { requestId }))
          .then(() => devtools.send('Fetch.disable')),
    };
    const all = [
      listeners,
      ...[this.traffic, this.downloads, this.dialogs, this.mocks, this.signIn].map((each) => each?.listeners ?? {}),
    ];
    const devtools = new DevTools(socket, all);
    socket.on('close', () => {
      for (const [session, target] of this.targets) if (target.devtools === devtools) this.targets.delete(session);
    });
    this.connections.push(devtools);
    void devtools.send('Fetch.enable', { patterns: [{ urlPattern: 'http*', resourceType: 'Document' }] });
    await this.attach(devtools, 'page');
    [isHolding, this.isConnected] = [true, true];
  }

  /**
   * A tab's first document is held until the tab is watched. A frame's is not, so the frame itself waits until `prepare`
   * lets it run. Without that, its first request could start before the watch listens.
   */
  private attach(devtools: DevTools, type: 'page' | 'iframe', session?: string): Promise<unknown> {
    const params = { autoAttach: true, waitForDebuggerOnStart: type === 'iframe', flatten: true, filter: [{ type }] };
    return devtools.send('Target.setAutoAttach', params, session);
  }

  /** What the page's own process must answer is not awaited, because it cannot while a document is held. */
  private async prepare(devtools: DevTools, session: string, { type, browserContextId }: TargetInfo): Promise<void> {
    this.targets.set(session, { devtools, isTab: type === 'page' });
    void devtools.send(
      'Network.enable',
      { maxTotalBufferSize: 1, maxResourceBufferSize: 1, maxPostDataSize: 4096 },
      session,
    );
    void devtools.send('Page.enable', {}, session);
    void devtools.send('Page.addScriptToEvaluateOnNewDocument', { source: this.probe, runImmediately: true }, session);
    void this.attach(devtools, 'iframe', session);
    if (type === 'page') await this.signIn?.prepare(devtools, session, browserContextId);
    else void devtools.send('Runtime.runIfWaitingForDebugger', {}, session);
  }

  private async sample(whenIdle: boolean): Promise<Sample[] | undefined> {
    if (!this.canRead) return [];
    const answers = [...this.targets].map(async ([session, { devtools, isTab }]) => {
      const evaluate = (expression: string, limitMs: number): Promise<{ result: { value?: unknown } } | undefined> =>
        inTime(
          devtools.send(
            'Runtime.evaluate',
            { expression, returnByValue: true, awaitPromise: true, silent: true },
            session,
          ),
          limitMs,
        );
      // A document in which scripts are off never says that it is idle.
      if (whenIdle && isTab) await evaluate(`${PROBE}?.idle()`, IDLE_MS);
      return evaluate(`${PROBE}?.samples()`, ANSWER_MS);
    });
    const all = await Promise.all(answers);
    if (all.includes(undefined)) return undefined;
    return all.flatMap((answer) => (Array.isArray(answer?.result.value) ? (answer.result.value as Sample[]) : []));
  }
}
