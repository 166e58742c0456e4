/**
 * The secrets of one command. Some are declared, as `${NAME}` is. The others are found in what passes through, and are
 * from then on masked wherever they appear. An ordinary word that is found in a text is masked only after the same name.
 */
import { createHash } from 'node:crypto';
import { unescape } from 'node:querystring';
import { getOrAdd } from '../lists.js';
import { redact } from './command.js';
import { findInEnvironment, findInFields, findInText } from './find.js';
import type { FoundSecret } from './found.js';
import {
  isDistinctive,
  KnownSecrets,
  type Masker,
  namedSecret,
  type Piece,
  type Secret,
  type StandInOf,
} from './mask.js';
import { isOrdinary, snakeCase } from './names.js';

/** A longer text is remembered by its hash, since each round of a cell repeats it. */
const LONG_TEXT = 2000;
/** A longer value is a file, and knowing all of it would take gigabytes. It is no use without its start. */
const LONGEST_FOUND = 100_000;

/** Of several for one value, the first of these gives the stand-in. */
const ORIGINS = ['declared', 'environment', 'found'] as const;
type SecretOrigin = (typeof ORIGINS)[number];

function hashOf(text: string): string {
  return createHash('sha1').update(text).digest('base64');
}

function variableFor(name: string): string {
  const variable = snakeCase(name)
    .toUpperCase()
    .replace(/^(?=\d|$)/, '_');
  // A shell sets PWD itself.
  return variable === 'PWD' ? 'PASSWORD' : variable;
}

export class Secrets {
  readonly declared: Secret[] = [];
  /** The variables that a file names as secrets, and that are empty. */
  readonly empty = new Set<string>();
  private readonly known = new KnownSecrets();
  private readonly byValue = new Map<string, { standIn: string; origin: SecretOrigin }>();
  private readonly added = new Set<string>();
  private readonly allowed = new Set<string>();
  private readonly searched = new Set<string>();
  /** By the hash of a long text: the `count` at which it held no secret. */
  private readonly cleanAt = new Map<string, number>();
  private readonly draftVariables = new Map<string, string>();
  private readonly copiesByStandIn = new Map<string, number>();

  constructor(env: Record<string, string | undefined> = {}) {
    for (const { name, value } of findInEnvironment(env)) this.add(namedSecret(name, value), 'environment');
  }

  /** It grows with each new secret. */
  get count(): number {
    return this.added.size;
  }

  declare(...secrets: Secret[]): void {
    for (const secret of secrets.filter(({ value }) => value)) {
      this.declared.push(secret);
      this.add(secret, 'declared');
    }
  }

  /** For a value that the user has said is no secret. It stays one if it is also declared. */
  allow(value: string): void {
    this.allowed.add(value);
  }

  /** Searches a text, or the fields and the texts of any data. */
  findIn(data: unknown): void {
    const { found, texts } = findInFields(data);
    const long = texts.filter(({ length }) => length > LONG_TEXT);
    // One search of many short texts is much quicker than one for each.
    const short = [...new Set(texts.filter(({ length }) => length <= LONG_TEXT))].join('\n\n');
    for (const finding of found) this.addFound(finding);
    for (const text of [short, ...long]) {
      const hash = hashOf(text);
      if (!this.searched.has(hash)) for (const finding of findInText(text)) this.addFound(finding);
      this.searched.add(hash);
    }
  }

  /** Searches a server's command. `isHarmless` knows the words that only look like secrets, such as a file's name. */
  findInCommand(words: string[], isHarmless: (word: string) => boolean): void {
    const harmless = words.filter(isHarmless);
    for (const { value, lead } of redact(words).found) {
      if (!harmless.some((word) => word.includes(value)))
        this.addFound({ name: 'SERVER_SECRET', value, lead: lead || undefined });
    }
  }

  addFound({ name, value: whole, lead, mayBeCode }: FoundSecret): void {
    const written = whole.slice(0, LONGEST_FOUND);
    // A value in an address may be escaped, and a tool may show it either way.
    for (const value of new Set([written, /%[\dA-F]{2}/i.test(written) ? unescape(written) : written])) {
      const isPlain = mayBeCode || isOrdinary(value);
      const isWord = isPlain || /^\d{1,12}$/.test(value);
      const after = isPlain ? lead : undefined;
      if (value) this.add({ ...namedSecret(variableFor(name), value), isWord, after }, 'found');
    }
  }

  /** The secrets in a text, and the text between them. */
  split(text: string): Piece[] {
    return this.known.split(text, this.standInOf);
  }

  readonly mask: Masker = (text) => {
    if (this.count === 0) return text;
    const hash = text.length > LONG_TEXT ? hashOf(text) : undefined;
    if (hash && this.cleanAt.get(hash) === this.count) return text;
    const masked = this.known.mask(text, this.standInOf);
    if (hash && masked === text) this.cleanAt.set(hash, this.count);
    return masked;
  };

  /** For what the user wrote, where a short value from the environment is never filled in, and would match by chance. */
  readonly maskWritten: Masker = (text) =>
    this.known.mask(text, (secret) => (secret.isWord || isDistinctive(secret) ? this.standInOf(secret) : undefined));

  /** For toolmeter's own sentences, where a short secret or an ordinary word would match its own words and numbers. */
  readonly maskOwnText: Masker = (text) =>
    this.known.mask(text, (secret) => {
      const isTelling = secret.isWord ? !isOrdinary(secret.value) : isDistinctive(secret);
      return isTelling || secret.after ? this.standInOf(secret) : undefined;
    });

  /** Gives each value a variable of its own, so that the draft can be replayed. */
  readonly maskForDraft: Masker = (text) =>
    this.known.mask(text, (secret) => {
      const standIn = this.standInOf(secret);
      if (!standIn || this.byValue.get(secret.value)?.origin !== 'found') return standIn;
      return getOrAdd(this.draftVariables, secret.value, () => {
        const copy = this.takeCopy(standIn);
        return copy > 1 ? standIn.replace(/\}$/, `_${copy}}`) : standIn;
      });
    });

  private readonly standInOf: StandInOf = ({ value }) => {
    const { standIn, origin } = this.byValue.get(value) ?? {};
    return origin !== 'declared' && this.allowed.has(value) ? undefined : standIn;
  };

  private takeCopy(standIn: string): number {
    const copy = (this.copiesByStandIn.get(standIn) ?? 0) + 1;
    this.copiesByStandIn.set(standIn, copy);
    return copy;
  }

  private add(secret: Secret, origin: SecretOrigin): void {
    const { value, standIn, isWord = false, after } = secret;
    const earlier = this.byValue.get(value)?.origin;
    if (!earlier || ORIGINS.indexOf(origin) < ORIGINS.indexOf(earlier)) this.byValue.set(value, { standIn, origin });
    if (origin !== 'found') this.copiesByStandIn.set(standIn, this.copiesByStandIn.get(standIn) ?? 1);
    const key = JSON.stringify([value, isWord, after]);
    if (this.added.has(key)) return;
    this.added.add(key);
    this.known.add(secret);
  }
}
