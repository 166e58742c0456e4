/** What would make replies smaller. */
import { isDeepStrictEqual } from 'node:util';
import { isObject, jsonIn, type JsonObject, mapChildren, objectIn, pathTo } from '../../base/json.js';
import { getOrAdd, sum } from '../../base/lists.js';
import type { Call } from '../../recording/call.js';
import type { ReplySyntax } from '../../recording/reply/syntax.js';
import { textContent, textOf } from '../../wire/message.js';
import { countTokens } from '../count/text.js';
import { hostedCall } from '../price/hosted-call.js';
import {
  callsIn,
  type Change,
  type Evidence,
  type Finder,
  inCalls,
  someOf,
  sourceOf,
  Tally,
  withSegments,
} from './change.js';
import { mayBeFileText } from './file-text.js';
import { compact, editJson, jsonSpanIn, unescaped } from './json-text.js';

const FEWEST_ROWS = 3;
const MOST_TABLES = 3;
const LEAST_PAGE = 800;
const PAGE_STEP = 0.9;

type JsonEdit = (json: string, source: string) => string;

/** Edits both forms of a reply, since a server makes them from the same data. */
function withJson(call: Call, syntax: ReplySyntax, edit: JsonEdit): Call {
  if (mayBeFileText(call)) return call;
  const inText = (text: string): string => {
    const span = jsonSpanIn(text);
    return span ? span.before + edit(span.json, sourceOf(call)) + span.after : text;
  };
  const edited = withSegments(call, syntax, ({ part, text }) =>
    part === 'snapshot' || part === 'code' ? text : inText(text),
  );
  // A list is wrapped in an object for the structured form, and is still the same list.
  const [, opening, list] = /^(\{"\w+":)(\[[^]*\])\}$/.exec(call.structured ?? '') ?? [];
  const isWrapped = list !== undefined && Array.isArray(jsonIn(textOf(call.reply))) && jsonIn(list) !== undefined;
  const structured = isWrapped ? `${opening}${inText(list)}}` : call.structured && inText(call.structured);
  return structured === call.structured ? edited : { ...edited, structured };
}

/** Makes the edit once, and keeps each reply that it changed. `describe` is told which tools gave those. */
function jsonChange(
  evidence: Evidence,
  edit: JsonEdit,
  describe: (sources: string) => Omit<Change, 'apply'>,
): Change[] {
  const sources = new Tally();
  const tallied: JsonEdit = (json, source) => {
    const edited = edit(json, source);
    sources.add(source, json.length - edited.length);
    return edited;
  };
  const edited = new Map(callsIn(evidence).map((call) => [call, withJson(call, evidence.syntax, tallied)]));
  const apply = inCalls((call) => edited.get(call) ?? withJson(call, evidence.syntax, edit));
  return sources.text ? [{ ...describe(sources.text), apply }] : [];
}

export const whiteSpace: Finder = (evidence) =>
  jsonChange(evidence, compact, (sources) => ({
    kind: 'json-whitespace',
    subject: `White space in the replies of ${sources}`,
    advice: 'Write the JSON with no indentation and no spaces.',
    lossless: true,
  }));

export const escapes: Finder = (evidence) =>
  jsonChange(evidence, unescaped, (sources) => ({
    kind: 'json-escapes',
    subject: `Escaped characters in the replies of ${sources}`,
    advice: 'Write each character as itself, and not as an escape such as \\u00e9.',
    lossless: true,
  }));

function isEmpty(value: unknown): boolean {
  return value === null || value === '' || (typeof value === 'object' && Object.keys(value).length === 0);
}

/** An empty field at the top is kept, since it is often the answer: nothing was found. */
function withoutEmpty(value: unknown, keys: Tally, isTop = true): unknown {
  if (Array.isArray(value)) return value.map((item) => withoutEmpty(item, keys, false));
  if (!isObject(value)) return value;
  const entries = Object.entries(value).flatMap(([key, item]) => {
    if (!isEmpty(item) || (isTop && Array.isArray(item))) return [[key, withoutEmpty(item, keys, false)]];
    keys.add(`"${key}"`, key.length);
    return [];
  });
  return Object.fromEntries(entries);
}

export const emptyFields: Finder = (evidence) => {
  const keys = new Tally();
  return jsonChange(
    evidence,
    (json) => editJson(json, (value) => withoutEmpty(value, keys)),
    (sources) => ({
      kind: 'empty-fields',
      subject: `Null or empty ${keys.text}, in the replies of ${sources}`,
      advice: 'Leave out a field that is null or empty, if its absence means the same.',
      lossless: false,
    }),
  );
};

