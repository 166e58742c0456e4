/** JSON inside a reply. It is edited as text where that is possible, so that no number is rounded or spelt anew. */
import { jsonIn } from '../../base/json.js';

const STRING = /"[^"\\]*(?:\\.[^"\\]*)*"/;
const STRING_OR_SPACE = new RegExp(`(${STRING.source})|\\s+`, 'g');
const STRING_OR_NUMBER = new RegExp(`${STRING.source}|(-?\\d[\\d.eE+-]*)`, 'g');
const STRING_OR_BRACKET = new RegExp(`${STRING.source}|([[{])|([\\]}])`, 'g');
/** Numbers wait inside strings with this mark while a value is edited. */
const NUMBER_MARK = '\uf8ff#';
const MARKED_NUMBER = new RegExp(`"${NUMBER_MARK}([^"]*)"`, 'g');
const DEEPEST = 100;
const MOST_STARTS = 3;

export interface JsonSpan {
  before: string;
  json: string;
  after: string;
}

function isShallow(json: string): boolean {
  let depth = 0;
  for (const [, opens, closes] of json.matchAll(STRING_OR_BRACKET)) {
    depth += opens ? 1 : closes ? -1 : 0;
    if (depth > DEEPEST) return false;
  }
  return true;
}

/** An object or a list that is the whole text, or that has only a label, a heading or a fence around it. */
export function jsonSpanIn(text: string): JsonSpan | undefined {
  const starts = /(?<=^ *|: )[[{]/gm;
  for (let tries = 0, start = starts.exec(text); start && tries < MOST_STARTS; tries++, start = starts.exec(text)) {
    const end = text.lastIndexOf(start[0] === '[' ? ']' : '}') + 1;
    const json = text.slice(start.index, end);
    if (jsonIn(json) !== undefined && isShallow(json))
      return { before: text.slice(0, start.index), json, after: text.slice(end) };
  }
  return undefined;
}

export function compact(json: string): string {
  return json.replace(STRING_OR_SPACE, '$1');
}

/** With each character written as itself, wherever JSON allows that. */
export function unescaped(json: string): string {
  if (!json.includes('\\')) return json;
  return json.replace(new RegExp(STRING, 'g'), (string) =>
    /\\[u/]/.test(string) ? JSON.stringify(JSON.parse(string)) : string,
  );
}

/** The same text if `edit` changes nothing. */
export function editJson(json: string, edit: (value: unknown) => unknown): string {
  const value: unknown = JSON.parse(
    json.replace(STRING_OR_NUMBER, (found, number?: string) => (number ? `"${NUMBER_MARK}${number}"` : found)),
  );
  const edited = JSON.stringify(edit(value));
  return edited === JSON.stringify(value) ? json : edited.replace(MARKED_NUMBER, '$1');
}
