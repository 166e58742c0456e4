/** One server's OAuth tokens. The MCP client does the protocol, and this keeps what it gives. */
import {
  auth,
  type AuthOptions,
  ClientCredentialsProvider,
  extractWWWAuthenticateParams,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
} from '@modelcontextprotocol/client';
import { Failure, messageOf } from '../../../base/errors.js';
import { getOrAdd } from '../../../base/lists.js';
import { namedSecret } from '../../../base/secrets/mask.js';
import type { Secrets } from '../../../base/secrets/secrets.js';
import { excerpt } from '../../../base/text.js';
import type { Environment } from '../../../spec/environment.js';
import type { Remote } from '../../../spec/target.js';
import { CLIENT_INFO } from '../mcp-client.js';
import { fileFor, readSignIn, type SignIn, writeSignIn } from './store.js';

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;
/** The client asks for an address to come back to, though a refresh uses none. */
const NO_CALLBACK = 'http://127.0.0.1/';
const SILENT = { warn() {} };

/** What only a person's sign-in has. */
export interface Browser {
  redirectUrl: string;
  state: string;
  open(address: URL): void;
}

export class Access {
  private signIn: SignIn;
  readonly file: string | undefined;
  private readonly machine: ClientCredentialsProvider | undefined;
  private renewal: Promise<void> | undefined;

  constructor(
    private readonly remote: Remote,
    private readonly user: Environment,
  ) {
    const { oauth, url } = remote;
    // Client credentials give a new token at any time, so theirs is never stored.
    this.file = oauth ? undefined : fileFor(new URL(url).href, user.env);
    this.machine = oauth && new ClientCredentialsProvider({ ...oauth, logger: SILENT });
    this.signIn = this.masked(this.file ? readSignIn(this.file) : {});
  }

  get token(): string | undefined {
    return this.signIn.tokens?.access_token;
  }

  /** After a 401 for the token `refused`. It never asks a person, and says whether there is another token to try. */
  async renew(challenge: Response, refused: string | undefined, signal: AbortSignal): Promise<boolean> {
    // A refresh token may work only once, so calls that fail together share one renewal.
    if (this.token === refused)
      await (this.renewal ??= this.fetchToken(challenge, signal).finally(() => (this.renewal = undefined)));
    return this.token !== undefined && this.token !== refused;
  }

  /** `finish` is given what the browser brought back. */
  async begin(
    challenge: Response,
    browser: Browser,
    signal: AbortSignal,
  ): Promise<(back: URLSearchParams) => Promise<void>> {
    // A client is registered with its address to come back to, and the port is new.
    this.signIn = {};
    const provider = this.provider(browser);
    await this.authorize(provider, challenge, signal);
    return (back) =>
      this.authorize(provider, challenge, signal, {
        authorizationCode: back.get('code') ?? '',
        iss: back.get('iss') ?? undefined,
      });
  }

  private async fetchToken(challenge: Response, signal: AbortSignal): Promise<void> {
    if (this.machine) {
      await this.authorize(this.machine, challenge, signal);
      this.signIn = this.masked({ tokens: this.machine.tokens() });
      return;
    }
    // Another run may have refreshed it meanwhile.
    const refused = this.token;
    this.signIn = this.masked(readSignIn(this.file as string));
    if (this.token === refused && this.signIn.tokens?.refresh_token)
      await this.authorize(this.provider(), challenge, signal);
  }

  private async authorize(
    provider: OAuthClientProvider,
    challenge: Response,
    signal: AbortSignal,
    more: Partial<AuthOptions> = {},
  ): Promise<void> {
    const { protocol, hostname } = new URL(this.remote.url);
    if (protocol !== 'https:' && !LOOPBACK.test(hostname))
      throw new Failure('it asks for a sign-in, and a token would cross the network as plain text. Use https.');
    const { resourceMetadataUrl, scope } = extractWWWAuthenticateParams(challenge);
    const fetchFn = (address: string | URL, init?: RequestInit): Promise<Response> =>
      fetch(address, { ...init, signal });
    const options = {
      serverUrl: this.remote.url,
      resourceMetadataUrl,
      scope: this.remote.oauth?.scope ?? scope,
      fetchFn,
      ...more,
    };
    await auth(provider, options).catch((error: unknown) => {
      signal.throwIfAborted();
      throw new Failure(`it answered 401, and the OAuth sign-in failed: ${excerpt(messageOf(error), 300)}`);
    });
  }

  private provider(browser?: Browser): OAuthClientProvider {
    const redirectUrl = browser?.redirectUrl ?? NO_CALLBACK;
    let verifier = '';
    let discovery: OAuthDiscoveryState | undefined;
    return {
      redirectUrl,
      sdkLogger: SILENT,
      clientMetadata: {
        client_name: CLIENT_INFO.name,
        redirect_uris: [redirectUrl],
        grant_types: ['authorization_code', 'refresh_token'],
        response_types: ['code'],
        token_endpoint_auth_method: 'none',
      },
      state: () => browser?.state ?? '',
      clientInformation: () => this.signIn.client,
      saveClientInformation: (client) => void (this.signIn = this.masked({ ...this.signIn, client })),
      tokens: () => this.signIn.tokens,
      saveTokens: (tokens) => {
        this.signIn = this.masked({ ...this.signIn, tokens });
        writeSignIn(this.file as string, this.signIn);
      },
      invalidateCredentials: (scope) => {
        if (scope !== 'verifier' && scope !== 'discovery')
          this.signIn = scope === 'tokens' ? { client: this.signIn.client } : {};
      },
      redirectToAuthorization: (address) => browser?.open(address),
      saveCodeVerifier: (value) => void (verifier = value),
      codeVerifier: () => verifier,
      saveDiscoveryState: (state) => void (discovery = state),
      discoveryState: () => discovery,
    };
  }

  private masked(signIn: SignIn): SignIn {
    const { tokens, client } = signIn;
    const values = {
      ACCESS_TOKEN: tokens?.access_token,
      REFRESH_TOKEN: tokens?.refresh_token,
      ID_TOKEN: tokens?.id_token,
      CLIENT_SECRET: client?.client_secret,
    };
    for (const [name, value] of Object.entries(values)) if (value) this.user.secrets.declare(namedSecret(name, value));
    return signIn;
  }
}

/** The trials of one command share their tokens. */
const byCommand = new WeakMap<Secrets, Map<string, Access>>();

/** Undefined when the user gave a token in a header, which then stays the only one. */
export function accessFor(remote: Remote, user: Environment | undefined): Access | undefined {
  if (!user || new Headers(remote.headers).has('authorization')) return undefined;
  const known = byCommand.get(user.secrets) ?? new Map<string, Access>();
  byCommand.set(user.secrets, known);
  return getOrAdd(known, JSON.stringify([remote.url, remote.oauth]), () => new Access(remote, user));
}
