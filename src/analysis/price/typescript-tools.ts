/** OpenAI shows functions to the model as TypeScript types, with descriptions as comments. */

import { isObject, type JsonObject } from '../../base/json.js';
import type { ToolDefinition } from '../../wire/message.js';

/** References are written out in place, so definitions that refer to each other can grow without bound. */
const MOST_EXPANSIONS = 1000;

interface Scope {
  root: JsonObject;
  expansions: number;
}

/** Billed counts show one marker for a whole description, however many lines it has. */
function comment(text: unknown): string {
  return typeof text === 'string' && text !== '' ? `// ${text}\n` : '';
}

function objectType(schema: JsonObject, scope: Scope, open: string[]): string {
  const properties = Object.entries(isObject(schema.properties) ? schema.properties : {});
  if (properties.length === 0) return 'object';
  const required = Array.isArray(schema.required) ? schema.required : [];
  const lines = properties.map(([name, property]) => {
    const { title, description, default: fallback } = isObject(property) ? property : ({} as JsonObject);
    const note =
      fallback === undefined
        ? ''
        : ` // default: ${typeof fallback === 'string' ? fallback : JSON.stringify(fallback)}`;
    return `${comment(title)}${comment(description)}${name}${required.includes(name) ? '' : '?'}: ${typeOf(property, scope, open)},${note}\n`;
  });
  return `${comment(schema.title)}${comment(schema.description)}{\n${lines.join('')}}`;
}

function referenced(pointer: string, root: JsonObject): unknown {
  return pointer
    .split('/')
    .slice(1)
    .reduce<unknown>((at, key) => (isObject(at) ? at[key] : undefined), root);
}

function typeOf(schema: unknown, scope: Scope, open: string[]): string {
  if (!isObject(schema)) return 'any';
  const { $ref, type } = schema;
  if (typeof $ref === 'string') {
    if (open.includes($ref) || ++scope.expansions > MOST_EXPANSIONS) return 'any';
    return typeOf(referenced($ref, scope.root), scope, [...open, $ref]);
  }
  if (Array.isArray(schema.enum)) return schema.enum.map((value) => JSON.stringify(value)).join(' | ');
  if ('const' in schema) return JSON.stringify(schema.const);
  const variants = schema.anyOf ?? schema.oneOf ?? schema.allOf;
  if (Array.isArray(variants)) return variants.map((variant) => typeOf(variant, scope, open)).join(' | ');
  if (Array.isArray(type)) return type.map((one) => typeOf({ ...schema, type: one }, scope, open)).join(' | ');
  if (type === 'array') return `${typeOf(schema.items, scope, open)}[]`;
  if (type === 'object' || schema.properties) return objectType(schema, scope, open);
  if (type === 'integer') return 'number';
  return typeof type === 'string' ? type : 'any';
}

export function typescriptTool({ name, description, input_schema: schema }: ToolDefinition): string {
  const parameters = typeOf(schema, { root: schema, expansions: 0 }, []);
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
