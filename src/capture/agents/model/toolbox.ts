/** The tools that a model is given: an MCP server's own, or one program, and a way to read the files that they write. */

import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { isObject, type JsonObject } from '../../../base/json.js';
import { didYouMean } from '../../../base/nearest.js';
import { commandsIn } from '../../../base/shell-words.js';
import { decodeText } from '../../../base/text.js';
import { type Call, type Request, replyText, type ToolDefinition, type Upfront } from '../../../recording/call.js';
import type { Driver } from '../../../spec/driver/driver.js';
import { renderWords } from '../../../spec/driver/template.js';
import { MAX_REPLY_BYTES, type PreparedCall, type Reply, textContent } from '../../connection/connection.js';
import { contentOfBytes } from '../../connection/mcp-content.js';
import type { Session } from '../../session.js';
import { dialectOf } from '../../transcripts/tools/dialect.js';
import { ownReading, Recogniser } from '../../transcripts/tools/recogniser.js';
import { Guard, Refusal, templatesOf } from './guard.js';

const [SHELL, READ] = ['shell', 'read_file'];

function ownTool(name: string, argument: string, description: string): ToolDefinition {
  const input_schema = { type: 'object', properties: { [argument]: { type: 'string' } }, required: [argument] };
  return { name, description, input_schema };
}

function fileReply(file: string, named: string): Reply {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new Refusal(`there is no file ${named}.`);
  if (stats.size > MAX_REPLY_BYTES) throw new Refusal(`${named} is too large to read.`);
  const bytes = readFileSync(file);
  const text = decodeText(bytes);
  return { reply: text === undefined ? [contentOfBytes(bytes)] : textContent(text) };
}

export class Toolbox {
  readonly definitions: ToolDefinition[];
  /** The tool's own up-front text, less the tools that are off. */
  readonly upfront: Upfront;
  /** For each of the session's calls, the tool that its cost is put down to. */
  readonly tools: string[] = [];
  /** Every screenshot taken, in order, for the checks. */
  readonly screenshots: Buffer[] = [];
  private readonly guard: Guard;
  private readonly recogniser: Recogniser;
  /** For a CLI: the ways in which a line may start, the longest first. */
  private readonly programs: string[] = [];
  /** The first call to a tool with a browser starts it. */
  private started: boolean;

  constructor(
    private readonly session: Session,
    driver: Driver,
    allowed: string[],
  ) {
    const { launch, connection } = session;
    this.started = !existsSync(launch.sandbox.browser);
    const files = renderWords([driver.settings.instructions ?? []].flat(), launch.values);
    const skills = files.map((file) => realpathSync(dirname(file)));
    this.guard = new Guard(driver, allowed, { work: launch.sandbox.workDir, trial: launch.sandbox.root, skills });
    this.recogniser = new Recogniser([dialectOf(driver.name, driver.settings)]);
    const offered = connection.upfront.tools?.filter(({ name }) => !this.guard.isOff(name));
    this.upfront = { ...connection.upfront, tools: offered };
    const bare = offered ? undefined : connection.prepare({}, {}).request;
    if (bare?.type === 'shell') this.programs = [bare.command, driver.settings.typed ?? bare.command];
    const shell = ownTool(
      SHELL,
      'command',
      `Run one ${this.programs.at(-1)} command. No other program, pipe or && works.`,
    );
    const read = ownTool(READ, 'path', 'Return the contents of a text or image file.');
    this.definitions = [...(offered ?? [shell]), ...(offered?.some(({ name }) => name === READ) ? [] : [read])];
  }

  /** A call that is refused is answered and recorded like any other. Throws when the tool hangs or dies. */
  async use(name: string, args: unknown, step: number): Promise<Call> {
    const request = this.requestOf(name, isObject(args) ? args : { input: args });
    let send: PreparedCall['send'];
    let startup: true | undefined;
    try {
      if (!isObject(args)) throw new Refusal('the arguments must be one JSON object.');
      send = this.prepare(request);
      if (request.type !== 'read' && !this.started) startup = this.started = true;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      send = async () => ({ reply: textContent(`Not done: ${error.message}`), isError: true });
    }
    const call = await this.session.send({ request, send }, { step, verb: 'unknown', startup });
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

  private prepare(request: Request): PreparedCall['send'] {
    if (request.type === 'shell') return this.prepareLine(request.command);
    if (request.type === 'read') {
      const reply = fileReply(this.guard.readable(request.path), request.path);
      return async () => reply;
    }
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
    // Through placeholders, so that nothing the model wrote is read as a template.
    const entries = Object.entries(args);
    const template = Object.fromEntries(entries.map(([key], index) => [key, `{{value${index}}}`]));
    const values = Object.fromEntries(entries.map(([, value], index) => [`value${index}`, value]));
    return this.session.connection.prepare({ tool: '{{tool}}', args: template }, { ...values, tool: name }).send;
  }

  private prepareLine(line: string): PreparedCall['send'] {
    const commands = line.includes('\0') ? undefined : commandsIn(line);
    if (!commands) throw new Refusal('a quote is never closed, or the line holds a NUL.');
    const { words: all, operator = ';' } = commands[0] ?? { words: [] };
    if (commands.length > 1 || operator !== ';')
      throw new Refusal('there is no shell here. Give one command, and put quotes round any of | & ; < > ( ).');
    const program = this.programs
      .map((typed) => commandsIn(typed)?.[0]?.words ?? [])
      .find((start) => start.every((word, index) => word === all[index]));
    if (!program) throw new Refusal(`the only program here is ${this.programs.at(-1)}.`);
    const words = all.slice(program.length);
    this.guard.checkWords(words);
    const { driver, connection, launch } = this.session;
    const templates = templatesOf(driver);
    const command = words.find((word) => templates.some(({ argv }) => argv?.[0] === word));
    const plumbing = templates.find((call) => call.plumbing && call.argv?.[0] === command)?.plumbing;
    return connection.prepare({ argv: ['{{words}}'], plumbing }, { ...launch.values, words }).send;
  }

  private collectPictures({ reply }: Call): void {
    const inline = reply.flatMap((item) => (item.type === 'image' ? [Buffer.from(item.data, 'base64')] : []));
    this.screenshots.push(...inline);
    const pattern = this.session.driver.settings.replies?.imageFile;
    if (inline.length > 0 || !pattern) return;
    for (const link of replyText(reply).matchAll(new RegExp(pattern, 'gm'))) {
      try {
        this.screenshots.push(this.session.open(link[1] ?? link[0]));
      } catch {
        // A link to nothing is no screenshot, as a check that wants one will say.
      }
    }
  }
}
