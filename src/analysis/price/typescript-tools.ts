/** OpenAI shows functions to the model as TypeScript types, with descriptions as comments. */

import { isObject, type JsonObject } from '../../base/json.js';
import type { ToolDefinition } from '../../wire/message.js';
import { type Notation, typescriptType } from './typescript-type.js';

/** Billed counts show one marker for a whole description, however many lines it has. */
function comment(text: unknown): string {
  return typeof text === 'string' && text !== '' ? `// ${text}\n` : '';
}

function objectType(schema: JsonObject, typeOf: (schema: unknown) => string): string {
  const properties = Object.entries(isObject(schema.properties) ? schema.properties : {});
  if (properties.length === 0) return 'object';
  const required = Array.isArray(schema.required) ? schema.required : [];
  const lines = properties.map(([name, property]) => {
    const { title, description, default: fallback } = isObject(property) ? property : ({} as JsonObject);
    const note =
      fallback === undefined
        ? ''
        : ` // default: ${typeof fallback === 'string' ? fallback : JSON.stringify(fallback)}`;
    return `${comment(title)}${comment(description)}${name}${required.includes(name) ? '' : '?'}: ${typeOf(property)},${note}\n`;
  });
  return `${comment(schema.title)}${comment(schema.description)}{\n${lines.join('')}}`;
}

const NOTATION: Notation = { any: 'any', followsReferences: true, list: (item) => `${item}[]`, object: objectType };

export function typescriptTool({ name, description, input_schema: schema }: ToolDefinition): string {
  const parameters = typescriptType(schema, NOTATION);
  return `${comment(description)}type ${name} = (${parameters.includes('{') ? `_: ${parameters}` : ''}) => any;\n\n`;
}

/** The decoder enforces these, and billed counts show that the model is not told of them. */
function isHidden(key: string, value: unknown): boolean {
  if (key === 'required') return Array.isArray(value);
  return (key === 'additionalProperties' || key === '$schema') && !isObject(value);
}

/** A response format stays JSON Schema. */
export function shownSchema(schema: unknown): string {
  return JSON.stringify(schema ?? {}, (key, value: unknown) => (isHidden(key, value) ? undefined : value));
}
