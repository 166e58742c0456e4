import { createHash } from 'node:crypto';
import { largeIntegerIn } from '../../base/exact-json.js';

const LONGEST = 160;

function flow(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(flow).join(', ')}]`;
  if (typeof value === 'string') {
    const text = value.normalize('NFC');
    return /^[\p{L}/][\p{L}\p{N}/.@_ -]*(?<! )$/u.test(text) ? text : JSON.stringify(text);
  }
  if (typeof value !== 'object') return JSON.stringify(value);
  const digits = largeIntegerIn(value);
  if (digits) return digits;
  const entries = Object.entries(value ?? {}).sort(([a], [b]) => (a < b ? -1 : 1));
  return entries.length > 0 ? `{ ${entries.map(([key, item]) => `${key}: ${flow(item)}`).join(', ')} }` : '{}';
}

/** A step or check on one line, the same however it was spelt, and different whenever it means something else. */
export function outlineOf(entry: object): string {
  const line = flow(entry).slice(2, -2);
  if (line.length <= LONGEST) return line;
  return `${Array.from(line).slice(0, LONGEST).join('')}… #${createHash('sha256').update(line).digest('hex').slice(0, 8)}`;
}
