import { parse } from 'yaml';
import { isObject } from '../../base/json.js';

function quoted(value: unknown): string {
  return JSON.stringify(value);
}

/** A step as a recording has it, such as `click: { name: Save, role: button }`, in words: `click button "Save"`. */
export function stepInWords(step: string): string {
  const [, verb, rest = ''] = /^(\w+): ([^]*)$/.exec(step) ?? [];
  if (!verb) return step;
  if (!rest.startsWith('{')) return `${verb} ${rest}`;
  let fields: unknown;
  try {
    // A masked secret is written without quotes.
    fields = parse(rest.replace(/(?<=: )\$\{\w+\}(?=,| \})/g, quoted), { logLevel: 'error' });
  } catch {
    // A long step is cut short, and is then no YAML.
  }
  if (!isObject(fields)) return `${verb} ${rest}`;
  const { role, name, value, ...others } = fields;
  const details = Object.entries(others).map(([key, each]) => (each === true ? key : `${key} ${quoted(each)}`));
  return [
    verb,
    typeof role === 'string' && role,
    name !== undefined && quoted(name),
    value !== undefined && `with ${quoted(value)}`,
    details.length > 0 && `(${details.join(', ')})`,
  ]
    .filter(Boolean)
    .join(' ');
}
