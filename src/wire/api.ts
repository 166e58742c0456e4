/** The provider APIs, by the names that the catalog and `count --requests` use. */
import type { JsonObject } from '../base/json.js';
import * as messages from './anthropic-messages.js';
import * as gemini from './gemini.js';
import type { Message, Prompt, ToolCall } from './message.js';
import * as chat from './openai-chat.js';
import * as responses from './openai-responses.js';
import type { Reader } from './reader.js';
import type { Usage } from './usage.js';

/** What a scripted model says: its last words, or one call. A call whose `args` is text is free-form. */
export type Move = string | (ToolCall & { id: string });

/** An answer in both forms in which an API can send it. */
export interface WrittenAnswer {
  whole: JsonObject;
  /** The data of each server-sent event. An event that has a `type` is also named by it. */
  events: (JsonObject | '[DONE]')[];
}

interface Syntax {
  /** Matches the path of a request for an answer. */
  PATH: RegExp;
  readRequest(body: JsonObject, reader: Reader): Prompt;
  writeAnswer(move: Move, request: JsonObject, usage: Usage): WrittenAnswer;
}

export const APIS = { messages, chat, responses, gemini } satisfies Record<string, Syntax>;
export type Api = keyof typeof APIS;
export const API_NAMES = Object.keys(APIS) as [Api, ...Api[]];

export interface RequestSettings {
  /** The model's id, as the endpoint knows it. */
  model: string;
  maxOutputTokens: number;
  /** Ask for prompt caching, where a provider must be asked. */
  cache: boolean;
}

export interface Answer {
  message: Message;
  usage: Usage;
  /** Why the answer ended, when the model neither finished nor made a call. */
  stop?: 'refusal' | 'output-limit' | 'context-limit' | 'error';
}
