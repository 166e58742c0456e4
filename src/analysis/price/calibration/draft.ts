/**
 * A profile while it is being measured. The method is the same for every figure: send something through the real host,
 * bill it with the profile so far, and store the difference.
 */
import { UserError } from '../../../base/errors.js';
import { sum } from '../../../base/lists.js';
import { excerpt } from '../../../base/text.js';
import type { Call } from '../../../recording/call.js';
import type { HostRequest, HostRun, RunHost, Subject } from '../../../recording/host-run.js';
import type { Pairing } from '../../../spec/catalog/catalog.js';
import type { Addition, Host } from '../../../spec/catalog/host.js';
import type { Launch } from '../../../spec/catalog/launch.js';
import type { Model } from '../../../spec/catalog/model.js';
import type { Profile } from '../../../spec/catalog/profile.js';
import { type Content, isContent, type Message, textOf, type ToolDefinition } from '../../../wire/message.js';
import { type Exchange, hostedCall } from '../hosted-call.js';
import { openingOf } from '../opening.js';
import { messageTokens, promptTokens } from '../prompt.js';
import { turnSize, prefixTokens } from '../turns.js';
import { probeCall, toolName } from './samples.js';

/** What some messages show to the model. */
export interface Shown {
  text: string;
  images: Extract<Content, { type: 'image' }>[];
  tools: ToolDefinition[];
}

/** What one call added to the history. */
export interface Observation extends Shown {
  tokens: number;
  cacheMarks: ('5m' | '1h')[];
}

export function shownIn(messages: Message[]): Shown {
  const blocks = messages.flatMap((message) => message.blocks);
  const content = blocks.flatMap((block) => (block.type === 'result' ? block.content : [block].filter(isContent)));
  return {
    text: textOf(content),
    images: content.filter((item) => item.type === 'image'),
    tools: blocks.flatMap((block) => (block.type === 'result' && block.tools) || []),
  };
}

export class ProfileDraft {
  readonly fields: Profile['fields'];

  constructor(
    readonly launch: Launch,
    readonly model: Model,
    readonly run: RunHost,
  ) {
    const { shell, read, skill } = launch.tools;
    this.fields = {
      // Any size above 0 makes the bill count a system message.
      systemPromptTokens: 1,
      calling: 'native',
      cache: 'none',
      toolName: null,
      prefersStructured: false,
      toolSearch: null,
      skills: skill ? 'tool' : 'shell',
      skillTool: skill,
      shell,
      read: { ...read },
      limits: {},
      added: {},
    };
  }

  get pairing(): Pairing {
    // A draft is only counted with, so it needs no basis for a forecast.
    const host = { ...this.fields, id: this.launch.host, description: '', model: this.model.id } as Host;
    // What the host really does counts here, and not what the catalog expects of the model.
    return { model: { ...this.model, defersTools: true }, host };
  }

  add(place: Addition, tokens: number): void {
    // Less than half a token is only the rounding of the bill.
    if (Math.abs(tokens) >= 0.5) this.fields.added = { ...this.fields.added, [place]: Number(tokens.toFixed(1)) };
  }

  /** The tokens of a first request that the profile does not explain yet. */
  excessInFirst({ api, prompt }: HostRequest, subject: Subject): number {
    const opening = openingOf({ ...subject, calls: [] }, this.pairing);
    return promptTokens(prompt, { model: this.model, api }) - prefixTokens(opening, subject.task, this.pairing);
  }

  /** The same for an exchange. */
  excessIn({ tokens }: Observation, exchange: Exchange): number {
    return tokens - turnSize([exchange], this.pairing).history;
  }

  exchangeOf(call: Call, subject: Subject): Exchange {
    return hostedCall(call, subject, this.pairing);
  }

  /** The search that loads these tools of the probe, if they need one. For a skill, the call that loads it. */
  loadingOf(subject: Subject, tools: number[] = []): Exchange | undefined {
    const calls = tools.map((index) =>
      probeCall('tool', 0, '', { request: { type: 'tool', name: toolName(index), args: {} } }),
    );
    // A skill is loaded only when its tool is used.
    return openingOf({ ...subject, calls: [...calls, probeCall('shell', 0, '')] }, this.pairing).loading[0];
  }

  /** Starts a host in which the probe's tool, if the subject has one, is ready to be called. */
  ready<Result>(subject: Subject, use: (run: HostRun) => Promise<Result>): Promise<Result> {
    return this.run(subject, async (run) => {
      const search = this.loadingOf(subject, [1]);
      if (search) await run.make(search.written);
      return use(run);
    });
  }

  async play(run: HostRun, { written, call }: Pick<Exchange, 'written' | 'call'>): Promise<Observation> {
    const { api, prompt } = await run.make(written, call);
    const latest = prompt.messages.slice(prompt.messages.findLastIndex(({ role }) => role === 'assistant'));
    const tokens = sum(latest.map((message) => messageTokens(message, { model: this.model, api })));
    return { ...shownIn(latest), tokens, cacheMarks: prompt.cacheMarks ?? [] };
  }

  /** A host may report a failure only to its model, and a figure taken from that would be wrong. */
  expect(holds: unknown, what: string, shown = ''): asserts holds {
    const { host, version } = this.launch;
    if (!holds)
      throw new UserError(
        `${host}@${version} did not ${what}.${shown && ` It told the model: ${excerpt(shown, 300)}`}`,
      );
  }
}