/** Gives each list of objects to `onRows`, from the top down, and puts any answer in its place. */
function mapRows(value: unknown, onRows: (rows: JsonObject[], path: string) => unknown, path = ''): unknown {
  const isRows = Array.isArray(value) && value.length >= FEWEST_ROWS && value.every(isObject);
  const replaced = isRows ? onRows(value, `${path}[]`) : undefined;
  return replaced ?? mapChildren(value, (item, key) => mapRows(item, onRows, pathTo(path, key)));
}

function asTable(rows: JsonObject[]): unknown {
  const columns = [...new Set(rows.flatMap(Object.keys))];
  // Rows that share few keys would be mostly nulls.
  if (columns.length * rows.length > 2 * sum(rows.map((row) => Object.keys(row).length))) return undefined;
  return { columns, rows: rows.map((row) => columns.map((key) => row[key] ?? null)) };
}

export const repeatedKeys: Finder = (evidence) => {
  const { syntax } = evidence;
  const lists = new Tally();
  const placeOf = (path: string, source: string): string => `${path} in the replies of ${source}`;
  const survey: JsonEdit = (json, source) => {
    mapRows(jsonIn(json), (rows, path) =>
      lists.add(placeOf(path, source), rows.flatMap(Object.keys).join('"":').length),
    );
    return json;
  };
  for (const call of callsIn(evidence)) withJson(call, syntax, survey);
  return lists.names.slice(0, MOST_TABLES).map((place) => {
    const edit: JsonEdit = (json, source) =>
      editJson(json, (value) =>
        mapRows(value, (rows, path) => (placeOf(path, source) === place ? asTable(rows) : undefined)),
      );
    return {
      kind: 'repeated-keys',
      subject: `The keys of ${place}`,
      advice:
        'Name the columns once, and send each row as a list of values. Programs that read the reply must change too.',
      lossless: false,
      apply: inCalls((call) => (place.endsWith(sourceOf(call)) ? withJson(call, syntax, edit) : call)),
    };
  });
};

function hasBothForms({ reply, structured }: Call): boolean {
  if (structured === undefined) return false;
  const text = textOf(reply);
  const data = jsonIn(structured);
  const inText = jsonIn(jsonSpanIn(text)?.json ?? '') ?? text;
  // The structured form must be an object, so it may hold the text's value under one key.
  const wrapped = Object.values(objectIn(data));
  return [data, ...(wrapped.length === 1 ? wrapped : [])].some(
    (each) => each === text || isDeepStrictEqual(each, inText),
  );
}

export const duplicateForms: Finder = (evidence) => {
  const sources = someOf(callsIn(evidence).filter(hasBothForms).map(sourceOf));
  const change: Change = {
    kind: 'duplicate-forms',
    subject: `The same data as text and as structuredContent, in the replies of ${sources}`,
    advice:
      'Send only the text, and no output schema, if no program needs the structured form. It helps only on a host that shows that form.',
    lossless: false,
    apply: inCalls((call) => (hasBothForms(call) ? { ...call, structured: undefined } : call)),
    apart: { count: ({ calls }) => sum(calls.map(({ structured = '' }) => countTokens(structured))) },
  };
  return sources ? [change] : [];
};

/** One finding for each limit of a host that a reply passes. */
export const overLimits: Finder = ({ conversations, pairings }) =>
  [...new Map(pairings.map((pairing) => [pairing.host.id, pairing])).values()].flatMap((pairing) => {
    const pages = new Map<Call, Call>();
    const sourcesByLimit = new Map<string, string[]>();
    for (const conversation of conversations) {
      for (const call of conversation.calls) {
        const { shortened } = hostedCall(call, conversation, pairing);
        if (!shortened) continue;
        getOrAdd(sourcesByLimit, shortened.consequence, () => []).push(sourceOf(call));
        const pictures = call.reply.filter(({ type }) => type !== 'text');
        let page = call;
        // A page that is longer than what the host shows today would cost more.
        let text = shortened.whole.slice(0, Math.max(shortened.text.length, LEAST_PAGE) / PAGE_STEP);
        while (text && hostedCall(page, conversation, pairing).shortened) {
          text = text.slice(0, text.length * PAGE_STEP);
          page = { ...call, reply: [...textContent(text), ...pictures], structured: undefined };
        }
        pages.set(call, page);
      }
    }
    if (pages.size === 0) return [];
    const limits = [...sourcesByLimit].map(([limit, sources]) => `${limit}, as from ${someOf(sources)}`);
    return {
      kind: 'over-host-limit',
      subject: `${pairing.host.id} ${limits.join('; it ')}`,
      advice:
        'Send a short first page, and offer a filter or a next page. An agent that needs the rest still pays for it.',
      lossless: false,
      apply: inCalls((call) => pages.get(call) ?? call),
      apart: {},
    };
  });
