/** Reads the calls in a Playwright trace, each with the page as it was at that call. */
import { readFileSync, statSync } from 'node:fs';
import { unzipSync } from 'fflate';
import * as z from 'zod';
import { messageOf, UserError } from '../../base/errors.js';
import { type JsonObject, jsonIn } from '../../base/json.js';
import { getOrAdd } from '../../base/lists.js';
import { decodeText } from '../../base/text.js';
import { shownPath } from '../../system/text-files.js';
import { type DomSnapshot, domOf, type Element } from './dom.js';

const MAX_BYTES = { archive: 2 ** 30, events: 2 ** 28 };

const record = z.record(z.string(), z.unknown());
const eventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('context-options'), title: z.string().optional(), options: record.default({}) }),
  z.object({
    type: z.literal('before'),
    callId: z.string(),
    startTime: z.number(),
    class: z.string(),
    method: z.string(),
    params: record.default({}),
    pageId: z.string().optional(),
  }),
  z.object({
    type: z.literal('after'),
    callId: z.string(),
    error: z.unknown().optional(),
    result: z.object({ matches: z.boolean().optional() }).optional().catch(undefined),
  }),
  z.object({
    type: z.literal('resource-snapshot'),
    snapshot: z.object({
      startedDateTime: z.string(),
      request: z.object({ cookies: z.array(z.unknown()) }),
    }),
  }),
  z.object({
    type: z.literal('frame-snapshot'),
    snapshot: z.object({ callId: z.string(), pageId: z.string(), frameId: z.string(), html: z.unknown() }),
  }),
]);

export interface TracedCall {
  /** As `Frame.click`. */
  name: string;
  params: JsonObject;
  startTime: number;
  pageId?: string;
  failed?: boolean;
  /** The documents that were captured during the call, in order. */
  documents: (() => Element | undefined)[];
  id: string;
}

export interface Trace {
  title?: string;
  /** The options of each browser context. */
  contexts: JsonObject[];
  /** The first request, and whether it already had a cookie. */
  firstRequest?: { at: string; hasCookie: boolean };
  calls: TracedCall[];
  damagedLines: number;
}

function eventFilesIn(path: string): string[] {
  const refuse = (problem: string): UserError => new UserError(`${shownPath(path)}: ${problem}`);
  if (statSync(path).size > MAX_BYTES.archive) throw refuse('it is over the limit of 1 GiB.');
  let size = 0;
  // test.trace has the test runner's own steps, which repeat the calls.
  const filter = ({ name, originalSize }: { name: string; originalSize: number }): boolean =>
    /(?<!(^|\/)test)\.(trace|network)$/.test(name) &&
    !name.startsWith('__MACOSX/') &&
    (size += originalSize) <= MAX_BYTES.events;
  let files: Uint8Array[];
  try {
    files = Object.values(unzipSync(readFileSync(path), { filter }));
  } catch (error) {
    throw refuse(`the archive is damaged or cut off (${messageOf(error)}).`);
  }
  if (size > MAX_BYTES.events) throw refuse('its events are over the limit of 256 MiB.');
  if (files.length === 0) throw refuse('it is not a Playwright trace of a browser: it has no trace.trace.');
  return files.map((bytes) => {
    const text = decodeText(Buffer.from(bytes));
    if (text === undefined) throw refuse('its events are not valid text.');
    return text;
  });
}

export function readTrace(path: string): Trace {
  const trace: Trace = { contexts: [], calls: [], damagedLines: 0 };
  const calls = new Map<string, TracedCall>();
  const frames = new Map<string, DomSnapshot[]>();
  for (const line of eventFilesIn(path).flatMap((text) => text.split('\n'))) {
    const json = jsonIn(line);
    if (json === undefined && line.trim()) trace.damagedLines++;
    const event = eventSchema.safeParse(json).data;
    if (event?.type === 'context-options') {
      trace.title ??= event.title;
      trace.contexts.push(event.options);
    } else if (event?.type === 'before') {
      const { callId: id, params, startTime, pageId } = event;
      calls.set(id, {
        id,
        name: `${event.class}.${event.method}`,
        params,
        startTime,
        pageId,
        failed: true,
        documents: [],
      });
    } else if (event?.type === 'after') {
      const call = calls.get(event.callId);
      // An earlier Playwright reports a failed assertion as a result.
      if (call) call.failed = !!event.error || (!!event.result && event.result.matches === !!call.params.isNot);
    } else if (event?.type === 'resource-snapshot') {
      const { startedDateTime: at, request } = event.snapshot;
      if (!trace.firstRequest || at < trace.firstRequest.at)
        trace.firstRequest = { at, hasCookie: request.cookies.length > 0 };
    } else if (event?.type === 'frame-snapshot') {
      const { callId, frameId, pageId, html } = event.snapshot;
      const snapshots = getOrAdd(frames, frameId, () => []);
      const index = snapshots.push({ html }) - 1;
      const call = calls.get(callId);
      call?.documents.push(() => domOf(snapshots, index));
      if (call) call.pageId ??= pageId;
    }
  }
  return { ...trace, calls: [...calls.values()].sort((a, b) => a.startTime - b.startTime) };
}
