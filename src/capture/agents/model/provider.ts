/** Sends prompts to a model, through its provider's SDK. */

import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Failure, messageOf, NotMeasuredError } from '../../../base/errors.js';
import { objectIn } from '../../../base/json.js';
import { excerpt } from '../../../base/text.js';
import type { Context } from '../../../system/context.js';
import { locatePackage } from '../../../system/packages.js';
import { MANIFEST } from '../../../system/paths.js';
import type { ModelAnswer } from '../../../wire/answer.js';
import { APIS } from '../../../wire/api.js';
import type { Prompt } from '../../../wire/message.js';
import { HEADER_VARIABLES, type ProviderAccess } from './access.js';

/** With the SDKs' back-off, this is about 15 seconds of retries, or as long as the server's retry-after says. */
const MAX_RETRIES = 5;
/** Room for reasoning and a call, and a bound on how far one turn can pass the limit in dollars. */
const MAX_OUTPUT_TOKENS = { usual: 4096, thinking: 16_384 };
/** Both providers answer 429 when the money has run out, and say that a retry cannot help. */
export const OUT_OF_MONEY = /insufficient_quota|credit_balance_exhausted|(spend|usage)_limit_(exceeded|reached)/;
export const TOO_LONG = /context_length_exceeded|prompt is too long|context (window|length|limit)/i;

export type Provider = (prompt: Prompt, cache: boolean, signal: AbortSignal) => Promise<ModelAnswer>;

/** The provider failed, which says nothing about the model. After a permanent failure, no later request can succeed. */
export class ProviderError extends NotMeasuredError {
  constructor(
    message: string,
    readonly isPermanent: boolean,
  ) {
    super(message);
  }
}

/** Only a conversation that has grown too long can be the tool's doing. */
export function stopError(stop: NonNullable<ModelAnswer['stop']>): Error {
  if (stop === 'context-limit') return new Failure('the conversation outgrew the model.');
  const causes = {
    refusal: 'the model refused the task, or a content filter stopped it.',
    'output-limit': "the model's answer was cut off at the limit of output tokens.",
    error: 'the provider did not finish its answer.',
  };
  return new ProviderError(causes[stop], false);
}

/** Both SDKs give an error the response's `status` and its body as `error`. */
function providerError(error: unknown): Error {
  const { status, error: body } = objectIn(error);
  let deepest = error;
  while (deepest instanceof Error && deepest.cause) deepest = deepest.cause;
  const message = excerpt(messageOf(deepest), 400);
  const words = `${message} ${JSON.stringify(body)}`;
  if (typeof status !== 'number') return new ProviderError(`the endpoint gave no answer: ${message}`, false);
  if (status === 413 || (status === 400 && TOO_LONG.test(words)))
    return new Failure(`the conversation outgrew the model: ${message}`);
  const isTemporary = status >= 500 || [408, 409].includes(status) || (status === 429 && !OUT_OF_MONEY.test(words));
  return new ProviderError(`the endpoint answered ${message}`, !isTemporary);
}

async function fetchOnce(input: string | URL | Request, init?: RequestInit): Promise<Response> {
  // A redirect would carry the key to a host that the user did not name.
  const response = await fetch(input, { ...init, redirect: 'manual' });
  if (response.status !== 429) return response;
  const body = await response.text();
  const headers = new Headers(response.headers);
  if (OUT_OF_MONEY.test(body)) headers.set('x-should-retry', 'false');
  return new Response(body, { status: 429, headers });
}

/** The SDKs add these to every request, and they often hold the key of the user's usual gateway. */
function withoutOwnHeaders(): Record<string, null> {
  const lines = HEADER_VARIABLES.flatMap((name) => process.env[name]?.split('\n') ?? []);
  const names = lines.filter((line) => line.includes(':')).map((line) => line.slice(0, line.indexOf(':')).trim());
  return Object.fromEntries(names.map((name) => [name, null]));
}

/** The SDKs are large and only `live` needs them, so they are installed into the cache on first use. */
async function loadSdk<Sdk>(name: string, context: Context): Promise<Sdk> {
  const dir = await locatePackage(name, MANIFEST.devDependencies[name] ?? '', {}, context);
  return import(pathToFileURL(join(dir, 'index.mjs')).href) as Promise<Sdk>;
}

/** The SDKs retry lost connections, 408, 409, 429 and 5xx, and wait as retry-after says. */
export async function connectProvider(
  { api, model, key, baseUrl, thinks, isOtherUrl }: ProviderAccess,
  context: Context,
): Promise<Provider> {
  const options = {
    apiKey: key,
    baseURL: baseUrl,
    maxRetries: MAX_RETRIES,
    logLevel: 'off',
    fetch: fetchOnce,
    authToken: null,
    ...(isOtherUrl && { defaultHeaders: withoutOwnHeaders(), organization: null, project: null }),
  } as const;
  const openAi = async (): Promise<import('openai').OpenAI> =>
    new (await loadSdk<typeof import('openai')>('openai', context)).default(options);
  const endpoint = await {
    messages: async () =>
      new (await loadSdk<typeof import('@anthropic-ai/sdk')>('@anthropic-ai/sdk', context)).default(options).messages,
    chat: async () => (await openAi()).chat.completions,
    responses: async () => (await openAi()).responses,
  }[api]();
  const sender = endpoint as unknown as { create(body: object, options: { signal: AbortSignal }): Promise<unknown> };
  return async (prompt, cache, signal) => {
    const body = APIS[api].writeRequest(prompt, {
      model,
      maxOutputTokens: MAX_OUTPUT_TOKENS[thinks ? 'thinking' : 'usual'],
      cache,
    });
    try {
      return APIS[api].readAnswer(objectIn(await sender.create(body, { signal })));
    } catch (error) {
      signal.throwIfAborted();
      throw providerError(error);
    }
  };
}
