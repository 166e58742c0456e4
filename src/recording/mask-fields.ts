import { digitsOf } from '../base/exact-json.js';
import type { JsonObject } from '../base/json.js';
import { isPixels } from '../base/secrets/find.js';
import type { Masker } from '../base/secrets/mask.js';

/** Fields whose values toolmeter matches on. They hold its own words, or names that must be the same in every run. */
const UNMASKED = new Set(
  `type role status kind code verdict page part api host verb scenario label driver setup model models startedAt
  unasked`.split(/\s+/),
);
/** Fields whose keys are not toolmeter's either. */
const FREE_FORM = new Set(['args', 'input_schema', 'outputSchema', 'settings']);

/** Masks every string, so that a new field is safe unless it is listed above. A value with no secret is returned itself. */
export function maskFields<T>(value: T, mask: Masker, isFreeForm = false): T {
  if (typeof value === 'string') return mask(value) as T;
  // A call may pass a secret as a number.
  const digits = isFreeForm ? digitsOf(value) : undefined;
  if (digits !== undefined) return mask(digits) === digits ? value : (mask(digits) as T);
  if (typeof value !== 'object' || value === null) return value;
  const entries = Object.entries(value as Record<string, unknown>);
  const isList = Array.isArray(value);
  const masked = entries.map(([key, item]): [string, unknown] => {
    if (isFreeForm) return [isList ? key : mask(key), maskFields(item, mask, true)];
    return [
      key,
      UNMASKED.has(key) || isPixels(value as JsonObject, key) ? item : maskFields(item, mask, FREE_FORM.has(key)),
    ];
  });
  if (masked.every(([key, item], index) => key === entries[index]?.[0] && Object.is(item, entries[index][1])))
    return value;
  return (isList ? masked.map(([, item]) => item) : Object.fromEntries(masked)) as T;
}
