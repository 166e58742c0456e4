/** A page and a cookie for each agent, and the ways to tell whose one is. */
import type { PageNode } from '../../recording/reply/page.js';
import { showsText } from '../../recording/reply/search.js';
import type { Handler, SiteRequest } from './server.js';
import { layout } from './shop/layout.js';

export const SIGN_IN = 'sign-in';

export function pathOf(agent: string, page: string): string {
  return `/${agent}/${page}`;
}

export function cookieOf(agent: string): string {
  return `session=${agent}`;
}

/** These words are in the page alone, so an echo of the address is not mistaken for it. */
function ownerText(agent: string): string {
  return `Kept for ${agent}:`;
}

export const agentsSite: Handler = ({ url }) => {
  const [, agent, page] = /^\/(agent-\d+)\/([\w-]+)$/.exec(url.pathname) ?? [];
  if (!agent) return { status: 404 };
  const cookie = page === SIGN_IN ? { 'set-cookie': `${cookieOf(agent)}; Path=/; HttpOnly` } : {};
  return {
    headers: { 'content-type': 'text/html; charset=utf-8', ...cookie },
    body: layout('Orders', `<h1>Orders</h1><p>${ownerText(agent)} ${page}.</p>`, true),
  };
};

export function showsPage(nodes: PageNode[], agent: string, page: string): boolean {
  return showsText(nodes, `${ownerText(agent)} ${page}.`);
}

export function showsAnyPageOf(nodes: PageNode[], agent: string): boolean {
  return showsText(nodes, ownerText(agent));
}

/** The cookies of each request that the server received for a page. */
export function cookiesSent(log: SiteRequest[], agent: string, page: string): string[][] {
  return log.filter(({ url }) => url.pathname === pathOf(agent, page)).map(({ cookies }) => cookies);
}
