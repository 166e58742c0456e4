/** A browser's requests, sorted into those that a page waits for and those that go on for as long as it is open. */
import { excerpt } from '../../base/text.js';
import type { Listeners } from './devtools.js';

/** The longest wait for anything that may well never matter: a timer, a poll, or a body that nothing reads. */
export const HORIZON_MS = 3000;
/** A stream or socket often brings the page's first data at once. */
const FIRST_MESSAGE_MS = 1000;
/** A poll waits between its requests. The pages of a list, or a batch, follow each other at once. */
const POLL_GAP_MS = 200;

const IGNORED_TYPES = new Set(['Ping', 'Media', 'Prefetch', 'Preflight', 'Manifest', 'CSPViolationReport']);
const STREAM_TYPE = /event-stream|ndjson|jsonl|json-seq|stream\+json|^multipart\/x-mixed/;
/** Only its address tells a first long poll from a slow answer. */
const LONG_POLL = /(\b|_)((long-?)?poll(ing)?|cometd?|subscribe|stream|watch|listen|wait|sockjs|signalr)(\b|_)/i;

export interface OpenRequest {
  /** As a warning names it. */
  name: string;
  /** Its method and path, without numbers. */
  shape: string;
  /** What a poll has in common with its earlier requests: all but the counters and times in its query and body. */
  series: string;
  startedAt: number;
  /** It is not waited for after this time. */
  giveUpAt: number;
  /** It repeats an earlier request, or stays open. Its end is no sign that the page is still loading. */
  isBackground: boolean;
  session: string;
  frameId?: string;
  loaderId?: string;
  type?: string;
}

interface RequestEvent {
  requestId: string;
  loaderId: string;
  frameId?: string;
  type?: string;
  redirectResponse?: unknown;
  request: { url: string; method: string; postData?: string };
}

export class PageTraffic {
  /** When a request that the page needed was last answered, and which. */
  last: { at: number; request?: OpenRequest } = { at: 0 };
  readonly open = new Map<string, OpenRequest>();
  /** The shapes of requests that have kept a page from settling once already. */
  readonly restless = new Set<string>();
  /** By series: the latest request since the agent last acted. `at` is its start, and then its end. */
  private readonly recent = new Map<string, { id: string; exact: string; at: number }>();

  readonly listeners: Listeners = {
    'Network.requestWillBeSent': (event: RequestEvent, session) => this.start(event, session),
    'Network.responseReceived': ({ requestId, response }: { requestId: string; response: { mimeType: string } }) => {
      const request = this.open.get(requestId);
      if (request?.type !== 'Fetch' && request?.type !== 'XHR' && request?.type !== 'Other') return;
      const isStream = STREAM_TYPE.test(response.mimeType);
      request.giveUpAt = Math.min(request.giveUpAt, Date.now() + (isStream ? FIRST_MESSAGE_MS : HORIZON_MS));
      request.isBackground ||= isStream;
    },
    'Network.loadingFinished': ({ requestId }: RequestEvent) => this.end(requestId),
    'Network.loadingFailed': ({ requestId }: RequestEvent) => this.end(requestId),
    'Network.webSocketCreated': ({ requestId, url }: { requestId: string; url: string }, session) =>
      this.start({ requestId, loaderId: 'socket', type: 'WebSocket', request: { url, method: 'GET' } }, session),
    'Network.webSocketClosed': ({ requestId }: RequestEvent) => this.end(requestId),
    // A document that is gone reports the end of none of its requests.
    'Page.frameNavigated': ({ frame }: { frame: { id: string; parentId?: string; loaderId: string } }, session) => {
      const isInside = (request: OpenRequest): boolean =>
        frame.parentId ? request.frameId === frame.id : request.session === session;
      this.drop((request) => isInside(request) && request.loaderId !== frame.loaderId);
      if (!frame.parentId) this.recent.clear();
    },
    // A frame that moves to a process of its own is detached from its parent's session, perhaps after its first request.
    'Page.frameDetached': ({ frameId }: RequestEvent, session) =>
      this.drop((request) => request.frameId === frameId && request.session === session),
    'Target.detachedFromTarget': ({ sessionId }: { sessionId: string }) =>
      this.drop(({ session }) => session === sessionId),
  };

  /** After an action, a request that repeats an earlier one is the action's result, and no poll. */
  onAction(): void {
    this.recent.clear();
  }

  /** A background request is waited for only if it began by `cutoff`. */
  awaited(cutoff: number): OpenRequest[] {
    return [...this.open.values()].filter(
      ({ giveUpAt, isBackground, startedAt, shape }) =>
        Date.now() < giveUpAt && (!isBackground || startedAt <= cutoff) && !this.restless.has(shape),
    );
  }

  private start(
    { requestId, request, type = '', redirectResponse, loaderId, frameId }: RequestEvent,
    session: string,
  ): void {
    // A worker's script has no loader, and its end is reported only to the worker.
    if (redirectResponse || !loaderId || IGNORED_TYPES.has(type) || !/^(http|ws)/.test(request.url)) return;
    const now = Date.now();
    const { pathname, search } = new URL(request.url);
    const name = `${request.method} ${pathname}`;
    const exact = search + (request.postData ?? '');
    const series = name + exact.replace(/[\w.-]+/g, (word) => (/\d/.test(word) ? '0' : word));
    const isData = ['Fetch', 'XHR', 'Image'].includes(type);
    const earlier = isData ? this.recent.get(series) : undefined;
    const follows = earlier && !this.open.has(earlier.id);
    const isPoll =
      (!!earlier && (now - earlier.at >= POLL_GAP_MS || (!!follows && earlier.exact === exact))) ||
      (isData && LONG_POLL.test(pathname + search));
    const isStream = type === 'EventSource' || type === 'WebSocket';
    if (isData) this.recent.set(series, { id: requestId, exact, at: now });
    this.open.set(requestId, {
      name: excerpt(name, 100),
      shape: name.replace(/\d+/g, '0'),
      series,
      startedAt: now,
      giveUpAt: now + (isStream ? FIRST_MESSAGE_MS : isPoll ? HORIZON_MS : Infinity),
      isBackground: isPoll || isStream,
      session,
      frameId,
      loaderId,
      type,
    });
  }

  private end(id: string): void {
    const request = this.open.get(id);
    const at = Date.now();
    if (!request) return;
    this.open.delete(id);
    const recent = this.recent.get(request.series);
    if (recent?.id === id) recent.at = at;
    if (!request.isBackground && !this.restless.has(request.shape)) this.last = { at, request };
  }

  private drop(isGone: (request: OpenRequest) => boolean): void {
    for (const [id, request] of this.open) if (isGone(request)) this.open.delete(id);
  }
}
