/** The ways in which a tool may echo a value. */

const SHORTEST_ENCODED = 8;
const SHORTEST_NUMBER = 4;
/** A line of a key is a secret by itself, whatever is put between the lines. */
const SHORTEST_LINE = 16;

const hex = (code: number, digits: number): string => code.toString(16).padStart(digits, '0');
const unicodeEscape = (char: string): string => `\\u${hex(char.charCodeAt(0), 4)}`;
export const asJson = (text: string): string => JSON.stringify(text).slice(1, -1);
const NOT_ASCII = /[^ -~]/g;

/** `quotes` are the entities for `"` and `'`, on which libraries differ. */
function asHtml(text: string, quotes: string[]): string {
  const entities = ['&amp;', '&lt;', '&gt;', ...quotes];
  return text.replace(/[&<>"']/g, (char) => entities['&<>"\''.indexOf(char)] ?? char);
}

const ESCAPINGS: ((text: string) => string)[] = [
  (text) => text,
  asJson,
  // JSON as Python, Go and PHP write it.
  (text) => asJson(text).replace(NOT_ASCII, unicodeEscape),
  (text) => asJson(text).replace(/[<>&]/g, unicodeEscape),
  (text) => asJson(text).replace(NOT_ASCII, unicodeEscape).replaceAll('/', '\\/'),
  (text) => text.replace(/[\\']/g, '\\$&').replaceAll('\n', '\\n'),
  (text) => text.replaceAll("'", "''"),
  (text) => text.replaceAll('"', '""'),
  (text) => text.replaceAll("'", "'\\''"),
  (text) => text.replace(/\s+/g, ' ').trim(),
  ...[[], ['&quot;', '&#39;'], ['&quot;', '&#x27;']].map((quotes) => (text: string) => asHtml(text, quotes)),
  (text) => encodeURIComponent(text),
  (text) => encodeURI(text),
  (text) => new URLSearchParams({ v: text }).toString().slice(2),
  // An address escapes its path, its query and its fragment each in its own way.
  ...['/x', '/?x', '/#x'].map((lead) => (text: string) => {
    const start = `http://site${lead}`;
    const { href } = new URL(start + text);
    return href.startsWith(start) ? href.slice(start.length) : text;
  }),
];

/** Spellings that only matter for a value with few ASCII letters. */
const FOR_OTHER_SCRIPTS: ((text: string) => string)[] = [
  (text) => text.normalize('NFC'),
  (text) => text.normalize('NFD'),
  (text) => text.replace(NOT_ASCII, (char) => unicodeEscape(char).toUpperCase().replace('U', 'u')),
  (text) =>
    Buffer.from(text)
      .toString('latin1')
      .replace(NOT_ASCII, (byte) => `\\x${hex(byte.charCodeAt(0), 2)}`),
  (text) => text.replace(/[^ -~]/gu, (char) => `&#${char.codePointAt(0)};`),
  (text) => text.replace(/[^ -~]/gu, (char) => `&#x${hex(char.codePointAt(0) ?? 0, 1)};`),
];

/** Inside a longer base64 text, a value starts at one of three offsets. The characters at its ends depend on its neighbours. */
function base64Cores(bytes: Buffer): string[] {
  return [0, 1, 2].map((offset) => {
    const encoded = Buffer.concat([Buffer.alloc(offset), bytes]).toString('base64');
    return encoded.slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3));
  });
}

/** The value itself, its long lines, and its encodings. Any of these may then be escaped or wrapped. */
export function encodingsOf(value: string): string[] {
  const bytes = Buffer.from(value);
  const lines = value
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line.length >= SHORTEST_LINE);
  const base64 = [bytes.toString('base64'), ...base64Cores(bytes)];
  const encoded = [
    ...base64,
    ...base64.map((text) => text.replaceAll('+', '-').replaceAll('/', '_')),
    bytes.toString('hex'),
    bytes.toString('hex').toUpperCase(),
  ];
  // As a number, a value loses its leading zeros.
  const number = /^[\d.]+$/.test(value)
    ? [String(Number(value))].filter(({ length }) => length >= SHORTEST_NUMBER)
    : [];
  return [...new Set([value, ...lines, ...number, ...(bytes.length >= SHORTEST_ENCODED ? encoded : [])])];
}

/** The value, escaped once or twice. */
export function escapingsOf(value: string): string[] {
  // Encoding for an address throws on half a character.
  const whole = Buffer.from(value).toString();
  const once = new Set([...ESCAPINGS, ...FOR_OTHER_SCRIPTS].map((escaped) => escaped(whole)));
  return [...new Set([...once].flatMap((inner) => ESCAPINGS.map((escaped) => escaped(inner))))];
}
