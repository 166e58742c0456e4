/** Whether the page really got what a `route` step asked for. A tool reports success for a mock that it cannot serve. */
import { globPattern } from '../../base/glob.js';
import { excerpt } from '../../base/text.js';
import type { Listeners } from './devtools.js';

export interface Mock {
  url: string;
  method?: string;
  status?: number;
}

interface RequestEvent {
  requestId: string;
  type?: string;
  request: { url: string; method: string };
}

interface FailureEvent {
  requestId: string;
  errorText: string;
  canceled?: boolean;
  corsErrorStatus?: unknown;
}

export class Mocks {
  /** What the first request that a mock should have answered got instead. */
  problem: string | undefined;
  private active: Mock[] = [];
  private readonly expected = new Map<string, { name: string; status: number }>();

  readonly listeners: Listeners = {
    'Network.requestWillBeSent': ({ requestId, type, request: { url, method } }: RequestEvent) => {
      const mock = this.active.findLast(
        (each) => (each.method ?? method) === method && globPattern(each.url).test(url),
      );
      // A request that is redirected comes again under its id.
      this.expected.delete(requestId);
      if (mock && type !== 'Preflight' && url.startsWith('http'))
        this.expected.set(requestId, {
          name: excerpt(`${method} ${new URL(url).pathname}`, 100),
          status: mock.status ?? 200,
        });
    },
    'Network.responseReceived': ({ requestId, response }: { requestId: string; response: { status: number } }) =>
      this.end(requestId, response.status),
    // The page itself may give a request up, or refuse to read an answer.
    'Network.loadingFailed': ({ requestId, errorText, canceled, corsErrorStatus }: FailureEvent) =>
      (canceled ?? false) || corsErrorStatus || /DISCONNECTED|BLOCKED|RESPONSE_CODE/.test(errorText)
        ? this.expected.delete(requestId)
        : this.end(requestId, 'a network error'),
  };

  add(mock: Mock): void {
    this.active.push(mock);
  }

  remove(url: string): void {
    this.active = this.active.filter((each) => each.url !== url);
    this.expected.clear();
  }

  private end(id: string, outcome: number | string): void {
    const wanted = this.expected.get(id);
    this.expected.delete(id);
    if (wanted && wanted.status !== outcome)
      this.problem ??= `${wanted.name} got ${outcome}, and not the mocked ${wanted.status}`;
  }
}
