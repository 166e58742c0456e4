/** What Claude Code writes about usage, beyond the five token classes of one message. */

import { countIn, isObject, type JsonObject, jsonIn, objectIn, objectsIn, textIn } from '../../../base/json.js';
import type { Service } from '../../../recording/price.js';
import { readUsage } from '../../../wire/anthropic-messages.js';
import type { Usage } from '../../../wire/usage.js';
import type { Identity } from '../ledger.js';

/** The last release whose logs hold only the start of each output count. */
const LAST_UNDERCOUNTING = '2.1.50';
const BY_NUMBER = new Intl.Collator('en', { numeric: true });
const PROVIDERS_ID = /^msg_\w{20}/;
/** These are priced, or are a part of what is priced. */
const PRICED =
  /^(input_tokens|output_tokens(_details)?|cache_(creation|read)_input_tokens|cache_creation|iterations|speed|service_tier|inference_geo)$/;
const FREE = ['web_fetch_requests'];
const STANDARD = ['', 'standard', 'not_available', 'global'];

/** Every field that is set and that standard token prices do not cover, those of later releases too. */
export function unpricedIn(usage: JsonObject): string[] {
  const uncounted = objectsIn(usage.iterations).flatMap(({ type = 'message', input_tokens }) =>
    type !== 'message' && input_tokens === undefined ? `${textIn(type)} requests` : [],
  );
  const fields = Object.entries(usage).flatMap(([name, value]): string[] => {
    if (PRICED.test(name) || FREE.includes(name) || !value) return [];
    if (isObject(value)) return unpricedIn(value);
    if (typeof value === 'string') return STANDARD.includes(value) ? [] : [`${name} "${value}"`];
    return Array.isArray(value) && value.length === 0 ? [] : [name];
  });
  return [...fields, ...uncounted];
}

export function serviceIn({ speed, service_tier, inference_geo }: JsonObject): Service | undefined {
  const [tier] = [speed, service_tier].map(textIn).filter((name) => !STANDARD.includes(name));
  const regional = !STANDARD.includes(textIn(inference_geo)) || undefined;
  return tier || regional ? { tier, regional } : undefined;
}

/**
 * One answer can take several requests: the model's own, an advisor's, and a summary's. The top of `usage` sums the
 * model's own, so only the first of them is the size of the turn's context.
 */
export function requestsIn(usage: JsonObject): { own: Usage; further: [model: string, usage: Usage][] } {
  const all = objectsIn(usage.iterations).filter((each) => each.input_tokens !== undefined);
  // After a fallback, the top is the one attempt that was served. One that was declined before any output is free.
  const served = all.find(({ type }) => type === 'fallback_message');
  const first = served ?? all.find(({ type = 'message' }) => type === 'message');
  const others = all.filter((each) => each !== first && (!served || countIn(each.output_tokens) > 0));
  if (others.length === 0) return { own: readUsage(usage), further: [] };
  const { cacheWrite, cacheWrite1h } = readUsage(usage);
  const usageOf = (request: JsonObject): Usage => {
    const own = readUsage(request);
    const isForAnHour = !request.cache_creation && request.type === 'message' && cacheWrite1h === cacheWrite;
    return isForAnHour ? { ...own, cacheWrite1h: own.cacheWrite } : own;
  };
  return { own: usageOf(first ?? usage), further: others.map((each) => [textIn(each.model), usageOf(each)]) };
}

/**
 * What ties a line to its request, in its own file and across files. A gateway may give every answer one id and no
 * request id, so the size of the context is a part of both.
 */
export function keysOf(
  record: JsonObject,
  id: string,
  context: number,
  thread: number,
): { inFile: string[]; identity: Identity } {
  const [request, time, line] = [record.requestId, record.timestamp, record.uuid].map(textIn);
  const isProvidersId = PROVIDERS_ID.test(id);
  const inFile = [
    ...(request ? [`${id} ${request}`] : []),
    // A side question's file repeats its parent's answers, under other request ids.
    ...(time ? [`${id} ${context} ${time}`] : []),
    ...(isProvidersId ? [`${id} ${context}`] : request ? [] : [`${id} ${context} in ${thread}`]),
  ];
  const elsewhere = time ? [time, context] : [line || textIn(record.sessionId ?? record.session_id), context];
  return {
    inFile: id ? inFile : [],
    identity: [
      [id, request],
      [id, ...elsewhere],
    ],
  };
}

export function undercountsOutput(version: string): boolean {
  return version !== '' && BY_NUMBER.compare(version, LAST_UNDERCOUNTING) <= 0;
}

/** The `modelUsage` of a `result` or `cost-state` record. */
export function totalsIn(modelUsage: unknown): [model: string, usage: Usage][] {
  return Object.entries(objectIn(modelUsage)).map(([model, value]) => {
    const of = (key: string): number => countIn(objectIn(value)[key]);
    const usage = {
      input: of('inputTokens'),
      cacheWrite: of('cacheCreationInputTokens'),
      cacheWrite1h: of('cacheCreationEphemeral1hInputTokens'),
      cacheRead: of('cacheReadInputTokens'),
      output: of('outputTokens'),
    };
    return [model, usage];
  });
}

/** A line breaks in the text that a model or a tool wrote, and the fields around that text are still whole. */
export function repairedMessage(line: string): JsonObject | undefined {
  if (!line.includes('"type":"assistant"')) return undefined;
  const field = (name: string): string | undefined => new RegExp(`"${name}":"([^"]+)"`).exec(line)?.[1];
  const id = /"id":"(msg_\w+)"/.exec(line)?.[1];
  const usage = jsonIn(
    /"usage":(\{(?:[^{}]|\{[^{}]*\})*\})/.exec(line.slice(line.lastIndexOf('"usage":{')))?.[1] ?? '',
  );
  if (!id || !usage) return undefined;
  const calls = line.matchAll(/"type":"tool_use","id":"(\w+)","name":"([\w-]+)"/g);
  const content = [...calls].map(([, call, name]) => ({ type: 'tool_use', id: call, name, input: {} }));
  return {
    message: { id, model: field('model'), content, usage },
    session_id: field('session_id'),
    parent_tool_use_id: field('parent_tool_use_id'),
    isSidechain: line.includes('"isSidechain":true'),
    agentId: field('agentId'),
    requestId: field('requestId'),
  };
}
