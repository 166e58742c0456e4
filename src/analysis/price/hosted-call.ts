/** One recorded call, as a model would make it through a host, and as the host would show the reply. */

import { exactJson } from '../../base/exact-json.js';
import { sum } from '../../base/lists.js';
import { filled } from '../../base/text.js';
import { type Call, detailsOf, type ServerDefinitions, type ToolDetails } from '../../recording/call.js';
import type { Pairing } from '../../spec/catalog/catalog.js';
import type { Addition, CodeMode, Host, Limit, OwnTool } from '../../spec/catalog/host.js';
import { type Content, textOf, type ToolCall, type ToolResult } from '../../wire/message.js';
import { fittedInto } from './images.js';
import { shorten, type Shortened } from './limits.js';

/** A call and its result, as blocks of the model's own messages. */
export interface Exchange {
  written: ToolCall;
  /** In code mode, what `written` runs. */
  script?: string;
  result: Pick<ToolResult, 'content' | 'isError'>;
  /** The recorded call that it stands for. What the host does by itself has none. */
  call?: Call;
  /** Tokens with no text to count: masked secrets, what the host adds, loaded definitions. */
  unseen?: { request?: number; reply?: number };
  /** What the host did to the reply, when it did not pass it whole. */
  shortened?: Shortened | undefined;
  lostImages?: boolean;
}

type ImageContent = Extract<Content, { type: 'image' }>;

/** The tokens that a host adds at one place. */
export function added(host: Host, place: Addition, times: number | boolean = 1): number {
  return (host.added?.[place] ?? 0) * Number(times);
}

/** A server's or a tool's name, with only the characters that the host keeps. */
export function hostedName(host: Host, name: string): string {
  return name.replace(host.replacesHyphens ? /\W/g : /[^\w-]/g, '_');
}

export function hostedToolName(host: Host, server: string, tool: string): string {
  return filled(host.toolName ?? '', { server: hostedName(host, server), tool: hostedName(host, tool) });
}

function ownArguments({ argument: name, otherArguments }: OwnTool, argument: string): object {
  return { [name]: argument, ...otherArguments };
}

export function ownExchange(tool: OwnTool, argument: string, reply: string, more: object = {}): Exchange {
  return {
    written: { type: 'call', name: tool.name, args: { ...ownArguments(tool, argument), ...more } },
    result: { content: [{ type: 'text', text: (tool.header ?? '') + reply }] },
  };
}

/** The host's own tool that serves a call; undefined for a call to an MCP server. */
export function ownToolFor({ request, reply }: Call, host: Host): OwnTool | undefined {
  if (request.type === 'tool') return undefined;
  const byShell = request.type === 'shell' || (host.read.imagesOnly && !reply.some(({ type }) => type === 'image'));
  return byShell && host.shell ? host.shell : host.read;
}

interface HostTool extends Pick<ToolCall, 'name' | 'args'> {
  kind: 'tool' | 'shell' | 'read';
  header?: string;
  limit?: Limit;
}

function toolLimit({ limits: { tool: limit } }: Host, details: ToolDetails | undefined): Limit | undefined {
  const asked = limit?.raisedBy && details?.meta?.[limit.raisedBy.meta];
  if (!limit?.raisedBy || typeof asked !== 'number' || asked <= 0) return limit;
  return {
    ...limit,
    characters: Math.min(asked, limit.raisedBy.atMost),
    bytes: undefined,
    tokens: undefined,
    beyond: undefined,
  };
}

function routeOf(call: Call, { server, upfront }: ServerDefinitions, host: Host): HostTool {
  const { request } = call;
  if (request.type === 'tool') {
    const name = hostedToolName(host, server, request.name);
    const limit = toolLimit(host, detailsOf(upfront, request.name));
    // A large integer is counted as a number, and its rounding costs no token.
    const args = JSON.parse(exactJson(request.args)) as object;
    return { kind: 'tool', name, args, header: host.toolHeader, limit };
  }
  const tool = ownToolFor(call, host) ?? host.read;
  const kind = tool === host.shell ? 'shell' : 'read';
  const argument = request.type === 'shell' ? request.command : `${kind === 'shell' ? 'cat ' : ''}${request.path}`;
  return { kind, name: tool.name, args: ownArguments(tool, argument), header: tool.header, limit: host.limits[kind] };
}

export function runningScript({ name, argument }: CodeMode, script: string): Pick<Exchange, 'written' | 'script'> {
  return { written: { type: 'call', name, args: argument ? { [argument]: script } : script }, script };
}

/** In code mode, the model writes a script that makes the call and prints its reply. */
function writtenCall(
  { kind, name, args }: HostTool,
  hasImage: boolean,
  { calling, code }: Host,
): Pick<Exchange, 'written' | 'script'> {
  const script = calling === 'code' && code?.calls[kind === 'tool' && hasImage ? 'toolWithImage' : kind];
  return script && code
    ? runningScript(code, filled(script, { name, args: JSON.stringify(args) }))
    : { written: { type: 'call', name, args } };
}

function numbered(text: string): string {
  if (text === '') return '';
  const lines = text.replace(/\n$/, '').split('\n');
  return lines.map((line, index) => `${index + 1}\t${line}`).join('\n');
}

/** The text that the host picks from a reply, and the tokens that masking took out of it. */
function chosenText({ reply, structured, masked }: Call, host: Host): { text: string; masked: number } {
  const plain = { text: textOf(reply), masked: sum(Object.values(masked?.reply ?? {})) };
  if (structured === undefined) return plain;
  // With no text, a host that shows nothing would make the reply look free.
  if (host.prefersStructured || !plain.text.trim()) return { text: structured, masked: masked?.structured ?? 0 };
  if (!host.addsStructured) return plain;
  return { text: `${plain.text}\n\n${structured}`, masked: plain.masked + (masked?.structured ?? 0) };
}

function shownImages(
  images: ImageContent[],
  { images: { dropped, longEdge = Infinity, detail } = {} }: Host,
): ImageContent[] {
  const box = { width: longEdge, height: longEdge };
  return dropped ? [] : images.map((image) => ({ ...image, ...fittedInto(image, box), detail }));
}

export function hostedCall(call: Call, server: ServerDefinitions, { model, host }: Pairing): Exchange {
  const route = routeOf(call, server, host);
  const { kind, header = '', limit } = route;
  const { text, masked } = chosenText(call, host);
  const short = shorten(text, limit, model);
  const shown = short?.text ?? text;
  const given = call.reply.filter((content) => content.type === 'image');
  const images = shownImages(given, host);
  const framing =
    added(host, `${kind}Result`) +
    (kind === 'read' ? 0 : added(host, `${kind}Error`, call.isError === true)) +
    (kind === 'shell' ? 0 : added(host, `${kind}Image`, given.length)) +
    added(host, 'resizedImage', images.filter(({ width }, index) => width !== given[index]?.width).length);
  const body = kind === 'read' && host.read.lineNumbers ? numbered(shown) : shown;
  return {
    ...writtenCall(route, given.length > 0, host),
    result: { content: [{ type: 'text', text: header + body }, ...images], isError: call.isError },
    call,
    unseen: { request: call.masked?.request ?? 0, reply: framing + (short?.noticeTokens ?? masked) },
    shortened: short,
    lostImages: images.length < given.length,
  };
}
