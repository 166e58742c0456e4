/** Each tool has the browser save downloads in a place of its own. A check finds them in the trial's folder. */
import { copyFileSync, existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { filesUnder } from '../../system/folders.js';
import type { Sandbox } from '../../system/sandbox.js';
import type { Listeners } from './devtools.js';

export class Downloads {
  /** By id. */
  private readonly begun = new Map<string, { name: string; state: string }>();

  readonly listeners: Listeners = {
    'Page.downloadWillBegin': ({ guid, suggestedFilename }: Record<'guid' | 'suggestedFilename', string>) =>
      this.begun.set(guid, { name: basename(suggestedFilename), state: 'inProgress' }),
    'Page.downloadProgress': ({ guid, state }: Record<'guid' | 'state', string>) =>
      Object.assign(this.begun.get(guid) ?? {}, { state }),
  };

  /** Waits for them to end, and copies each to the trial's folder under the name that the site gave it. */
  async collect({ root, workDir }: Sandbox, limitMs: number, signal: AbortSignal): Promise<void> {
    const deadline = Date.now() + limitMs;
    const all = this.begun;
    while ([...all.values()].some(({ state }) => state === 'inProgress') && Date.now() < deadline)
      await sleep(25, undefined, { signal });
    if (all.size === 0) return;
    const paths = await filesUnder(root, signal);
    for (const [id, { name, state }] of all) {
      // Playwright has a file named by its id, and Chromium itself uses the folder Downloads.
      const saved = paths.find((path) => basename(path) === id || path.endsWith(`/Downloads/${name}`));
      if (saved && state === 'completed' && !existsSync(join(workDir, name))) copyFileSync(saved, join(workDir, name));
    }
  }
}
