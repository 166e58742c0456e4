/** Takes secrets out of a trial, and keeps the difference that this makes to its counts. */

import { maskerFor, type Secret } from '../base/secrets.js';
import { type Call, CONTENT_PARTS, type Upfront } from './call.js';
import { mapPayloads, type Trial } from './format.js';
import { maskFields } from './mask-fields.js';
import type { Meter } from './meter.js';
import type { ReplySyntax } from './reply/syntax.js';

function withLostTokens(call: Call, hidden: Call, syntax: ReplySyntax, meter: Meter): Call {
  if (JSON.stringify(hidden) === JSON.stringify(call)) return call;
  const [before, after] = [meter.call(call, syntax), meter.call(hidden, syntax)];
  const [whole, left] = [meter.snapshots(call, syntax), meter.snapshots(hidden, syntax)];
  const lost = CONTENT_PARTS.map((part) => [part, before.parts[part] - after.parts[part]] as const);
  const masked = {
    request: before.request - after.request,
    reply: Object.fromEntries(lost.filter(([, tokens]) => tokens !== 0)),
    structured: before.structured - after.structured,
    snapshot: whole && left && { bytes: whole.bytes - left.bytes, tokens: whole.tokens - left.tokens },
  };
  return { ...hidden, masked };
}

function upfrontWithLostTokens(upfront: Upfront, hidden: Upfront, meter: Meter): Upfront {
  if (JSON.stringify(hidden) === JSON.stringify(upfront)) return upfront;
  return { ...hidden, masked: meter.upfront(upfront) - meter.upfront(hidden) };
}

export function maskTrial(given: Trial, secrets: Secret[], syntax: ReplySyntax, meter: Meter): Trial {
  if (secrets.length === 0) return given;
  // A picture may show a secret too, and its price needs only its size.
  const trial = mapPayloads(given, (payload) => ('data' in payload ? { ...payload, data: '' } : payload));
  const hidden = maskFields(trial, maskerFor(secrets));
  return {
    ...hidden,
    upfront: upfrontWithLostTokens(trial.upfront, hidden.upfront, meter),
    calls: trial.calls.map((call, index) => withLostTokens(call, hidden.calls[index] as Call, syntax, meter)),
  };
}
