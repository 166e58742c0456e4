import { stringify } from 'yaml';
import { expect, test } from 'vitest';
import { maskerFor, namedSecret } from '../../src/base/secrets/mask.js';

const TOKEN = `Zq7s3cr/et+K&y<é>9xW "m4" 'k8'\\p2`;
const PEM = `-----BEGIN KEY-----\n${'MIIEvQIBADANBgkqhkiG9w0BAQEFAASC'}\n${'BKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj'}\n-----END KEY-----`;
const json = JSON.stringify;
const hex = (char: string, digits: number) => char.charCodeAt(0).toString(16).padStart(digits, '0');
const symbols = (escape: (char: string) => string) => (text: string) => text.replace(/[^A-Za-z\d]/g, escape);
const base64 = (text: string) => Buffer.from(text).toString('base64');
const latin = (text: string) => Buffer.from(text).toString('latin1');

const ECHOES: Record<string, (text: string) => string> = {
  "Python's JSON": (text) => json(text).replace(/[^ -~]/g, (char) => `\\u${hex(char, 4)}`),
  "Go's JSON": (text) => json(text).replace(/[<>&]/g, (char) => `\\u${hex(char, 4)}`),
  "PHP's JSON": (text) => json(text).replaceAll('/', '\\/'),
  ".NET's JSON": symbols((char) => `\\u${hex(char, 4).toUpperCase()}`),
  'JSON three times': (text) => json(json(json(text))),
  "Rust's debug output": symbols((char) => `\\u{${hex(char, 1)}}`),
  "Python's bytes": (text) => symbols((char) => `\\x${hex(char, 2)}`)(latin(text)),
  "C's octal": (text) => symbols((char) => `\\${char.charCodeAt(0).toString(8).padStart(3, '0')}`)(latin(text)),
  "a shell's backslashes": symbols((char) => `\\${char}`),
  'HTML with names': (text) => text.replaceAll('&', '&amp;').replaceAll('é', '&eacute;').replaceAll("'", '&apos;'),
  'HTML with numbers, twice': symbols((char) => `&amp;#${char.charCodeAt(0)};`),
  'an address in lower case': (text) => encodeURIComponent(text).replace(/%../g, (code) => code.toLowerCase()),
  'quoted-printable': (text) => latin(text).replace(/[^ -~]/g, (char) => `=${hex(char, 2).toUpperCase()}`),
  CSV: (text) => `"${text.replaceAll('"', '""')}"`,
  'folded YAML': (text) =>
    stringify({ key: `a value: ${text}` }, { lineWidth: 20, minContentWidth: 0, defaultStringType: 'QUOTE_DOUBLE' }),
  'indented lines with CRLF': (text) => text.replace(/^/gm, '  > ').replaceAll('\n', '\r\n'),
  'numbered lines': (text) =>
    text
      .split('\n')
      .map((line, index) => `${index + 1}\t${line}`)
      .join('\n'),
  'wrapped at 10 columns': (text) => text.replace(/.{10}/g, '$&\n    '),
  colours: (text) => text.replace(/.{7}/g, '$&\u001b[1;31m'),
};

test.each(Object.entries(ECHOES))('a secret is masked in %s', (_, echo) => {
  const mask = maskerFor([namedSecret('TOKEN', TOKEN), namedSecret('PEM', PEM)]);
  const masked = mask(`before ${echo(TOKEN)} between ${echo(PEM)} after`);
  expect(masked).toMatch(/^before [^]*\$\{TOKEN\}[^]* between [^]*\$\{PEM\}[^]* after$/);
  expect(masked).not.toMatch(/Zq7|9xW|MIIE|8cKj|ggSj/);
});

test.each(['', 'a:', 'ab:', 'abc:'])('a secret is masked in base64 after %j, wrapped or not', (user) => {
  const mask = maskerFor([namedSecret('TOKEN', TOKEN)]);
  const encoded = base64(`${user}${TOKEN} and more`);
  for (const text of [encoded, encoded.replace(/.{16}/g, '$&\n'), Buffer.from(encoded, 'base64').toString('base64url')])
    expect(mask(text)).toMatch(/^.{0,7}\$\{TOKEN\}[^]{0,18}$/);
});

test('a short password is masked in Basic auth, and one in another script when it is escaped', () => {
  const mask = maskerFor([namedSecret('SHORT', 'pw42'), namedSecret('KOREAN', '비밀번호')]);
  expect(mask(`Authorization: Basic ${base64('ann:pw42')}`)).toBe('Authorization: Basic ${SHORT}');
  for (const name of [".NET's JSON", "Python's bytes", "Python's JSON"])
    expect(mask(ECHOES[name]!('비밀번호'))).toMatch(/^"?\$\{KOREAN\}"?$/);
});

test('a secret that repeats itself is masked once, even where its copies overlap', () => {
  const digits = '0123456789';
  const mask = maskerFor([namedSecret('LONG', digits.repeat(20))]);
  for (const repeats of [20, 21]) expect(mask(`<${digits.repeat(repeats)}>`)).toBe('<${LONG}>');
});

test('other text is left alone', () => {
  const text = `Basic ${base64('ann:other')}, Zq7 s3, my key, 4815`;
  expect(
    maskerFor([namedSecret('TOKEN', TOKEN), namedSecret('KEY', 'my-key'), namedSecret('PIN', '48151623')])(text),
  ).toBe(text);
});

test.each([
  ['S3cr$t!x', String.raw`S3cr\$t\!x`],
  ['Tr0ub4$ &3', 'Tr0ub4`$ ^&3'],
  ['pä&ss<12', 'p&auml;&amp;ss&lt;12'],
  ['pä&ss<12', String.raw`p\303\244&ss%3c12`],
])('the short password %s is masked as %s', (value, echo) => {
  expect(maskerFor([namedSecret('PW', value)])(`is ${echo}.`)).toBe('is ${PW}.');
});
