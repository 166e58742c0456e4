import { delimiter, join } from 'node:path';
import { messageOf, UserError } from '../../base/errors.js';
import { getOrAdd } from '../../base/lists.js';
import type { SiteSpec } from '../../spec/scenario/site.js';
import type { Context } from '../../system/context.js';
import { locatePackage } from '../../system/packages.js';
import { Sandbox } from '../../system/sandbox.js';
import { isListening, OutputTail, startServer } from '../../system/servers.js';
import { serve, type Site } from './server.js';
import { shop } from './shop/routes.js';
import { staticSite } from './static.js';

const DEV_SERVER_TIMEOUT_MS = 120_000;

/** The status of one plain request, if it gets an answer in time. */
async function statusOf(url: string, stopped: AbortSignal): Promise<number | undefined> {
  const signal = AbortSignal.any([stopped, AbortSignal.timeout(DEV_SERVER_TIMEOUT_MS)]);
  const response = await fetch(url, { redirect: 'manual', headers: { accept: 'text/html,*/*' }, signal }).catch(
    () => undefined,
  );
  await response?.body?.cancel().catch(() => {});
  return response?.status;
}

/** A site's error page would otherwise be measured, and pass. A 401 or a 403 may be only for a client that is no browser. */
export async function refuseErrorPage(url: string, isSignedIn: boolean, signal: AbortSignal): Promise<void> {
  const status = (await statusOf(url, signal)) ?? 0;
  if (status >= 500) throw new UserError(`--url: ${url} answers ${status}, which is an error page.`);
  if ((status === 404 || status === 410) && !isSignedIn)
    throw new UserError(`--url: ${url} answers ${status}, so there is no such page.`);
}

async function packageDirOf(spec: { package?: string }, context: Context): Promise<string | undefined> {
  const [, name, version = ''] = /^(.+)@([^@]+)$/.exec(spec.package ?? '') ?? [];
  return name && locatePackage(name, version, {}, context);
}

async function openTheirs(spec: SiteSpec & { kind: 'url' }, context: Context): Promise<Site> {
  const { env, say, signal } = context;
  const address = new URL(spec.url);
  const listening = await isListening(address);
  if (!spec.command) {
    if (listening) return { base: spec.url, stop: async () => {} };
    throw new UserError(`Nothing answers at ${address.host}. Start the site, or give site: { command, url }.`);
  }
  if (listening) {
    throw new UserError(
      `Something already listens on ${address.host}, and would be measured in place of the site's command. Stop it, give this site another port, or leave "command" out.`,
    );
  }
  const packageDir = await packageDirOf(spec, context);
  // npm puts a package's commands beside it.
  const commands = packageDir && join(packageDir.slice(0, packageDir.lastIndexOf('node_modules')), 'node_modules/.bin');
  const path: Record<string, string> = commands ? { PATH: `${commands}${delimiter}${env.PATH ?? ''}` } : {};
  say(`Starting the site on ${address.host}.`);
  const sandbox = new Sandbox();
  try {
    const options = { cwd: spec.cwd, env: { ...env, ...sandbox.environment(path) }, address, signal };
    await startServer(['/bin/sh', '-c', spec.command], {
      ...options,
      timeoutMs: DEV_SERVER_TIMEOUT_MS,
      output: new OutputTail(),
    });
    // Many dev servers compile on the first request, which would otherwise be charged to the first driver's clock.
    await statusOf(spec.url, signal);
    return { base: spec.url, stop: () => sandbox.dispose() };
  } catch (error) {
    await sandbox.dispose();
    signal.throwIfAborted();
    throw new UserError(`The site did not start: ${messageOf(error)}`);
  }
}

async function openSite(spec: SiteSpec, context: Context): Promise<Site> {
  if (spec.kind === 'shop') return serve(shop);
  if (spec.kind === 'url') return openTheirs(spec, context);
  const packageDir = await packageDirOf(spec, context);
  return serve(staticSite([spec.dir, packageDir].filter((dir): dir is string => !!dir)));
}

/** The only hosts that a browser may reach for this site. */
export function hostsOf(site: Site, allowed: string[]): string[] {
  return [...new Set([new URL(site.base).hostname.replace(/^\[|\]$/g, ''), '127.0.0.1', 'localhost', ...allowed])];
}

/** The sites of a run. Each stays up throughout, so that its address, and the text of replies, is the same in every round. */
export class Sites {
  private readonly opened = new Map<string, Promise<Site>>();

  constructor(private readonly context: Context) {}

  /** Trials that run side by side have a `lane` each, and so a log each. */
  async open(spec: SiteSpec, lane = 0): Promise<Site> {
    // Another command for the same port is another site, and is refused when it finds the port taken.
    const key = JSON.stringify(
      spec.kind === 'url' ? [new URL(spec.url).host, spec.command, spec.command && spec.cwd] : [spec, lane],
    );
    const site = await getOrAdd(this.opened, key, () => openSite(spec, this.context));
    return spec.kind === 'url' ? { ...site, base: spec.url } : site;
  }

  async stop(): Promise<void> {
    await Promise.allSettled([...this.opened.values()].map(async (site) => (await site).stop()));
    this.opened.clear();
  }
}
