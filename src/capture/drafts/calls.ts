/** Real calls to one MCP server, as `call` steps. */
import { objectIn, textIn, valueAt } from '../../base/json.js';
import type { Secrets } from '../../base/secrets/secrets.js';
import { type Call, FETCHES, isFetch } from '../../recording/call.js';
import { MAX_STEPS } from '../../spec/scenario/schema.js';
import type { WrittenStep } from '../../spec/scenario/steps.js';
import { unknownArguments } from '../connection/mcp-arguments.js';
import type { ListedTool } from '../connection/mcp-shown.js';
import { CarriedValues } from './carried.js';

type CallStep = NonNullable<WrittenStep['call']>;

function fieldsOf(tool: string, args: Record<string, unknown>): CallStep {
  if (tool === FETCHES.resource) return { resource: textIn(args.uri) };
  return tool === FETCHES.prompt ? { prompt: textIn(args.name), args: objectIn(args.arguments) } : { tool, args };
}

function unlessEmpty<T extends object>(value: T | undefined): T | undefined {
  return Object.keys(value ?? {}).length > 0 ? value : undefined;
}

export class CallDraft {
  /** A text is a remark. */
  private readonly entries: (CallStep | string)[] = [];
  private readonly carried = new CarriedValues();
  calls = 0;

  /** A transcript does not have the server's `tools`. */
  constructor(
    private readonly secrets: Secrets,
    private readonly tools?: () => ListedTool[],
  ) {}

  add(call: Call): void {
    if (call.request.type !== 'tool' || ++this.calls > MAX_STEPS + 1) return;
    const { name } = call.request;
    const args = structuredClone(call.request.args);
    this.secrets.findIn(call);
    const tools = this.tools?.();
    const schema = tools?.find((tool) => tool.name === name)?.inputSchema;
    const remark = (text: string): void => void this.entries.push(`Call ${this.calls}, ${name}: ${text}.`);
    if (this.calls > MAX_STEPS) return remark(`the draft ends here, at ${MAX_STEPS} steps`);
    if (tools?.length && !schema && !isFetch(name)) return remark('left out, as the server has no such tool');
    // In a transcript, the error may be the host's own, as when the user refused the call.
    if (call.isError && !tools) return remark('left out, as it failed');
    for (const { path } of call.isError ? [] : unknownArguments(args, schema)) {
      delete objectIn(valueAt(args, path.slice(0, -1)))[String(path.at(-1))];
      remark(`written without "${path.join('.')}", which the tool does not list`);
    }
    const keep = {};
    const { unsearched } = this.carried;
    const fields = fieldsOf(name, this.carried.inArguments(args));
    if (this.carried.unsearched > unsearched)
      remark('it sends too many ids from one reply to keep them all, so some are written as they were');
    this.entries.push({ ...fields, fails: call.isError, keep });
    if (!call.isError) this.carried.remember(call, keep);
  }

  items(): (WrittenStep | string)[] {
    return this.entries.map((entry) =>
      typeof entry === 'string'
        ? entry
        : { call: { ...entry, args: unlessEmpty(entry.args), keep: unlessEmpty(entry.keep) } },
    );
  }
}
