/** Each API's way of reporting tokens, as classes that do not overlap. */
import { countIn, objectIn } from '../base/json.js';
import type { AgentTurn } from '../recording/agent-run.js';

export type TurnUsage = AgentTurn['usage'];

export const NO_USAGE: TurnUsage = { input: 0, cacheWrite: 0, cacheWrite1h: 0, cacheRead: 0, output: 0 };

export function anthropicUsage(reported: unknown): TurnUsage {
  const usage = objectIn(reported);
  const cacheWrite = countIn(usage.cache_creation_input_tokens);
  return {
    input: countIn(usage.input_tokens),
    cacheWrite,
    cacheWrite1h: Math.min(cacheWrite, countIn(objectIn(usage.cache_creation).ephemeral_1h_input_tokens)),
    cacheRead: countIn(usage.cache_read_input_tokens),
    output: countIn(usage.output_tokens),
  };
}

/** OpenAI's input includes what was read from the cache and written to it, and its output includes reasoning. */
export function openAiUsage(reported: Record<'input' | 'cached' | 'written' | 'output', unknown>): TurnUsage {
  const all = countIn(reported.input);
  const cacheRead = Math.min(all, countIn(reported.cached));
  const cacheWrite = Math.min(all - cacheRead, countIn(reported.written));
  const input = all - cacheRead - cacheWrite;
  return { input, cacheWrite, cacheWrite1h: 0, cacheRead, output: countIn(reported.output) };
}
