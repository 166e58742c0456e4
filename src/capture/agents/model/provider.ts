/** A model behind an API, in no provider's syntax. */

import { messageOf } from '../../../base/errors.js';
import { objectIn } from '../../../base/json.js';
import { excerpt } from '../../../base/text.js';
import type { Content, ToolDefinition } from '../../../recording/call.js';
import type { TurnUsage } from '../../../wire/usage.js';

/** With the SDKs' back-off, about 15 seconds of patience, or as long as the server's retry-after says. */
const MAX_RETRIES = 5;
/** Room for reasoning and a call, and a bound on how far one turn can pass the limit in dollars. */
export const MAX_OUTPUT_TOKENS = 4096;
/** Both providers answer 429 when the money has run out, and say that a retry cannot help. */
const OUT_OF_MONEY = /insufficient_quota|credit_balance_exhausted|(spend|usage)_limit_(exceeded|reached)/;
const TOO_LONG = /context_length_exceeded|prompt is too long|context (window|length|limit)/i;

export interface Access {
  /** As the endpoint knows it. */
  model: string;
  baseUrl: string;
  key: string;
}

export interface ToolUse {
  id: string;
  name: string;
  /** Not an object when the model wrote bad JSON. */
  args: unknown;
}

export interface Answer {
  /** The message as it came, to be sent back unchanged. */
  message: unknown;
  text: string;
  reasoning: string;
  calls: ToolUse[];
  usage: TurnUsage;
}

export interface ToolResult {
  id: string;
  reply: Content[];
  isError?: boolean;
}

export type Entry = { user: Content[] } | { answer: Answer } | { results: ToolResult[] };

export interface Question {
  system: string;
  tools: ToolDefinition[];
  history: Entry[];
  /** Ask for prompt caching, where a provider must be asked. */
  cache: boolean;
}

export type Provider = (question: Question, signal: AbortSignal) => Promise<Answer>;

export class ProviderError extends Error {
  constructor(
    message: string,
    /** `set-up`: no later request would fare better. `outage`: one might. `too-long`: the trial's own doing. */
    readonly kind: 'set-up' | 'outage' | 'too-long',
  ) {
    super(message);
  }
}

/** Both SDKs give an error the response's `status` and its body as `error`. */
export function providerError(error: unknown): ProviderError {
  const { status, error: body } = objectIn(error);
  let deepest = error;
  while (deepest instanceof Error && deepest.cause) deepest = deepest.cause;
  const message = excerpt(messageOf(deepest), 400);
  const words = `${message} ${JSON.stringify(body)}`;
  if (typeof status !== 'number') return new ProviderError(`the endpoint gave no answer: ${message}`, 'outage');
  if (status === 413 || (status === 400 && TOO_LONG.test(words)))
    return new ProviderError(`the conversation outgrew the model: ${message}`, 'too-long');
  const passes = status >= 500 || [408, 409].includes(status) || (status === 429 && !OUT_OF_MONEY.test(words));
  return new ProviderError(`the endpoint answered ${message}`, passes ? 'outage' : 'set-up');
}

async function fetchOnce(input: string | URL | Request, init?: RequestInit): Promise<Response> {
  // A redirect would carry the key to a host that the user did not name.
  const response = await fetch(input, { ...init, redirect: 'manual' });
  if (response.status !== 429) return response;
  const [body, headers] = [await response.text(), new Headers(response.headers)];
  if (OUT_OF_MONEY.test(body)) headers.set('x-should-retry', 'false');
  return new Response(body, { status: 429, headers });
}

/** The SDKs retry lost connections, 408, 409, 429 and 5xx, and wait as retry-after says. */
export function clientOptions({ key, baseUrl }: Access): {
  apiKey: string;
  baseURL: string;
  maxRetries: number;
  logLevel: 'off';
  fetch: typeof fetch;
} {
  return { apiKey: key, baseURL: baseUrl, maxRetries: MAX_RETRIES, logLevel: 'off', fetch: fetchOnce };
}

const PICTURES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'] as const;
export type Shown = { text: string } | { mimeType: (typeof PICTURES)[number]; data: string };

/** What a model can take of a reply. Neither API takes empty text. */
export function shown(content: Content[]): Shown[] {
  const pieces = content.flatMap((item): Shown[] => {
    // A lone surrogate makes the whole request invalid JSON.
    if (item.type === 'text') return item.text.trim() ? [{ text: item.text.replace(/\p{Cs}/gu, '\ufffd') }] : [];
    const mimeType = PICTURES.find((known) => known === item.mimeType);
    return [
      item.type === 'image' && mimeType ? { mimeType, data: item.data } : { text: `(${item.mimeType}, not shown)` },
    ];
  });
  return pieces.length > 0 ? pieces : [{ text: '(no output)' }];
}
