/** Finds a named field in a reply, whether that is JSON, a table, or lines of names and values. */
import escapeRegExp from 'escape-string-regexp';
import { digitsOf, exactJsonIn } from '../../../base/exact-json.js';
import { childrenOf, isTooDeep, jsonIn } from '../../../base/json.js';
import { uncoloured } from '../../../base/pattern.js';

const DELIMITERS = ['\t', '|', '│', ','];
const RULE = /^[\s|+:=\-\u2500-\u257f]*$/;
/** A table inside other data, as TOON writes it: `rows[2]{id,title}:`. */
const NESTED_HEADER = /^[^{}]*\[#?\d+.?\]\{(.*)\}:\s*$/;
const COLUMN_NAME = /^[\p{L}_?#][^:]*$|^$/u;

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
function dataIn(text: string): unknown {
  const start = text.search(/(?<=^\s*|: )[[{]/m);
  const span = text.slice(start, text.lastIndexOf(text[start] === '[' ? ']' : '}') + 1);
  const data = start < 0 ? undefined : (exactJsonIn(span) ?? exactJsonIn(span.split('\n', 1)[0] ?? ''));
  return isTooDeep(data) ? undefined : data;
}

function unquoted(cell: string): string {
  const text = cell.trim();
  if (!/^".*"$/s.test(text)) return text;
  return plain(jsonIn(text)) ?? text.slice(1, -1).replaceAll('""', '"');
}

function cellsOf(line: string, delimiter: string): string[] {
  const mark = escapeRegExp(delimiter);
  const cell = new RegExp(String.raw`(?<=^|${mark})(?: *"(?:[^"\\]|\\.|"")*" *(?=${mark}|$)|[^${mark}]*)`, 'g');
  const cells: string[] = [];
  for (let found = cell.exec(line); found; found = cell.exec(line)) {
    cells.push(unquoted(found[0]));
    cell.lastIndex = found.index + found[0].length + 1;
  }
  return cells;
}

/** The field's cell in the first row, if this line is a table's header. */
function underHeader(line: string, row: string, field: string): string | undefined {
  const header = NESTED_HEADER.exec(line)?.[1] ?? line;
  const delimiter = DELIMITERS.find((each) => header.includes(each));
  // Without a delimiter, columns stand apart by two spaces or more.
  const split = (text: string): string[] =>
    delimiter ? cellsOf(text, delimiter) : text.trim().split(/ {2,}/).map(unquoted);
  const names = split(header);
  const cells = names.length === 1 ? [unquoted(row)] : split(row);
  // Where a cell is missing or holds the delimiter, the value might come from another column.
  if (cells.length !== names.length || !names.every((name) => COLUMN_NAME.test(name))) return undefined;
  return cells[names.findIndex((name) => name.toLowerCase() === field.toLowerCase())];
}

function inLines(text: string, field: string): string | undefined {
  const lines = uncoloured(text)
    .split(/\r?\n/)
    .filter((line) => !RULE.test(line));
  const named = new RegExp(String.raw`^[\s-]*"?${escapeRegExp(field)}"?: +(\S.*)$`);
  for (const [index, line] of lines.entries()) {
    if (!line.toLowerCase().includes(field.toLowerCase())) continue;
    const value = named.exec(line)?.[1];
    const row = lines[index + 1] ?? '';
    // A table with no rows may end with their count.
    const found = value ? unquoted(value) : /^\(0 rows\)$|^$/.test(row) ? undefined : underHeader(line, row, field);
    if (found && found !== 'null') return found;
  }
  return undefined;
}

export function fieldIn(text: string, field: string): string | undefined {
  return inData(dataIn(text), field) ?? (jsonIn(text) === undefined ? inLines(text, field) : undefined);
}
