/** Holds the agent back until the page has settled, and notes which page each step met. */
import { type PageSketch, sketchOf } from '../../../recording/page-sketch.js';
import { PageTree } from '../../../recording/reply/tree.js';
import type { Settled, Words } from '../../page/settle.js';
import type { TrialContext } from '../../trial-context.js';
import type { View } from './needs.js';

export class PageWait {
  private readonly sketches = new Map<number, PageSketch>();
  private isSettled = true;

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
    this.isSettled = false;
    return result;
  }

  /** Waits for the page, unless it has settled since the last action and no words are awaited. */
  async settle(step: number, words?: Words): Promise<Settled | undefined> {
    const { watch, signal, notes } = this.context;
    if ((this.isSettled && !words?.until) || !watch?.canRead) return undefined;
    const settled = await watch.settler.settle(this.limitMs, signal, words);
    // A wait that stopped at its words has not seen the page settle, and the next step's will.
    this.isSettled = words?.until !== 'first';
    if (this.isSettled && watch.canRead) this.sketches.set(step, sketchOf(step, settled.text));
    if (settled.moving) {
      const problem = `The page had not settled after ${this.limitMs / 1000} s, at step ${step + 1}: ${settled.moving}.`;
      notes.push({ code: 'page-unsettled', message: `${problem} It was measured as it then was.` });
    }
    return settled;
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
