/** The inverse of filling in a driver's template: from a real call, the values of its placeholders. */
import escapeRegExp from 'escape-string-regexp';
import { isObject, jsonIn } from '../../base/json.js';
import { getOrAdd } from '../../base/lists.js';
import { commandsIn } from '../../base/shell-words.js';
import type { ToolRequest } from '../../recording/call.js';
import type { CallTemplate } from '../../spec/driver/schema.js';
import { type Placeholder, placeholdersIn, type Values } from '../../spec/driver/template.js';
import type { Dialect } from './dialect.js';

/** One call to the tool. A CLI's words come without the program's name. */
export type Invocation = ToolRequest | { words: string[] };

const PLACEHOLDER = /\{\{[^{}]*\}\}/;
const OPTION = /^--?[a-z]/i;

const INVERSES: Record<string, (value: unknown) => unknown> = {
  json: (value) => jsonIn(String(value)),
  shell: (value) => commandsIn(String(value))?.[0]?.words.join(' '),
  next: (value) => Number(value) - 1,
  number: (value) => value,
  urlPattern: (value) => String(value).replace(/^\*:\/\/\*:\*\/\*?/, '**/'),
};

interface ParsedTemplate {
  holes: Placeholder[];
  pattern: RegExp;
  literal: number;
}

const parsedTemplates = new Map<string, ParsedTemplate>();

function parse(template: string): ParsedTemplate {
  const literals = template.split(PLACEHOLDER);
  const source = literals.map(escapeRegExp).join('([^]*?)');
  return { holes: placeholdersIn(template), pattern: new RegExp(`^${source}$`), literal: literals.join('').length };
}

export class Match {
  readonly values: Values = {};
  /** Arguments of the call that the template has no place for. */
  readonly extras: string[] = [];
  /** How much fixed text matched: the more, the more exact the template. */
  literal = 0;

  constructor(private readonly idle: Dialect['idle']) {}

  call({ tool, args = {}, argv = [] }: CallTemplate, made: Invocation): boolean {
    return 'words' in made ? this.words(argv, made.words) : tool === made.name && this.value(args, made.args);
  }

  value(template: unknown, value: unknown): boolean {
    if (typeof template === 'string') return this.text(template, value);
    if (Array.isArray(template)) {
      const sameLength = Array.isArray(value) && value.length === template.length;
      return sameLength && template.every((item, index) => this.value(item, value[index]));
    }
    if (!isObject(template)) return template === value && ++this.literal > 0;
    if (!isObject(value)) return false;
    const isExtra = (key: string): boolean => !(key in template) && !this.idle.keys.has(key) && value[key] !== false;
    this.extras.push(...Object.keys(value).filter(isExtra));
    return Object.entries(template).every(([key, item]) => this.value(item, value[key]));
  }

  private text(template: string, value: unknown): boolean {
    const { holes, pattern, literal } = getOrAdd(parsedTemplates, template, () => parse(template));
    if (value === undefined)
      return holes.length > 0 && holes.every(({ name, optional }) => optional || this.idle.placeholders.has(name));
    const standsAlone = holes.length === 1 && literal === 0;
    const found = standsAlone ? [value] : typeof value === 'string' ? pattern.exec(value)?.slice(1) : undefined;
    this.literal += literal;
    return (
      found !== undefined &&
      holes.every(({ name, filter }, index) => {
        this.values[name] = filter ? INVERSES[filter]?.(found[index]) : found[index];
        return this.values[name] !== undefined;
      })
    );
  }

  private words(template: string[], words: string[]): boolean {
    const end = words.includes('--') ? words.indexOf('--') : words.length;
    const rest = words.slice(0, end);
    for (const option of template.filter((word) => OPTION.test(word))) {
      const [name = ''] = option.split('=');
      const at = rest.findIndex((word) => word.split('=')[0] === name);
      // `--name value` is the same as `--name=value`.
      const taken = at < 0 ? undefined : rest.splice(at, option !== name && rest[at] === name ? 2 : 1).join('=');
      if (!this.text(option, taken)) return false;
    }
    this.extras.push(...rest.filter((word) => OPTION.test(word)).map((word) => word.split('=')[0] ?? word));
    const given = [...rest.filter((word) => !OPTION.test(word)), ...words.slice(end + 1)];
    const wanted = template.filter((word) => !OPTION.test(word));
    const fills = (word: string, index: number): boolean =>
      this.text(word, word === '{{items}}' ? given.splice(index) : given[index]);
    return wanted.every(fills) && given.length <= wanted.length;
  }
}
