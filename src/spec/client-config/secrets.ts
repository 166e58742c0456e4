/** A client's config does not say which of its values are secret, so they are told by their place and their look. */
import { maskerFor } from '../../base/secrets.js';

const HIDDEN = '***';
/** Shorter values are settings, and masking them would riddle every message. */
const SHORTEST_SECRET = 4;

const TELLING = 'key|token|secret|pass|pwd|auth|cred|cookie|session|dsn|(?<![a-z])pat(?![a-z])';
const TELLING_NAME = new RegExp(TELLING, 'i');
const NAME = String.raw`(?:${TELLING})[\w.-]{0,40}`;

/** In a command's words, joined by NUL. The first group of each is what comes before the secret, which is the second. */
const PLACES = [
  // The user and password of an address, and the values in its query.
  /(:\/\/)([^\s\0/:]*:(?!\d+\/)[^\s\0]+|[^\s\0/]+)(?=@)/g,
  /([?&;][\w.-]+=)([^\s\0&;#]+)/g,
  /(\b(?:Bearer|Basic) +)([^\s\0"']+)/gi,
  /(\0(?:-H|--headers?)[\0=][\w-]+: *)([^\0]+)/g,
  /(\0(?:-e|--env)[\0=]\w+=)([^\0]+)/g,
  /(\0(?:-[pku]|--user)\0)(?!\d+(?::\d+)?(?:\0|$))([^\0]+)/g,
  new RegExp(String.raw`(\0--?[\w-]{0,40}${NAME}[\0=])(?!--)([^\0]+)`, 'gi'),
  // Inside one word: a shell's command line, JSON, a connection string, the default of a variable.
  new RegExp(String.raw`( --?[\w-]{0,40}${NAME} +)(?!--)("[^"\0]*"|'[^'\0]*'|[^\s\0]+)`, 'gi'),
  new RegExp(String.raw`(${NAME}["']? ?(?::-|[=:]) ?)(?!//)("[^"\0]*"|'[^'\0]*'|(?:\$\{[^}\0]*\}|[^\s\0;,}])+)`, 'gi'),
];
const LONG_RUN = /[\w+=-]{16,}/g;
const VARIABLE_ALONE = /^["']?(?:(?:Bearer|Basic) )?\$\{[^}]*(?<!:-[^}]*)\}["']?$|^\*\*\*$/;

function looksRandom(run: string): boolean {
  const pieces = run.split(/[_-]/);
  const isMixed = (piece: string): boolean => /\d/.test(piece) && /[a-z]/i.test(piece);
  return pieces.some((piece) => piece.length >= 24 || (piece.length >= 12 && isMixed(piece))) || isUuid(run);
}

function isUuid(run: string): boolean {
  return /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/i.test(run);
}

/** The words of a command, or an address, with what may be secret taken out. */
export function redact(words: string[]): { shown: string[]; found: string[] } {
  const found: string[] = [];
  const hide = (secret: string): string => {
    if (VARIABLE_ALONE.test(secret)) return secret;
    const bare = secret.replace(/^["']|["']$/g, '');
    // A server may echo the password of user:password alone, or the token of "Bearer token".
    found.push(bare, bare.replace(/^[^: ]*[: ]/, ''));
    return HIDDEN;
  };
  const shown = PLACES.reduce(
    (line, place) => line.replace(place, (_, before: string, secret: string) => before + hide(secret)),
    words.join('\0'),
  ).replace(LONG_RUN, (run) => (looksRandom(run) ? hide(run) : run));
  return { shown: shown.split('\0'), found };
}

export interface Masks {
  /** For what a server says: every value that it was given is taken out. */
  message: (text: string) => string;
  /** For names, which share plain words with settings such as TOOLSETS=issues. */
  name: (text: string) => string;
}

type Named = [name: string, value: string];

function masker(values: string[]): Masks['name'] {
  const long = values.filter((value) => value.length >= SHORTEST_SECRET);
  const mask = maskerFor(Object.fromEntries(long.map((value, index) => [`\0${index}`, value])));
  return (text) => mask(text).replace(/\$\{\0\d+\}/g, HIDDEN);
}

/** `given` is what the config hands to the server by name; `inherited`, the environment around it. */
export function masksFor(words: string[], given: Named[], inherited: Named[]): Masks {
  const values = (all: Named[]): string[] => all.map(([, value]) => value);
  const telling = (all: Named[]): string[] => values(all.filter(([name]) => TELLING_NAME.test(name)));
  const isOdd = (value: string): boolean => !/^[a-z]+$/.test(value);
  const inner = [words, ...values(given).map((value) => [value])].flatMap((each) => redact(each).found);
  const around = telling(inherited.filter(([name]) => !/^(OLD)?PWD$/.test(name))).filter(isOdd);
  return {
    message: masker([...inner, ...values(given), ...around]),
    name: masker([...inner.filter(isOdd), ...telling(given), ...around]),
  };
}
