/** One recorded call, as a host would show it to the model. */

import { sum } from '../../base/lists.js';
import { type Call, detailsOf, type ServerDefinitions, type ToolDetails } from '../../recording/call.js';
import type { Pairing } from '../../spec/catalog/catalog.js';
import type { Host, Limit, OwnTool } from '../../spec/catalog/host.js';
import { type Content, textOf } from '../../wire/message.js';
import { shorten } from './limits.js';

export interface Exchange {
  name: string;
  args: Record<string, unknown>;
  reply: Content[];
  isError?: boolean | undefined;
  /** Tokens with no text to count: masked secrets, a host's notice, loaded definitions. */
  unseen?: { request?: number; reply?: number };
  /** What the host did to the reply, when it did not pass it whole. */
  shortened?: string | undefined;
}

export function hostedToolName(host: Host, server: string, tool: string): string {
  return host.toolName.replace(/\{(server|tool)\}/g, (_, field) => (field === 'server' ? server : tool));
}

export function ownExchange(tool: OwnTool, argument: string, reply: string): Exchange {
  const text = (tool.header ?? '') + reply;
  return { name: tool.name, args: { [tool.argument]: argument }, reply: [{ type: 'text', text }] };
}

/** The host's own tool that serves a call; undefined for a call to an MCP server. */
export function ownToolFor({ request, reply }: Call, host: Host): OwnTool | undefined {
  if (request.type === 'tool') return undefined;
  const byShell = request.type === 'shell' || (host.read.imagesOnly && !reply.some(({ type }) => type === 'image'));
  return byShell && host.shell ? host.shell : host.read;
}

type Route = Pick<Exchange, 'name' | 'args'> & { header?: string; limit?: Limit; lineNumbers?: boolean };

function toolLimit({ limits: { tool: limit } }: Host, details: ToolDetails | undefined): Limit | undefined {
  const asked = limit?.raisedBy && details?.meta?.[limit.raisedBy.meta];
  if (!limit?.raisedBy || typeof asked !== 'number' || asked <= 0) return limit;
  return { ...limit, characters: Math.min(asked, limit.raisedBy.atMost), bytes: undefined, tokens: undefined };
}

function routeOf(call: Call, { server, upfront }: ServerDefinitions, host: Host): Route {
  const { request } = call;
  if (request.type === 'tool') {
    const name = hostedToolName(host, server, request.name);
    return {
      name,
      args: request.args,
      header: host.toolHeader,
      limit: toolLimit(host, detailsOf(upfront, request.name)),
    };
  }
  const tool = ownToolFor(call, host) ?? host.read;
  const byShell = tool === host.shell;
  const argument = request.type === 'shell' ? request.command : `${byShell ? 'cat ' : ''}${request.path}`;
  return {
    name: tool.name,
    args: { [tool.argument]: argument },
    header: tool.header,
    limit: byShell ? host.limits.shell : host.limits.read,
    lineNumbers: !byShell && host.read.lineNumbers,
  };
}

function numbered(text: string): string {
  if (text === '') return '';
  const lines = text.replace(/\n$/, '').split('\n');
  return lines.map((line, index) => `${index + 1}\t${line}`).join('\n');
}

export function hostedCall(call: Call, server: ServerDefinitions, { model, host }: Pairing): Exchange {
  const { name, args, header = '', limit, lineNumbers } = routeOf(call, server, host);
  // With no text, a host that shows nothing would make the reply look free.
  const structured = host.prefersStructured || !textOf(call.reply).trim() ? call.structured : undefined;
  const whole = structured ?? textOf(call.reply);
  const short = shorten(whole, limit, model);
  const shown = short?.text ?? whole;
  const maskedText = sum(Object.values(call.masked?.reply ?? {}));
  const masked = structured === undefined ? maskedText : (call.masked?.structured ?? 0);
  const images = call.reply.filter((content) => content.type === 'image');
  return {
    name,
    args,
    reply: [{ type: 'text', text: header + (lineNumbers ? numbered(shown) : shown) }, ...images],
    isError: call.isError,
    unseen: { request: call.masked?.request ?? 0, reply: short?.noticeTokens ?? masked },
    shortened: short?.consequence,
  };
}
