/** Splits a text into lines by its structure, so that a diff follows what it says and not how it is laid out. */
import { childrenOf, jsonIn, pathTo } from '../../base/json.js';

export const LONGEST_LINE = 140;
const DEEPEST = 32;

export interface Line {
  text: string;
  /** What the tool wrote, where `text` has stand-ins for its random values. */
  seen?: string;
  /** For JSON, the path of the line's value, as in `rows[].name`. */
  field?: string;
}

/** A long line is cut after each sentence, or else after each list item or tag, so that a change near its end shows. */
function piecesOf(text: string): string[] {
  const cut = (pieces: string[], after: RegExp): string[] =>
    pieces.flatMap((piece) => (piece.length > LONGEST_LINE ? piece.split(after) : [piece]));
  return [/(?<=[.!?]) +/, /(?<=[,;>])/]
    .reduce(cut, text.split('\n'))
    .map((piece) => piece.trim().replace(/\s+/g, ' '))
    .filter(Boolean);
}

function flatten(value: unknown, field: string, depth: number): Line[] {
  const children = childrenOf(value).map(
    ([key, item]) => [pathTo(field, typeof key === 'string' ? key.replace(/^\d+$/, '*') : key), item] as const,
  );
  if (children.length > 0 && depth < DEEPEST) return children.flatMap(([path, item]) => flatten(item, path, depth + 1));
  // Servers often put a JSON text inside a string.
  const inner = typeof value === 'string' && depth < DEEPEST ? structureIn(value) : undefined;
  if (inner) return flatten(inner, field, depth + 1);
  const isLong = typeof value === 'string' && value.trim() && (value.length > LONGEST_LINE || value.includes('\n'));
  const pieces = isLong ? piecesOf(value) : [children.length > 0 ? '…' : JSON.stringify(value)];
  return pieces.map((piece) => ({ field, text: `${field}: ${piece}` }));
}

/** The object or the list of objects that a text is. A list of plain values is too easily a part of a sentence. */
function structureIn(text: string): unknown {
  return /^\s*(\{\s*"|\[\s*[{["])/.test(text) ? jsonIn(text) : undefined;
}

function withJsonIn(line: string): Line[] {
  const [from, to] = [line.search(/\[?\{"/), Math.max(line.lastIndexOf('}'), line.lastIndexOf(']')) + 1];
  const json = from >= 0 ? structureIn(line.slice(from, to)) : undefined;
  const plain = (text: string): Line[] => piecesOf(text).map((piece) => ({ text: piece }));
  return json ? [...plain(line.slice(0, from)), ...flatten(json, '', 0), ...plain(line.slice(to))] : plain(line);
}

export function jsonLines(value: unknown): Line[] {
  return flatten(value, '', 0);
}

/** `original` is tried too, since a scenario's pattern may have cut into the JSON. */
export function linesOf(text: string, original = text): Line[] {
  const json = structureIn(text) ?? structureIn(original);
  return json ? jsonLines(json) : text.split('\n').flatMap(withJsonIn);
}
