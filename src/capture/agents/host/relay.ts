/**
 * The tool, as a host reaches it. toolmeter runs the tool itself, and the host starts only a stub. So every tool has the
 * same browser, guard and limits, gets none of the host's environment, and outlives a host that ends a command's children.
 * The two talk through files, since a host's sandbox may forbid every socket.
 */
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { exactJson, parseExactly } from '../../../base/exact-json.js';
import { type JsonObject, objectIn, textIn } from '../../../base/json.js';
import { shellWord } from '../../../base/shell-words.js';
import type { Call } from '../../../recording/call.js';
import type { Caller } from '../../../spec/target.js';
import { shippedPath } from '../../../system/paths.js';
import type { Sandbox } from '../../../system/sandbox.js';
import { within } from '../../../system/signals.js';
import { textOf } from '../../../wire/message.js';
import { writeFile } from '../../hosts/files.js';
import { greetingOf, listedTools, mcpAnswer, mcpResult } from '../../hosts/probe.js';
import { SHELL, type Toolbox } from '../model/toolbox.js';

const POLL_MS = 10;
const ASKED = '.asked';

export class Relay {
  /** The host has asked for a server's tools. */
  isListed = false;
  /** When the tool last answered. It is infinite while a call is running. */
  answeredAt = 0;
  readonly calls: Call[] = [];
  private readonly dir: string;

  constructor(
    private readonly toolbox: Toolbox,
    sandbox: Sandbox,
  ) {
    this.dir = join(sandbox.root, 't', 'relay');
    mkdirSync(this.dir);
  }

  /** Writes a program that stands for the server, or for the CLI of this name. */
  writeStub(path: string, kind: 'mcp' | 'cli', name = ''): void {
    const words = [process.execPath, shippedPath('assets', 'live', 'stub.js'), this.dir, kind, name];
    writeFile(path, `#!/bin/sh\nexec ${words.map(shellWord).join(' ')} "$@"\n`, 0o755);
  }

  /** Answers one request at a time until it is stopped. It throws when the tool hangs or dies. */
  async serve(signal: AbortSignal): Promise<never> {
    for (;;) {
      for (const name of readdirSync(this.dir)
        .filter((each) => each.endsWith(ASKED))
        .sort()) {
        const path = join(this.dir, name);
        const asked = objectIn(parseExactly(readFileSync(path, 'utf8')));
        rmSync(path);
        const answer = await within(Infinity, signal, () =>
          Array.isArray(asked.words) ? this.cli(asked.words, asked) : this.mcp(asked),
        );
        writeFileSync(`${path}.part`, exactJson(answer));
        renameSync(`${path}.part`, `${path}.answer`);
      }
      await sleep(POLL_MS, undefined, { signal });
    }
  }

  private async use(name: string, args: unknown, caller?: Caller): Promise<Call> {
    this.answeredAt = Infinity;
    const call = await this.toolbox.use(name, args, this.calls.length, caller);
    this.answeredAt = performance.now();
    this.calls.push(call);
    return call;
  }

  private async cli(words: unknown[], { cwd, input, errors }: JsonObject): Promise<unknown> {
    let ran: unknown;
    const ownFile = (path: unknown): string => join(this.dir, basename(textIn(path)));
    const caller: Caller = {
      cwd: textIn(cwd),
      input: ownFile(input),
      errors: ownFile(errors),
      onExit: (text, exitCode) => void (ran = { text, exitCode }),
    };
    const { reply, isError } = await this.use(SHELL, { command: words.map(textIn).map(shellWord).join(' ') }, caller);
    return ran ?? { text: textOf(reply), exitCode: isError ? 1 : 0 };
  }

  private async mcp({ id, method, params }: JsonObject): Promise<unknown> {
    if (id === undefined || method === undefined) return [];
    const tools = (): JsonObject[] => listedTools(this.toolbox.upfront);
    const before = JSON.stringify(tools());
    const { name, arguments: args = {} } = objectIn(params);
    this.isListed ||= method === 'tools/list';
    const result =
      method === 'tools/call'
        ? mcpResult(await this.use(textIn(name), args))
        : greetingOf(method, objectIn(params), this.toolbox.upfront, tools());
    return mcpAnswer(id, result, JSON.stringify(tools()) !== before).map((message) => exactJson(message));
  }
}
