/** One model's dealing with one tool, until it says that it is done or meets a limit. */

import type { Usage } from '../../../analysis/billing/prices.js';
import { type Endpoint, promptTokens } from '../../../analysis/billing/prompt.js';
import { sum } from '../../../base/lists.js';
import { counted, dollars } from '../../../base/numbers.js';
import { type AgentTurn, contextOf } from '../../../recording/agent-run.js';
import type { Pairing } from '../../../spec/catalog/catalog.js';
import { within } from '../../../system/signals.js';
import { textContent } from '../../connection/connection.js';
import { Ledger } from '../../transcripts/ledger.js';
import { CALLINGS, type Outcome } from './calling.js';
import { type Answer, type Entry, type Provider, ProviderError, providerError, type Question } from './provider.js';
import type { Toolbox } from './toolbox.js';

/** For each trial. */
export interface Limits {
  turns: number;
  seconds: number;
  usd: number;
}

export interface Player extends Pairing {
  api: Endpoint['api'];
  provider: Provider;
  price: (usage: Usage) => number;
  limits: Limits;
}

export class Conversation {
  readonly ledger = new Ledger();
  /** The model's last words. */
  answer: string | undefined;
  corrections = 0;
  private calls = 0;

  constructor(private readonly player: Player) {}

  /** Throws at a limit, and when the tool or the provider fails. */
  async hold(task: string, toolbox: Toolbox, stop: AbortSignal): Promise<void> {
    const { seconds } = this.player.limits;
    const deadline = new AbortController();
    const timer = setTimeout(() => deadline.abort(new Error(`it reached the limit of ${seconds} s.`)), seconds * 1000);
    try {
      await this.converse(task, toolbox, AbortSignal.any([stop, deadline.signal]));
    } finally {
      clearTimeout(timer);
    }
  }

  private async converse(task: string, toolbox: Toolbox, signal: AbortSignal): Promise<void> {
    const { host, limits } = this.player;
    const calling = CALLINGS[host.calling];
    const opening = calling.opening(toolbox.definitions, toolbox.upfront.instructions);
    const exchanges: Entry[][] = [];
    while (exchanges.length < limits.turns) {
      const kept = exchanges.slice(-(host.keepExchanges ?? exchanges.length));
      const question = {
        ...opening,
        history: [{ user: textContent(task) }, ...kept.flat()],
        cache: host.cache !== 'none',
      };
      const cut = kept.length < exchanges.length || undefined;
      this.checkMoney(question, task, !!cut);
      const answer = await this.ask(question, signal);
      const turn = this.ledger.open(this.player, { cut });
      turn.usage = answer.usage;
      const move = calling.moveIn(answer);
      this.ledger.addText(turn, [{ type: 'text', text: calling.proseOf(answer, move) }]);
      if ('finish' in move) {
        this.answer = move.finish;
        return;
      }
      if ('correction' in move) {
        this.corrections++;
        this.ledger.addText(turn, [{ type: 'text', text: move.correction }]);
        exchanges.push([{ answer }, { user: textContent(move.correction) }]);
        continue;
      }
      const outcomes: Outcome[] = [];
      for (const use of move.calls) {
        const { reply, isError } = await within(Infinity, signal, () =>
          toolbox.use(use.name, use.args, exchanges.length),
        );
        const outcome = { ...use, reply, isError };
        const blocks = calling.blocksOf(outcome);
        this.ledger.addCall(turn, this.calls++, blocks.request, blocks.reply);
        outcomes.push(outcome);
      }
      exchanges.push([{ answer }, calling.results(outcomes)]);
    }
    throw new Error(`it reached the limit of ${counted(limits.turns, 'turn')}.`);
  }

  private async ask(question: Question, signal: AbortSignal): Promise<Answer> {
    // An SDK leaves a listener on its signal, so each request gets one of its own.
    const own = AbortSignal.any([signal]);
    const answer = await within(Infinity, signal, () => this.player.provider(question, own)).catch((error: unknown) => {
      signal.throwIfAborted();
      throw providerError(error);
    });
    if (contextOf(answer.usage) > 0) return answer;
    throw new ProviderError(
      "the endpoint's answer has no token usage, so nothing can be counted or limited.",
      'set-up',
    );
  }

  /** Stops before a request whose input alone would pass the limit, since one long reply can cost more than all before it. */
  private checkMoney(question: Question, task: string, cut: boolean): void {
    const { price, limits } = this.player;
    const spent = sum(this.ledger.turns.map(({ usage }) => price(usage)));
    const last = this.ledger.turns.at(-1);
    const added = last
      ? last.text + sum(last.calls.map(({ request, reply }) => request + reply))
      : this.firstSize(question, task);
    const next = price(this.nextInput(last, added, cut));
    if (spent + next <= limits.usd) return;
    throw new Error(
      `it reached the limit of ${dollars(limits.usd)}: it had spent ${dollars(spent)}, and the next request would cost about ${dollars(next)}.`,
    );
  }

  private firstSize({ system, tools }: Question, task: string): number {
    const messages = [{ role: 'user' as const, blocks: [{ type: 'text' as const, text: system + task }] }];
    return Math.round(promptTokens({ messages, tools }, this.player));
  }

  private nextInput(last: AgentTurn | undefined, added: number, cut: boolean): Usage {
    const before = last ? contextOf(last.usage) : 0;
    const cacheRead = last && !cut ? last.usage.cacheRead + last.usage.cacheWrite : 0;
    const fresh = before + added - cacheRead;
    const writes = this.player.model.cache.chargesWrites && this.player.host.cache !== 'none';
    return { input: writes ? 0 : fresh, cacheWrite: writes ? fresh : 0, cacheRead, output: 0 };
  }
}
