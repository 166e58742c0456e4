/** How a host introduces a tool to the model: what is in the first request, and the turns that load the rest. */

import { isObject } from '../../base/json.js';
import { getOrAdd, oncePerObject } from '../../base/lists.js';
import { filled } from '../../base/text.js';
import { type Conversation, detailsOf } from '../../recording/call.js';
import { skillOf } from '../../recording/skill.js';
import type { Pairing } from '../../spec/catalog/catalog.js';
import type { Host, LookUp } from '../../spec/catalog/host.js';
import { simpleTool, type ToolDefinition, textContent } from '../../wire/message.js';
import { type CodeTool, lookUpExchanges } from './code-mode.js';
import { added, type Exchange, hostedCall, hostedToolName, ownExchange, ownToolFor } from './hosted-call.js';
import { toolListTokens } from './prompt.js';

export interface Opening {
  instructions: string;
  tools: ToolDefinition[];
  /** The tokens that the host adds around these two. */
  framing: number;
  loading: Exchange[];
}

const SKILL_TOOL = { name: 'Skill', argument: 'skill' };

/** The keys of `properties` are names, and stay whatever they are. */
function withoutKeywords<Schema>(schema: Schema, dropped: string[], isNames = false): Schema {
  if (Array.isArray(schema)) return schema.map((item: unknown) => withoutKeywords(item, dropped)) as Schema;
  if (!isObject(schema)) return schema;
  const kept = Object.entries(schema).filter(([key]) => isNames || !dropped.includes(key));
  return Object.fromEntries(
    kept.map(([key, value]) => [key, withoutKeywords(value, dropped, !isNames && key === 'properties')]),
  ) as Schema;
}

/** A server's tools as the host passes them on, under its names for them. */
export function hostedTools(tools: ToolDefinition[], server: string, host: Host): ToolDefinition[] {
  return tools.map((tool) => ({
    ...tool,
    name: hostedToolName(host, server, tool.name),
    description: tool.description?.slice(0, host.descriptionLimit ?? undefined),
    input_schema: {
      ...(host.droppedKeywords ? withoutKeywords(tool.input_schema, host.droppedKeywords) : tool.input_schema),
      ...(host.closesSchemas && { additionalProperties: false }),
    },
  }));
}

export function defersTools({ model, host }: Pairing, count = Infinity): boolean {
  return !!host.toolSearch && model.defersTools && count >= (host.toolSearch.fromTools ?? 0);
}

/** The shortest path: one search that names every tool the task will need. */
function searchExchanges(
  conversation: Conversation,
  deferred: ToolDefinition[],
  pairing: Pairing,
  lookUp: LookUp,
): Exchange[] {
  const { server, upfront, calls } = conversation;
  const { model, host } = pairing;
  const called = new Set(calls.map(({ request }) => request.type === 'tool' && request.name));
  const wanted = deferred.filter(({ name }) => called.has(name));
  if (!host.toolSearch || wanted.length === 0) return [];
  const listed = (tools: ToolDefinition[]): CodeTool[] =>
    hostedTools(tools, server, host).map((tool, index) => ({
      ...tool,
      outputSchema: detailsOf(upfront, tools[index]?.name ?? '')?.outputSchema,
    }));
  const { query = 'select:{names}', separator = ',', countArgument, repeatsInstructions } = host.toolSearch;
  const needed = listed(wanted);
  const instructions = repeatsInstructions ? upfront.instructions : '';
  if (host.calling === 'code' && host.code)
    return lookUpExchanges(lookUp, { server, tools: listed(deferred), needed, instructions }, pairing, host.code);
  const [names = '', tools = ''] = [needed, wanted].map((each) => each.map(({ name }) => name).join(separator));
  const count = countArgument ? { [countArgument]: needed.length } : {};
  const search = ownExchange(host.toolSearch, filled(query, { names, tools }), instructions, count);
  const reply =
    toolListTokens(needed, { model, api: model.api }) +
    added(host, 'search') +
    added(host, 'loadedTool', needed.length);
  return [{ ...search, unseen: { reply } }];
}

