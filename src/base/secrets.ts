/** Finds secrets in a text. It uses a plain search, because a saved value can be too long for a regular expression. */

export interface Secret {
  value: string;
  /** The text that replaces the value, such as `${NAME}`. */
  standIn: string;
}

export type Masker = (text: string) => string;

const SHORTEST_RECOGNISED_START = 6;
const SHORTEST_IN_BASE64 = 8;

const ESCAPINGS: ((text: string) => string)[] = [
  (text) => text,
  (text) => JSON.stringify(text).slice(1, -1),
  (text) => text.replace(/[\\']/g, '\\$&').replaceAll('\n', '\\n'),
  (text) => text.replaceAll("'", "''"),
  (text) => text.replaceAll("'", "'\\''"),
  (text) => text.replace(/\s+/g, ' ').trim(),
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

/** The ways in which a tool may echo a value: as it is, escaped once or twice, or in base64. */
function spellings(secret: string): string[] {
  // Encoding for an address throws on half a character.
  const once = new Set(ESCAPINGS.map((escaped) => escaped(Buffer.from(secret).toString())));
  const twice = [...once].flatMap((inner) => ESCAPINGS.map((escaped) => escaped(inner)));
  const base64 = secret.length >= SHORTEST_IN_BASE64 ? [Buffer.from(secret).toString('base64')] : [];
  return [...new Set([secret, ...twice, ...base64])].filter(Boolean);
}

/** Finds where a spelling appears whole, or cut off by an ellipsis, as in a message that quotes it. */
function spansOf(spelling: string, text: string): { from: number; to: number }[] {
  const start = spelling.slice(0, SHORTEST_RECOGNISED_START);
  const spans: { from: number; to: number }[] = [];
  for (let from = text.indexOf(start); from >= 0; from = text.indexOf(start, from + 1)) {
    let to = from + start.length;
    while (to - from < spelling.length && text[to] === spelling[to - from]) to++;
    if (to - from === spelling.length || /^(…|"?\.\.\.)/.test(text.slice(to, to + 4))) spans.push({ from, to });
  }
  return spans;
}

export function namedSecret(name: string, value: string): Secret {
  return { value, standIn: `\${${name}}` };
}

export function maskerFor(secrets: Secret[]): Masker {
  const standIns = new Map(secrets.map(({ value, standIn }) => [value, standIn]));
  const all = [...standIns].flatMap(([value, standIn]) => spellings(value).map((spelling) => ({ standIn, spelling })));
  return (text) => {
    const spans = all.flatMap(({ standIn, spelling }) => spansOf(spelling, text).map((span) => ({ standIn, ...span })));
    let [masked, done] = ['', 0];
    for (const { standIn, from, to } of spans.sort((a, b) => a.from - b.from || b.to - a.to)) {
      if (from >= done) masked += text.slice(done, from) + standIn;
      done = Math.max(done, to);
    }
    return masked + text.slice(done);
  };
}

/** A shorter value is often a setting such as `en` or `true`, and masking it would damage ordinary words and numbers. */
export function isDistinctive({ value }: { value: string }): boolean {
  return value.length >= 6;
}
