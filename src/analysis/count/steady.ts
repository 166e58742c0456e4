/**
 * The one normaliser: it finds what differs between two runs of the same tool. Each such value is counted as a typical
 * one of its kind, so more of them still cost more.
 */
import escapeRegExp from 'escape-string-regexp';
import { getOrAdd, sum } from '../../base/lists.js';
import { limitMatching, uncoloured } from '../../base/pattern.js';
import type { ScenarioInfo, Trial } from '../../recording/format.js';
import type { ReplySyntax } from '../../recording/reply/syntax.js';
import { countTokens } from './text.js';

interface Kind {
  /** What a diff shows in place of the value. */
  name: string;
  pattern: RegExp;
  /** What is counted in place of the value. Undefined means that the match is not of this kind after all. */
  typical: (found: string) => string | undefined;
}

/** Random characters take about 0.6 tokens each, and words about 0.25. */
const RANDOM_DENSITY = 0.45;
/** Anything longer is data, such as base64, that only looks like a path. */
const LONGEST_PATH = 250;

const ESCAPE = '\u001b';
const MONTH = '(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)';
const CLOCK = String.raw`\d\d?:\d\d:\d\d(?:[.,]\d+)?(?: ?[AP]M)?(?: (?:GMT|UTC)(?:[+-]\d{4})?(?: \([\w ]+\))?)?`;
const ISO_TIME = String.raw`\d{4}-\d\d-\d\d[T ]\d\d[-:]\d\d(?:[-:]\d\d(?:[-.,]\d+)?)?(?:Z|[+-]\d\d:?\d\d)?`;
const WRITTEN_DAY = String.raw`\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? (?:\d\d? ${MONTH}|${MONTH} +\d\d?)(?: \d{4})?\b`;

const NAME = String.raw`[\p{L}\p{N}_.@~%-]{1,100}`;
/** Only a folder's name may have spaces, since nothing shows where a file's name would end. */
const FOLDER_ENDING = String.raw`(?:(?: [\p{L}\p{N}_()-]{1,30}){1,3}(?=/))?`;
/** Two folders or more, at the start of a word. A slash after a host name or inside a relative path starts none. */
const ABSOLUTE_PATH = new RegExp(
  String.raw`(?:(?<![\p{L}\p{N}_./~*+<)\]}…-]|<folder>)|(?<=\\[nt]|file://))(?:/${NAME}${FOLDER_ENDING}){2,}`,
  'gu',
);

function typicalId({ length }: string): string {
  return ''.padEnd(length, '7c9e6679f0');
}

function looksRandom(word: string): boolean {
  return /\d[A-Za-z]|[A-Za-z]\d|[a-z][A-Z]/.test(word) && countTokens(word) >= RANDOM_DENSITY * word.length;
}

/** It comes before paths, since it may hold slashes. */
const BASE64: Kind = {
  name: '<id>',
  pattern: /(?<![\w+/.])[A-Za-z\d+/]{22,}={0,2}(?![\w.-]|[+/=])/g,
  typical: (found) =>
    found.length % 4 === 0 && /[A-Z].*[A-Z].*[A-Z]/.test(found) && looksRandom(found) ? typicalId(found) : undefined,
};

const PATH: Kind = {
  name: '<path>',
  pattern: ABSOLUTE_PATH,
  typical: (found) => (found.length <= LONGEST_PATH ? '/home/user/project/notes/file.txt' : undefined),
};

/** What a run adds to a text even when the tool is given the same data. */
const OF_THE_RUN = ['<folder>', '<time>', '<port>', '<pid>'];

