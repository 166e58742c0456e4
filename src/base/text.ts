/** Text from a page, a tool or a user stays text, wherever it is written. */
import { stripVTControlCharacters } from 'node:util';
import { isObject } from './json.js';

/** Without escape sequences, control characters, or marks that reorder a line. Newlines and tabs stay. */
export function printable(text: string): string {
  const unsafe = /(?![\n\t])[\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu;
  return stripVTControlCharacters(text).replaceAll('\r\n', '\n').replace(unsafe, '\ufffd');
}

export function oneLine(text: string): string {
  return printable(text).replace(/\s*[\n\t\u2028\u2029]\s*/g, ' ');
}

/** For HTML, SVG and XML, in content and in attributes. */
export function escapeXml(text: string): string {
  const entities: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
  return printable(text).replace(/[&<>"]/g, (char) => entities[char] as string);
}

/** One line of at most `length` characters. */
export function excerpt(text: string, length: number): string {
  const line = text
    .trimStart()
    .slice(0, length * 4)
    .replace(/\s+/g, ' ')
    .trim();
  return line.length > length ? `${line.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…` : line;
}

/** Replaces each `{name}` that `values` has, and leaves all other braces as they are. */
export function filled(template: string, values: Record<string, string>): string {
  return template.replace(/\{(\w+)\}/g, (found, name: string) =>
    Object.hasOwn(values, name) ? String(values[name]) : found,
  );
}

/** The same for every key and text of some data. A text that is just one of the `tables` becomes that table. */
export function filledData<T>(data: T, values: Record<string, string>, tables: Record<string, unknown> = {}): T {
  if (typeof data === 'string') return (Object.hasOwn(tables, data) ? tables[data] : filled(data, values)) as T;
  if (Array.isArray(data)) return data.map((item: unknown) => filledData(item, values, tables)) as T;
  if (!isObject(data)) return data;
  const entries = Object.entries(data).map(([key, item]) => [filled(key, values), filledData(item, values, tables)]);
  return Object.fromEntries(entries) as T;
}

const ENCODING_BY_MARK: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' };

/** The one way from bytes to text: UTF-8, or UTF-16 when `start` has its byte-order mark. If `fatal`, it throws on any other. */
export function decoderFor(start: Buffer, fatal = true): TextDecoder {
  return new TextDecoder(ENCODING_BY_MARK[start.toString('hex', 0, 2)], { fatal });
}

export const NOT_TEXT = 'the file is neither UTF-8 nor UTF-16 with a byte-order mark. Save it as UTF-8.';

/** Undefined when the bytes are not text. */
export function decodeText(bytes: Buffer): string | undefined {
  try {
    const text = decoderFor(bytes).decode(bytes);
    return text.includes('\0') ? undefined : text;
  } catch {
    return undefined;
  }
}

/** A CI runner obeys a line that starts with `::`, and `##[`, `##vso[` or `##teamcity[` anywhere in a line. */
export function withoutCiCommands(text: string): string {
  return text.replace(/(?<=^|[\r\n])([^\S\r\n]*:)(?=:)|##(?=\w*\[)/g, '$& ');
}

/** How many characters an address had to escape is a matter of chance, so each counts as one. */
export function lengthUnescaped(text: string): number {
  return text.length - 2 * (text.match(/%[\dA-F]{2}/gi)?.length ?? 0);
}
