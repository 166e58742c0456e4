/** A server's tools as steps that are commented out, for a person to choose from. */
import { stringify } from 'yaml';
import { objectIn, textIn } from '../../base/json.js';
import { counted } from '../../base/numbers.js';
import { oneLine } from '../../base/text.js';
import type { ListedTool } from '../../capture/connection/mcp-shown.js';

const MOST_EXAMPLES = 30;
const EMPTY_VALUES: Record<string, unknown> = { number: 0, integer: 0, boolean: false, array: [], object: {} };

function exampleOf({ name, inputSchema }: ListedTool): string {
  const required = [inputSchema.required ?? []].flat().map(textIn);
  const args = required.map((key) => {
    const { type, enum: choices, default: usual } = objectIn(objectIn(inputSchema.properties)[key]);
    return [key, usual ?? [choices].flat()[0] ?? EMPTY_VALUES[textIn(type)] ?? ''] as const;
  });
  const call = { tool: name, args: args.length > 0 ? Object.fromEntries(args) : undefined };
  const options = { collectionStyle: 'flow', lineWidth: 0, aliasDuplicateObjects: false } as const;
  return `  # - call: ${oneLine(stringify(call, options).trim())}`;
}

export function examplesOf(tools: ListedTool[]): string {
  const groups = [
    [
      'The server says that these only read:',
      tools.filter(({ annotations }) => objectIn(annotations).readOnlyHint === true),
    ],
    [
      'These may change things, each time that they are replayed:',
      tools.filter(({ annotations }) => objectIn(annotations).readOnlyHint !== true),
    ],
  ] as const;
  const lines = groups.flatMap(([heading, own]) => [
    ...(own.length > 0 ? [`  # ${heading}`] : []),
    ...own.slice(0, MOST_EXAMPLES).map(exampleOf),
    ...(own.length > MOST_EXAMPLES ? [`  # There are ${counted(own.length - MOST_EXAMPLES, 'more tool')}.`] : []),
  ]);
  return lines.join('\n');
}
