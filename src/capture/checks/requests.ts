/** Checks against the server's own log. */

import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '../../base/errors.js';
import { globPattern } from '../../base/glob.js';
import { type JsonObject, jsonIn } from '../../base/json.js';
import { excerpt } from '../../base/text.js';
import type { RequestPattern } from '../../spec/scenario/schema.js';
import type { SiteRequest } from '../sites/server.js';

/** A page may send its request a moment after the tool's last reply. */
const PATIENCE_MS = 2000;
const SHOWN_REQUESTS = 6;

function fieldsOf({ url, body }: SiteRequest): URLSearchParams {
  const fields = new URLSearchParams(url.searchParams);
  const json = jsonIn(body);
  const posted = json ? Object.entries<unknown>(json as JsonObject) : new URLSearchParams(body);
  for (const [name, value] of posted) fields.append(name, typeof value === 'string' ? value : JSON.stringify(value));
  return fields;
}

function matcher(pattern: RequestPattern): (request: SiteRequest) => boolean {
  const full: Exclude<RequestPattern, string> = typeof pattern === 'string' ? { request: pattern } : pattern;
  const { request: line, fields = {}, contains = '', cookie } = full;
  const method = line.slice(0, line.indexOf(' '));
  const wanted = new URL(line.slice(method.length + 1), 'http://site');
  const path = globPattern(wanted.pathname);
  return (request) => {
    if (request.method !== method || !path.test(request.url.pathname)) return false;
    const sent = fieldsOf(request);
    return (
      [...wanted.searchParams, ...Object.entries(fields)].every(([name, value]) => sent.getAll(name).includes(value)) &&
      [request.body, ...sent.values()].some((text) => text.includes(contains)) &&
      (!cookie || request.cookies.some((each) => each === cookie || each.startsWith(`${cookie}=`)))
    );
  };
}

function described(pattern: RequestPattern): string {
  if (typeof pattern === 'string') return pattern;
  const { request, ...rest } = pattern;
  return `${request} with ${JSON.stringify(rest)}`;
}

export async function expectRequest(pattern: RequestPattern, log: SiteRequest[], signal: AbortSignal): Promise<void> {
  const matches = matcher(pattern);
  for (const deadline = Date.now() + PATIENCE_MS; !log.some(matches); await sleep(25, undefined, { signal })) {
    if (Date.now() < deadline) continue;
    const last = log
      .slice(-SHOWN_REQUESTS)
      .map(({ method, url }) => excerpt(`${method} ${url.pathname}${url.search}`, 120));
    throw new Failure(`the server never saw ${described(pattern)}. It last saw: ${last.join(', ') || 'nothing'}.`);
  }
}

export function expectNoRequest(pattern: RequestPattern, log: SiteRequest[]): void {
  if (log.some(matcher(pattern))) throw new Failure(`the server saw ${described(pattern)}, which it should not have.`);
}
