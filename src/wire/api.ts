/** The provider APIs, by the names that the catalog and `count --requests` use. */
import type { JsonObject } from '../base/json.js';
import type { Move, WrittenAnswer } from './answer.js';
import * as messages from './anthropic-messages.js';
import * as gemini from './gemini.js';
import type { Prompt } from './message.js';
import * as chat from './openai-chat.js';
import * as responses from './openai-responses.js';
import type { Reader } from './reader.js';
import type { Usage } from './usage.js';

interface Syntax {
  /** Matches the path of a request for an answer. */
  PATH: RegExp;
  readRequest(body: JsonObject, reader: Reader): Prompt;
  writeAnswer(move: Move, request: JsonObject, usage: Usage): WrittenAnswer;
}

export const APIS = { messages, chat, responses, gemini } satisfies Record<string, Syntax>;
export type Api = keyof typeof APIS;
export const API_NAMES = Object.keys(APIS) as [Api, ...Api[]];
