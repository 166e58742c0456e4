/** Puts a saved state into a tool's browser before its first page, so that the tool needs no call for it. */
import type { SavedState } from '../../spec/scenario/state.js';
import type { DevTools, Listeners } from './devtools.js';

export class SignIn {
  /** Why the state is not in the browser, if it is not. */
  problem: string | undefined;
  /** By browser context: the origins whose storage is still to be filled. */
  private readonly unfilled = new Map<string, Set<string>>();
  private readonly scripts: { devtools: DevTools; session: string; context: string; origin: string; id?: string }[] =
    [];

  /** Storage is filled only once, so that a page can sign out. */
  readonly listeners: Listeners = {
    'Page.frameNavigated': ({ frame }: { frame: { securityOrigin: string } }, session) => {
      const filled = this.scripts.find((each) => each.session === session && each.origin === frame.securityOrigin);
      if (!filled) return;
      this.unfilled.get(filled.context)?.delete(filled.origin);
      for (const { devtools, session: own, context, origin, id } of this.scripts) {
        if (context === filled.context && origin === filled.origin)
          void devtools.send('Page.removeScriptToEvaluateOnNewDocument', { identifier: id }, own);
      }
    },
  };

  constructor(private readonly state: SavedState) {}

  /** It resolves when the cookies are set. Storage follows when a document of its origin starts. */
  async prepare(devtools: DevTools, session: string, context: string): Promise<void> {
    const { cookies, origins } = this.state;
    const isNew = !this.unfilled.has(context);
    if (isNew) this.unfilled.set(context, new Set(origins.map(({ origin }) => origin)));
    for (const { origin, localStorage } of origins.filter((each) => this.unfilled.get(context)?.has(each.origin))) {
      const script: (typeof this.scripts)[number] = { devtools, session, context, origin };
      const source = `if (origin === ${JSON.stringify(origin)}) for (const { name, value } of ${JSON.stringify(localStorage)}) localStorage.setItem(name, value);`;
      this.scripts.push(script);
      void devtools
        .send<{ identifier: string }>('Page.addScriptToEvaluateOnNewDocument', { source }, session)
        .then((added) => (script.id = added?.identifier));
    }
    if (!isNew || cookies.length === 0) return;
    const forBrowser = cookies.map(({ expires, partitionKey, ...rest }) => ({
      ...rest,
      expires: expires === -1 ? undefined : expires,
      partitionKey: partitionKey && { topLevelSite: partitionKey, hasCrossSiteAncestor: true },
    }));
    if (!(await devtools.send('Network.setCookies', { cookies: forBrowser }, session)))
      this.problem = "the browser refused the state's cookies.";
  }
}
