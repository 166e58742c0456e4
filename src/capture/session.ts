/** One agent's connection to a tool. Every call goes through here, and so every call is recorded and timed. */

import { readFileSync, realpathSync, statSync } from 'node:fs';
import { resolve, sep } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { excerpt } from '../base/text.js';
import { type Call, type Content, replyText } from '../recording/call.js';
import { segmentsOf } from '../recording/reply/parts.js';
import type { Driver } from '../spec/driver/driver.js';
import type { Variant } from '../spec/driver/schema.js';
import type { Values } from '../spec/driver/template.js';
import { within } from '../system/signals.js';
import { timed } from './clock.js';
import { connectorFor } from './connection/connect.js';
import {
  type Connection,
  type Launch,
  MAX_REPLY_BYTES,
  type PreparedCall,
  textContent,
} from './connection/connection.js';
import { contentOfBytes } from './connection/mcp-content.js';

/** A transport's own limit comes first, since it knows more about the cause. */
export const LIMIT_SLACK_MS = 500;

export type Purpose = Pick<Call, 'step' | 'verb' | 'startup' | 'pauseMs'>;

/** The first group of a pattern's match in the replies, or else the whole match. */
export function findInReplies(calls: Call[], pattern: string): string | undefined {
  const texts = calls.flatMap(({ reply, structured }) => [replyText(reply), structured ?? '']);
  const match = texts.map((text) => new RegExp(pattern, 'm').exec(text)).find(Boolean);
  return match?.[1] ?? match?.[0];
}

export class Session {
  readonly calls: Call[] = [];
  readonly driver: Driver;
  private readonly kept: Values = {};
  private browserPid: number | undefined;

  private constructor(
    readonly launch: Launch,
    readonly connection: Connection,
    readonly connectMs: number,
  ) {
    this.driver = launch.driver;
  }

  static async open(launch: Launch): Promise<Session> {
    const connect = await connectorFor(launch.driver.settings.transport);
    const { value, ms } = await timed(() =>
      within(launch.timeoutMs + LIMIT_SLACK_MS, launch.signal, () => launch.sandbox.start(() => connect(launch))),
    );
    return new Session(launch, value, ms);
  }

  /** Makes and records one call. An error that the tool reports is marked on the call, and not thrown. */
  async send({ request, send }: PreparedCall, purpose: Purpose): Promise<Call> {
    const { value, ms } = await within(this.launch.timeoutMs + LIMIT_SLACK_MS, this.launch.signal, () => timed(send));
    const call: Call = { ...purpose, request, ...value, ms };
    const pattern = this.driver.settings.replies?.error;
    if (pattern && new RegExp(pattern, 'm').test(replyText(call.reply))) call.isError = true;
    this.calls.push(call);
    return call;
  }

  /** Makes a verb's calls, and throws at the first that fails. */
  async perform(variant: Variant, values: Values, purpose: Purpose): Promise<Call[]> {
    const made: Call[] = [];
    for (const template of variant.calls ?? [variant]) {
      const prepared = this.connection.prepare(template, { ...this.launch.values, ...this.kept, ...values });
      const call = await this.send(prepared, made.length === 0 ? purpose : { ...purpose, pauseMs: undefined });
      made.push(call);
      this.watchBrowser(variant);
      if (call.isError)
        throw new Error(`the tool answered: ${excerpt(stripVTControlCharacters(replyText(call.reply)), 400)}`);
      for (const [name, pattern] of Object.entries(template.keep ?? {}))
        this.kept[name] = findInReplies([call], pattern);
    }
    return made;
  }

  /** A file that the tool wrote. A page's text can pose as a link, so nothing outside the sandbox is opened. */
  open(path: string): Buffer {
    const { root, workDir } = this.launch.sandbox;
    const stats = statSync(resolve(workDir, path), { throwIfNoEntry: false });
    if (!stats?.isFile()) throw new Error(`the tool reported success, and there is no file ${path}.`);
    const file = realpathSync(resolve(workDir, path));
    if (!file.startsWith(root + sep)) throw new Error(`${path} is outside the trial's folder.`);
    if (stats.size > MAX_REPLY_BYTES) throw new Error(`${path} is over the limit of ${MAX_REPLY_BYTES / 2 ** 20} MiB.`);
    return readFileSync(file);
  }

  /** Reads a file as the agent would, with its host's own tool, and is charged for it. */
  read(path: string, as: 'text' | 'image', purpose: Purpose): Promise<Call> {
    const content = (): Content[] =>
      as === 'text' ? textContent(this.open(path).toString()) : [contentOfBytes(this.open(path))];
    return this.send({ request: { type: 'read', path }, send: async () => ({ reply: content() }) }, purpose);
  }

  /** A reply's text without echoed code, which holds the request's own words and so proves nothing. */
  withoutEcho(call: Call): string {
    const segments = segmentsOf(call, this.driver.syntax.parts).filter(({ part }) => part !== 'code');
    return segments.length > 0 ? segments.map(({ text }) => text).join('\n') : (call.structured ?? '');
  }

  /** A tool whose browser has died may quietly start another, on a blank page. */
  private watchBrowser({ restartsBrowser }: Variant): void {
    const now = this.launch.sandbox.browserPid();
    if (this.browserPid !== undefined && now !== this.browserPid && !restartsBrowser)
      throw new Error("the tool's browser died.");
    this.browserPid = now;
  }
}
