/** Takes secrets out of a trial, and keeps the difference that this makes to its counts. A trial may be masked again. */

import type { Masker } from '../base/secrets/mask.js';
import { getOrAdd } from '../base/lists.js';
import { lengthUnescaped } from '../base/text.js';
import type { AgentRun, Turn } from './agent-run.js';
import { type Call, CONTENT_PARTS, requestText, type Upfront } from './call.js';
import { mapPayloads, type Trial } from './format.js';
import { maskFields } from './mask-fields.js';
import type { Meter } from './meter.js';
import { segmentsOf } from './reply/parts.js';
import type { ReplySyntax } from './reply/syntax.js';

export interface Masking {
  mask: Masker;
  /** A picture may show a secret too, and its price needs only its size. */
  dropsPictures: boolean;
  syntax: ReplySyntax;
  meter: Meter;
  /** The definitions that were already masked for the same secrets. */
  upfronts?: Map<Upfront, Upfront>;
}

type Amounts = Partial<Record<string, number>>;

/** What was lost earlier, and what is lost now, without the parts that lost nothing. */
function lost(
  parts: readonly string[],
  earlier: Amounts = {},
  before: Amounts,
  after: Amounts,
): Record<string, number> {
  const all = parts.map((part) => [part, (earlier[part] ?? 0) + (before[part] ?? 0) - (after[part] ?? 0)] as const);
  return Object.fromEntries(all.filter(([, amount]) => amount !== 0));
}

function charactersOf(call: Call, { syntax }: Masking): Record<string, number> {
  const all: Record<string, number> = {
    request: lengthUnescaped(requestText(call.request)),
    structured: lengthUnescaped(call.structured ?? ''),
  };
  for (const { part, text } of segmentsOf(call, syntax.parts)) all[part] = (all[part] ?? 0) + lengthUnescaped(text);
  return all;
}

function withoutPixels<T extends object>(payload: T): T {
  return 'data' in payload ? { ...payload, data: '' } : payload;
}

function withLostTokens(call: Call, hidden: Call, masking: Masking): Call {
  const { meter, syntax } = masking;
  const earlier = call.masked;
  const before = meter.call(call, syntax);
  const after = meter.call(hidden, syntax);
  const whole = meter.snapshots(call, syntax);
  const left = meter.snapshots(hidden, syntax);
  const characters = lost(
    ['request', 'structured', ...CONTENT_PARTS],
    earlier?.characters,
    charactersOf(call, masking),
    charactersOf(hidden, masking),
  );
  const masked = {
    request: (earlier?.request ?? 0) + before.request - after.request,
    reply: lost(CONTENT_PARTS, earlier?.reply, before.parts, after.parts),
    structured: (earlier?.structured ?? 0) + before.structured - after.structured,
    snapshot: whole &&
      left && {
        bytes: (earlier?.snapshot?.bytes ?? 0) + whole.bytes - left.bytes,
        tokens: (earlier?.snapshot?.tokens ?? 0) + whole.tokens - left.tokens,
      },
    characters,
  };
  return { ...hidden, masked };
}

export function maskCall(call: Call, masking: Masking): Call {
  const hidden = maskFields(call, masking.mask);
  const counted = hidden === call ? call : withLostTokens(call, hidden, masking);
  return hidden !== call || masking.dropsPictures ? { ...counted, reply: counted.reply.map(withoutPixels) } : call;
}

function maskUpfront(upfront: Upfront, { mask, meter }: Masking): Upfront {
  const hidden = maskFields(upfront, mask);
  if (hidden === upfront) return upfront;
  const lengthOf = ({ tools = [], instructions }: Upfront): number =>
    lengthUnescaped(JSON.stringify(tools) + instructions);
  return {
    ...hidden,
    masked: (upfront.masked ?? 0) + meter.upfront(upfront) - meter.upfront(hidden),
    maskedCharacters: (upfront.maskedCharacters ?? 0) + lengthOf(upfront) - lengthOf(hidden),
  };
}

/** Most turns of a large import are only numbers, and going through those would take most of its time. */
function hasText({ opening, added, service }: Turn): boolean {
  return !!(opening ?? added ?? service);
}

/** The part of a trial in which a secret can be. */
export function textsOf(trial: Trial): Trial {
  return trial.agent ? { ...trial, agent: { ...trial.agent, turns: trial.agent.turns.filter(hasText) } } : trial;
}

function maskAgent(agent: AgentRun, { mask }: Masking): AgentRun {
  const { turns, ...rest } = agent;
  const hidden = maskFields(rest, mask);
  const masked = turns.map((turn) => (hasText(turn) ? maskFields(turn, mask) : turn));
  return hidden === rest && masked.every((turn, index) => turn === turns[index]) ? agent : { ...hidden, turns: masked };
}

/** A trial with no secret is returned itself. */
export function maskTrial(trial: Trial, masking: Masking): Trial {
  const { upfront, calls, agent, ...rest } = trial;
  const hidden = {
    rest: maskFields(rest, masking.mask),
    upfront: getOrAdd(masking.upfronts ?? new Map<Upfront, Upfront>(), upfront, () => maskUpfront(upfront, masking)),
    agent: agent && maskAgent(agent, masking),
    calls: calls.map((call) => maskCall(call, masking)),
  };
  const isSame =
    hidden.rest === rest &&
    hidden.agent === agent &&
    hidden.upfront === upfront &&
    hidden.calls.every((call, index) => call === calls[index]);
  if (isSame && !masking.dropsPictures) return trial;
  return mapPayloads(
    { ...hidden.rest, agent: hidden.agent, upfront: hidden.upfront, calls: hidden.calls },
    withoutPixels,
  );
}
