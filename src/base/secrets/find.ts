/** The one finder of secrets that nobody has declared: by their format, by the name before them, or by their place. */
import { largeIntegerIn } from '../exact-json.js';
import { isObject, type JsonObject, textIn } from '../json.js';
import { uncoloured } from '../pattern.js';
import { findByFormat } from './formats.js';
import { findNamed } from './named.js';
import { isCaption, isSecretValue, looksRandom, secretNameIn, suspicionOfField, suspicionOfSetting } from './names.js';

export interface Finding {
  /** What it is, such as `api_key`. */
  name: string;
  value: string;
  /** The text before it, when it was found inside a text. */
  lead?: string;
  mayBeCode?: boolean;
}

/** JSON in a text may hold JSON in its own strings. */
const MOST_UNESCAPINGS = 3;
const JSON_ESCAPE = /\\(?:["\\/nrt]|u[\da-fA-F]{4})/g;
const LONGEST_LABEL = 80;
const LONGEST_TYPED = 4000;

interface Place {
  name: string;
  /** It has the groups `lead` and `value`, and may have `label`, which must name a secret. */
  pattern: RegExp;
  accepts?: (value: string) => boolean;
}

const hasDigitOrSign = (value: string): boolean => /[A-Za-z]/.test(value) && /[\d!@#%^&+]/.test(value);

const PLACES: Place[] = [
  { name: 'password', pattern: /(?<lead>:\/\/[^\s/:@"]{0,100}:)(?<value>[^\s/"]+)@/g },
  { name: 'token', pattern: /(?<lead>:\/\/)(?<value>[^\s/:@"]+):?@/g, accepts: looksRandom },
  {
    name: 'token',
    pattern: /(?<lead>\bBearer +)(?<value>[\w.~+/=-]{7,}[\w=])/g,
    accepts: (value) => isSecretValue(value, 'likely'),
  },
  {
    name: 'login',
    pattern: /(?<lead>\bBasic +)(?<value>[A-Za-z\d+/]{8,}={0,2})/g,
    accepts: (value) => /^[ -~]+:[ -~]+$/.test(Buffer.from(value, 'base64').toString()),
  },
  {
    name: 'password',
    pattern: /(?<lead> (?:-u|--user)[ =]["']?[\w.@-]{1,100}:)(?!\d+\s|\/)(?<value>[^\s"']+)/g,
    accepts: hasDigitOrSign,
  },
  {
    name: 'password',
    pattern: /(?<lead>\b[Pp]assword (?:is:? )?["'`]?)(?<value>[^\s"'`\\(<[]{5,}[^\s"'`\\(<[,.;:)])/g,
    accepts: hasDigitOrSign,
  },
  { name: 'password', pattern: /(?<lead><(?<label>[\w-]{3,40})>)(?<value>[^<>\n]+)<\//g },
  // A list of variables or headers, in JSON or YAML.
  {
    name: 'password',
    pattern:
      /\b(?:name|key)["']?: ?["']?(?<label>[\w .-]{3,60})["']?,?\s{0,40}["']?(?<lead>value["']?: ?["']?)(?:Bearer |Basic )?(?<value>[^\n"'\\}]*[^\s"'\\},])/gi,
  },
  // Code that fills a field, and a field in an accessibility snapshot.
  {
    name: 'password',
    pattern:
      /(?<lead>'(?<label>[^'\n]{3,80})'[^'\n]{0,30}\)\.(?:fill|type|pressSequentially)\(')(?<value>[^'\\\n]*(?:\\.[^'\\\n]*){0,9999})'/g,
  },
  {
    name: 'password',
    pattern: /(?<lead>textbox "(?<label>[^"\n]{3,80})"(?: \[[^\]\n]{1,40}\]){0,6}(?:: "?| value="))(?<value>[^"\n]+)/g,
  },
];

function findByPlace(text: string): Finding[] {
  return PLACES.flatMap(({ name: usual, pattern, accepts }) =>
    [...text.matchAll(pattern)].flatMap(({ groups: { lead, label, value = '' } = {} }) => {
      const name = label === undefined ? usual : secretNameIn(label);
      const suspicion = label === undefined ? 'sure' : name && suspicionOfField(name);
      return name && suspicion && isSecretValue(value, suspicion) && (accepts?.(value) ?? true)
        ? [{ name, value, lead }]
        : [];
    }),
  );
}

/** A text and, while it has escapes, that text with one more level of them undone. */
function unescapingsOf(text: string, levelsLeft = MOST_UNESCAPINGS): string[] {
  const plainer = levelsLeft > 0 ? text.replace(JSON_ESCAPE, (found) => String(JSON.parse(`"${found}"`))) : text;
  return plainer === text ? [text] : [text, ...unescapingsOf(plainer, levelsLeft - 1)];
}

/** Whole values of fields are in `found`, and all other text is in `texts`. */
interface Gathered {
  found: Finding[];
  texts: string[];
}

function addIfSecret(name: string, given: unknown, { found }: Gathered, suspicion = suspicionOfField(name)): void {
  if (!suspicion) return;
  const text = typeof given === 'number' ? String(given) : (largeIntegerIn(given) ?? textIn(given));
  const value = text.replace(/^(Bearer|Basic|Token) +/i, '');
  if (isSecretValue(value, suspicion) && !isCaption(value)) found.push({ name, value });
}

/** A form's field, a header, a cookie or a variable, given as its name and its value. */
function addLabelled({ name, label, element, key, contains, value, text }: JsonObject, gathered: Gathered): void {
  const typed = value ?? text;
  if (typed === undefined || textIn(typed).length > LONGEST_TYPED || textIn(typed).includes('\n')) return;
  for (const each of [name, label, element, key, contains].map(textIn)) {
    const isLabel = each && each.length <= LONGEST_LABEL;
    const secretName = isLabel && (/^[A-Z\d_]+$/.test(each) ? each : secretNameIn(each));
    if (secretName) addIfSecret(secretName, typed, gathered);
    else if (isLabel && /sess|sid$/i.test(each)) addIfSecret(each, typed, gathered, suspicionOfSetting(each));
  }
}

/** Whether a field holds the bytes of a picture. */
export function isPixels({ type }: JsonObject, key: string): boolean {
  return type === 'image' && key === 'data';
}

function gather(data: unknown, name: string, gathered: Gathered): void {
  addIfSecret(name, data, gathered);
  if (typeof data === 'string') gathered.texts.push(data);
  if (Array.isArray(data)) {
    for (const [index, item] of data.entries())
      gather(item, /^--([\w-]+)$/.exec(textIn(data[index - 1]))?.[1] ?? name, gathered);
  } else if (isObject(data)) {
    addLabelled(data, gathered);
    for (const [key, item] of Object.entries(data)) if (!isPixels(data, key)) gather(item, key, gathered);
  }
}

export function findInText(text: string): Finding[] {
  return unescapingsOf(text)
    .map(uncoloured)
    .flatMap((each) => [findNamed(each), findByPlace(each), findByFormat(each)].flat());
}

/** The secrets that are whole values in some data, and the texts in it, which are still to be searched. */
export function findInFields(data: unknown): Gathered {
  const gathered: Gathered = { found: [], texts: [] };
  gather(data, '', gathered);
  return gathered;
}

/** The variables whose names suggest a secret. A short or plain value would match ordinary text. */
export function findInEnvironment(env: Record<string, string | undefined>): Finding[] {
  return Object.entries(env).flatMap(([name, value = '']) => {
    const suspicion = suspicionOfSetting(name);
    const isTelling = value.length >= 8 && !/^[a-z]{0,12}$/.test(value);
    return suspicion && isTelling && isSecretValue(value, 'sure') ? [{ name, value }] : [];
  });
}
