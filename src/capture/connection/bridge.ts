/**
 * A server that an agent reaches through a CLI. toolmeter keeps its own connection to the server, and the bridge calls a
 * relay on loopback. So the server keeps its state between commands, the bridge gets none of its secrets, and an error
 * is known even where the bridge exits with 0.
 */
import { randomUUID } from 'node:crypto';
import { Failure } from '../../base/errors.js';
import { exactJson, parseExactly } from '../../base/exact-json.js';
import { type JsonObject, objectIn, objectsIn, textIn } from '../../base/json.js';
import type { CompiledDriver } from '../../spec/driver/compile.js';
import { variantFor } from '../../spec/driver/plan.js';
import type { Values } from '../../spec/driver/template.js';
import type { CliTarget, Outgoing } from '../../spec/target.js';
import { textOf } from '../../wire/message.js';
import { serve, type SiteRequest, type SiteResponse } from '../sites/server.js';
import { connectCli } from './cli.js';
import type { Connection, ConnectOptions, Offers, Reply } from './connection.js';

const METHOD_NOT_FOUND = { error: { code: -32601, message: 'Method not found' } };

class Relay {
  /** Other users of this machine can reach loopback too. */
  readonly key = `key=${randomUUID()}`;
  /** The content of the last answer. */
  content: JsonObject[] = [];
  /** What came of the last call to a tool. */
  outcome: 'passed' | 'error' | { thrown: unknown } | undefined;

  constructor(
    private readonly server: Connection,
    private readonly offers: Offers,
  ) {}

  readonly handle = async ({ method, body, cookies }: SiteRequest): Promise<SiteResponse> => {
    if (!cookies.includes(this.key)) return { status: 403 };
    if (method !== 'POST') return { status: 405 };
    const { id, method: asked, params } = objectIn(parseExactly(body));
    if (id === undefined) return { status: 202 };
    const answer = await this.answer(textIn(asked), objectIn(params));
    return { headers: { 'content-type': 'application/json' }, body: exactJson({ jsonrpc: '2.0', id, ...answer }) };
  };

  private async answer(method: string, params: JsonObject): Promise<JsonObject> {
    const { name = 'server', version = '0', upfront } = this.server;
    if (method === 'tools/list') return { result: { tools: this.offers.tools() } };
    if (method === 'tools/call') return this.call(params);
    if (method !== 'initialize') return METHOD_NOT_FOUND;
    const { protocolVersion } = params;
    const instructions = upfront.instructions || undefined;
    return { result: { protocolVersion, capabilities: { tools: {} }, serverInfo: { name, version }, instructions } };
  }

  private async call(params: JsonObject): Promise<JsonObject> {
    try {
      const answer = await this.offers.forward(textIn(params.name), objectIn(params.arguments));
      this.content = objectsIn(objectIn(answer.result).content);
      this.outcome = answer.error || objectIn(answer.result).isError ? 'error' : 'passed';
      return answer;
    } catch (thrown) {
      this.outcome = { thrown };
      throw thrown;
    }
  }
}

/** The kinds of content that the server sent, and that the bridge did not print. */
function droppedFrom(content: JsonObject[], printed: string): string[] {
  const dropped = content.filter(({ type, uri, resource }) => {
    const { text, uri: own } = objectIn(resource);
    const signs = [uri, own, text].map((each) => textIn(each).trim().split('\n', 1)[0]);
    return type !== 'text' && !signs.some((sign) => sign && printed.includes(sign));
  });
  return [...new Set(dropped.map(({ type }) => textIn(type)))];
}

/** `compile` fills in the bridge's driver, and writes its files. */
export async function bridged<T extends Connection>(
  server: T,
  name: string,
  compile: (values: Values) => CompiledDriver,
  options: ConnectOptions,
): Promise<T> {
  const relay = new Relay(server, server.offers as Offers);
  const site = await serve(relay.handle);
  const close = (): Promise<void> => site.stop().then(() => server.close());
  try {
    const bridge = compile({ server: name.replace(/[^\w-]/g, '-'), relay: site.base, key: relay.key });
    const cli = await connectCli(bridge.target as CliTarget, options);
    const noteDropped = (what: string): void => {
      const message = `${bridge.driver.name} does not show ${what}, so the model gets less than the server sent.`;
      if (!server.notes.some((note) => note.message === message))
        server.notes.push({ code: 'dropped-content', message });
    };
    if (server.upfront.instructions) noteDropped("the server's instructions");
    const calls = new WeakSet<Outgoing>();
    const commandFor = (verb: string, values: Values): Outgoing =>
      bridge.request(variantFor(bridge.driver, verb, values) ?? {}, values);
    const rewrite = (request: Outgoing): Outgoing => {
      if (request.type !== 'tool') return request;
      const command = commandFor('call', {
        tool: request.name,
        args: Object.keys(request.args).length > 0 ? request.args : undefined,
      });
      calls.add(command);
      return command;
    };
    const send = async (request: Outgoing): Promise<Reply> => {
      relay.outcome = undefined;
      const reply = await cli.send(request);
      const outcome = relay.outcome as Relay['outcome'];
      if (typeof outcome === 'object') throw outcome.thrown;
      if (calls.has(request) && !outcome && !reply.isError)
        throw new Failure(`${bridge.driver.name} reported success, and never called the server.`);
      for (const kind of outcome ? droppedFrom(relay.content, textOf(reply.reply)) : [])
        noteDropped(`content of the type "${kind}"`);
      return outcome === 'error' ? { ...reply, isError: true } : reply;
    };
    return { ...server, upfront: cli.upfront, discovery: commandFor('list', {}), rewrite, send, close };
  } catch (error) {
    await close();
    throw error;
  }
}
