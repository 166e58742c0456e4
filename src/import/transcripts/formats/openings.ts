/** The user's own parts of a first request, in the logs that hold one. */

import { type JsonObject, objectIn, objectsIn, textIn } from '../../../base/json.js';
import type { OpeningPart } from '../../../recording/agent-run.js';
import { optionalText } from '../../../wire/reader.js';

function textsIn(value: unknown): string[] {
  return Array.isArray(value) ? value.map(textIn) : [];
}

function serverOf(tool: string): string | undefined {
  return /^mcp__(.+?)(__|$)/.exec(tool)?.[1];
}

/** One part for each tool of an MCP server that is not deferred. A namespace holds a server's tools. */
export function definitionParts(tools: unknown, namespace?: string): OpeningPart[] {
  return objectsIn(tools).flatMap((tool): OpeningPart[] => {
    const name = textIn(tool.name);
    const server = namespace ?? serverOf(name);
    if (!server || tool.defer_loading === true) return [];
    if (tool.type === 'namespace') return definitionParts(tool.tools, server);
    const input_schema = objectIn(tool.input_schema ?? tool.parameters);
    return [
      { kind: 'server', name: server, tools: [{ name, description: optionalText(tool.description), input_schema }] },
    ];
  });
}

export function claudeCodeParts(attachment: JsonObject): OpeningPart[] {
  const { type, addedNames, addedBlocks, content, files } = attachment;
  const names = textsIn(addedNames);
  if (type === 'skill_listing') return [{ kind: 'skills', text: textIn(content) }];
  if (type === 'instructions')
    return objectsIn(files).map((file) => ({
      kind: 'instructions',
      name: textIn(file.path),
      text: textIn(file.content),
    }));
  if (type === 'mcp_instructions_delta')
    return textsIn(addedBlocks).map((text, index) => ({ kind: 'server', name: names[index], text }));
  if (type !== 'deferred_tools_delta') return [];
  return names.filter(serverOf).map((tool) => ({ kind: 'server', name: serverOf(tool), text: `${tool}\n` }));
}

/** `text` is one part of a message that Codex itself wrote. */
export function codexParts(text: string): OpeningPart[] {
  if (text.startsWith('<skills_instructions>')) return [{ kind: 'skills', text }];
  if (/^(# AGENTS\.md instructions|<user_instructions>)/.test(text))
    return [{ kind: 'instructions', name: 'AGENTS.md', text }];
  const lines = text.startsWith('<tools>') ? [...text.matchAll(/^- mcp__([\w-]+).*/gm)] : [];
  return lines.map(([line, name]) => ({ kind: 'server', name, text: line }));
}
