/** Reads a line of MCP's stdio stream. */
import { Failure } from '../../base/errors.js';
import { mayHoldLargeInteger, parseExactly } from '../../base/exact-json.js';
import { isTooDeep, type JsonObject, MOST_LEVELS, objectIn, objectsIn, valueAt } from '../../base/json.js';

/** Where a call's own values are. Elsewhere, as in a schema, a host rounds a large integer too. */
const EXACT = [
  ['params', 'arguments'],
  ['result', 'structuredContent'],
] as const;

export function refuseDeepNesting(message: unknown): void {
  if (isTooDeep(message)) throw new Failure(`a message is nested over the limit of ${MOST_LEVELS} levels.`);
}

/** There are none in a line that is not JSON, and may be several in a batch. */
export function messagesIn(line: string): JsonObject[] {
  let messages: JsonObject[];
  try {
    messages = objectsIn([JSON.parse(line)].flat());
  } catch {
    return [];
  }
  messages.forEach(refuseDeepNesting);
  const hasOwnValues = messages.some((message) => EXACT.some((path) => valueAt(message, [...path]) !== undefined));
  const exact = hasOwnValues && mayHoldLargeInteger(line) ? objectsIn([parseExactly(line)].flat()) : [];
  for (const [index, message] of exact.entries()) {
    for (const [part, field] of EXACT) {
      const value = valueAt(message, [part, field]);
      if (value !== undefined) objectIn(messages[index]?.[part])[field] = value;
    }
  }
  return messages;
}
