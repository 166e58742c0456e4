/** Which endpoint a live run talks to, and with which key. */

import { UserError } from '../../../base/errors.js';
import type { Model } from '../../../spec/catalog/model.js';

const OPENAI = {
  provider: 'openai',
  key: 'OPENAI_API_KEY',
  url: 'OPENAI_BASE_URL',
  usual: 'https://api.openai.com/v1',
} as const;

/** By the values of `--api`. */
export const PROVIDERS = {
  anthropic: {
    api: 'messages',
    provider: 'anthropic',
    key: 'ANTHROPIC_API_KEY',
    url: 'ANTHROPIC_BASE_URL',
    usual: 'https://api.anthropic.com',
  },
  openai: { api: 'chat', ...OPENAI },
  responses: { api: 'responses', ...OPENAI },
} as const;
export type ApiName = keyof typeof PROVIDERS;

export const KEY_VARIABLES: string[] = Object.values(PROVIDERS).map(({ key }) => key);

export const HEADER_VARIABLES = ['ANTHROPIC_CUSTOM_HEADERS', 'OPENAI_CUSTOM_HEADERS'];

export interface ProviderChoice {
  model: string;
  api?: ApiName;
  baseUrl?: string;
}

export interface ProviderAccess {
  api: (typeof PROVIDERS)[ApiName]['api'];
  /** The model's id, as the endpoint knows it. */
  model: string;
  baseUrl: string;
  key: string;
  keyVariable: string;
  /** Without any path or credentials, so it may be recorded. */
  host: string;
  /** `--base-url` names another address than the user's environment was set up for. */
  isOtherUrl: boolean;
  /** The model thinks without being asked, so its answers need more room. */
  thinks: boolean;
}

function usualApi({ model: id, baseUrl }: ProviderChoice, model: Model, env: NodeJS.ProcessEnv): ApiName {
  // An id such as anthropic/claude-x is a gateway's, and so is a lone OpenAI key beside an address.
  const isGateway = id.includes('/') || (!!baseUrl && !env[PROVIDERS.anthropic.key] && !!env[PROVIDERS.openai.key]);
  if (model.provider === 'anthropic' && !isGateway) return 'anthropic';
  // Every gateway speaks Chat Completions, so that is used with one unless the model takes no tools there.
  const isOpenAi = !baseUrl && !env[OPENAI.url];
  return isOpenAi || (model.needsResponses && !id.includes('/')) ? 'responses' : 'openai';
}

export function gatewayUrl(address: string, source: string): URL {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password && !url.search) return url;
  throw new UserError(`${source} must be an address such as https://example.com/v1, with no password and no query.`);
}

export function accessFor(wanted: ProviderChoice, model: Model, env: NodeJS.ProcessEnv): ProviderAccess {
  const api = wanted.api ?? usualApi(wanted, model, env);
  const names = PROVIDERS[api];
  const given = wanted.baseUrl ?? (env[names.url] || undefined);
  if (given === undefined && (model.provider !== names.provider || wanted.model.includes('/')))
    throw new UserError(`${new URL(names.usual).host} has no model "${wanted.model}". Name a gateway with --base-url.`);
  const url = gatewayUrl(given ?? names.usual, wanted.baseUrl === undefined ? names.url : '--base-url');
  const key = env[names.key]?.trim();
  if (!key) throw new UserError(`Set ${names.key} to the key for ${url.host}. If it needs none, any word will do.`);
  // A header with any other character is refused in a message that quotes it.
  if (!/^[!-~]+$/.test(key)) throw new UserError(`${names.key} holds a space or a character that no key has.`);
  // Anthropic's SDK adds the /v1 itself.
  const baseUrl = api === 'anthropic' ? url.href.replace(/\/v1\/?$/, '') : url.href;
  const isOtherUrl = !`${env[names.url] || names.usual}/`.startsWith(`${url.origin}/`);
  const thinks = !!model.thinksUnasked;
  return {
    api: names.api,
    model: wanted.model,
    baseUrl,
    key,
    keyVariable: names.key,
    host: url.host,
    isOtherUrl,
    thinks,
  };
}
