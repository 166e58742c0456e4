/** The output of `opencode run --format json`. Each step is one request. It names no model, and has no subagent's steps. */
import { countIn, type JsonObject, objectIn, objectsIn, textIn } from '../../../base/json.js';
import { excerpt } from '../../../base/text.js';
import type { Route } from '../../../capture/recognise/route.js';
import { textContent } from '../../../wire/message.js';
import type { Transcript } from '../transcript.js';
import type { Format, RecordReader } from './format.js';

const TYPES = ['step_start', 'step_finish', 'tool_use', 'text', 'reasoning', 'error'];
/** Its other tools with an underscore are a server's. */
const OWN_TOOL = /^(apply_patch|plan_(enter|exit)|(list|read)_mcp_\w+)$/;
const CUT_SHORT = ['length', 'content-filter', 'error'];

function routeOf(name: string, args: JsonObject): Omit<Route, 'name'> {
  if (name === 'bash') return { request: { type: 'shell', command: textIn(args.command) } };
  if (name === 'read') return { request: { type: 'read', path: textIn(args.filePath) } };
  const [, server, tool = name] = (!OWN_TOOL.test(name) && /^([^_]+)_(.+)$/.exec(name)) || [];
  return {
    request: { type: 'tool', name: tool, args },
    server,
    skill: name === 'skill' ? textIn(args.name) : undefined,
  };
}

class OpencodeStreamReader implements RecordReader {
  constructor(private readonly transcript: Transcript) {}

  read({ type, timestamp, part: given, error }: JsonObject): void {
    const { transcript } = this;
    const { main } = transcript;
    const part = objectIn(given);
    transcript.noteTime(countIn(timestamp) > 0 && new Date(countIn(timestamp)).toJSON());
    if (type === 'step_start') {
      transcript.openTurn(main, '', [[textIn(part.id), textIn(part.sessionID)]]);
      transcript.unfinished = 'its last step has no end';
    } else if (type === 'step_finish') this.finish(part);
    else if (type === 'tool_use') this.call(part);
    else if (type === 'text' || type === 'reasoning') {
      const content = textContent(textIn(part.text)).map((item) => ({
        ...item,
        thinking: type === 'reasoning' || undefined,
      }));
      transcript.addContent(main, 'assistant', content);
    } else if (type === 'error') {
      const { name, data } = objectIn(error);
      const { message, statusCode } = objectIn(data);
      const cause = [textIn(name), countIn(statusCode) || '', textIn(message)].filter(Boolean).join(' ');
      transcript.failure = `it ended in an error: ${excerpt(cause, 200)}`;
    } else transcript.notes.count('unknown-record', textIn(type));
  }

  private call({ tool, callID, state }: JsonObject): void {
    const { transcript } = this;
    const { status, input, output, error, metadata, attachments } = objectIn(state);
    const id = textIn(callID);
    const name = textIn(tool);
    const args = objectIn(input);
    const pictures = objectsIn(attachments).flatMap(({ mime, url }) =>
      textIn(mime).startsWith('image/') ? transcript.reader.image(textIn(url).replace(/^[^,]*,/, '')) : [],
    );
    transcript.addCall(transcript.main, { type: 'call', id, name, args }, routeOf(name, args));
    const isError = status === 'error' || countIn(objectIn(metadata).exit) > 0;
    transcript.calls.answer({ id, content: [...textContent(textIn(output ?? error)), ...pictures], isError });
    if (name === 'task' && !isError) transcript.notes.count('subagent-unlisted');
  }

  private finish({ tokens, cost, reason }: JsonObject): void {
    const { transcript } = this;
    const { turn } = transcript.main;
    const { total, input, output, reasoning, cache } = objectIn(tokens);
    const context = {
      input: countIn(input),
      cacheWrite: countIn(objectIn(cache).write),
      cacheRead: countIn(objectIn(cache).read),
    };
    // Releases differ in whether `output` holds the reasoning.
    const rest = countIn(total) - context.input - context.cacheWrite - context.cacheRead;
    if (turn)
      turn.usage = { ...context, cacheWrite1h: 0, output: rest > 0 ? rest : countIn(output) + countIn(reasoning) };
    transcript.noteCost(turn, cost);
    transcript.unfinished =
      reason === 'tool-calls' ? "it ends with a call, and not with the model's answer" : undefined;
    if (CUT_SHORT.includes(textIn(reason))) transcript.failure = `the model stopped with "${textIn(reason)}".`;
  }
}

export const OPENCODE_STREAM: Format = {
  host: 'opencode',
  recognises: ({ type, sessionID }) => TYPES.includes(textIn(type)) && typeof sessionID === 'string',
  Reader: OpencodeStreamReader,
};
