/**
 * JSON whose integers keep their digits. JavaScript rounds one above 2^53, and a call would then act on another id.
 * Such an integer is held as `{ "$integer": "DIGITS" }`, which any code can copy and store as it does other JSON.
 */
import { parse } from 'lossless-json';
import { isObject, jsonIn } from './json.js';

const HELD = /\{"\$integer":"(-?\d+)"\}/g;

/** The value of a number as JSON spells it. */
export function exactNumber(spelling: string): unknown {
  const isLarge = /^-?[1-9]\d+$/.test(spelling) && !Number.isSafeInteger(Number(spelling));
  return isLarge ? { $integer: spelling } : Number(spelling);
}

/** The digits of a value that is such an integer. */
export function largeIntegerIn(value: unknown): string | undefined {
  return isObject(value) && typeof value.$integer === 'string' && /^-?\d+$/.test(value.$integer)
    ? value.$integer
    : undefined;
}

/** How a number is spelled, whether it is held as a large integer or not. */
export function digitsOf(value: unknown): string | undefined {
  return typeof value === 'number' ? String(value) : largeIntegerIn(value);
}

export function mayHoldLargeInteger(json: string): boolean {
  return /[:,[]\s*-?\d{16}/.test(json);
}

/** It throws as JSON.parse does. */
export function parseExactly(json: string): unknown {
  return parse(json, null, { parseNumber: exactNumber, onDuplicateKey: ({ newValue }) => newValue });
}

/** As `jsonIn`. */
export function exactJsonIn(text: string): unknown {
  const value = jsonIn(text);
  return value !== undefined && mayHoldLargeInteger(text) ? parseExactly(text) : value;
}

/** Writes those integers as numbers again, in a text that JSON.stringify made. */
export function withExactNumbers(json: string): string {
  return json.replace(HELD, '$1');
}

export function exactJson(value: unknown): string {
  return withExactNumbers(JSON.stringify(value));
}
