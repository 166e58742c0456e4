/** Finds the ids that one call returned and a later one sent, so that a replay can carry its own. */
import escapeRegExp from 'escape-string-regexp';
import { digitsOf } from '../../base/exact-json.js';
import { type JsonObject, mapChildren } from '../../base/json.js';
import { getOrAdd } from '../../base/lists.js';
import { isOrdinary } from '../../base/secrets/names.js';
import type { Secrets } from '../../base/secrets/secrets.js';
import { findInReplies } from '../../capture/session.js';
import type { Call } from '../../recording/call.js';
import { textOf } from '../../wire/message.js';

const ID_NAME = /(^|[_\W])(id|uuid|ref|uri|cursor|token|handle|sha|number)s?$|[a-z](Id|ID|Uri|Cursor|Token|Ref)s?$/;
/** A word with both letters and digits, which nobody would have chosen. */
const GENERATED = /(?<![\w-])(?=[\w-]*\d)(?=[\w-]*[A-Za-z])[\w-]{6,200}(?![\w-])/g;
const LEAD = /(?:(\\?[A-Za-z_]{1,30})([^\w\n]{1,8}))?$/;
const LEAD_LENGTH = 40;
const LONGEST_ID = 2000;
/** Only this many of the latest replies are searched for each value. */
const MOST_REPLIES = 200;
const MOST_PLACES = 50;
/** Each search reads the whole reply, here and in every replay. */
const MOST_SEARCHES = 200;
/** A text with more such words is a document that the agent writes, and no reference to anything. */
const MOST_IDS_IN_TEXT = 50;
const WORD = /[\w-]+/g;

interface Answered {
  call: Call;
  keep: Record<string, string>;
  texts: string[];
  words?: Set<string>;
  searches: number;
}

function mayBeId(text: string): boolean {
  return /^\S+$/.test(text) && text.length <= LONGEST_ID;
}

function characterClass(value: string): string {
  if (/^\d+$/.test(value)) return '\\d';
  // Another run's id may have any of the signs of base64.
  const signs = new Set(value.replace(/[\w-]/g, '').replace(/[+=]/, '+/='));
  return `[\\w${[...signs].map((sign) => escapeRegExp(sign)).join('')}-]`;
}

/** Patterns that find the value by the word before it. Those in which that word names an id come first. */
function patternsFor(value: string, text: string): string[] {
  const chars = characterClass(value);
  const places = [...text.matchAll(new RegExp(`(?<![\\w-])${escapeRegExp(value)}(?!${chars}|\\w)`, 'g'))];
  const found = places.slice(0, MOST_PLACES).flatMap(({ index }) => {
    const [lead = '', word = '', signs = ''] = LEAD.exec(text.slice(Math.max(0, index - LEAD_LENGTH), index)) ?? [];
    if (!lead) return index === 0 || text[index - 1] === '\n' ? [{ pattern: `^(${chars}+)`, isId: false }] : [];
    const start = `${word.startsWith('\\') ? '\\' : '\\b'}${word}${escapeRegExp(signs).replace(/ +/g, ' *').replaceAll('\\x2d', '-')}`;
    const earlier = text.slice(0, index - lead.length).match(new RegExp(start, 'g'))?.length ?? 0;
    const skipped = earlier > 0 ? `(?:${start}[^]*?){${earlier}}` : '';
    return [{ pattern: `${skipped}${start}(${chars}+)`, isId: ID_NAME.test(word.toLowerCase()) || ID_NAME.test(word) }];
  });
  return found.sort((a, b) => Number(b.isId) - Number(a.isId)).map(({ pattern }) => pattern);
}

export class CarriedValues {
  /** The number of values that may have come from a reply which had been searched too often. */
  unsearched = 0;
  private readonly answered: Answered[] = [];
  /** By value: its placeholder, or the value itself when the agent did not get it from a reply. */
  private readonly known = new Map<string, string>();
  private readonly names = new Set<string>();
  private readonly copiesByName = new Map<string, number>();

  constructor(private readonly secrets: Secrets) {}

  /** `keep` is the step's own, which is filled in when a later call needs a part of this reply. */
  remember(call: Call, keep: Answered['keep']): void {
    this.answered.push({ call, keep, texts: [textOf(call.reply), call.structured ?? ''], searches: 0 });
    if (this.answered.length > MOST_REPLIES) this.answered.shift();
  }

  /** The arguments, with `{{name}}` in place of each value that an earlier reply gave. */
  inArguments(args: JsonObject): JsonObject {
    return this.within(args, '') as JsonObject;
  }

  private within(value: unknown, key: string): unknown {
    const digits = digitsOf(value);
    const text = digits ?? value;
    if (typeof text !== 'string')
      return mapChildren(value, (item, name) => this.within(item, typeof name === 'string' ? name : key));
    const whole = ID_NAME.test(key) && mayBeId(text) ? this.carry(text, key) : text;
    if (whole !== text) return whole;
    if (digits || (text.match(GENERATED)?.length ?? 0) > MOST_IDS_IN_TEXT) return value;
    // A secret is carried whole or not at all, since the rest of it could not be masked.
    const pieces = this.secrets.split(text).map(({ text: piece, standIn }) => {
      if (!standIn) return piece.replace(GENERATED, (word) => this.carry(word, key));
      return mayBeId(piece) && !isOrdinary(piece) ? this.carry(piece, key) : piece;
    });
    return pieces.join('');
  }

  private carry(value: string, key: string): string {
    return getOrAdd(this.known, value, () => {
      // The first reply with it is the one that made it. In a later list, a replay's may stand in another place.
      const words = value.match(WORD) ?? [];
      for (const reply of this.answered) {
        const { call, keep, texts } = reply;
        const held = (reply.words ??= new Set(texts.join('\n').match(WORD)));
        if (!words.every((word) => held.has(word))) continue;
        if (reply.searches >= MOST_SEARCHES) {
          this.unsearched++;
          return value;
        }
        const patterns = texts.flatMap((text) => patternsFor(value, text));
        reply.searches += Math.max(1, patterns.length);
        const pattern = patterns.find((each) => findInReplies([call], each) === value);
        if (!pattern) continue;
        const name = this.freshName(key);
        keep[name] = pattern;
        return `{{${name}}}`;
      }
      return value;
    });
  }

  private freshName(key: string): string {
    const base = key.replace(/\W/g, '_') || 'id';
    let name = base;
    while (this.names.has(name)) {
      this.copiesByName.set(base, (this.copiesByName.get(base) ?? 1) + 1);
      name = `${base}${this.copiesByName.get(base)}`;
    }
    this.names.add(name);
    return name;
  }
}
