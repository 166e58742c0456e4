/** A signed-in state, in Playwright's format. */
import * as z from 'zod';
import { globPattern } from '../../base/glob.js';
import { jsonIn } from '../../base/json.js';
import { listed } from '../../base/numbers.js';
import { isFile, readText, shownPath } from '../../system/text-files.js';
import type { SiteSpec } from './site.js';

const MAX_STATE_BYTES = 16 * 2 ** 20;
const LOOPBACK = ['127.0.0.1', 'localhost'];

const namedValue = z.object({ name: z.string(), value: z.string() });
const cookie = namedValue.extend({
  domain: z.string().default(''),
  path: z.string().default('/'),
  expires: z.number().default(-1),
  httpOnly: z.boolean().optional(),
  secure: z.boolean().optional(),
  sameSite: z.enum(['Strict', 'Lax', 'None']).optional().catch(undefined),
  partitionKey: z.string().optional().catch(undefined),
});
const storage = z.object({
  origin: z.url().catch('http://unknown'),
  localStorage: z.array(namedValue).default([]),
  indexedDB: z.array(z.unknown()).optional(),
});
const stateSchema = z
  .object({ cookies: z.array(cookie).optional(), origins: z.array(storage).optional() })
  .refine(({ cookies, origins }) => cookies ?? origins)
  .transform(({ cookies = [], origins = [] }) => ({ cookies, origins }));
export type SavedState = z.infer<typeof stateSchema>;

/** Undefined when the text is no such state. */
export function stateIn(text: string): SavedState | undefined {
  return stateSchema.safeParse(jsonIn(text)).data;
}

function hostsIn({ cookies, origins }: SavedState): string[] {
  const stored = origins.filter(({ localStorage }) => localStorage.length > 0);
  return [
    ...new Set([...cookies.map(({ domain }) => domain), ...stored.map(({ origin }) => new URL(origin).hostname)]),
  ];
}

/** Gives the reason when the file cannot sign a browser in to this site. A signed-out page would otherwise be measured. */
export function readState(path: string, site: SiteSpec): SavedState | string {
  const name = shownPath(path);
  if (!isFile(path)) return `there is no file ${name}. bench --keep-state saves one from a scenario that signs in.`;
  const state = stateIn(readText(path, MAX_STATE_BYTES));
  if (!state) return `${name} is not a state as Playwright saves it: JSON with "cookies" and "origins".`;
  if (state.origins.some(({ indexedDB }) => indexedDB?.length))
    return `${name} holds IndexedDB, which only a tool's own "loadState" step can load.`;
  const reachable = [site.kind === 'url' ? new URL(site.url).hostname : '127.0.0.1', ...site.allow];
  const fits = (host: string): boolean =>
    reachable.some((each) => `.${each}`.endsWith(host.replace(/^\.?/, '.')) || globPattern(each).test(host));
  const hosts = hostsIn(state);
  if (hosts.length > 0 && !hosts.some(fits) && (site.kind === 'url' || !hosts.includes('localhost')))
    return `${name} is for ${listed(hosts)}, and the site is on ${reachable[0]}.`;
  const fresh = state.cookies.filter(({ expires }) => expires === -1 || expires * 1000 > Date.now());
  if (hosts.length > 0 && hostsIn({ ...state, cookies: fresh }).length === 0)
    return `every cookie in ${name} has expired. Sign in again.`;
  return state;
}

/** A site that toolmeter serves has a new port in each run, so a state from loopback is moved to it. */
export function movedTo({ cookies, origins }: SavedState, base: string): SavedState {
  const { origin, hostname } = new URL(base);
  return {
    cookies: cookies.map((each) => (LOOPBACK.includes(each.domain) ? { ...each, domain: hostname } : each)),
    origins: origins.map((each) => (LOOPBACK.includes(new URL(each.origin).hostname) ? { ...each, origin } : each)),
  };
}
