/** The one normaliser: a text of one trial, without what differs between two runs of the same tool. */
import escapeRegExp from 'escape-string-regexp';
import { getOrAdd } from '../../base/lists.js';
import { limitMatching, uncoloured } from '../../base/pattern.js';
import { lengthUnescaped } from '../../base/text.js';
import { countTokens } from './text.js';
import { type Values, valuesIn } from './value-groups.js';
import { type FoundValue, LOCAL_PORT, replaceValues } from './values.js';

/** What a run adds to a text even when the tool is given the same data. */
const OF_THE_RUN = ['folder', 'time', 'port', 'pid'];

/** It keeps the spelling, since a longer one costs more. */
function standIn({ kind, text }: FoundValue): string | undefined {
  // A long number is an id or a time.
  if (kind === 'duration' || (kind === 'number' && !/^\d{9}/.test(text))) return undefined;
  if (kind === 'time' || kind === 'number') return text.replace(/\d/g, '0');
  return kind === 'id' ? `<id of ${lengthUnescaped(text)}>` : `<${kind}>`;
}

export class Steadier {
  private readonly folders: RegExp;
  /** The rounds of a cell repeat most of their texts. */
  private readonly known = new Map<string, Values>();

  /** `volatile` are the scenario's patterns, `folders` the machine's that the trial names, and `incidental` the driver's. */
  constructor(
    private readonly volatile: string[] = [],
    folders: string[] = [],
    private readonly incidental?: string,
  ) {
    const known = folders.toSorted((a, b) => b.length - a.length).map(escapeRegExp);
    const any = [String.raw`(?:/[\w.-]{1,64}){0,8}/tm-\d{12}`, ...known].join('|');
    this.folders = new RegExp(String.raw`(?:(?<![\w.-])|(?<=\\[nt]))(?:${any})(?![\w-])`, 'g');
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

  /** The tokens of the incidental lines and of the volatile text. */
  ignored(text: string): number {
    const whole = uncoloured(text);
    const plain = this.plain(text);
    return plain === whole ? 0 : countTokens(whole) - countTokens(plain);
  }

  values(texts: string[]): Values {
    const plain = texts.map((text) => this.plain(text)).join('\n');
    return getOrAdd(this.known, plain, () => valuesIn(plain, this.folders));
  }

  /** A line as it is in every run, which is how a baseline keeps it. */
  steady(line: string): string {
    return replaceValues(line, this.folders, standIn);
  }

  /** A line with its values, but without this run's folders and ports. */
  withoutPlaces(line: string): string {
    return line.replace(this.folders, '<folder>').replace(LOCAL_PORT, '<port>');
  }

  /** A text for a person to read, who needs its ids and paths. */
  readable(text: string): string {
    return replaceValues(text, this.folders, ({ kind }) => (OF_THE_RUN.includes(kind) ? `<${kind}>` : undefined));
  }
}
