/** A real run's first request, divided among the host and what the user added to it. */

import { groupBy, sum } from '../../../base/lists.js';
import type { OpeningPart } from '../../../recording/agent-run.js';
import { ownerKey } from '../../../recording/uses.js';
import { type Endpoint, toolListTokens } from '../prompt.js';
import { expectedTokens } from '../text.js';

export interface OpeningSize {
  kind: OpeningPart['kind'] | 'host';
  name?: string;
  tokens: number;
}

/** The host's part is what the others leave of the provider's count. */
export function openingSizes(parts: OpeningPart[], context: number, endpoint: Endpoint): OpeningSize[] {
  const groups = groupBy(parts, ({ kind, name = '' }) => `${kind} ${kind === 'server' ? ownerKey(name) : name}`);
  const own = [...groups.values()].map((group) => {
    const { kind, name } = group[0] as OpeningPart;
    const text = expectedTokens(group.map((part) => part.text ?? '').join(''), endpoint.model);
    const tools = toolListTokens(
      group.flatMap((part) => part.tools ?? []),
      endpoint,
    );
    return { kind, name, tokens: Math.round(text + tools + sum(group.map(({ counted = 0 }) => counted))) };
  });
  const host = { kind: 'host', tokens: Math.max(0, context - sum(own.map(({ tokens }) => tokens))) } as const;
  return [host, ...own].sort((a, b) => b.tokens - a.tokens);
}
