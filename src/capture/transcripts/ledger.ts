/** A real conversation, turn by turn: the provider's usage, and beside it our estimate of what each turn added. */

import { type Block, blockTokens, type Endpoint, messageTokens } from '../../analysis/billing/prompt.js';
import { sum } from '../../base/lists.js';
import type { AgentRun, AgentTurn } from '../../recording/agent-run.js';
import type { Model } from '../../spec/catalog/model.js';
import { NO_USAGE } from '../../wire/usage.js';

export class Ledger {
  readonly turns: AgentTurn[] = [];
  private readonly endpoints: Endpoint[] = [];

  open(endpoint: Endpoint, position: Pick<AgentTurn, 'subagent' | 'cut'> = {}): AgentTurn {
    let model = this.endpoints.findIndex((known) => known.model.id === endpoint.model.id);
    if (model < 0) model = this.endpoints.push(endpoint) - 1;
    const frames = 2 * messageTokens({ role: 'user', blocks: [] }, endpoint);
    const turn = { model, ...position, usage: NO_USAGE, text: Math.round(frames), calls: [] };
    this.turns.push(turn);
    return turn;
  }

  /** What the model said, or was told, besides calls and their replies. */
  addText(turn: AgentTurn, blocks: Block[]): void {
    turn.text += this.tokens(turn, blocks);
  }

  addCall(turn: AgentTurn, call: number, request: Block[], reply: Block[]): void {
    const blank: Block = { type: 'call', name: '', args: {} };
    const framing = (calls: number): number =>
      messageTokens({ role: 'assistant', blocks: Array.from({ length: calls }, () => blank) }, this.endpointOf(turn));
    // A provider charges more for the second call of a message than for the first.
    const earlier = Math.min(turn.calls.length, 2);
    const parallel = framing(earlier + 1) - framing(earlier) - blockTokens(blank, this.endpointOf(turn));
    turn.calls.push({
      call,
      request: Math.max(0, this.tokens(turn, request) + Math.round(parallel)),
      reply: this.tokens(turn, reply),
    });
  }

  /** `fallback` stands for a conversation that had no turn. */
  models(fallback: Model): AgentRun['models'] {
    const used = this.endpoints.length > 0 ? this.endpoints.map(({ model }) => model) : [fallback];
    return used.map(({ id, provider, pricedAs, price }) => ({ id, provider, pricedAs, price }));
  }

  private endpointOf(turn: AgentTurn): Endpoint {
    return this.endpoints[turn.model] as Endpoint;
  }

  private tokens(turn: AgentTurn, blocks: Block[]): number {
    return Math.max(0, Math.round(sum(blocks.map((block) => blockTokens(block, this.endpointOf(turn))))));
  }
}
