/** The input tokens of a real request body. */
import type { Api, Model } from '../../spec/catalog/model.js';
import { readMessagesRequest } from '../../wire/anthropic.js';
import { objectAt } from '../../wire/fields.js';
import { readChatRequest, readResponsesRequest } from '../../wire/openai.js';
import { type Prompt, promptTokens } from './prompt.js';

const READERS = { messages: readMessagesRequest, chat: readChatRequest, responses: readResponsesRequest };

export interface RequestCount {
  tokens: number;
  /** What the count had to assume or leave out. */
  notes: string[];
}

export function readRequest(api: Api, body: unknown, notes: string[] = []): Prompt {
  return READERS[api](objectAt(body, 'request'), (note) => notes.push(note));
}

export function countRequest(api: Api, body: unknown, model: Model): RequestCount {
  const notes: string[] = [];
  return { tokens: Math.round(promptTokens(readRequest(api, body, notes), { model, api })), notes };
}
