/** One run of a real host, in which we are both its model and its tool. */
import { EventEmitter, once } from 'node:events';
import { join } from 'node:path';
import { messageOf, UserError } from '../../base/errors.js';
import type { JsonObject } from '../../base/json.js';
import { excerpt } from '../../base/text.js';
import type { Call } from '../../recording/call.js';
import type { HostRequest, RunHost, Subject } from '../../recording/host-run.js';
import type { Model } from '../../spec/catalog/model.js';
import { Sandbox } from '../../system/sandbox.js';
import { OutputTail } from '../../system/servers.js';
import { within } from '../../system/signals.js';
import type { Move } from '../../wire/answer.js';
import { type Api, APIS } from '../../wire/api.js';
import { type Prompt, textOf, type ToolCall } from '../../wire/message.js';
import { Reader } from '../../wire/reader.js';
import { NO_USAGE, type Usage } from '../../wire/usage.js';
import { serveScript } from './endpoint.js';
import { withImageData, writeFile, writeFileToRead, writeProbeProgram, writeSkill } from './files.js';
import type { InstalledHost } from './install.js';
import { Probe } from './probe.js';
import { startHost } from './process.js';

export interface HostSettings {
  host: InstalledHost;
  model: Model;
  /** How long the host may take to send each request. */
  timeoutMs: number;
  signal: AbortSignal;
  count(api: Api, prompt: Prompt): number;
  /** The files of the project that the host starts in, by path. A host runs a project's hooks, so never give a user's. */
  project?: Record<string, string>;
  /** What the provider reports for a request of the main conversation. */
  usageOf?(request: HostRequest): Usage;
}

/** With so few tokens, no host compacts its history. */
const LEAST_USAGE: Usage = { ...NO_USAGE, input: 1, output: 1 };
const LAST_WORDS = 'Done.';

class HostSession {
  sideRequests = 0;
  /** The number of requests in the main conversation. */
  private turns = 0;
  readonly sandbox = new Sandbox();
  private readonly probe: Probe;
  private readonly output = new OutputTail();
  private readonly events = new EventEmitter();
  private readonly failure = new AbortController();
  private ended: Promise<string> | undefined;
  private stopEndpoint: (() => void) | undefined;

  constructor(
    private readonly settings: HostSettings,
    private readonly subject: Subject,
  ) {
    this.probe = new Probe(subject.upfront);
  }

  /** Resolves with the host's first request. */
  async start(): Promise<HostRequest> {
    const { host, model, project = {} } = this.settings;
    const { task, server, upfront } = this.subject;
    const socket = join(this.sandbox.root, 'socket');
    this.stopEndpoint = await serveScript(socket, {
      answer: (api, body) => this.answer(api, body),
      count: (api, body) => this.settings.count(api, APIS[api].readRequest(body, new Reader(() => {}))),
      probe: (kind, body) => (kind === 'cli' ? this.probe.cli() : this.probe.mcp(body)),
      fail: (error) => this.failure.abort(error),
    });
    writeProbeProgram(this.sandbox, socket);
    for (const [path, text] of Object.entries(project)) writeFile(join(this.sandbox.workDir, path), text);
    if (!upfront.tools && upfront.instructions.trim()) writeSkill(this.sandbox, host.skillFolder, this.subject);
    const start = { model, task, server: upfront.tools && server, socket };
    const { ended } = await startHost(host, start, this.sandbox, this.output);
    this.ended = ended;
    void ended.then((how) => this.failure.abort(new Error(`it ended early (${how}).`)));
    return this.nextRequest();
  }

  async make({ name, args }: ToolCall, recorded?: Call): Promise<HostRequest> {
    const call = recorded && (await withImageData(recorded));
    if (call?.request.type === 'read') writeFileToRead(this.sandbox, call.request.path, call.reply);
    else this.probe.due = call;
    this.events.emit('move', { type: 'call', id: String(this.turns), name, args } satisfies Move);
    const request = await this.nextRequest();
    if (!this.probe.due) return request;
    const said = textOf(
      request.prompt.messages.flatMap(({ blocks }) => blocks).findLast((block) => block.type === 'result')?.content ??
        [],
    );
    throw await this.error(`it did not make the call to ${name}, and told the model: ${excerpt(said, 300)}`);
  }

  async finish(): Promise<string> {
    const { signal, timeoutMs } = this.settings;
    this.events.emit('move', LAST_WORDS);
    await within(timeoutMs, signal, async () => this.ended);
    return this.sandbox.privateDir;
  }

  async dispose(): Promise<void> {
    await this.sandbox.dispose();
    this.stopEndpoint?.();
  }

  /** An error that names the host, and quotes the end of what it printed. */
  private async error(cause: string): Promise<UserError> {
    const { host, version } = this.settings.host;
    return new UserError(`${host}@${version}: ${cause}${await this.output.sentence('Its output')}`);
  }

  private async nextRequest(): Promise<HostRequest> {
    const { signal, timeoutMs } = this.settings;
    const limit = AbortSignal.timeout(timeoutMs);
    try {
      const [request] = await once(this.events, 'request', {
        signal: AbortSignal.any([signal, limit, this.failure.signal]),
      });
      return request as HostRequest;
    } catch {
      signal.throwIfAborted();
      const which = this.turns === 0 ? 'no request with tools' : 'no further request';
      throw await this.error(
        limit.aborted ? `it sent ${which} in ${timeoutMs / 1000} s.` : messageOf(this.failure.signal.reason),
      );
    }
  }

  private async answer(api: Api, body: JsonObject): Promise<{ move: Move; usage: Usage }> {
    const notes: string[] = [];
    const prompt = APIS[api].readRequest(body, new Reader((note) => notes.push(note)));
    if (prompt.tools.length === 0) {
      this.sideRequests++;
      return { move: LAST_WORDS, usage: LEAST_USAGE };
    }
    const results = prompt.messages.flatMap(({ blocks }) => blocks).filter(({ type }) => type === 'result').length;
    if (results !== this.turns)
      throw new Error(
        `after ${this.turns} calls, it sent the results of ${results}. It ignored a call, or rewrote its history.`,
      );
    this.turns++;
    const move = once(this.events, 'move');
    const request = { api, prompt, notes };
    this.events.emit('request', request);
    return { move: (await move)[0] as Move, usage: this.settings.usageOf?.(request) ?? LEAST_USAGE };
  }
}

export function hostRunner(settings: HostSettings): RunHost {
  return async (subject, use) => {
    const session = new HostSession(settings, subject);
    try {
      const first = await session.start();
      return await use({
        first,
        folder: session.sandbox.workDir,
        sideRequests: () => session.sideRequests,
        make: (written, recorded) => session.make(written, recorded),
        finish: () => session.finish(),
      });
    } finally {
      await session.dispose();
    }
  };
}
