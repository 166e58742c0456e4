/** One agent's connection to a tool. Every call goes through here, and so every call is recorded and timed. */

import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { resolve, sep } from 'node:path';
import { Failure } from '../base/errors.js';
import { matchesIn, matchIn, uncoloured } from '../base/pattern.js';
import { decodeText, excerpt, NOT_TEXT } from '../base/text.js';
import type { Call } from '../recording/call.js';
import { segmentsOf } from '../recording/reply/parts.js';
import type { CompiledDriver } from '../spec/driver/compile.js';
import { callsOf, type Driver } from '../spec/driver/driver.js';
import type { CallTemplate, Variant } from '../spec/driver/schema.js';
import { placeholdersIn, type Values } from '../spec/driver/template.js';
import type { Outgoing } from '../spec/target.js';
import type { BrowserWatch } from '../system/browser-watch.js';
import { within } from '../system/signals.js';
import { type Content, contentOfBytes, textContent, textOf } from '../wire/message.js';
import { type Purpose, timedCall } from './connection/connect.js';
import { type Connection, type ConnectOptions, MAX_REPLY_BYTES, type Reply } from './connection/connection.js';
import { Turns } from './turns.js';

/** The first group of a pattern's match in the replies, or else the whole match. */
export function findInReplies(calls: Call[], pattern: string): string | undefined {
  const texts = calls.flatMap(({ reply, structured }) => [textOf(reply), structured ?? '']);
  const match = texts.map((text) => matchIn(text, pattern)).find(Boolean);
  return match?.[1] ?? match?.[0];
}

export function expectSuccess({ isError, reply }: Pick<Call, 'isError' | 'reply'>, hint = ''): void {
  if (isError) throw new Failure(`the tool answered: ${excerpt(uncoloured(textOf(reply)), 400)}${hint}`);
}

/** For a step that may say that it `fails`. */
export function expectOutcome(call: Call, fails: boolean, who: string, hint = ''): void {
  if (!fails) return expectSuccess(call, hint);
  const answer = excerpt(textOf(call.reply) || (call.structured ?? ''), 300) || 'nothing';
  if (!call.isError) throw new Failure(`it should fail, and ${who} answered: ${answer}`);
}

export class Session {
  readonly calls: Call[] = [];
  readonly driver: Driver;
  readonly turns = new Turns();
  private readonly kept: Values = {};
  private readonly keptFrom = new Map<string, Call>();

  constructor(
    readonly compiled: CompiledDriver,
    readonly connection: Connection & { connectMs: number },
    readonly options: ConnectOptions,
    private readonly browser?: BrowserWatch,
  ) {
    this.driver = compiled.driver;
  }

  /** Makes and records one call. An error that the tool reports is marked on the call. `answer` replies in place of the tool. */
  async send(request: Outgoing, purpose: Purpose, answer?: () => Reply): Promise<Call> {
    const { connection, options } = this;
    if (!answer) await connection.beforeCall?.(request);
    const sent = connection.rewrite?.(request) ?? request;
    const call = await timedCall(answer ? async () => answer() : connection.send, sent, purpose, options);
    if (!answer) await connection.afterCall?.(call);
    if (this.readsAsError(call.reply)) call.isError = true;
    this.turns.add(call);
    this.calls.push(call);
    return call;
  }

  /** Makes a verb's calls, and throws at the first that fails. */
  async perform(variant: Variant, values: Values, purpose: Purpose): Promise<Call[]> {
    const made: Call[] = [];
    for (const template of callsOf(variant)) {
      this.turns.need(...placeholdersIn(template).map(({ name }) => this.keptFrom.get(name)));
      const request = this.compiled.request(template, { ...this.kept, ...values });
      const call = await this.send(request, made.length === 0 ? purpose : { ...purpose, pauseMs: undefined });
      made.push(call);
      if (variant.restartsBrowser) this.browser?.forget('all');
      this.browser?.expectAlive();
      this.browser?.follow();
      expectSuccess(call);
      for (const [name, pattern] of Object.entries(template.keep ?? {})) {
        this.kept[name] = findInReplies([call], pattern);
        this.keptFrom.set(name, call);
      }
    }
    return made;
  }

  /** Makes a call that is not recorded, and throws if it fails. */
  async tryCall(template: CallTemplate): Promise<void> {
    const { timeoutMs, signal } = this.options;
    const own = this.compiled.request(template, this.kept);
    const request = this.connection.rewrite?.(own) ?? own;
    const { reply, isError } = await within(timeoutMs, signal, () => this.connection.send(request));
    expectSuccess({ reply, isError: !!isError || this.readsAsError(reply) });
  }

  private readsAsError(reply: Content[]): boolean {
    return !!matchIn(textOf(reply), this.driver.settings.replies?.error);
  }

  /** A file that the tool wrote. A page's text can imitate a link, so nothing outside the sandbox is opened. */
  open(path: string): Buffer {
    const { root, workDir } = this.options.sandbox;
    const stats = existsSync(resolve(workDir, path)) ? statSync(resolve(workDir, path)) : undefined;
    if (!stats?.isFile()) throw new Failure(`the tool reported success, and there is no file ${path}.`);
    const file = realpathSync(resolve(workDir, path));
    if (!file.startsWith(root + sep)) throw new Failure(`${path} is outside the trial's folder.`);
    if (stats.size > MAX_REPLY_BYTES)
      throw new Failure(`${path} is over the limit of ${MAX_REPLY_BYTES / 2 ** 20} MiB.`);
    return readFileSync(file);
  }

  /** Reads a file as the agent would, with its host's own tool, and is charged for it. */
  read(path: string, as: 'text' | 'image', purpose: Purpose): Promise<Call> {
    const contentOf = (bytes: Buffer): Content[] => {
      if (as === 'image') return [contentOfBytes(bytes)];
      const text = decodeText(bytes);
      if (text === undefined) throw new Failure(`${path}: ${NOT_TEXT}`);
      return textContent(text);
    };
    // The file is there only once the call that writes it has ended.
    this.turns.need(this.calls.findLast(({ request }) => request.type !== 'read'));
    return this.send({ type: 'read', path }, purpose, () => ({ reply: contentOf(this.open(path)) }));
  }

  /** A reply in both its forms, without echoed code, which holds the request's own words and so proves nothing. */
  withoutEcho(call: Call): string {
    const segments = segmentsOf(call, this.driver.syntax.parts).filter(({ part }) => part !== 'code');
    return uncoloured([...segments.map(({ text }) => text), call.structured ?? ''].join('\n'));
  }

  /** The paths of the screenshots that a reply links to. */
  imageLinks({ reply }: Call): string[] {
    return matchesIn(textOf(reply), this.driver.settings.replies?.imageFile).map((link) => link[1] ?? link[0]);
  }
}

export function inlineImages({ reply }: Call): Buffer[] {
  return reply.flatMap((item) => (item.type === 'image' ? [Buffer.from(item.data, 'base64')] : []));
}
