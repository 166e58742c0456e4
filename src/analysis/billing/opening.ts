/** How a host introduces a tool to the model: what is in the first request, and the turns that load the rest. */

import { type Conversation, detailsOf } from '../../recording/call.js';
import type { Pairing } from '../../spec/catalog/catalog.js';
import type { Host } from '../../spec/catalog/host.js';
import { simpleTool, type ToolDefinition, textContent } from '../../wire/message.js';
import { type Exchange, hostedCall, hostedToolName, ownExchange, ownToolFor } from './hosted-call.js';
import { toolListTokens } from './prompt.js';

export interface Opening {
  instructions: string;
  tools: ToolDefinition[];
  loading: Exchange[];
}

const FRONT_MATTER = /^\uFEFF?---\r?\n([^]*?)\r?\n---(?:\r?\n|$)/;
/** A top-level `name` or `description`, with the indented lines that continue it. */
const LISTED_FIELD = /^(?:name|description):.*(?:\r?\n[ \t].*)*/gm;
const SKILL_TOOL = { name: 'Skill', argument: 'skill' };

/** A server's tools under the host's names for them, with descriptions cut to its limit. */
export function hostedTools(tools: ToolDefinition[], server: string, host: Host): ToolDefinition[] {
  return tools.map((tool) => ({
    ...tool,
    name: hostedToolName(host, server, tool.name),
    description: tool.description?.slice(0, host.descriptionLimit ?? undefined),
  }));
}

export function defersTools({ model, host }: Pairing): boolean {
  return !!host.toolSearch && model.defersTools;
}

function serverOpening({ server, upfront, calls }: Conversation, pairing: Pairing): Opening {
  const { model, host } = pairing;
  const all = upfront.tools ?? [];
  const instructions = upfront.instructions.slice(0, host.descriptionLimit ?? undefined);
  if (!host.toolSearch || !defersTools(pairing))
    return { instructions, tools: hostedTools(all, server, host), loading: [] };
  const { exemptBy } = host.toolSearch;
  const isExempt = ({ name }: ToolDefinition): boolean =>
    !!exemptBy && (upfront.alwaysLoad === true || detailsOf(upfront, name)?.meta?.[exemptBy] === true);
  const tools = hostedTools(
    all.filter((tool) => !isExempt(tool)),
    server,
    host,
  );
  const called = new Set(
    calls.flatMap(({ request }) => (request.type === 'tool' ? [hostedToolName(host, server, request.name)] : [])),
  );
  const needed = tools.filter(({ name }) => called.has(name));
  // The shortest path: one search that names every tool the task will need.
  const search = ownExchange(host.toolSearch, `select:${needed.map(({ name }) => name).join(',')}`, '');
  const unseen = { reply: toolListTokens(needed, { model, api: model.api }) };
  return {
    instructions: [...(host.toolSearch.listsNames ? tools.map(({ name }) => name) : [server]), instructions].join('\n'),
    tools: hostedTools(all.filter(isExempt), server, host),
    loading: needed.length > 0 ? [{ ...search, unseen }] : [],
  };
}

function skillOpening({ server, upfront }: Conversation, pairing: Pairing): Opening {
  const { host } = pairing;
  const file = upfront.instructions;
  if (host.skills === 'upfront' || file.trim() === '') return { instructions: file, tools: [], loading: [] };
  const [frontMatter = '', fields = ''] = FRONT_MATTER.exec(file) ?? [];
  const instructions = fields.match(LISTED_FIELD)?.join('\n') ?? `name: ${server}`;
  if (host.skills === 'tool') {
    return { instructions, tools: [], loading: [ownExchange(SKILL_TOOL, server, file.slice(frontMatter.length))] };
  }
  const request = { type: 'read', path: `skills/${server}/SKILL.md` } as const;
  const read = { step: 0, verb: 'read', ms: 0, request, reply: textContent(file) };
  return { instructions, tools: [], loading: [hostedCall(read, { server, upfront }, pairing)] };
}

/** The shell and read tools that the conversation uses and that the host's system prompt does not already hold. */
function addedTools({ calls }: Conversation, host: Host): ToolDefinition[] {
  const used = [...new Set(calls.map((call) => ownToolFor(call, host)))];
  return used.flatMap((tool) =>
    tool?.description === undefined ? [] : simpleTool(tool.name, tool.argument, tool.description),
  );
}

export function openingOf(conversation: Conversation, pairing: Pairing): Opening {
  const opening = (conversation.upfront.tools ? serverOpening : skillOpening)(conversation, pairing);
  return { ...opening, tools: [...opening.tools, ...addedTools(conversation, pairing.host)] };
}
