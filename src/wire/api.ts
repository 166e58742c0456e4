/** The provider APIs, by the names that the catalog and `count --requests` use. */
import type { JsonObject } from '../base/json.js';
import * as messages from './anthropic-messages.js';
import type { Message, Prompt } from './message.js';
import * as chat from './openai-chat.js';
import * as responses from './openai-responses.js';
import type { Reader } from './reader.js';
import type { Usage } from './usage.js';

export const APIS = { messages, chat, responses } satisfies Record<
  string,
  { readRequest(body: JsonObject, reader: Reader): Prompt }
>;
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
}
