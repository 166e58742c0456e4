/** What a name and a value each say about whether the value is a secret. */
import { getOrAdd } from '../lists.js';

/**
 * - `sure`: any value is a secret, as for `password`.
 * - `likely`: a value that is not a plain word is one, as for `token`.
 * - `possible`: only a value that looks random is one, as for `key`.
 */
export type Suspicion = 'sure' | 'likely' | 'possible';

const SURE =
  /(pass(word|wd|phrase|code)|(^|_)(pwd|pw|psk|pin|pin_code|secret|(db|user|admin|root|smtp)_pass)|(api|private|access|secret|signing|encryption|master|license|account)_?keys?|client_key_data|client_?secret|(access|refresh|auth|api|bearer|id|session|bot|private|security)_?token)$/;
const LIKELY = /(^|_)(token|authorization|credentials?|cookies?|jwt|pass|secret_(string|value|key_base))$/;
const POSSIBLE =
  /(key|token|secret|password|(^|_)(auth|creds?|pat|dsn|session|sess?(ion)?_?id|sid|sig|signature|webhook))s?(_|$)/;
/** Names for a place in a list, a size, or a fact about a secret. */
const HARMLESS = new RegExp(
  [
    '(^|_)(page|paging|pagination|next|prev|previous|continuation|continue|resume|sync|delta|cursor|progress|cancel|cancellation|idempotency|eos|bos|pad|stop)_?(token|key)$',
    '(^|_)(max|min|num|total|input|output|prompt|completion)_?(token|key)s',
    '(^|_)(public|primary|foreign|sort|partition|cache)_?key$',
    '_(file|path|dir|url|uri|endpoint|host|port|sock|address|name|type|mode|method|class|desktop|manager|header|prefix|timeout|ttl|expiry|limit|length|count|size|budget|enabled|required)$',
    '^(no|has|is|use|show)_',
  ].join('|'),
);
/** A selector of a password's field, its label in some other languages, or the dots that stand in for a label. */
const PASSWORD_FIELD =
  /[#="']passw(or)?d["']?\]?$|(passwort|kennwort|mot de passe|contraseña|senha|wachtwoord|hasło|lösenord|пароль|密码|密碼|パスワード|비밀번호)\W*$|^[•●*]{4,}$/i;
const MOST_REMEMBERED = 50_000;

const PLACEHOLDER =
  /^(x+|\$[A-Z_]+|\$\(.*|%[sw]|%\w+%|\{\w*\}|<[\w -]+>?|\[[a-z_]+\]|[!*&][a-z_]+|your[\W_].*|\(\w+\)|str|string|text|number|int|integer|bool|boolean|bytes|object|any|unknown|varchar|null|nil|none|undefined|true|false|yes|no|on|off|redacted|hidden|masked|required|optional|missing|invalid|unset|set|empty|read|write|inherit|[v^~]?\d+\.\d+\.\d+)$|\$\{|\{\{/is;
/** A pattern that finds a secret, as a scenario's `keep` has. */
const PATTERN = /\(.{0,20}(\\[wdS]|\[\^|\[[\w-]{3}|\.[*+])/;
const PROSE = /\b(the|an?|to|for|is|are|was|of|your|my|must|not|or|and|with|if|in|please|password|token|key|secret)\b/i;

export function snakeCase(name: string): string {
  return name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replace(/[\W_]+/g, '_')
    .replace(/^_|_$/g, '')
    .toLowerCase();
}

function suspicionOfWords(words: string): Suspicion | undefined {
  const name = words.replace(/_?(\d+|confirm|confirmation)$/, '');
  if (HARMLESS.test(name)) return undefined;
  return SURE.test(name) ? 'sure' : LIKELY.test(name) ? 'likely' : POSSIBLE.test(name) ? 'possible' : undefined;
}

const remembered = new Map<string, Suspicion | undefined>();

/** For a flag, a variable or a parameter of an address, where `key` and `auth` usually name a secret. */
export function suspicionOfSetting(name: string): Suspicion | undefined {
  if (name === 'PWD') return undefined;
  if (remembered.size > MOST_REMEMBERED) remembered.clear();
  const suspicion = getOrAdd(remembered, name, () => suspicionOfWords(snakeCase(name)));
  return suspicion === 'possible' && !/[a-z]/.test(name) ? 'likely' : suspicion;
}

/** For a field of some data, where a `key` or a `session` is usually an id. */
export function suspicionOfField(name: string): Suspicion | undefined {
  const suspicion = suspicionOfSetting(name);
  return suspicion === 'possible' ? undefined : suspicion;
}

/** The words of a form's label that name a secret, as in "Confirm password *" or "API key textbox". */
export function secretNameIn(label: string): string | undefined {
  if (PASSWORD_FIELD.test(label)) return 'password';
  const choices = label.replace(/\(.*/, '').split(/ or | for |\//i);
  const names = choices.map((choice) =>
    snakeCase(choice).replace(/(_(text|box|textbox|input|field|again|here|required|optional))+$/, ''),
  );
  return names.find((name) => suspicionOfField(name) === 'sure') ?? names.find(suspicionOfField);
}

export function looksRandom(value: string): boolean {
  const isMixed = (piece: string): boolean => piece.length >= 12 && /\d/.test(piece) && /[a-z]/i.test(piece);
  const isUuid = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/i.test(value);
  return isUuid || value.split(/[\s_.-]/).some((piece) => piece.length >= 24 || isMixed(piece));
}

export function isPlaceholder(value: string): boolean {
  return PLACEHOLDER.test(value) || PATTERN.test(value) || !/[\p{L}\p{N}]/u.test(value);
}

/** A word or a number that ordinary text may hold too. */
export function isOrdinary(value: string): boolean {
  return value.length < 6 || /^[A-Za-z][a-z]{0,11}$/.test(value);
}

export function isProse(value: string): boolean {
  return value.includes(' ') && PROSE.test(value);
}

/** A text about a secret, as a form or a translation file has under the secret's name. */
export function isCaption(value: string): boolean {
  return value === 'Password' || (isProse(value) && /^\p{Lu}/u.test(value) && !/\d$/.test(value));
}

export function isSecretValue(value: string, suspicion: Suspicion): boolean {
  if (value.length < 3 || /^\d{3}$|^(\.{0,2}|~)(\/[\w .-]+){2,}\/?$/.test(value) || isPlaceholder(value)) return false;
  if (suspicion === 'sure') return true;
  if (/\s/.test(value)) return false;
  const isMixed = value.length >= 8 && /\d/.test(value);
  return looksRandom(value) || (suspicion === 'likely' && (isMixed || value.length >= 16));
}
