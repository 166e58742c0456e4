/** Reads the messages that pass between a real client and a server as one trial. */
import { messageOf } from '../../base/errors.js';
import { type JsonObject, objectIn, objectsIn, textIn, valueAt } from '../../base/json.js';
import { whole } from '../../base/numbers.js';
import { type Call, FETCHES, isFetch } from '../../recording/call.js';
import { emptyTrial, type Trial } from '../../recording/format.js';
import type { Warning } from '../../recording/warning.js';
import { MAX_STEPS } from '../../spec/scenario/schema.js';
import { textContent } from '../../wire/message.js';
import type { Reply } from '../connection/connection.js';
import { LineBuffer } from '../connection/lines.js';
import { replyOf } from '../connection/mcp-content.js';
import { ShownTools } from '../connection/mcp-shown.js';
import { messagesIn } from '../connection/messages.js';
import type { Side, Watcher } from './relay.js';

const MOST_CHARACTERS = 64_000_000;
const MOST_NOTES = 20;

interface Waiting {
  method: string;
  params: JsonObject;
  sentAt: number;
}

function requestOf({ method, params }: Waiting): Call['request'] | undefined {
  const { name, arguments: args, uri } = params;
  if (method === 'tools/call') return { type: 'tool', name: textIn(name), args: objectIn(args) };
  if (!isFetch(method)) return undefined;
  return {
    type: 'tool',
    name: method,
    args: method === FETCHES.resource ? { uri } : { name, arguments: objectIn(args) },
  };
}

function replyIn({ result, error }: JsonObject, tool: string): Reply {
  if (error === undefined) return replyOf(result, tool);
  // This is how the SDK words it, and so how a replay records it.
  const { code, message } = objectIn(error);
  return { reply: textContent(`MCP error ${JSON.stringify(code)}: ${textIn(message)}`), isError: true };
}

interface TrafficListener {
  onCall(call: Call): void;
  /** A message was passed on, and is not in the recording. */
  onCut(reason: string): void;
}

export class Traffic implements Watcher {
  readonly tools = new ShownTools((code, message) => this.note(code, message));
  calls = 0;
  /** It grows with each change to what `trial` gives. */
  revision = 0;
  /** Why the first message that is missing was left out. */
  cut: string | undefined;
  /** As the server gives them. */
  server: { name?: string; version?: string } = {};
  private readonly notes: Warning[] = [];
  private readonly buffers = { client: new LineBuffer(), server: new LineBuffer() };
  private readonly waiting = new Map<unknown, Waiting>();
  private listed: unknown[] = [];
  private characters = 0;
  /** When the chunk in hand came. Saving one of its calls must not add to the time of the next. */
  private now = 0;

  constructor(private readonly listener: TrafficListener) {}

  get isAsked(): boolean {
    return this.waiting.size > 0;
  }

  /** What cannot be read is left out, with a note. */
  read(from: Side, chunk: Buffer): void {
    this.now = performance.now();
    this.orNote(() => {
      for (const line of this.linesIn(from, chunk)) {
        for (const message of this.orNote(() => messagesIn(line)) ?? [])
          this.orNote(() => (from === 'client' ? this.ask(message) : this.answer(message, line.length)));
      }
    });
  }

  /** For when the session is over. */
  noteUnanswered(): void {
    const unanswered = [...this.waiting.values()].filter(requestOf).length;
    if (unanswered > 0) this.note('no-reply', `${unanswered} of the calls had no reply, and are left out.`);
  }

  /** The session without its calls. */
  trial(scenario: string, label: string): Trial {
    const { tools, notes, server } = this;
    return {
      ...emptyTrial(scenario, label, 'passed'),
      version: server.version,
      upfront: tools.upfront,
      notes,
    };
  }

  private linesIn(from: Side, chunk: Buffer): string[] {
    try {
      return this.buffers[from].add(chunk);
    } catch (error) {
      this.buffers[from].clear();
      throw error;
    }
  }

  private orNote<T>(work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      this.leaveOut('line-damaged', `A message was passed on, and left out of the recording: ${messageOf(error)}`);
      return undefined;
    }
  }

  private leaveOut(code: string, reason: string): void {
    this.cut ??= reason;
    if (this.note(code, reason)) this.listener.onCut(reason);
  }

  /** Whether the note is new. */
  private note(code: string, message: string): boolean {
    if (this.notes.length >= MOST_NOTES || this.notes.some((known) => known.message === message)) return false;
    this.notes.push({ code, message });
    this.revision++;
    return true;
  }

  private ask({ id, method, params }: JsonObject): void {
    if (id !== undefined && typeof method === 'string')
      this.waiting.set(id, { method, params: objectIn(params), sentAt: this.now });
  }

  private answer(message: JsonObject, length: number): void {
    // A server's own requests have ids of their own.
    const asked = 'method' in message ? undefined : this.waiting.get(message.id);
    if (!asked) return;
    this.waiting.delete(message.id);
    const result = objectIn(message.result);
    const request = requestOf(asked);
    const info = result.serverInfo ?? valueAt(result, ['_meta', 'io.modelcontextprotocol/serverInfo']);
    if (info) this.server = { name: textIn(objectIn(info).name), version: textIn(objectIn(info).version) || undefined };
    if (['initialize', 'server/discover'].includes(asked.method) && message.result)
      this.tools.upfront.instructions = textIn(result.instructions);
    if (asked.method === 'tools/list' && message.result) {
      this.listed = [...(asked.params.cursor === undefined ? [] : this.listed), ...objectsIn(result.tools)];
      this.tools.update(this.listed);
    }
    if (['initialize', 'server/discover', 'tools/list'].includes(asked.method)) this.revision++;
    // The client repeats a call that needed its user's input, and that call gets the reply.
    if (request?.type !== 'tool' || result.resultType === 'input_required') return;
    this.tools.calls++;
    if (result.task) throw new Error('it started a task, whose result toolmeter does not follow.');
    if ((this.characters += length) > MOST_CHARACTERS || this.calls >= MAX_STEPS) {
      const limit = `${whole(MAX_STEPS)} calls or ${MOST_CHARACTERS / 1e6} million characters`;
      return this.leaveOut(
        'session-cut',
        `The recording ends after call ${whole(this.calls)}, at its limit of ${limit}.`,
      );
    }
    const ms = this.now - asked.sentAt;
    const reply = replyIn(message, request.name);
    this.listener.onCall({ step: this.calls++, verb: 'call', request, ...reply, ms });
  }
}
