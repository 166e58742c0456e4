/** Secrets that their place in a text gives away, where no plain "name: value" does. */
import type { FoundSecret } from './found.js';
import { isSecretValue, looksRandom, secretNameIn, suspicionOfField } from './names.js';

interface Place {
  /** It has the groups `lead` and `value`. It may have `label`, which must then name a secret. */
  pattern: RegExp;
  /** What the value is, when it has no label. */
  name?: string;
  accepts?: (value: string) => boolean;
}

const LABEL = String.raw`(?<![\w-])(?<label>[\w-]{0,40}(?:passw(?:or)?d|secret|token|key)s?)`;
const QUOTED_VALUE = String.raw`(?<value>[^"'\\\n]+(?:\\.[^"'\\\n]*){0,999})["']`;
const WORD_VALUE = String.raw`(?<value>[^\s"'\\]+)`;
/** What code puts between a name and its text: a type, a default, a setter, a list, or another attribute. */
const JOINS = [
  String.raw`: ?[&\w]{1,20} ?= ?`,
  String.raw`["']?\]? ?(?:\|\||\?\?) ?`,
  '[( ]',
  String.raw`"? ?: ?(?:\[|\{ ?"value" ?: ?)\s{0,20}`,
  String.raw`" value=`,
  String.raw`" \{[^{}]{0,200}\bdefault {0,20}= `,
].join('|');

function anyCase(source: string): RegExp {
  return new RegExp(source, 'gi');
}

function hasDigitOrSign(value: string): boolean {
  return value.length >= 6 && /[A-Za-z]/.test(value) && /[\d!@#%^&+]/.test(value);
}

function isLogin(base64: string): boolean {
  return /^[ -~]+:[ -~]+$/.test(Buffer.from(base64, 'base64').toString());
}

const IN_ADDRESSES_AND_HEADERS: Place[] = [
  { pattern: /(?<lead>:\/\/[^\s/:@"]{0,100}:)(?<value>[^\s/"]+)@/g },
  { pattern: /(?<lead>:\/\/)(?<value>[^\s/:@"]+):?@/g, name: 'token', accepts: looksRandom },
  {
    pattern: /(?<lead>\bBearer +)(?<value>[\w.~+/=|-]{7,}[\w=])/g,
    name: 'token',
    accepts: (value) => isSecretValue(value, 'likely'),
  },
  {
    pattern: /(?<lead>\bBasic +|"auth": ?"|_auth ?= ?"?)(?<value>[A-Za-z\d+/]{8,}={0,2})/g,
    name: 'login',
    accepts: isLogin,
  },
];

const IN_COMMANDS_AND_PROSE: Place[] = [
  {
    pattern: /(?<lead> (?:-u|--user)[ =]["']?[\w.@-]{1,100}:)(?!\d+\s|\/)(?<value>[^\s"']+)/g,
    accepts: hasDigitOrSign,
  },
  { pattern: new RegExp(String.raw`\b(?:mysql\w*|mariadb)\b[^\n|;&]{0,200}?(?<lead> -p["']?)${WORD_VALUE}`, 'g') },
  { pattern: anyCase(String.raw`(?<lead>\b(?:identified by|with(?: \w+){0,3} password) ')${QUOTED_VALUE}`) },
  {
    pattern: new RegExp(String.raw`(?<lead>\b(?:requirepass|masterauth) )${WORD_VALUE}`, 'g'),
    accepts: hasDigitOrSign,
  },
  { pattern: new RegExp(String.raw`(?<lead>\bENV (?<label>\w{3,60}) )${WORD_VALUE}`, 'g') },
  {
    pattern: /(?<lead>\b[Pp]assword (?:is:? )?["'`]?)(?<value>[^\s"'`\\(<[]{5,}[^\s"'`\\(<[,.;:)])/g,
    accepts: hasDigitOrSign,
  },
];

const IN_CODE_AND_DATA: Place[] = [
  { pattern: anyCase(`(?<lead>${LABEL}(?:${JOINS})["'])${QUOTED_VALUE}`), accepts: hasDigitOrSign },
  // A function's two arguments, or a flag and its value in a list.
  {
    pattern: anyCase(String.raw`(?:\( ?["']|["'](?=--))(?<lead>${LABEL}["'],\s{0,40}["'])${QUOTED_VALUE}`),
    accepts: hasDigitOrSign,
  },
  { pattern: anyCase(String.raw`(?<lead>${LABEL}: [>|][+-]?\r?\n {1,40})${WORD_VALUE}(?![^\r\n"])`) },
  { pattern: /(?<lead><(?<label>[\w-]{3,40})>)(?<value>[^<>\n]+)<\//g },
  // A list of variables or headers, in JSON or YAML.
  {
    pattern:
      /\b(?:name|key)["']?: ?["']?(?<label>[\w .-]{3,60})["']?,?\s{0,40}["']?(?<lead>value["']?: ?["']?)(?:Bearer |Basic )?(?<value>[^\n"'\\}]*[^\s"'\\},])/gi,
  },
];

/** Code or a command that fills a field, and a field in an accessibility snapshot. */
const IN_FORMS: Place[] = [
  {
    pattern: new RegExp(
      String.raw`["'](?<label>[^"'\n]{3,80})["'](?<lead>[^"'\n]{0,30}?\)\.(?:(?:fill|type|pressSequentially)\(|value ?= ?)["'])${QUOTED_VALUE}`,
      'g',
    ),
  },
  { pattern: anyCase(String.raw`(?<lead>passw(?:or)?d["']? (?:fill|type) ["']?)${WORD_VALUE}`) },
  {
    pattern: anyCase(
      String.raw`\b(?:fill|type)[( ]\S{0,60}[#="']passw(?:or)?d(?<lead>[\w"'\]-]{0,20}(?:, ?| )["']?)${WORD_VALUE}`,
    ),
  },
  {
    pattern: /(?<lead>textbox "(?<label>[^"\n]{3,80})"(?: \[[^\]\n]{1,40}\]){0,6}(?:: "?| value="))(?<value>[^"\n]+)/g,
  },
];

const PLACES = [...IN_ADDRESSES_AND_HEADERS, ...IN_COMMANDS_AND_PROSE, ...IN_CODE_AND_DATA, ...IN_FORMS];

export function findByPlace(text: string): FoundSecret[] {
  return PLACES.flatMap(({ name: usual = 'password', pattern, accepts }) =>
    [...text.matchAll(pattern)].flatMap(({ groups: { lead, label, value = '' } = {} }) => {
      const name = label === undefined ? usual : secretNameIn(label);
      const suspicion = label === undefined ? 'sure' : name && suspicionOfField(name);
      const isSecret = name && suspicion && isSecretValue(value, suspicion) && (accepts?.(value) ?? true);
      return isSecret ? [{ name, value, lead }] : [];
    }),
  );
}
