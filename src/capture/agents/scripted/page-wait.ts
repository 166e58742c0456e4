/** Holds the agent back until the page has settled, and notes which page each step met. */
import { type PageSketch, sketchOf } from '../../../recording/page-sketch.js';
import { PageTree } from '../../../recording/reply/tree.js';
import type { TrialContext } from '../../trial-context.js';
import type { View } from './needs.js';

export class PageWait {
  private readonly sketches = new Map<number, PageSketch>();
  /** The end of the agent's last action, until the page has settled after it. */
  private actedAt: number | undefined;

  constructor(
    private readonly context: TrialContext,
    private readonly limitMs: number,
  ) {}

  get pages(): PageSketch[] | undefined {
    return this.sketches.size > 0 ? [...this.sketches.values()] : undefined;
  }

  async around<T>(action: () => Promise<T>): Promise<T> {
    const settler = this.context.watch?.settler;
    settler?.beforeAction();
    const result = await action();
    settler?.afterAction();
    this.actedAt = Date.now();
    return result;
  }

  /**
   * Waits, unless the page has settled since the last action. `changed` says that the action's reply is out of date.
   * A baseline of format 1 was made without this wait, so its runs have none.
   */
  async settle(
    step: number,
    words?: string,
    stopsAtWords?: boolean,
  ): Promise<{ changed?: boolean; lostWords?: boolean }> {
    const [{ actedAt, limitMs }, { watch, signal, bareClient, notes }] = [this, this.context];
    if (actedAt === undefined || !watch?.canRead || bareClient) return {};
    const { text, changedAt, lostWords, moving } = await watch.settler.settle({ limitMs, signal, words, stopsAtWords });
    // A wait that stopped at its words has not seen the page settle, and the next step's will.
    if (!stopsAtWords) {
      this.actedAt = undefined;
      this.sketches.set(step, sketchOf(step, text));
    }
    if (moving) {
      const problem = `The page had not settled after ${limitMs / 1000} s, at step ${step + 1}: ${moving}.`;
      notes.push({ code: 'page-unsettled', message: `${problem} It was measured as it then was.` });
    }
    return { changed: changedAt > actedAt, lostWords };
  }

  /** Without a watch, the snapshot itself shows which page the step met. */
  sawPage(step: number, { tree, scope }: View): void {
    if (this.context.watch?.isConnected || scope !== 'page') return;
    this.sketches.set(step, sketchOf(step, tree.nodes.map(({ name, text }) => `${name} ${text}`).join(' ')));
  }

  async structures(): Promise<PageTree[]> {
    return ((await this.context.watch?.structures()) ?? []).map((nodes) => new PageTree(nodes));
  }
}
