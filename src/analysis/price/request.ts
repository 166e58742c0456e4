/** The input tokens of a real request body. */

import type { Model } from '../../spec/catalog/model.js';
import { APIS, type Api } from '../../wire/api.js';
import type { Prompt } from '../../wire/message.js';
import { Reader } from '../../wire/reader.js';
import { promptTokens } from './prompt.js';

export interface RequestCount {
  tokens: number;
  /** What the count had to assume or leave out. */
  notes: string[];
}

export function readRequest(api: Api, body: unknown, notes: string[] = [], model?: Model): Prompt {
  const reader = new Reader((note) => notes.push(note), model?.keepsThinking);
  return APIS[api].readRequest(reader.object(body, 'request'), reader);
}

export function countRequest(api: Api, body: unknown, model: Model): RequestCount {
  const notes: string[] = [];
  return { tokens: Math.round(promptTokens(readRequest(api, body, notes, model), { model, api })), notes };
}
