/** What goes with a request to a model, and what comes back, in no API's own syntax. */
import type { JsonObject } from '../base/json.js';
import type { Message, ToolCall } from './message.js';
import type { Usage } from './usage.js';

/** What a scripted model says: its last words, or one call. A call whose `args` is text is free-form. */
export type Move = string | (ToolCall & { id: string });

/** An answer in both forms in which an API can send it. */
export interface WrittenAnswer {
  whole: JsonObject;
  /** The data of each server-sent event. An event that has a `type` is also named by it. */
  events: (JsonObject | '[DONE]')[];
}

export interface RequestSettings {
  /** The model's id, as the endpoint knows it. */
  model: string;
  maxOutputTokens: number;
  /** Ask for prompt caching, where a provider must be asked. */
  cache: boolean;
}

export interface ModelAnswer {
  message: Message;
  usage: Usage;
  /** Why the answer ended, when the model neither finished nor made a call. */
  stop?: 'refusal' | 'output-limit' | 'context-limit' | 'error';
}
