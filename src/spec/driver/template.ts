/** `{{name}}` placeholders. Values are put in once and never read again, so a value may hold anything. */

import { Failure } from '../../base/errors.js';
import { exactJson } from '../../base/exact-json.js';
import { stringsIn } from '../../base/json.js';
import { quotedAfter, UNSAFE_PLACE } from '../../base/shell-line.js';
import { shellWord } from '../../base/shell-words.js';

export type Values = Record<string, unknown>;

const PLACEHOLDER = /\{\{\s*([\p{L}_][\p{L}\p{N}_.-]*)(\?)?\s*(?:\|\s*(\w+)\s*)?\}\}/gu;

export function asText(value: unknown): string {
  return typeof value === 'string' ? value : exactJson(value);
}

export const FILTERS: Record<string, (value: unknown) => unknown> = {
  json: (value) => JSON.stringify(value),
  shell: (value) => shellWord(asText(value)),
  join: (value) => [value].flat().map(asText).join(' '),
  /** A file name without its folder and ending. */
  stem: (value) => asText(value).replace(/^.*\/|\.[^./]*$/g, ''),
  /** For a tool that counts from 1. */
  next: (value) => Number(value) + 1,
  /** For a part of a reply that goes back as a number. */
  number: (value) => Number(value),
  /** An address's host name. */
  host: (value) => new URL(asText(value)).hostname,
  /** A route's glob as a URLPattern, which must name a scheme, a host and a port. */
  urlPattern: (value) =>
    asText(value)
      .replace(/^\*\*\/?/, '*://*:*/*')
      .replace(/\*+/g, '*'),
};

export interface Placeholder {
  name: string;
  optional: boolean;
  filter?: string;
}

export function placeholdersIn(template: unknown): Placeholder[] {
  const matches = stringsIn(template).flatMap(({ text }) => [...text.matchAll(PLACEHOLDER)]);
  return matches.map(([, name = '', optional, filter]) => ({ name, optional: !!optional, filter }));
}

function renderText(template: string, values: Values): unknown {
  const matches = [...template.matchAll(PLACEHOLDER)];
  const filled = matches.map(([, name = '', optional, filter]) => {
    const value = Object.hasOwn(values, name) ? values[name] : undefined;
    if (value !== undefined) return filter ? FILTERS[filter]?.(value) : value;
    if (optional) return undefined;
    throw new Failure(`the driver asks for {{${name}}}, and the step gives no "${name}".`);
  });
  if (filled.includes(undefined)) return undefined;
  // A placeholder with no text around it keeps its type.
  if (matches[0]?.[0] === template) return filled[0];
  return template.replace(PLACEHOLDER, () => asText(filled.shift()));
}

/** Fills in a template of any shape. An entry whose `{{name?}}` has no value is left out. */
export function render(template: unknown, values: Values): unknown {
  if (typeof template === 'string') return renderText(template, values);
  if (Array.isArray(template)) return template.map((item) => render(item, values)).filter((item) => item !== undefined);
  if (typeof template !== 'object' || template === null) return template;
  const entries = Object.entries(template).map(([key, item]) => [key, render(item, values)]);
  return Object.fromEntries(entries.filter(([, item]) => item !== undefined));
}

/** What is wrong with a line for the shell, if one of its values could not be quoted. */
export function unsafePlaceIn(line: string): string | undefined {
  const unsafe = [...line.matchAll(PLACEHOLDER)].find(
    ({ index }) => quotedAfter(line.slice(0, index), '') === undefined,
  );
  return unsafe && `${unsafe[0]} ${UNSAFE_PLACE}`;
}

/** Fills in a line for the shell. `kept` leaves a name that has no value as it is. */
export function renderLine(template: string, values: Values, others: 'refused' | 'kept' = 'refused'): string {
  return template.replace(PLACEHOLDER, (whole: string, name: string, _optional, filter: string, at: number) => {
    if (others === 'kept' && !Object.hasOwn(values, name)) return whole;
    // Every value is quoted here, so that filter would do it twice.
    const value = renderText(filter === 'shell' ? whole.replace(/\|.*(?=\}\})/, '') : whole, values);
    if (value === undefined) return '';
    const quoted = quotedAfter(template.slice(0, at), Array.isArray(value) ? value.map(asText) : asText(value));
    if (quoted === undefined) throw new Failure(`${whole} ${UNSAFE_PLACE}`);
    return quoted;
  });
}

/** Fills in a command's words. A list becomes several words. */
export function renderWords(templates: string[], values: Values): string[] {
  return (render(templates, values) as unknown[]).flat().map(asText);
}

export function renderTexts(templates: Record<string, string>, values: Values): Record<string, string> {
  const entries = Object.entries(render(templates, values) as Values);
  return Object.fromEntries(entries.map(([name, value]) => [name, asText(value)]));
}
