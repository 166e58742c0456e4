/** The tools that a model is given: an MCP server's own, or one program, and a way to read the files that they write. */

import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { isObject, type JsonObject } from '../../../base/json.js';
import { didYouMean } from '../../../base/nearest.js';
import { commandsIn } from '../../../base/shell-words.js';
import { decodeText } from '../../../base/text.js';
import type { Action } from '../../../recording/agent-run.js';
import type { Call, Request, Upfront } from '../../../recording/call.js';
import { allVariants, callsOf } from '../../../spec/driver/driver.js';
import type { Caller, Outgoing } from '../../../spec/target.js';
import { contentOfBytes, simpleTool, type ToolDefinition, textContent } from '../../../wire/message.js';
import { MAX_REPLY_BYTES, type Reply } from '../../connection/connection.js';
import { inlineImages, type Session } from '../../session.js';
import { dialectOf } from '../../recognise/dialect.js';
import { ownReading, Recogniser } from '../../recognise/recogniser.js';
import type { Site } from '../../sites/server.js';
import type { TrialContext } from '../../trial-context.js';
import { Guard, Refusal } from './guard.js';

export const SHELL = 'shell';
const READ = 'read_file';

function fileReply(file: string, named: string): Reply {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new Refusal(`there is no file ${named}.`);
  if (stats.size > MAX_REPLY_BYTES) throw new Refusal(`${named} is too large to read.`);
  const bytes = readFileSync(file);
  const text = decodeText(bytes);
  return { reply: text === undefined ? [contentOfBytes(bytes)] : textContent(text) };
}

export class Toolbox {
  /** For each of the session's calls, the tool that its cost is assigned to. */
  readonly tools: string[] = [];
  private readonly guard: Guard;
  private readonly recogniser: Recogniser;
  /** For a CLI: the ways in which a line may start, the longest first. */
  private readonly programs: string[] = [];
  /** The first call to a tool with a browser starts it. */
  private started: boolean;

  constructor(
    private readonly session: Session,
    allowed: string[],
    private readonly screenshots: Buffer[],
  ) {
    const { driver, compiled, connection } = session;
    const { sandbox } = session.options;
    this.started = !existsSync(sandbox.browser);
    const files = compiled.target.transport === 'cli' ? compiled.target.skills : [];
    const skills = files.map((file) => realpathSync(dirname(file)));
    this.guard = new Guard(driver, allowed, { work: sandbox.workDir, trial: sandbox.root, skills });
    this.recogniser = new Recogniser([dialectOf(driver.name, driver.settings)]);
    const { command } = compiled.commandLine([]);
    if (!connection.upfront.tools) this.programs = [command, driver.settings.typed ?? command];
  }

  /** The tool's own up-front text so far, without the tools that are off. */
  get upfront(): Upfront {
    const { upfront } = this.session.connection;
    return { ...upfront, tools: upfront.tools?.filter(({ name }) => !this.guard.isOff(name)) };
  }

  get definitions(): ToolDefinition[] {
    const usage = `Run one ${this.programs.at(-1)} command. No other program, pipe or && works.`;
    const { tools = [simpleTool(SHELL, 'command', usage)] } = this.upfront;
    const read = simpleTool(READ, 'path', 'Return the contents of a text or image file.');
    return tools.some(({ name }) => name === READ) ? tools : [...tools, read];
  }

  /** A call that is refused is answered and recorded like any other. Throws when the tool hangs or dies. */
  async use(name: string, args: unknown, step: number, caller?: Caller): Promise<Call> {
    const request = this.requestOf(name, isObject(args) ? args : { input: args });
    let checked: Outgoing | Reply;
    let startup: true | undefined;
    try {
      if (!isObject(args)) throw new Refusal('the arguments must be one JSON object.');
      if (caller) this.guard.checkFolder(caller.cwd);
      checked = this.check(request);
      if (request.type !== 'read' && !this.started) startup = this.started = true;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      checked = { reply: textContent(`Not done: ${error.message}`), isError: true };
    }
    const purpose = { step, verb: 'unknown', startup };
    const call = await ('reply' in checked
      ? this.session.send(request, purpose, () => checked)
      : this.session.send({ ...checked, caller }, purpose));
    const known = this.recogniser.recognise({ name, request, server: this.session.driver.name }, call.reply);
    call.verb = ownReading(known)?.verb ?? call.verb;
    this.tools.push(known.tool);
    if (request.type !== 'read' && !call.isError) this.collectPictures(call);
    return call;
  }

