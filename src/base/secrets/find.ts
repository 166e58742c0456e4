/** The one finder of secrets that nobody has declared: by their format, by the name before them, or by their place. */
import { digitsOf } from '../exact-json.js';
import { isObject, type JsonObject, textIn } from '../json.js';
import { uncoloured } from '../pattern.js';
import { findByFormat } from './formats.js';
import type { FoundSecret } from './found.js';
import { findNamed, SCHEME } from './named.js';
import { isCaption, isSecretValue, secretNameIn, suspicionOfField, suspicionOfSetting } from './names.js';
import { findByPlace } from './places.js';

/** JSON in a text may hold JSON in its own strings. */
const MOST_UNESCAPINGS = 3;
const JSON_ESCAPE = /\\(?:["\\/nrt]|u[\da-fA-F]{4})/g;
const LABEL_KEYS = ['name', 'label', 'element', 'selector', 'key', 'contains'];
const LONGEST_LABEL = 80;
const LONGEST_TYPED = 4000;

/** A text and, while it has escapes, that text with one more level of them undone. */
function unescapingsOf(text: string, levelsLeft = MOST_UNESCAPINGS): string[] {
  const plainer = levelsLeft > 0 ? text.replace(JSON_ESCAPE, (found) => String(JSON.parse(`"${found}"`))) : text;
  return plainer === text ? [text] : [text, ...unescapingsOf(plainer, levelsLeft - 1)];
}

/** Whole values of fields are in `found`, and all other text is in `texts`. */
interface Gathered {
  found: FoundSecret[];
  texts: string[];
}

function addIfSecret(name: string, given: unknown, { found }: Gathered, suspicion = suspicionOfField(name)): void {
  if (!suspicion) return;
  const value = (digitsOf(given) ?? textIn(given)).replace(SCHEME, '');
  if (isSecretValue(value, suspicion) && !isCaption(value)) found.push({ name, value });
}

/** A form's field, a header, a cookie or a variable, given as its name and its value. */
function addLabelled(field: JsonObject, gathered: Gathered): void {
  const typed = field.value ?? field.text;
  if (typed === undefined || textIn(typed).length > LONGEST_TYPED || textIn(typed).includes('\n')) return;
  for (const each of LABEL_KEYS.map((key) => textIn(field[key]))) {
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
  if (data === undefined) return;
  addIfSecret(name, data, gathered);
  if (typeof data === 'string') gathered.texts.push(data);
  if (Array.isArray(data)) {
    let before: unknown;
    for (const item of data as unknown[]) {
      gather(item, (typeof before === 'string' && /^--([\w-]+)$/.exec(before)?.[1]) || name, gathered);
      before = item;
    }
  } else if (isObject(data)) {
    addLabelled(data, gathered);
    for (const key of Object.keys(data)) if (!isPixels(data, key)) gather(data[key], key, gathered);
  }
}

export function findInText(text: string): FoundSecret[] {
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
export function findInEnvironment(env: Record<string, string | undefined>): FoundSecret[] {
  return Object.entries(env).flatMap(([name, value = '']) => {
    const suspicion = suspicionOfSetting(name);
    const isTelling = value.length >= 8 && !/^[a-z]{0,12}$/.test(value);
    return suspicion && isTelling && isSecretValue(value, 'sure') ? [{ name, value }] : [];
  });
}
