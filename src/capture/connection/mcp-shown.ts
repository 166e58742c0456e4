/** The tools that a server shows to the model, over the whole of a connection. */
import * as z from 'zod';
import { Failure } from '../../base/errors.js';
import { isObject, objectIn } from '../../base/json.js';
import type { ToolDetails, Upfront } from '../../recording/call.js';
import type { Note } from '../../recording/warning.js';
import type { ToolDefinition } from '../../wire/message.js';
import { refuseDeepNesting } from './messages.js';

const COMBINERS = ['oneOf', 'anyOf', 'allOf'];

const toolSchema = z.object({
  name: z.string(),
  description: z.string().nullish(),
  // The SDK puts these three keys first, and so do the hosts that are built on it.
  inputSchema: z
    .looseObject({ type: z.unknown().optional(), properties: z.unknown().optional(), required: z.unknown().optional() })
    .catch({}),
  outputSchema: z.unknown().optional(),
  annotations: z.unknown().optional(),
  _meta: z.unknown().optional(),
});
export type ListedTool = z.infer<typeof toolSchema>;

function readTool(listed: unknown, index: number): ListedTool {
  const { data, error } = toolSchema.safeParse(listed);
  if (data) return data;
  const which = JSON.stringify(objectIn(listed).name) ?? `number ${index + 1}`;
  throw new Failure(
    `the server broke the protocol: the tool ${which} has no valid "${error.issues[0]?.path.join('.') || 'name'}".`,
  );
}

function definitionOf({ name, description, inputSchema }: ListedTool): ToolDefinition {
  return { name, description: description ?? undefined, input_schema: inputSchema };
}

function detailsIn({ name, outputSchema, _meta }: ListedTool, afterCalls: number | undefined): ToolDetails {
  const meta = Object.entries(objectIn(_meta)).filter(([, value]) => ['number', 'boolean'].includes(typeof value));
  return {
    name,
    outputSchema: isObject(outputSchema) ? outputSchema : undefined,
    meta: meta.length > 0 ? (Object.fromEntries(meta) as ToolDetails['meta']) : undefined,
    afterCalls,
  };
}

/** By the MCP Apps extension, a host must hide a tool that is only for an app's own interface. */
function isShown({ _meta }: ListedTool): boolean {
  const { visibility } = objectIn(objectIn(_meta).ui);
  return !Array.isArray(visibility) || visibility.includes('model');
}

export class ShownTools {
  readonly upfront: Upfront = { tools: [], instructions: '' };
  current: ListedTool[] = [];
  /** The calls that the server has answered. */
  calls = 0;
  /** A server may announce a change that leaves its list as it was. */
  hasChanged = false;
  private isListed = false;
  /** A tool that is removed has still been paid for. Of one that changes, the longest version is kept. */
  private shown: { tool: ListedTool; afterCalls?: number }[] = [];

  constructor(private readonly note: Note) {}

  find(name: string): ListedTool | undefined {
    return this.current.find((tool) => tool.name === name);
  }

  /** Takes the server's whole list, as it is now. */
  update(tools: unknown[]): void {
    refuseDeepNesting(tools);
    const listed = tools.map(readTool);
    this.hasChanged ||= this.isListed && JSON.stringify(listed) !== JSON.stringify(this.current);
    this.current = listed;
    this.isListed = true;
    const visible = this.current.filter(isShown);
    if (this.calls === 0) this.shown = visible.map((tool) => ({ tool }));
    else for (const tool of visible) this.addLate(tool);
    for (const { name } of visible.filter(({ inputSchema }) => inputSchema.type !== 'object'))
      this.note(
        'protocol',
        `The input schema of ${name} lacks "type": "object", so some hosts refuse the whole server.`,
      );
    for (const { name, inputSchema } of visible) {
      const keyword = COMBINERS.find((key) => key in inputSchema);
      const risk = "By many users' reports, the APIs of Anthropic and OpenAI then refuse the whole request.";
      if (keyword) this.note('protocol', `The input schema of ${name} has "${keyword}" at its top level. ${risk}`);
    }
    this.publish();
  }

  private addLate(tool: ListedTool): void {
    const known = this.shown.find((each) => each.tool.name === tool.name);
    if (!known) this.shown.push({ tool, afterCalls: this.calls });
    else if (JSON.stringify(tool).length > JSON.stringify(known.tool).length) known.tool = tool;
  }

  private publish(): void {
    const tools = this.shown.map(({ tool }) => definitionOf(tool));
    const details = this.shown
      .map(({ tool, afterCalls }) => detailsIn(tool, afterCalls))
      .filter(({ outputSchema, meta, afterCalls }) => outputSchema ?? meta ?? afterCalls);
    Object.assign(this.upfront, { tools, details: details.length > 0 ? details : undefined });
  }
}
