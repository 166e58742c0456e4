/** Finds a named field in a reply: JSON, TOON, YAML or a table. Where it would have to guess, it finds nothing. */
import { decode } from '@toon-format/toon';
import { parseDocument } from 'yaml';
import { digitsOf, exactJsonIn } from '../../../base/exact-json.js';
import { childrenOf, isTooDeep } from '../../../base/json.js';
import { uncoloured } from '../../../base/pattern.js';
import { firstRowsIn } from './tables.js';

/** The start of a list in TOON, as in `rows[2]{id,title}:`. An earlier version has a # before the length. */
const TOON_LIST = /^([ -]*(?:"[^"\n]*"|[^\s:"[]*)\[)#?(?=\d+:?[\t|]?\](?:\{.*\})?:)/gm;
const STRING_OR_LONG_INTEGER = /"(?:[^"\\\n]|\\.)*"|(?<=[\s,|])(-?\d{16,})(?=[\t,|]|$)/gm;

function plain(value: unknown): string | undefined {
  return typeof value === 'string' ? value : typeof value === 'boolean' ? String(value) : digitsOf(value);
}

/** The first in the order of the text, which every format shares. */
function inData(data: unknown, field: string): string | undefined {
  for (const [key, item] of childrenOf(data)) {
    const found = (key === field ? plain(item) : undefined) ?? inData(item, field);
    if (found !== undefined) return found;
  }
  return undefined;
}

/** The JSON may have a label or a fence around it, or be the first of several lines. */
function asJson(text: string): unknown {
  const start = text.search(/(?<=^ *|: )[[{]/m);
  const span = text.slice(start, text.lastIndexOf(text[start] === '[' ? ']' : '}') + 1);
  return start < 0 ? undefined : (exactJsonIn(span) ?? exactJsonIn(span.split('\n', 1)[0] ?? ''));
}

function asToon(text: string): unknown {
  // The decoder would round a long id.
  const exact = text.replace(STRING_OR_LONG_INTEGER, (found, digits?: string) => (digits ? `"${digits}"` : found));
  try {
    return decode(exact.replace(TOON_LIST, '$1'));
  } catch {
    return undefined;
  }
}

/** Every value stays the text that it is, so that 007 is not 7. */
function asYaml(text: string): unknown {
  const document = parseDocument(text, {
    schema: 'failsafe',
    customTags: ['null'],
    uniqueKeys: false,
    logLevel: 'silent',
  });
  try {
    return document.errors.length === 0 ? document.toJS() : undefined;
  } catch {
    return undefined;
  }
}

function inTables(text: string, field: string): string | undefined {
  // Many programs print their headers in capitals.
  const values = firstRowsIn(text).map((row) => row.get(field) ?? row.get(field.toUpperCase()));
  return values.find(Boolean);
}

/** For a line such as `id: 7` among sentences. */
function inLines(text: string, field: string): string | undefined {
  const line = text.split('\n').find((each) => each.replace(/^[\s-]*/, '').startsWith(`${field}: `));
  return inData(asYaml(line?.replace(/,$/, '') ?? ''), field) || undefined;
}

export function fieldIn(reply: string, field: string): string | undefined {
  const text = uncoloured(reply).replaceAll('\r\n', '\n');
  const within = (data: unknown): string | undefined => (isTooDeep(data) ? undefined : inData(data, field));
  const whole = exactJsonIn(text);
  if (whole !== undefined) return within(whole);
  if (text.search(TOON_LIST) >= 0) return within(asToon(text));
  // A table's cell may hold JSON that has a field of the same name.
  return inTables(text, field) ?? (within(asYaml(text)) || within(asJson(text))) ?? inLines(text, field);
}
