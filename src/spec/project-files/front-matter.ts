/** The fields at the top of a Markdown file. */
import { parse } from 'yaml';
import { type JsonObject, objectIn } from '../../base/json.js';
import { frontMatterOf } from '../../recording/skill.js';

/** A key at the start of a line, with the indented lines that continue its value. */
const FIELD = /^([\w-]+):[ \t]*(.*(?:(?:\r?\n)+[ \t].*)*)/gm;

export interface Markdown {
  fields: JsonObject;
  body: string;
  /** False when the fields had to be read one by one, as happens with a colon in a plain description. */
  isYaml: boolean;
}

/** Undefined for a text that is not YAML. */
function yamlIn(text: string): JsonObject | undefined {
  try {
    return objectIn(parse(text, { logLevel: 'error' }));
  } catch {
    return undefined;
  }
}

export function markdownOf(text: string): Markdown {
  const { frontMatter, fields } = frontMatterOf(text);
  const body = text.slice(frontMatter.length);
  const whole = yamlIn(fields);
  if (whole) return { fields: whole, body, isYaml: true };
  const each = [...fields.matchAll(FIELD)].map(([line, key = '', value]) => [key, yamlIn(line)?.[key] ?? value]);
  return { fields: Object.fromEntries(each) as JsonObject, body, isYaml: false };
}

/** A field as a host prints it. */
export function fieldText(value: unknown): string {
  if (Array.isArray(value)) return value.map(fieldText).join(', ');
  return ['string', 'number', 'boolean'].includes(typeof value) ? String(value).trim() : '';
}

/** Such a file is loaded only once the agent reads one of those paths. */
export function isForSomePaths({ paths }: JsonObject): boolean {
  return fieldText(paths)
    .split(',')
    .some((pattern) => !['', '**'].includes(pattern.trim()));
}
