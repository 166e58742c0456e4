/** The `call` step: one request to an MCP server, with no verb between. */
import { Failure } from '../../../base/errors.js';
import { exactNumber } from '../../../base/exact-json.js';
import { type JsonObject, mapStrings, type Path, valueAt } from '../../../base/json.js';
import { didYouMean } from '../../../base/nearest.js';
import { type Call, FETCHES } from '../../../recording/call.js';
import { asText } from '../../../spec/driver/template.js';
import type { DirectCall } from '../../../spec/scenario/scenario.js';
import type { Purpose } from '../../connection/connect.js';
import type { Offers } from '../../connection/connection.js';
import { takesOnlyNumbers, unknownArguments } from '../../connection/mcp-arguments.js';
import { expectOutcome, type Session } from '../../session.js';

export interface Asked extends DirectCall {
  /** With kept values filled in. */
  args: JsonObject;
  /** As the scenario has them. */
  written: JsonObject;
}

function refuseUnknownArgument({ name, args, fails }: Asked, schema: unknown): void {
  // A step that expects an error may send a wrong argument on purpose.
  const [unknown] = fails ? [] : unknownArguments(args, schema);
  if (!unknown) return;
  const { path, known } = unknown;
  throw new Failure(`${name} has no argument "${path.join('.')}".${didYouMean(String(path.at(-1)), known)}`);
}

async function toolArguments(asked: Asked, { connection }: Session): Promise<JsonObject> {
  const { name, args, written, fails } = asked;
  await connection.beforeCall?.({ type: 'tool', name, args });
  const tools = connection.offers?.tools() ?? [];
  const schema = tools.find((tool) => tool.name === name)?.inputSchema;
  const names = tools.map((tool) => tool.name);
  if (!schema) throw new Failure(`the server has no tool "${name}".${didYouMean(name, names)}`);
  refuseUnknownArgument(asked, schema);
  // A value that was kept, or read from the environment, is text, whatever it stands for.
  const isNumber = (text: string, path: Path): boolean =>
    (!fails || valueAt(written, path) !== text) && /^-?\d+(\.\d+)?$/.test(text) && takesOnlyNumbers(schema, path);
  return mapStrings(args, (text, path) => (isNumber(text, path) ? exactNumber(text) : text));
}

async function promptArguments(asked: Asked, offers: Offers | undefined): Promise<JsonObject> {
  const { name, args } = asked;
  const { prompts = [], nextCursor } = (await offers?.prompts().catch(() => undefined)) ?? {};
  const prompt = prompts.find((each) => each.name === name);
  const names = prompts.map((each) => each.name);
  if (!prompt && !nextCursor) throw new Failure(`the server has no prompt "${name}".${didYouMean(name, names)}`);
  refuseUnknownArgument(asked, {
    properties: Object.fromEntries(prompt?.arguments?.map((each) => [each.name, {}]) ?? []),
  });
  // The protocol allows a prompt only text.
  return { name, arguments: Object.fromEntries(Object.entries(args).map(([key, value]) => [key, asText(value)])) };
}

/** A server may have resources that it does not list, so only its error shows that a URI is wrong. */
async function nearestResource(uri: string, offers: Offers | undefined): Promise<string> {
  const uris = ((await offers?.resources().catch(() => undefined)) ?? []).map((each) => each.uri);
  return uris.includes(uri) ? '' : didYouMean(uri, uris);
}

export async function callDirectly(asked: Asked, session: Session, purpose: Purpose): Promise<Call> {
  const { kind, name, fails } = asked;
  const { offers } = session.connection;
  const args = await {
    tool: () => toolArguments(asked, session),
    prompt: () => promptArguments(asked, offers),
    resource: () => ({ uri: name }),
  }[kind]();
  const call = await session.send({ type: 'tool', name: kind === 'tool' ? name : FETCHES[kind], args }, purpose);
  const hint = !fails && call.isError && kind === 'resource' ? await nearestResource(name, offers) : '';
  expectOutcome(call, fails, 'the server', hint);
  return call;
}
