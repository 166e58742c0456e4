/** How each provider shows a tool's definition to its model. */
import { isObject, objectIn, spacedJson } from '../../base/json.js';
import type { Model } from '../../spec/catalog/model.js';
import type { ToolDefinition } from '../../wire/message.js';
import { typescriptTool } from './typescript-tools.js';

/** The number of parameters in each object of a schema that has some, outermost first. */
export function parameterCounts(schema: unknown): number[] {
  const inner = Array.isArray(schema) ? schema : Object.values(objectIn(schema));
  return [Object.keys(objectIn(objectIn(schema).properties)).length, ...inner.flatMap(parameterCounts)].filter(Boolean);
}

function words(schema: unknown): string[] {
  if (Array.isArray(schema)) return schema.flatMap(words);
  if (!isObject(schema)) return [];
  const { properties, description, enum: values, required, type, ...others } = schema;
  return [
    ...[description, type, values, required].flat().flatMap((word) => (typeof word === 'string' ? [word] : [])),
    ...Object.entries(objectIn(properties)).flatMap(([name, property]) => [name, ...words(property)]),
    ...Object.values(others).flatMap(words),
  ];
}

export const TOOL_FORMATS: Record<Model['toolFormat'], (tool: ToolDefinition) => string> = {
  json: ({ name, description, input_schema }) => spacedJson({ description, name, parameters: input_schema }),
  typescript: typescriptTool,
  // Gemini's syntax is not published. The words are counted, and the framing stands for the syntax around them.
  words: ({ name, description = '', input_schema }) => [name, description, ...words(input_schema)].join(' '),
};