/** What does not depend on the calls. */
type Listing = Opening & { deferred?: ToolDefinition[] };

function serverListing({ server, upfront }: Conversation, pairing: Pairing): Listing {
  const { host } = pairing;
  const { descriptionLimit, instructionsLimit = descriptionLimit, toolSearch } = host;
  const all = upfront.tools ?? [];
  const instructions = upfront.instructions.slice(0, instructionsLimit ?? undefined);
  const framing = added(host, 'instructions', instructions !== '');
  if (!toolSearch || !defersTools(pairing, all.length)) {
    const around = added(host, 'server') + added(host, 'tool', all.length);
    return { instructions, tools: hostedTools(all, server, host), framing: framing + around, loading: [] };
  }
  const { exemptBy, listsNames } = toolSearch;
  const isExempt = ({ name }: ToolDefinition): boolean =>
    !!exemptBy && (upfront.alwaysLoad === true || detailsOf(upfront, name)?.meta?.[exemptBy] === true);
  const deferred = all.filter((tool) => !isExempt(tool));
  const names = deferred.map(({ name }) => (listsNames === 'bare' ? name : hostedToolName(host, server, name)));
  return {
    instructions: [...(listsNames ? names : [server]), instructions].join('\n'),
    tools: hostedTools(all.filter(isExempt), server, host),
    framing: framing + added(host, 'deferredServer') + added(host, 'deferredTool', deferred.length),
    loading: [],
    deferred,
  };
}

function skillListing({ server, upfront }: Conversation, pairing: Pairing): Opening {
  const { host } = pairing;
  const file = upfront.instructions;
  if (host.skills === 'upfront' || file.trim() === '')
    return { instructions: file, tools: [], framing: 0, loading: [] };
  const { name, listing, body } = skillOf(file, server);
  const request = { type: 'read', path: `skills/${name}/SKILL.md` } as const;
  const load =
    host.skills === 'tool'
      ? ownExchange(host.skillTool ?? SKILL_TOOL, name, body)
      : hostedCall({ step: 0, verb: 'guide', ms: 0, request, reply: textContent(file) }, { server, upfront }, pairing);
  return {
    instructions: host.hidesSkillDescription ? `name: ${name}` : listing,
    tools: [],
    framing: added(host, 'skill'),
    loading: [{ ...load, unseen: { reply: (load.unseen?.reply ?? 0) + added(host, 'skillLoad') } }],
  };
}

/** The shell and read tools that the conversation uses and that the host's system prompt does not already hold. */
function addedTools({ calls }: Conversation, host: Host): ToolDefinition[] {
  const used = [...new Set(calls.map((call) => ownToolFor(call, host)))];
  return used.flatMap((tool) =>
    tool?.description === undefined ? [] : simpleTool(tool.name, tool.argument, tool.description),
  );
}

/** A run's tasks mostly share their definitions, and many call the same tools. */
const listedOnce = oncePerObject<Map<string, Listing>>();
const searchedOnce = oncePerObject<Exchange[]>();

export function openingOf(conversation: Conversation, pairing: Pairing, lookUp: LookUp = 'needed'): Opening {
  const { server, upfront, calls } = conversation;
  const list = (): Listing => (upfront.tools ? serverListing : skillListing)(conversation, pairing);
  const { deferred, ...opening } = getOrAdd(
    listedOnce(upfront, pairing, () => new Map()),
    server,
    list,
  );
  const called = new Set(calls.flatMap(({ request }) => (request.type === 'tool' ? request.name : [])));
  const loading = deferred
    ? searchedOnce(deferred, [lookUp, ...called].join('\n'), () =>
        searchExchanges(conversation, deferred, pairing, lookUp),
      )
    : opening.loading;
  return {
    ...opening,
    tools: [...opening.tools, ...addedTools(conversation, pairing.host)],
    loading: calls.length > 0 ? loading : [],
  };
}
