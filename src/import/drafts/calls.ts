/** Real calls to one MCP server, as `call` steps. */
import { type JsonObject, objectIn, textIn, valueAt } from '../../base/json.js';
import type { Secrets } from '../../base/secrets/secrets.js';
import { type Call, FETCHES, isFetch } from '../../recording/call.js';
import { MAX_STEPS } from '../../spec/scenario/schema.js';
import type { WrittenStep } from '../../spec/scenario/steps.js';
import { unknownArguments } from '../../capture/connection/mcp-arguments.js';
import type { ListedTool } from '../../capture/connection/mcp-shown.js';
import { CarriedValues } from './carried.js';

type CallStep = NonNullable<WrittenStep['call']>;

function fieldsOf(tool: string, args: Record<string, unknown>): CallStep {
  if (tool === FETCHES.resource) return { resource: textIn(args.uri) };
  return tool === FETCHES.prompt ? { prompt: textIn(args.name), args: objectIn(args.arguments) } : { tool, args };
}

function unlessEmpty<T extends object>(value: T | undefined): T | undefined {
  return Object.keys(value ?? {}).length > 0 ? value : undefined;
}

/** A call, with what the server listed when it was made. A transcript does not have that list. */
interface Made {
  call: Call;
  name: string;
  args: JsonObject;
  tools: ListedTool[] | undefined;
}

/** A call's step, if it has one, and the remarks on it. */
function translate(
  { call, name, args: sent, tools }: Made,
  carried: CarriedValues,
): { step?: CallStep; remarks: string[] } {
  const schema = tools?.find((tool) => tool.name === name)?.inputSchema;
  if (tools?.length && !schema && !isFetch(name)) return { remarks: ['left out, as the server has no such tool'] };
  // In a transcript, the error may be the host's own, as when the user refused the call.
  if (call.isError && !tools) return { remarks: ['left out, as it failed'] };
  const args = structuredClone(sent);
  const remarks: string[] = [];
  for (const { path } of call.isError ? [] : unknownArguments(args, schema)) {
    delete objectIn(valueAt(args, path.slice(0, -1)))[String(path.at(-1))];
    remarks.push(`written without "${path.join('.')}", which the tool does not list`);
  }
  const { unsearched } = carried;
  const keep = {};
  const step = { ...fieldsOf(name, carried.inArguments(args)), fails: call.isError, keep };
  if (carried.unsearched > unsearched)
    remarks.push('it sends too many ids from one reply to keep them all, so some are written as they were');
  if (!call.isError) carried.remember(call, keep);
  return { step, remarks };
}

export class CallDraft {
  private readonly made: Made[] = [];
  calls = 0;

  constructor(private readonly secrets: Secrets) {}

  add(call: Call, tools?: ListedTool[]): void {
    if (call.request.type !== 'tool' || ++this.calls > MAX_STEPS) return;
    this.secrets.findIn(call);
    this.made.push({ ...call.request, call, tools });
  }

  /** A text is a remark. The steps are made only now, since a late call may show that an early value was a secret. */
  items(): (WrittenStep | string)[] {
    const carried = new CarriedValues(this.secrets);
    // A later call adds to the `keep` of an earlier step.
    const translated = this.made.map((made) => ({ name: made.name, ...translate(made, carried) }));
    const items = translated.flatMap(({ name, step, remarks }, index) => [
      ...remarks.map((remark) => `Call ${index + 1}, ${name}: ${remark}.`),
      ...(step ? [{ call: { ...step, args: unlessEmpty(step.args), keep: unlessEmpty(step.keep) } }] : []),
    ]);
    return this.calls > MAX_STEPS ? [...items, `The draft ends here, at ${MAX_STEPS} steps.`] : items;
  }
}
