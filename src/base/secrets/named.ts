/** Secrets that follow their name in a text: in JSON, YAML, code, a .env file, a header, an address or a command. */
import { jsonIn } from '../json.js';
import type { FoundSecret } from './found.js';
import {
  isCaption,
  isProse,
  isSecretValue,
  snakeCase,
  type Suspicion,
  suspicionOfField,
  suspicionOfSetting,
} from './names.js';

const NAME_WORD = String.raw`(?:(?:API|[Aa]pi|[Ss]ecret|[Aa]ccess|[Pp]rivate|[Ll]icense|[Pp]age|[Nn]ext) )?[\w-]{3,60}`;
const TAGS = String.raw`(?:[ \t]{0,40}</?(?:b|i|em|strong|code|kbd|span|t[dh]|d[dt])>){0,3}`;
/** Markup ends a value as a line end would. */
const VALUE_END_TAG = /<\/[a-z][\w-]{0,30}>|<br ?\/?>/i;
/** A name and what follows it up to its value. A flag needs only a space. */
const NAME = new RegExp(
  String.raw`(?<![\w-])(?:(${NAME_WORD})(?:["']\]?|\*\*)?[ \t]{0,20}(:=|=>|=(?!=)|:(?![:/]|\d+:))(?:\*\*)?${TAGS}[ \t]{0,40}|(--[\w-]{3,60}) )`,
  'g',
);
/** Without a bound on its escapes, a long text would overflow the stack of the pattern. */
const QUOTED = /"([^"\\\n]*(?:\\.[^"\\\n]*){0,9999})"|'([^'\\\n]*(?:\\.[^'\\\n]*){0,9999})'|`([^`\n]*)`/y;
export const SCHEME = /^(?:Bearer|Basic|Token) +/i;
/** An escaped line end or quote ends a value, as the character itself would. */
const WORD = /(?:(?:Bearer|Basic|Token) +)?(?:[^\s"'`\\]+|\\(?![nrt"\\])){1,9999}/iy;
const PARAMETER = /[^\s"'`\\&#<>)\]]+/y;
const REST_OF_LINE = /[^\r\n]{1,1000}/y;
/** What may start a line, or a string of JSON: indentation, a list's dash, a diff's sign, or a line's number. */
const LINE_START = /(?:^|\n|[:,[] ?")[ \t]*(?:\d+[\t→:-])?[ \t+>*-]*(?:export )?$/;
const LINE_START_LENGTH = 60;
const EXPRESSION = /^[\w$.]+[([<](?:.*[)\]>,;])?$|^(?:await|new) |^[([{|>]|^--| [=|] /;
const PROPERTY = /^(?:[A-Za-z_$][\w$]*[?!]?\.)+([A-Za-z_$]\w{0,30})!?$/;
const VARIABLE = /^(?:[a-z][A-Za-z_]*|[A-Z_]+)$/;

interface Written {
  value: string;
  /** Where the value starts, and where the search for names goes on. */
  from: number;
  next: number;
  /** Nothing but the name says that this is a value, and it may as well be code or prose. */
  isBare?: boolean;
  /** It is the value of a flag or a variable, where only a call that is cut at a quote can be code. */
  isSetting?: boolean;
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

function untaggedAt(pattern: RegExp, text: string, at: number): string {
  return matchAt(pattern, text, at)?.[0].split(VALUE_END_TAG, 1)[0] ?? '';
}

function quotedAt(text: string, at: number): Written | undefined {
  const [whole, double, ...others] = matchAt(QUOTED, text, at) ?? [];
  if (!whole) return undefined;
  const decoded = double === undefined ? undefined : jsonIn(whole);
  const value = typeof decoded === 'string' ? decoded : (double ?? others.join(''));
  return { value, from: at + 1, next: at + whole.length };
}

function wordAt(pattern: RegExp, text: string, at: number, isBare: boolean): Written {
  const word = untaggedAt(pattern, text, at);
  // A connection string, a form's body or a list goes on with the next name.
  const [own = ''] = word.split(/[;&,](?=[\w-]{1,40}[=:]|$)/, 1);
  const value = own.includes('(') ? own : own.replace(/[.,;)}\]]{1,8}$/, '');
  return { value, from: at, next: at + own.length, isBare };
}

/** A line of YAML or of a .env file, whose value may hold any sign. */
function lineAt(text: string, at: number): Written | undefined {
  const line = untaggedAt(REST_OF_LINE, text, at);
  const value = (line.split(/ #| {2}|\\+[nr]|\\*" ?[,}\]]/, 1)[0] ?? '').trimEnd();
  const isOneValue =
    value.length < 1000 && !/[,;{]$|[,;&] ?[\w-]{1,40}[=:]| \S{1,40}[=:]| \(/.test(value) && !isProse(value);
  return isOneValue ? { value, from: at, next: at } : undefined;
}

function valueAfter(text: string, { index, 0: lead, 1: name = '', 2: sign, 3: flag }: RegExpExecArray): Written {
  const at = index + lead.length;
  if (isParameter(text, index, sign)) return wordAt(PARAMETER, text, at, false);
  const before = text.slice(Math.max(0, index - LINE_START_LENGTH), index);
  const startsLine = LINE_START.test(index > LINE_START_LENGTH ? `…${before}` : before);
  const isAssigned = lead === `${name}=`;
  const isSetting = !!flag || (isAssigned && (name.startsWith('-') || !/[a-z]/.test(name)));
  const isLine = startsLine && !/["']/.test(lead) && (sign === ':' || (sign === '=' && !isSetting));
  return (
    quotedAt(text, at) ??
    (isLine ? lineAt(text, at) : undefined) ?? { ...wordAt(WORD, text, at, !isSetting), isSetting }
  );
}

function isParameter(text: string, index: number, sign: string | undefined): boolean {
  return sign === '=' && /([?&#]|&amp;)$/.test(text.slice(Math.max(0, index - 5), index));
}

/** Such as `config.password` or `getToken()`. */
function isCode({ value, isSetting }: Written, suspicion: Suspicion): boolean {
  if (isSetting) return /(\(\)?|\[)$|^--|^\w+\.env\./.test(value);
  const property = PROPERTY.exec(value)?.[1];
  if (property && (!/\d/.test(property) || suspicionOfSetting(property))) return true;
  return EXPRESSION.test(value) || (suspicion !== 'sure' && /[([]/.test(value));
}

function isSecret(written: Written, suspicion: Suspicion, isQuoted: boolean): boolean {
  const { value, isBare } = written;
  if (!isSecretValue(value, suspicion) || isCaption(value)) return false;
  return isQuoted || (!isCode(written, suspicion) && (!isBare || (value.length >= 4 && /[\d!@#%^&-]/.test(value))));
}

/** A header may hold several cookies, and their attributes. */
function cookiesIn(name: string, header: string): FoundSecret[] {
  return [...header.matchAll(/(?:^|; ?)[\w.-]{1,100}=([^\s;"'\\]+)/g)].flatMap(({ 1: value = '' }) =>
    isSecretValue(value, 'likely') && !/^[\d.]+$|^[a-z.-]+$/.test(value) ? [{ name, value }] : [],
  );
}

export function findNamed(text: string): FoundSecret[] {
  const found: FoundSecret[] = [];
  const names = new RegExp(NAME);
  for (let match = names.exec(text); match; match = names.exec(text)) {
    const { index, 0: lead, 1: field, 2: sign, 3: flag = '' } = match;
    const name = field ?? flag;
    if (!suspicionOfSetting(name)) continue;
    const isSetting = name.startsWith('--') || isParameter(text, index, sign);
    const suspicion = isSetting ? suspicionOfSetting(name) : suspicionOfField(name);
    if (!suspicion) continue;
    const written = valueAfter(text, match);
    const isQuoted = written.from > index + lead.length;
    names.lastIndex = Math.max(names.lastIndex, written.next);
    const scheme = SCHEME.exec(written.value)?.[0] ?? '';
    const value = written.value.slice(scheme.length);
    if (/cookies?$/i.test(name) && /^[\w.-]+=[^=]/.test(value)) {
      const header = isQuoted ? value : (matchAt(/[^\r\n"']{1,8000}/y, text, written.from)?.[0] ?? '');
      names.lastIndex = Math.max(names.lastIndex, written.from + header.length);
      found.push(...cookiesIn(name, header));
    } else if (isSecret({ ...written, value }, suspicion, isQuoted)) {
      // `super_secret` may be a password, and `hashedPassword` a variable that other code names too.
      const mayBeCode = !isQuoted && VARIABLE.test(value) && !!suspicionOfField(value);
      const isVariable =
        mayBeCode && (lead.includes(' = ') || (value !== name && snakeCase(value) === snakeCase(name)));
      if (!isVariable) found.push({ name, value, lead: text.slice(index, written.from) + scheme, mayBeCode });
    }
  }
  return found;
}