const VALUES: Kind[] = [
  {
    name: '<uuid>',
    pattern: /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/gi,
    typical: () => '7c9e6679-742a-40de-b44b-e07fc1f90ae7',
  },
  { name: '<id>', pattern: /\b[\da-f]{2}(?::[\da-f]{2}){5,}\b/gi, typical: typicalId },
  { name: '<id>', pattern: /\btmp\.[A-Za-z\d]{6,10}\b/g, typical: typicalId },
  { name: '<time>', pattern: new RegExp(ISO_TIME, 'g'), typical: () => '2026-01-01T00:00:00.000Z' },
  { name: '<time>', pattern: new RegExp(String.raw`(?<![\d:T])${CLOCK}`, 'g'), typical: () => '00:00:00' },
  { name: '<time>', pattern: /\b1\d{9}(?:\d{3})?(?:\.\d+)?\b/g, typical: () => '1700000000000' },
  { name: '<date>', pattern: new RegExp(WRITTEN_DAY, 'g'), typical: () => 'Thu, 01 Jan 2026' },
  {
    name: '<port>',
    pattern: /(?<=(?:127\.0\.0\.1|0\.0\.0\.0|localhost|\[::1?\]):|\bport\W{1,3})\d{2,5}\b/gi,
    typical: () => '40000',
  },
  { name: '<pid>', pattern: /(?<=\bpid\W{1,3})\d+/gi, typical: () => '40000' },
  // A short hash may by chance be all digits, so those count as one too.
  { name: '<id>', pattern: /(?:(?<![a-z\d])|(?<=0x))[\da-f]{7,128}(?![a-z\d])/gi, typical: typicalId },
  {
    name: '<id>',
    pattern: /(?<![\w-])[\w-]{8,}/g,
    typical: (word) => (looksRandom(word) ? typicalId(word) : undefined),
  },
];

/** Each escape sequence of a text. They cost tokens, though no pattern sees them. */
function colourCodesIn(text: string): string[] {
  const [, ...pieces] = text.split(ESCAPE);
  return pieces.map((piece) => {
    const whole = ESCAPE + piece;
    const rest = uncoloured(ESCAPE + piece);
    return whole.slice(0, whole.length - rest.length);
  });
}

export class Steadier {
  private readonly folder: Kind;
  /** The rounds of a cell repeat most of their texts. */
  private readonly known = { page: new Map<string, number>(), other: new Map<string, number>() };

  /** `volatile` are the scenario's patterns, `folders` the machine's that the trial names, and `incidental` the driver's. */
  constructor(
    private readonly volatile: string[] = [],
    folders: string[] = [],
    private readonly incidental?: string,
  ) {
    const known = folders.toSorted((a, b) => b.length - a.length).map(escapeRegExp);
    const any = [String.raw`(?:/[\w.-]{1,64}){0,8}/tm-\d{12}`, ...known].join('|');
    // What follows such a folder is the tool's own choice, and is counted as it is.
    this.folder = {
      name: '<folder>',
      pattern: new RegExp(`(?:${any})(?![\\w-])`, 'g'),
      typical: () => '~/work/my-project',
    };
  }

  /** Without colours, incidental lines, and what the scenario's own patterns match. */
  plain(text: string): string {
    const { volatile, incidental } = this;
    const replace = (rest: string, pattern: string): string =>
      rest.replace(new RegExp(pattern, 'gm'), (found) => found && '…');
    return limitMatching(volatile.concat(incidental ?? []), text, () => {
      const rest = incidental
        ? uncoloured(text).replace(new RegExp(`\\n?(?:${incidental})`, 'gm'), '')
        : uncoloured(text);
      return volatile.reduce(replace, rest);
    });
  }

  /** How many tokens to add to a text's exact count. On a page, a path is a link and not a file. */
  correction(text: string, isPage = false): number {
    return getOrAdd(this.known[isPage ? 'page' : 'other'], text, () => {
      const typical = this.replace(this.plain(text), this.kinds(isPage), (_, value) => value);
      if (typical === text) return 0;
      return countTokens(typical) + sum(colourCodesIn(text).map(countTokens)) - countTokens(text);
    });
  }

  /** A line as a diff shows it. */
  shown(line: string, isPage = false): string {
    return this.replace(line, this.kinds(isPage), ({ name }) => name);
  }

  /** A text for a person to read, who needs its ids and paths. */
  readable(text: string): string {
    const kinds = this.kinds(false).filter(({ name }) => OF_THE_RUN.includes(name));
    return this.replace(text, kinds, ({ name }) => name);
  }

  private kinds(isPage: boolean): Kind[] {
    return [this.folder, BASE64, ...(isPage ? [] : [PATH]), ...VALUES];
  }

  private replace(text: string, kinds: Kind[], by: (kind: Kind, typical: string) => string): string {
    return kinds.reduce(
      (rest, kind) =>
        rest.replace(kind.pattern, (found) => {
          const typical = kind.typical(found);
          return typical === undefined ? found : by(kind, typical);
        }),
      text,
    );
  }
}

export function steadierFor({ folders }: Trial, syntax: ReplySyntax, scenario?: ScenarioInfo): Steadier {
  return new Steadier(scenario?.volatile, folders, syntax.incidental);
}