  private requestOf(name: string, args: JsonObject): Request {
    const { command, path } = args;
    const isServers = this.upfront.tools?.some((tool) => tool.name === name);
    if (name === SHELL && !this.upfront.tools && typeof command === 'string') return { type: 'shell', command };
    if (name === READ && !isServers && typeof path === 'string') return { type: 'read', path };
    return { type: 'tool', name, args };
  }

  /** The request to send to the tool, or the reply when it is a read of a file. */
  private check(request: Request): Outgoing | Reply {
    if (request.type === 'shell') return { ...this.commandOf(request.command), ...request };
    if (request.type === 'read') return fileReply(this.guard.readable(request.path), request.path);
    const { name, args } = request;
    this.guard.checkTool(name, args);
    if (!this.upfront.tools?.some((tool) => tool.name === name)) {
      const names = this.definitions.map((tool) => tool.name);
      throw new Refusal(
        names.includes(name)
          ? `"${name}" needs its argument, as text.`
          : `there is no tool "${name}".${didYouMean(name, names)}`,
      );
    }
    return request;
  }

  private commandOf(line: string): Outgoing {
    const commands = line.includes('\0') ? undefined : commandsIn(line);
    if (!commands) throw new Refusal('a quote is never closed, or the line holds a NUL.');
    const { words: all, operator = ';' } = commands[0] ?? { words: [] };
    if (commands.length > 1 || operator !== ';')
      throw new Refusal('there is no shell here. Give one command, and put quotes around any of | & ; < > ( ).');
    const program = this.programs
      .map((typed) => commandsIn(typed)?.[0]?.words ?? [])
      .find((start) => start.every((word, index) => word === all[index]));
    if (!program) throw new Refusal(`the only program here is ${this.programs.at(-1)}.`);
    const words = all.slice(program.length);
    this.guard.checkWords(words);
    const templates = allVariants(this.session.driver.settings).flatMap(callsOf);
    const command = words.find((word) => templates.some(({ argv }) => argv?.[0] === word));
    const plumbing = templates.find((call) => call.plumbing && call.argv?.[0] === command)?.plumbing;
    const exitCodes = templates.find((call) => call.exitCodes && (!command || call.argv?.[0] === command))?.exitCodes;
    return this.session.compiled.commandLine(words, { plumbing, exitCodes });
  }

  private collectPictures(call: Call): void {
    const inline = inlineImages(call);
    this.screenshots.push(...inline);
    for (const path of inline.length > 0 ? [] : this.session.imageLinks(call)) {
      try {
        this.screenshots.push(this.session.open(path));
      } catch {
        // A link to nothing is no screenshot, as a check that wants one will say.
      }
    }
  }
}

export async function openToolbox(
  context: TrialContext,
  flags: string[],
  allowed: string[],
): Promise<{ toolbox: Toolbox; session: Session }> {
  const { scenario } = context.setup;
  // A model decides for itself when to wait, so the watch is needed only for a state or a download.
  const isWatched = !!scenario?.state || !!scenario?.checks.some(({ file }) => file);
  const session = await context.startTool(flags, isWatched);
  return { toolbox: new Toolbox(session, allowed, context.screenshots), session };
}

export function withSite(task: string, site: Site | undefined): string {
  return site ? `${task}\n\nThe site is at ${site.base}` : task;
}

export function actionsOf(calls: Call[]): Action[] {
  return calls
    .filter(({ request }) => request.type !== 'read')
    .map(({ verb, request, isError }) => ({ verb, request, isError }));
}
