import { isObject } from '../base/json.js';
import type { Masker } from '../base/secrets.js';

/** Fields whose values toolmeter matches on. They hold its own words, or names that must be the same in every run. */
const UNMASKED = new Set(
  `type role status kind code verdict page part api host verb scenario label driver setup model models startedAt
  unasked`.split(/\s+/),
);
/** Fields whose keys are not toolmeter's either. */
const FREE_FORM = new Set(['args', 'input_schema', 'outputSchema']);

/** Masks every string, so that a new field is safe unless it is listed above. */
export function maskFields<T>(value: T, mask: Masker, isFreeForm = false): T {
  if (typeof value === 'string') return mask(value) as T;
  // A verb may pass a secret as a number.
  if (typeof value === 'number' && isFreeForm && mask(String(value)) !== String(value)) return mask(String(value)) as T;
  if (Array.isArray(value)) return value.map((item: unknown) => maskFields(item, mask, isFreeForm)) as T;
  if (!isObject(value)) return value;
  const entries = Object.entries(value).map(([key, item]) => {
    if (isFreeForm) return [mask(key), maskFields(item, mask, true)];
    return [key, UNMASKED.has(key) ? item : maskFields(item, mask, FREE_FORM.has(key))];
  });
  return Object.fromEntries(entries) as T;
}
