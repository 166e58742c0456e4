/** A real model, which uses one tool until it says that it is done or reaches a limit. */

import { Failure } from '../../../base/errors.js';
import { objectsIn } from '../../../base/json.js';
import { counted, dollars } from '../../../base/numbers.js';
import { recordedModel, type Turn } from '../../../recording/agent-run.js';
import type { Trial } from '../../../recording/format.js';
import { warnIf } from '../../../recording/warning.js';
import type { Pairing } from '../../../spec/catalog/catalog.js';
import { within } from '../../../system/signals.js';
import type { ModelAnswer } from '../../../wire/answer.js';
import { appendBlocks, type Message, type Prompt, textContent, textOf, type ToolCall } from '../../../wire/message.js';
import { asLoopText, LOOP_CORRECTION, loopSystemPrompt, readLoopAction } from '../../../wire/prompt-loop.js';
import { ToolNames } from '../../../wire/tool-names.js';
import { contextOf } from '../../../wire/usage.js';
import type { Agent, TrialContext } from '../../trial-context.js';
import type { ProviderAccess } from './access.js';
import { type Provider, ProviderError, stopError } from './provider.js';
import { actionsOf, openToolbox, type Toolbox, withSite } from './toolbox.js';

export interface ModelSettings extends Pairing {
  access: ProviderAccess;
  provider: Provider;
  /** The tools, commands and options that reach outside the page, and that the user has turned on. */
  allowed: string[];
  /** These apply to each trial. */
  limits: { turns: number; seconds: number; usd: number };
  costs(turns: Turn[], next: Prompt, cut: boolean): { spentUsd: number; nextUsd: number };
}

function textMessage(role: Message['role'], text: string): Message {
  return { role, blocks: textContent(text) };
}

/** The provider refuses a block of thinking once anything before it has changed. */
function dropThinking(message: Message): void {
  const kept = objectsIn(message.native).filter(({ type }) => type !== 'thinking' && type !== 'redacted_thinking');
  message.blocks = message.blocks.filter((block) => block.type !== 'text' || !block.thinking);
  message.native &&= kept;
}

export class ModelAgent implements Agent {
  private readonly turns: Turn[] = [];
  private readonly names = new ToolNames();
  private toolbox: Toolbox | undefined;
  private answer: string | undefined;
  private corrections = 0;

  /** `flags` are those that the replay needed to start the tool. */
  constructor(
    private readonly settings: ModelSettings,
    private readonly task: string,
    private readonly flags: string[],
  ) {}

  async act(context: TrialContext): Promise<void> {
    const { allowed, limits } = this.settings;
    ({ toolbox: this.toolbox } = await openToolbox(context, this.flags, allowed));
    const deadline = new AbortController();
    const timer = setTimeout(
      () => deadline.abort(new Failure(`it reached the limit of ${limits.seconds} s.`)),
      limits.seconds * 1000,
    );
    try {
      await this.converse(
        withSite(this.task, context.setup.site),
        this.toolbox,
        AbortSignal.any([context.signal, deadline.signal]),
      );
    } finally {
      clearTimeout(timer);
    }
  }

  evidence({ upfront, calls }: Trial): Partial<Trial> {
    const { host, model, access } = this.settings;
    const { turns, answer, corrections, flags } = this;
    const tools = [...(this.toolbox?.tools ?? [])];
    const message = `A trial had ${counted(corrections, 'malformed action')}, each answered with a correction.`;
    const live = { endpoint: access.host, api: access.api, answer, actions: actionsOf(calls.slice(0, tools.length)) };
    const notes = warnIf(corrections, 'malformed-action', message);
    const agent = { host: host.id, models: [recordedModel(model)], turns, tools, live, notes };
    return { flags, upfront: this.toolbox?.upfront ?? upfront, calls: calls.slice(0, tools.length), agent };
  }

  private async converse(task: string, toolbox: Toolbox, signal: AbortSignal): Promise<void> {
    const { host, model, limits } = this.settings;
    const { turns } = this;
    const isNative = host.calling === 'native';
    const { instructions } = toolbox.upfront;
    const system = isNative ? instructions : loopSystemPrompt(toolbox.definitions, instructions);
    const opening = [...(system ? [textMessage('system', system)] : []), textMessage('user', task)];
    let sentTools = '';
    while (this.answer === undefined) {
      if (turns.length >= limits.turns) throw new Failure(`it reached the limit of ${counted(limits.turns, 'turn')}.`);
      const kept = turns.slice(-(host.keepExchanges ?? turns.length));
      const tools = isNative ? toolbox.definitions : [];
      const names = this.names.sent(tools.map(({ name }) => name));
      const cut = kept.length < turns.length || undefined;
      const history = kept.flatMap(({ added = [] }) => added);
      if (model.bindsThinking && (cut || JSON.stringify(tools) !== sentTools))
        for (const message of history) dropThinking(message);
      sentTools = JSON.stringify(tools);
      const prompt = {
        messages: [...opening, ...history],
        tools: tools.map((tool, index) => ({ ...tool, name: names[index] ?? tool.name })),
      };
      this.checkCost(prompt, !!cut);
      const { message, usage, stop } = await this.ask(prompt, signal);
      const first = turns.length === 0 ? opening : undefined;
      const turn = { model: 0, usage, cut, opening: first, added: [message], results: [] as number[] };
      turns.push(turn);
      if (stop) throw stopError(stop);
      for (const call of this.callsIn(message, turn.added)) {
        const { reply, structured, isError } = await within(Infinity, signal, () =>
          toolbox.use(this.names.own(call.name), call.args, turns.length - 1),
        );
        const content = reply.length > 0 ? reply : textContent(structured ?? '');
        const result = { type: 'result', id: call.id, name: call.name, content, isError } as const;
        appendBlocks(turn.added, 'user', isNative ? [result] : asLoopText(result));
        turn.results.push(toolbox.tools.length - 1);
      }
    }
  }

  /** The calls that a message makes. A message without any is the final answer, or has a correction added after it. */
  private callsIn({ blocks }: Message, added: Message[]): ToolCall[] {
    const calls = blocks.filter((block) => block.type === 'call');
    const text = textOf(blocks, '');
    if (this.settings.host.calling === 'native') {
      if (calls.length === 0) this.answer = text;
      return calls;
    }
    const action = readLoopAction(text);
    if (action && 'type' in action) return [action];
    this.answer = action?.answer;
    if (!action) {
      this.corrections++;
      added.push(textMessage('user', LOOP_CORRECTION));
    }
    return [];
  }

  private async ask(prompt: Prompt, signal: AbortSignal): Promise<ModelAnswer> {
    const { provider, host } = this.settings;
    // An SDK leaves a listener on its signal, so each request gets a signal of its own.
    const answer = await within(Infinity, signal, () =>
      provider(prompt, host.cache !== 'none', AbortSignal.any([signal])),
    );
    if (contextOf(answer.usage) > 0) return answer;
    if (answer.stop) throw stopError(answer.stop);
    throw new ProviderError("the endpoint's answer has no token usage, so nothing can be counted or limited.", true);
  }

  /** Stops before a request whose input alone would pass the limit. One long reply can cost more than all before it. */
  private checkCost(prompt: Prompt, cut: boolean): void {
    const { usd } = this.settings.limits;
    const { spentUsd, nextUsd } = this.settings.costs(this.turns, prompt, cut);
    if (spentUsd + nextUsd <= usd) return;
    throw new Failure(
      `it reached the limit of ${dollars(usd)}: it had spent ${dollars(spentUsd)}, and the next request would cost about ${dollars(nextUsd)}.`,
    );
  }
}
