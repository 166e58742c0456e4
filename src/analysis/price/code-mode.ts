/** In code mode, a model finds tools by printing entries of a list. Each holds a TypeScript declaration. */
import { type JsonObject, objectIn } from '../../base/json.js';
import { filled } from '../../base/text.js';
import type { Pairing } from '../../spec/catalog/catalog.js';
import type { CodeMode, LookUp } from '../../spec/catalog/host.js';
import { textContent, type ToolDefinition } from '../../wire/message.js';
import { added, type Exchange, hostedName, runningScript } from './hosted-call.js';
import { shorten } from './limits.js';
import { type Notation, typescriptType } from './typescript-type.js';

export interface CodeTool extends ToolDefinition {
  outputSchema?: unknown;
}

export interface CodeTools {
  server: string;
  tools: CodeTool[];
  /** The tools that the task calls. */
  needed: CodeTool[];
  /** The server's instructions, if the host repeats them. */
  instructions: string;
}

function objectType(
  { properties, required, additionalProperties: others }: JsonObject,
  typeOf: (schema: unknown) => string,
): string {
  const entries = Object.entries(objectIn(properties)).sort(([a], [b]) => (a < b ? -1 : 1));
  const lines = entries.flatMap(([name, property]) => {
    const { description } = objectIn(property);
    const comments = typeof description === 'string' ? description.split('\n').filter((line) => line.trim()) : [];
    const key = /^[a-z_$][\w$]*$/i.test(name) ? name : JSON.stringify(name);
    const mark = Array.isArray(required) && required.includes(name) ? '' : '?';
    return [...comments.map((line) => `// ${line.trim()}`), `${key}${mark}: ${typeOf(property)};`];
  });
  if (others || (others === undefined && entries.length === 0)) lines.push(`[key: string]: ${typeOf(others)};`);
  if (lines.length === 0) return '{}';
  return lines.some((line) => line.startsWith('//')) ? `{\n  ${lines.join('\n  ')}\n}` : `{ ${lines.join(' ')} }`;
}

const NOTATION: Notation = {
  any: 'unknown',
  followsReferences: false,
  list: (item) => `Array<${item}>`,
  object: objectType,
};

/** The words around a declaration are the host's own, and are in its profile as a number. */
function entryOf({ name, description, input_schema, outputSchema }: CodeTool, instructions: string): object {
  const declaration = `${name}(args: ${typescriptType(input_schema, NOTATION)})${outputSchema ? `<${typescriptType(outputSchema, NOTATION)}>` : ''}`;
  return { name, description: [description, instructions, declaration].filter(Boolean).join('\n\n') };
}

export function lookUpExchanges(lookUp: LookUp, list: CodeTools, { model, host }: Pairing, code: CodeMode): Exchange[] {
  const { tools, needed, instructions } = list;
  const values = {
    server: JSON.stringify(hostedName(host, list.server)),
    names: JSON.stringify(needed.map(({ name }) => name)),
  };
  const printing = (script: string, printed: unknown[], entries: number): Exchange => {
    const text = JSON.stringify(printed);
    const short = shorten(text, host.limits.tool, model);
    const around = added(host, 'loadedTool', (entries * (short?.text ?? text).length) / text.length);
    const unseen = { reply: added(host, 'search') + around + (short?.noticeTokens ?? 0) };
    return {
      ...runningScript(code, filled(script, values)),
      result: { content: textContent(short?.text ?? text) },
      unseen,
      shortened: short,
    };
  };
  const entries = (script: string, chosen: CodeTool[]): Exchange =>
    printing(
      script,
      chosen.map((tool) => entryOf(tool, instructions)),
      chosen.length,
    );
  if (lookUp === 'all' && code.lookUps.all) return [entries(code.lookUps.all, tools)];
  const names =
    lookUp === 'namesFirst'
      ? [
          printing(
            code.lookUps.names,
            tools.map(({ name }) => name),
            0,
          ),
        ]
      : [];
  return [...names, entries(code.lookUps.needed, needed)];
}
