/** Takes secrets out of a trial, and keeps the difference that this makes to its counts. */

import { countTokens } from '../analysis/tokens/count.js';
import { replyParts, snapshotSizes, upfrontTokens } from '../analysis/tokens/trial.js';
import { mapStrings } from '../base/json.js';
import { maskerFor } from '../base/secrets.js';
import type { Secrets } from '../spec/environment.js';
import { type Call, PARTS, requestText, type Upfront } from './call.js';
import type { Trial } from './format.js';
import type { ReplySyntax } from './reply/syntax.js';

function maskCall(call: Call, mask: (text: string) => string, syntax: ReplySyntax): Call {
  const { request } = call;
  const hidden: Call = {
    ...call,
    request:
      request.type === 'tool'
        ? { ...request, args: mapStrings(request.args, mask) }
        : ({ ...mapStrings(request, mask), type: request.type } as Call['request']),
    reply: call.reply.map((content) => (content.type === 'text' ? { ...content, text: mask(content.text) } : content)),
    structured: call.structured && mask(call.structured),
  };
  if (JSON.stringify(hidden) === JSON.stringify(call)) return call;
  const [before, after] = [replyParts(call, syntax), replyParts(hidden, syntax)];
  const [whole, left] = [call, hidden].map((of) => snapshotSizes([of], syntax)[0]);
  hidden.masked = {
    request: countTokens(requestText(request)) - countTokens(requestText(hidden.request)),
    reply: Object.fromEntries(
      PARTS.map((part) => [part, before[part] - after[part]] as const).filter(([, lost]) => lost !== 0),
    ),
    structured: countTokens(call.structured ?? '') - countTokens(hidden.structured ?? ''),
    snapshot: whole && left && { bytes: whole.bytes - left.bytes, tokens: whole.tokens - left.tokens },
  };
  return hidden;
}

function maskUpfront(upfront: Upfront, mask: (text: string) => string): Upfront {
  const hidden = mapStrings(upfront, mask);
  if (JSON.stringify(hidden) === JSON.stringify(upfront)) return upfront;
  return { ...hidden, masked: upfrontTokens(upfront) - upfrontTokens(hidden) };
}

/** A picture may show a secret too, and its price needs only its size. */
function withoutPixels(call: Call): Call {
  return {
    ...call,
    reply: call.reply.map((content) => (content.type === 'image' ? { ...content, data: '' } : content)),
  };
}

export function maskTrial(trial: Trial, secrets: Secrets, syntax: ReplySyntax): Trial {
  if (Object.keys(secrets).length === 0) return trial;
  const mask = maskerFor(secrets);
  return {
    ...trial,
    reason: trial.reason && mask(trial.reason),
    version: trial.version && mask(trial.version),
    flags: trial.flags?.map(mask),
    upfront: maskUpfront(trial.upfront, mask),
    calls: trial.calls.map((call) => maskCall(withoutPixels(call), mask, syntax)),
    agent: trial.agent && mapStrings(trial.agent, mask),
  };
}
