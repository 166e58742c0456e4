/** Takes secrets out of a trial, and keeps the difference that this makes to its counts. A trial may be masked again. */

import { sum } from '../base/lists.js';
import type { Masker } from '../base/secrets/mask.js';
import { type Call, CONTENT_PARTS, requestText, type Upfront } from './call.js';
import { mapPayloads, type Trial } from './format.js';
import { maskFields } from './mask-fields.js';
import type { Meter } from './meter.js';
import { segmentsOf } from './reply/parts.js';
import type { ReplySyntax } from './reply/syntax.js';

export interface Masking {
  mask: Masker;
  /** Masks only the secrets that the user has named. The gate takes those for constants. */
  maskDeclared: Masker;
  /** A picture may show a secret too, and its price needs only its size. */
  dropsPictures: boolean;
  syntax: ReplySyntax;
  meter: Meter;
  /** The tokens that the gate adds to a text's count, so that its random values have a steady cost. */
  correction: (text: string, isPage?: boolean) => number;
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

function correctionsOf(call: Call, { syntax, correction }: Masking): Record<string, number> {
  const all: Record<string, number> = {
    request: correction(requestText(call.request)),
    structured: correction(call.structured ?? ''),
  };
  for (const { part, text } of segmentsOf(call, syntax.parts))
    all[part] = (all[part] ?? 0) + correction(text, part === 'snapshot');
  return all;
}

function withoutPixels<T extends object>(payload: T): T {
  return 'data' in payload ? { ...payload, data: '' } : payload;
}

function withLostTokens(call: Call, hidden: Call, masking: Masking): Call {
  const { meter, syntax, maskDeclared } = masking;
  const earlier = call.masked;
  const before = meter.call(call, syntax);
  const after = meter.call(hidden, syntax);
  const whole = meter.snapshots(call, syntax);
  const left = meter.snapshots(hidden, syntax);
  const correction = lost(
    ['request', 'structured', ...CONTENT_PARTS],
    earlier?.correction,
    correctionsOf(maskFields(call, maskDeclared), masking),
    correctionsOf(hidden, masking),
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
    correction: Object.keys(correction).length > 0 ? correction : undefined,
  };
  return { ...hidden, masked };
}

export function maskCall(call: Call, masking: Masking): Call {
  const hidden = maskFields(call, masking.mask);
  const counted = hidden === call ? call : withLostTokens(call, hidden, masking);
  return hidden !== call || masking.dropsPictures ? { ...counted, reply: counted.reply.map(withoutPixels) } : call;
}

function maskUpfront(upfront: Upfront, { mask, maskDeclared, meter, correction }: Masking): Upfront {
  const hidden = maskFields(upfront, mask);
  if (hidden === upfront) return upfront;
  const correctionOf = ({ tools = [], instructions }: Upfront): number =>
    sum([JSON.stringify(tools), instructions].map((text) => correction(text)));
  const lostCorrection = correctionOf(maskFields(upfront, maskDeclared)) - correctionOf(hidden);
  return {
    ...hidden,
    masked: (upfront.masked ?? 0) + meter.upfront(upfront) - meter.upfront(hidden),
    maskedCorrection: (upfront.maskedCorrection ?? 0) + lostCorrection || undefined,
  };
}

/** A trial with no secret is returned itself. */
export function maskTrial(trial: Trial, masking: Masking): Trial {
  const { upfront, calls, ...rest } = trial;
  const hidden = {
    rest: maskFields(rest, masking.mask),
    upfront: maskUpfront(upfront, masking),
    calls: calls.map((call) => maskCall(call, masking)),
  };
  const isSame =
    hidden.rest === rest && hidden.upfront === upfront && hidden.calls.every((call, index) => call === calls[index]);
  if (isSame && !masking.dropsPictures) return trial;
  return mapPayloads({ ...hidden.rest, upfront: hidden.upfront, calls: hidden.calls }, withoutPixels);
}
