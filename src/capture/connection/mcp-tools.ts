/** The tools that a server shows to the model, over the whole of a connection. */
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { isObject, objectIn } from '../../base/json.js';
import type { ToolDetails, Upfront } from '../../recording/call.js';
import type { ToolDefinition } from '../../wire/message.js';
import type { McpClient, Note } from './mcp-client.js';

/** A model takes longer than this to answer, so tools that arrive within it are in its next request. */
const WAIT_MS = { afterStart: 1000, afterCall: 500 };
/** A list that never stops changing is read for this many waits. */
const MOST_WAITS = 5;
const POLL_MS = 20;

const toolSchema = z.object({
  name: z.string(),
  description: z.string().nullish(),
  // The SDK puts these three keys first, and so do the hosts that are built on it.
  inputSchema: z
    .looseObject({ type: z.unknown().optional(), properties: z.unknown().optional(), required: z.unknown().optional() })
    .catch({}),
  outputSchema: z.unknown().optional(),
  _meta: z.unknown().optional(),
});
type ListedTool = z.infer<typeof toolSchema>;

function readTool(listed: unknown, index: number): ListedTool {
  const { data, error } = toolSchema.safeParse(listed);
  if (data) return data;
  const which = JSON.stringify(objectIn(listed).name) ?? `number ${index + 1}`;
  throw new Error(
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

/** Whether the server has said that its list changed, since the list was last read. */
export type ListChanges = { pending: boolean };

export class ToolList {
  readonly upfront: Upfront;
  private current: ListedTool[] = [];
  private first: ToolDefinition[] | undefined;
  /** A tool that is removed has still been paid for. Of one that changes, the longest version is kept. */
  private shown: { tool: ListedTool; afterCalls?: number }[] = [];
  private calls = 0;
  /** A server may announce a change that leaves its list as it was. */
  private hasChanged = false;
  private quietSince = performance.now();

  constructor(
    private readonly client: McpClient,
    private readonly changes: ListChanges,
    private readonly note: Note,
  ) {
    this.upfront = { tools: [], instructions: client.instructions };
  }

  find(name: string): ListedTool | undefined {
    return this.current.find((tool) => tool.name === name);
  }

  async read(): Promise<void> {
    this.changes.pending = false;
    const { tools, beforeEmptyCursor } = await this.client.listTools();
    const listed = tools.map(readTool);
    this.hasChanged ||= !!this.first && JSON.stringify(listed) !== JSON.stringify(this.current);
    this.current = listed;
    this.first ??= this.current.slice(0, beforeEmptyCursor).map(definitionOf);
    this.quietSince = performance.now();
    const visible = this.current.filter(isShown);
    if (this.calls === 0) this.shown = visible.map((tool) => ({ tool }));
    else for (const tool of visible) this.addLate(tool);
    for (const { name } of visible.filter(({ inputSchema }) => inputSchema.type !== 'object'))
      this.note(
        'protocol',
        `The input schema of ${name} lacks "type": "object", so some hosts refuse the whole server.`,
      );
    this.publish();
  }

  async afterCall(): Promise<void> {
    this.calls++;
    this.quietSince = performance.now();
    if (this.changes.pending) await this.read();
  }

  /** Follows the list until it has been still for a while, or until it has the tool that is wanted. */
  async settle(signal: AbortSignal, wanted?: string): Promise<void> {
    if (this.changes.pending) await this.read();
    // A server may also change its list without having said that it would.
    const waitMs =
      this.client.listMayChange || this.hasChanged ? WAIT_MS[this.calls === 0 ? 'afterStart' : 'afterCall'] : 0;
    const deadline = performance.now() + MOST_WAITS * waitMs;
    for (;;) {
      if (this.changes.pending) await this.read();
      if (wanted !== undefined && this.find(wanted)) return;
      if (performance.now() >= Math.min(deadline, this.quietSince + waitMs)) return;
      await sleep(POLL_MS, undefined, { signal });
    }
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
    Object.assign(this.upfront, {
      tools,
      details: details.length > 0 ? details : undefined,
      formerTools: JSON.stringify(tools) === JSON.stringify(this.first) ? undefined : this.first,
    });
  }
}
