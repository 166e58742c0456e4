/** Short hashes, by which a baseline knows a line or a value again without holding it. */
import { createHash } from 'node:crypto';

const HASH_LENGTH = 4;

export function hashOf(text: string): string {
  return createHash('sha1').update(text).digest('base64url').slice(0, HASH_LENGTH);
}

/** Lowest first, so that the start of the list is an unbiased sample. */
export function hashesOf(texts: string[]): string[] {
  return [...new Set([...new Set(texts)].map(hashOf))].sort();
}

export function splitHashes(hashes = ''): string[] {
  return hashes.match(new RegExp(`.{${HASH_LENGTH}}`, 'g')) ?? [];
}
